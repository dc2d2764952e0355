//! Judges what a user has written.

use super::typed::{Argument, Claims, Layout, Sets, Statement};
use super::{Rejection, Verifier, plain};
use crate::grid::{Candidates, Constraint};
use crate::patterns::{Evidence, Finding};

/// A statement that holds.
#[derive(Debug, serde::Serialize)]
#[serde(untagged)]
pub enum Verdict {
    Rank0(Box<Rank0>),
    /// With all that its evidence removes.
    Finding(Box<Finding>),
    /// The template test holds, but no flag is defined for it. The finding is of the nearest pattern.
    OtherExocet(#[serde(serialize_with = "without_pattern")] Box<Finding>),
}

impl Verdict {
    pub fn eliminations(&self) -> Candidates {
        match self {
            Self::Rank0(logic) => logic.eliminations,
            Self::Finding(finding) | Self::OtherExocet(finding) => finding.eliminations,
        }
    }
}

fn without_pattern<S: serde::Serializer>(finding: &Finding, serializer: S) -> Result<S::Ok, S::Error> {
    let mut object = serde_json::json!(finding);
    object["pattern"].take();
    serde::Serialize::serialize(&object, serializer)
}

/// Logic that is rank 0.
#[derive(Debug, serde::Serialize)]
pub struct Rank0 {
    /// As many as the links.
    pub truths: u64,
    pub pure: bool,
    /// The candidates in two truths.
    pub overlap: Candidates,
    /// The sets whose digit is placed already. They count for nothing.
    pub left_out: Vec<Constraint>,
    pub eliminations: Candidates,
}

impl Verifier {
    /// `earlier` is the evidence that has held in this position so far.
    pub fn judge(&self, statement: &Statement, earlier: &[Evidence]) -> Result<Verdict, Rejection> {
        let claims = &statement.claims;
        match &statement.argument {
            Argument::Logic { truths, links } => {
                self.logic(truths, links, claims).map(Box::new).map(Verdict::Rank0)
            }
            Argument::Printed(printed) => {
                let verdict = self.first_that_holds(self.readings(printed, earlier)?, claims)?;
                if let Verdict::Finding(finding) = &verdict {
                    self.printed_cases(printed, finding)?;
                }
                Ok(verdict)
            }
            Argument::Exocets(layouts) => match &layouts[..] {
                [layout] => self.typed_exocet(layout, claims, earlier),
                _ => self.first_that_holds(self.double_readings(layouts)?, claims),
            },
        }
    }

    /// The sets that still wait for their digit.
    pub fn live(&self, sets: &Sets) -> Sets {
        sets.iter().copied().filter(|&(set, times)| times > 0 && self.is_open(set)).collect()
    }

    /// `holds` begins the reason, such as "it is rank 0".
    fn follow(&self, claims: &Claims, eliminations: Candidates, holds: &str) -> Result<(), Rejection> {
        // Basics may have removed some of the claimed candidates already.
        let unproven = (claims.removed & self.position.candidates()) - eliminations;
        require!(unproven.is_empty(), "{holds}, but does not remove {unproven}");
        let placed = claims.removed.iter().find(|claim| self.position.value(claim.cell) == Some(claim.digit));
        if let Some(placed) = placed {
            return Err(Rejection(format!("{holds}, but does not remove {placed}, which is placed")));
        }
        if !claims.placed.is_empty() {
            let mut after = self.position.clone();
            after.eliminate(&eliminations);
            let placed: Candidates =
                plain::basics(&after).map(|after| after.placed().givens().collect()).unwrap_or_default();
            let unplaced = claims.placed - placed;
            require!(unplaced.is_empty(), "{holds}, but basics do not then place {unplaced}");
        }
        Ok(())
    }

    fn logic(
        &self,
        written_truths: &Sets,
        written_links: &Sets,
        claims: &Claims,
    ) -> Result<Rank0, Rejection> {
        let (truths, links) = (self.live(written_truths), self.live(written_links));
        require!(!truths.is_empty(), "no truth has a candidate");
        let eliminations =
            self.count(&truths, &links).map_err(|reason| Rejection(format!("not rank 0: {reason}")))?;
        self.follow(claims, eliminations, "it is rank 0")?;
        let mut sets: Vec<Constraint> = truths.iter().map(|&(set, _)| set).collect();
        let overlap = self.overlap(&sets);
        sets.extend(links.iter().map(|&(set, _)| set));
        sets.sort();
        let once = sets.windows(2).all(|two| two[0] != two[1])
            && truths.iter().chain(&links).all(|&(_, times)| times == 1);
        let written = written_truths.iter().chain(written_links).map(|&(set, _)| set);
        Ok(Rank0 {
            truths: truths.iter().fold(0, |sum: u64, &(_, times)| sum.saturating_add(times)),
            pure: once && overlap.is_empty(),
            overlap,
            left_out: written.filter(|&set| !self.is_open(set)).collect(),
            eliminations,
        })
    }

    /// The first reading that holds and proves the claims. The reason for none is that of the last
    /// reading that holds, or else of the first.
    fn first_that_holds(&self, readings: Vec<Evidence>, claims: &Claims) -> Result<Verdict, Rejection> {
        let mut reason = None;
        for evidence in readings {
            let finding = Finding { evidence, eliminations: claims.removed & self.position.candidates() };
            match self.proven(&finding) {
                Ok(eliminations) => match self.follow(claims, eliminations, "the pattern is there") {
                    Ok(()) => return Ok(Verdict::Finding(Box::new(Finding { eliminations, ..finding }))),
                    Err(unproven) => reason = Some(unproven),
                },
                Err(wrong) => reason = reason.or(Some(wrong)),
            }
        }
        Err(reason.unwrap_or_else(|| Rejection("there is no such pattern".into())))
    }

    /// As the narrowest pattern that it is. Claims that go beyond that may follow from a double with an
    /// earlier exocet, or from its scenarios.
    fn typed_exocet(
        &self,
        layout: &Layout,
        claims: &Claims,
        earlier: &[Evidence],
    ) -> Result<Verdict, Rejection> {
        let partings = self.partings(layout)?;
        let mut readings: Vec<_> = partings.iter().flat_map(|each| self.exocet_readings(each)).collect();
        readings.retain(|evidence| !matches!(evidence, Evidence::PartialExocet(_)));
        let named = self.first_that_holds(readings, claims);
        if named.is_ok() {
            return named;
        }
        let double = self.first_that_holds(self.doubles_with(layout, earlier), claims);
        if double.is_ok() {
            return double;
        }
        let exocet = partings.iter().find(|each| self.any_exocet(each).is_ok()).unwrap_or(&partings[0]);
        let other = self.any_exocet(exocet).and_then(|eliminations| {
            self.follow(claims, eliminations, "it is an exocet")?;
            let is_grouped = exocet.targets.iter().any(|target| !target.locked.is_empty());
            let nearest = match exocet.digits.len() {
                _ if is_grouped => Evidence::GroupedExocet,
                5.. if exocet.base.len() == 2 => Evidence::WideExocet,
                _ => Evidence::ShortExocet,
            };
            Ok(Verdict::OtherExocet(Box::new(Finding { evidence: nearest(exocet.clone()), eliminations })))
        });
        other.or_else(|reason| match self.scenario_readings(layout) {
            Ok(studies) => self.first_that_holds(studies, claims),
            Err(_) => Err(reason),
        })
    }
}
