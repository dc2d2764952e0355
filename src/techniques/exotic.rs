//! The pattern detectors as techniques.

use super::board::Board;
use super::step::Why;
use super::{Flow, Found, Hint, Rating, Technique};
use crate::grid::{Digits, Houses};
use crate::patterns::{self, Context, Evidence, Finding, findings};
use crate::solve::Unique;

fn technique(evidence: &Evidence) -> Option<Technique> {
    Some(match evidence {
        Evidence::JuniorExocet(_) | Evidence::TwinExocet(_) => Technique::JuniorExocet,
        Evidence::DoubleExocet(_) => Technique::DoubleExocet,
        Evidence::Exocet(_) | Evidence::ExtendedExocet(_) => Technique::GeneralExocet,
        Evidence::ComplementaryPairs(_) => Technique::ComplementaryPairs,
        Evidence::AbiLoop(_) => Technique::AbiLoop,
        Evidence::ExocetScenarios(_) => Technique::ExocetScenarios,
        Evidence::SkLoop(_) | Evidence::VLoop(_) | Evidence::DominoLoop(_) | Evidence::SixBoxLoop(_) => {
            Technique::DominoLoop
        }
        Evidence::VLoopScenarios(_) => Technique::VLoopScenarios,
        Evidence::MultiFishLines(_) | Evidence::MultiFishRectangle(_) => Technique::MultiFish,
        Evidence::Msls(_) => Technique::Msls,
        Evidence::Rank0(_) | Evidence::Rank0Total(_) => Technique::GeneralRank0,
        Evidence::Symmetry(_) => Technique::SymmetryOfGivens,
        Evidence::Tridagon(_) => Technique::Tridagon,
        _ => return None,
    })
}

fn detector(technique: Technique) -> Option<patterns::Family> {
    technique.family().name().parse().ok()
}

/// The findings in one position. A detector runs when one of its techniques is first asked for.
#[derive(Default)]
pub(crate) struct Findings {
    searched: Vec<patterns::Family>,
    found: Vec<Finding>,
}

impl Findings {
    /// Without `unique` no argument from uniqueness is made.
    pub fn offer(
        &mut self,
        board: &Board,
        unique: Option<&Unique>,
        wanted: Technique,
        rating: Rating,
        found: Found<'_>,
    ) -> Flow {
        let position = board.position();
        if let Some(family) = detector(wanted).filter(|family| !self.searched.contains(family)) {
            self.searched.push(family);
            let context = unique
                .map(|unique| Context::later(unique, position))
                .or_else(|| Context::of_position(position));
            let mut keep = |finding| {
                self.found.push(finding);
                Flow::Continue(())
            };
            context.map(|context| findings(&context, &[family], &mut keep));
        }
        self.found.iter().filter(|finding| technique(&finding.evidence) == Some(wanted)).try_for_each(
            |finding| {
                let why = || Why {
                    finding: Some(finding.clone()),
                    ..Why::new(
                        board.among(Digits::ALL, finding.evidence.cells()),
                        Houses::none(),
                        reason(wanted, finding),
                    )
                };
                Hint::removing(wanted, finding.eliminations & position.candidates(), &why)
                    .rated(rating)
                    .offer(found)
            },
        )
    }
}

fn reason(technique: Technique, finding: &Finding) -> String {
    let cells = finding.evidence.cells();
    match (technique, finding.evidence.certificate()) {
        (_, Some(logic)) => format!(
            "{} truths lie within as many links, so a candidate in more links than truths is false.",
            logic.truths.len()
        ),
        (Technique::JuniorExocet | Technique::GeneralExocet, _) => {
            format!("The two digits of the base are also those of the targets, in the exocet {cells}.")
        }
        (Technique::DoubleExocet, _) => {
            format!("The bases of the two exocets in {cells} hold all four digits between them.")
        }
        (Technique::ComplementaryPairs, _) => {
            format!("The two bases in {cells} share no digit, so they hold all four.")
        }
        (Technique::AbiLoop, _) => {
            format!("A pair of digits in the base of the exocet {cells} would force a deadly rectangle.")
        }
        (Technique::ExocetScenarios, _) => {
            format!("Every pair of digits that can fill the exocet {cells} removes these candidates.")
        }
        (Technique::DominoLoop, _) => {
            format!("The loop {cells} uses every digit of its links, which leave the rest of their houses.")
        }
        (Technique::VLoopScenarios, _) => {
            format!("Every way to fill one pair of the V loop {cells} removes these candidates.")
        }
        (Technique::Tridagon, _) => {
            format!("Three digits can't fill {cells}, so one of their other candidates is true.")
        }
        _ => "The only solution has the symmetry of the givens, which these candidates would break.".into(),
    }
}
