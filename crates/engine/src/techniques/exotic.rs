//! The pattern detectors as techniques.

use super::marked::MarkedPosition;
use super::step::Why;
use super::{Flow, Found, Hint, Rating, Technique};
use crate::grid::{Digits, Houses};
use crate::patterns::{self, Context, Defined, Detectors, Evidence, Finding, MultiFish};
use crate::solve::Unique;

fn technique(evidence: &Evidence) -> Option<Technique> {
    Some(match evidence {
        Evidence::JuniorExocet(_) | Evidence::TwinExocet(_) => Technique::JuniorExocet,
        Evidence::DoubleExocet(_) => Technique::DoubleExocet,
        Evidence::Exocet(_) | Evidence::ExtendedExocet(_) => Technique::GeneralExocet,
        Evidence::ComplementaryPairs(_) => Technique::ComplementaryPairs,
        Evidence::AbiLoop(_) => Technique::AbiLoop,
        Evidence::ExocetScenarios(_) => Technique::ExocetScenarios,
        Evidence::ShortExocet(_) => Technique::ShortExocet,
        Evidence::WideExocet(_) => Technique::WideExocet,
        Evidence::GroupedExocet(_) => Technique::GroupedExocet,
        Evidence::ShortExocetScenarios(_) => Technique::ShortExocetScenarios,
        Evidence::SkLoop(_) | Evidence::VLoop(_) | Evidence::DominoLoop(_) | Evidence::SixBoxLoop(_) => {
            Technique::DominoLoop
        }
        Evidence::VLoopScenarios(_) => Technique::VLoopScenarios,
        Evidence::MultiFishLines(_) | Evidence::MultiFishRectangle(_) => Technique::MultiFish,
        Evidence::Msls(_) => Technique::Msls,
        Evidence::Rank0(_) | Evidence::Rank0Total(_) => Technique::GeneralRank0,
        Evidence::Symmetry(_) => Technique::SymmetryOfGivens,
        Evidence::Tridagon(_) => Technique::Tridagon,
        Evidence::ImpossiblePattern(_) | Evidence::CyclicTridagon(_) => Technique::GuardianScenarios,
        Evidence::FileFrame(_) => Technique::FileFrame,
        Evidence::FileImpossible(_) => Technique::FileImpossible,
        // The tridagon is one of the 630, and floors are a bound on logic more than a step.
        Evidence::TridagonScenarios(_) | Evidence::Floors(_) => return None,
        // These remove nothing, or are on the ladder under their own names.
        Evidence::ExocetProperty(_)
        | Evidence::PartialExocet(_)
        | Evidence::AlmostComplementaryPairs(_)
        | Evidence::VirusChain(_)
        | Evidence::Fish(_) => return None,
    })
}

fn detector(technique: Technique) -> Option<patterns::Family> {
    use Technique::{GroupedExocet, ShortExocet, ShortExocetScenarios, WideExocet};
    if matches!(technique, ShortExocet | WideExocet | GroupedExocet | ShortExocetScenarios) {
        return Some(patterns::Family::MoreExocets);
    }
    patterns::Family::ALL.iter().copied().find(|family| family.name() == technique.group().name())
}

/// The findings in one position. A detector runs when one of its techniques is first asked for.
#[derive(Default)]
pub struct Findings {
    searched: Vec<patterns::Family>,
    found: Vec<Finding>,
}

impl Findings {
    /// Without `unique` no argument from uniqueness is made.
    pub fn offer(
        &mut self,
        marked: &MarkedPosition,
        unique: Option<&Unique>,
        defined: &Defined,
        (rating, wanted): (Rating, Technique),
        found: Found<'_>,
    ) -> Flow {
        let position = marked.position();
        if let Some(family) = detector(wanted).filter(|family| !self.searched.contains(family)) {
            self.searched.push(family);
            let context = unique
                .map(|unique| Context::later(unique, position))
                .or_else(|| Context::of_position(position));
            let mut keep = |finding| {
                self.found.push(finding);
                Flow::Continue(())
            };
            let defined = if family == patterns::Family::File { defined.clone() } else { Defined::default() };
            context
                .map(|context| Detectors { families: vec![family], defined }.findings(&context, &mut keep));
        }
        self.found.iter().filter(|finding| technique(&finding.evidence) == Some(wanted)).try_for_each(
            |finding| {
                let why = || Why {
                    finding: Some(finding.clone()),
                    ..Why::new(
                        marked.among(Digits::ALL, finding.evidence.cells()),
                        Houses::none(),
                        reason(&finding.evidence),
                    )
                };
                Hint::removing(wanted, finding.eliminations & position.candidates(), &why)
                    .rated(rating)
                    .offer(found)
            },
        )
    }
}

fn reason(evidence: &Evidence) -> String {
    let cells = evidence.cells();
    match evidence {
        Evidence::Fish(MultiFish { certificate, .. })
        | Evidence::MultiFishLines(MultiFish { certificate, .. })
        | Evidence::MultiFishRectangle(MultiFish { certificate, .. })
        | Evidence::Msls(certificate)
        | Evidence::Rank0(certificate)
        | Evidence::Rank0Total(certificate) => format!(
            "{} truths lie within as many links, so a candidate in more links than truths is false.",
            certificate.truths.len()
        ),
        Evidence::JuniorExocet(_)
        | Evidence::TwinExocet(_)
        | Evidence::Exocet(_)
        | Evidence::ExtendedExocet(_) => {
            format!("The two digits of the base are also those of the targets, in the exocet {cells}.")
        }
        Evidence::ShortExocet(_) | Evidence::WideExocet(_) | Evidence::GroupedExocet(_) => {
            format!("What is true in the base is true in a target too, in the exocet {cells}.")
        }
        Evidence::DoubleExocet(_) => {
            format!("The bases of the two exocets in {cells} hold all four digits between them.")
        }
        Evidence::ComplementaryPairs(_) => {
            format!("The two bases in {cells} share no digit, so they hold all four.")
        }
        Evidence::AbiLoop(_) => {
            format!("A pair of digits in the base of the exocet {cells} would force a deadly rectangle.")
        }
        Evidence::ExocetScenarios(_) | Evidence::ShortExocetScenarios(_) => {
            format!("Every pair of digits that can fill the exocet {cells} removes these candidates.")
        }
        Evidence::SkLoop(_) | Evidence::VLoop(_) | Evidence::DominoLoop(_) | Evidence::SixBoxLoop(_) => {
            format!("The loop {cells} uses every digit of its links, which leave the rest of their houses.")
        }
        Evidence::VLoopScenarios(_) => {
            format!("Every way to fill one pair of the V loop {cells} removes these candidates.")
        }
        Evidence::Tridagon(_) => {
            format!("Three digits can't fill {cells}, so one of their other candidates is true.")
        }
        Evidence::TridagonScenarios(found)
        | Evidence::ImpossiblePattern(found)
        | Evidence::CyclicTridagon(found)
        | Evidence::FileImpossible(found) => format!(
            "{} can't fill {cells}, and each of their other candidates that survives basics removes these.",
            found.digits
        ),
        Evidence::FileFrame(named) => format!(
            "Every way to fill {} with {} rules these candidates out.",
            named.frame.outline(),
            named.frame.digits
        ),
        Evidence::Floors(frame) => {
            format!("Every combination of {} rules these candidates out.", frame.digits)
        }
        Evidence::Symmetry(_) => {
            "The only solution has the symmetry of the givens, which these candidates would break.".into()
        }
        Evidence::ExocetProperty(_)
        | Evidence::PartialExocet(_)
        | Evidence::AlmostComplementaryPairs(_)
        | Evidence::VirusChain(_) => "It removes nothing.".into(),
    }
}
