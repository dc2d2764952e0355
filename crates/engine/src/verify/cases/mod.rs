//! Checks a printed proof by cases, in the order of its numbers. It searches for nothing.

mod sentences;

use sentences::{Supposed, Task, read, unreadable};

use super::typed::Printed;
use super::{Rejection, Verifier};
use crate::grid::{Candidates, Cells, Digits, Houses, Outline};
use crate::patterns::{Evidence, Finding, Frame};
use crate::words::pair;

type Checked<T = ()> = Result<T, Rejection>;

/// The longest number of a case. It keeps a text from using up the stack.
const LONGEST_NUMBER: usize = 400;

/// The text of a proof that is still to be read.
struct Reader<'a> {
    rest: &'a str,
    /// How many cases have been closed.
    closed: usize,
}

impl<'a> Reader<'a> {
    /// The rest of the next sentence, if it begins so.
    fn take(&mut self, start: &str) -> Option<&'a str> {
        let rest = self.rest.strip_prefix(start)?;
        let (sentence, rest) = rest.split_once(". ").unwrap_or((rest.trim_end_matches('.'), ""));
        self.rest = rest;
        Some(sentence)
    }

    /// A case from after its first sentence, and the cases under it.
    fn case(&mut self, number: &str, task: &Task, mut live: Candidates) -> Checked {
        require!(number.len() <= LONGEST_NUMBER, "the cases are nested too deeply");
        let here = |reason| in_case(number, &reason);
        for single in self.take("Then ").into_iter().flat_map(|singles| singles.split(", ")) {
            live = task.single(single, live).map_err(here)?;
        }
        let Some(filled) = self.take("Take each way to fill ") else {
            self.closed += 1;
            return task.closes(self.take("").unwrap_or_default(), live).map_err(here);
        };
        let mut cases = Vec::new();
        loop {
            let own = format!("{number}.{}", cases.len() + 1);
            let Some(supposed) = self.take(&format!("({own}) Suppose ")) else { break };
            let supposed = Supposed::read(supposed).map_err(|reason| in_case(&own, &reason))?;
            self.case(&own, task, supposed.leaves(live))?;
            cases.push(supposed);
        }
        task.covers(filled, &cases, live).map_err(here)
    }
}

fn in_case(number: &str, reason: &Rejection) -> Rejection {
    Rejection(format!("case {number} fails: {reason}"))
}

impl Verifier {
    /// Checks the cases under a finding's title, if it has any. They must deal with all that it claims.
    pub(super) fn printed_cases(&self, printed: &Printed, finding: &Finding) -> Checked {
        let text = printed.body.split_whitespace().collect::<Vec<_>>().join(" ");
        let has_cases = |text: &str| text.contains(") Rule out") || text.contains(") Suppose");
        let Some((_, proof)) = text.split_once("Proof in ") else {
            require!(!has_cases(&text), "its cases do not come after \"Proof in\"");
            return Ok(());
        };
        let (stated, rest) = proof.split_once(": ").ok_or_else(|| unreadable(proof))?;
        let mut reader = Reader { rest, closed: 0 };
        let mut open: Vec<Supposed> = match &finding.evidence {
            Evidence::Floors(frame) => {
                self.frame_cases(&mut reader, frame, Candidates::from_iter([frame.tight_for]))?
            }
            Evidence::FileFrame(named) => {
                self.frame_cases(&mut reader, &named.frame, finding.eliminations)?
            }
            Evidence::AbiLoop(abi) => self.abi_cases(&mut reader, abi.exocet.base, &abi.ruled_out)?,
            Evidence::ExocetScenarios(study) => {
                let said = printed.between("The abi loop rules out", ".").unwrap_or_default();
                let pairs = said
                    .split('}')
                    .map(|pair| pair.matches(|c: char| c.is_ascii_digit()).collect::<String>());
                let pairs: Vec<Digits> = pairs
                    .filter_map(|pair| pair.parse().ok())
                    .filter(|pair: &Digits| !pair.is_empty())
                    .collect();
                self.abi_cases(&mut reader, study.exocet.base, &pairs)?
            }
            _ => return Err(Rejection("only a frame or an abi loop has a proof by cases".into())),
        };
        // What is said to have no proof has been checked with the rest of the finding.
        let excused = reader.take("No proof within ").and_then(|text| text.split_once(" was found for "));
        for each in excused.map_or("", |(_, list)| list).replace(" and ", ", ").split_terminator(", ") {
            let excused = Supposed::read(each)?;
            open.retain(|&claim| match (claim, excused) {
                (Supposed::OneOf(own), Supposed::OneOf(all)) => !(own - all).is_empty(),
                _ => claim != excused,
            });
        }
        require!(!has_cases(reader.rest), "a case is out of its place, after {} of them", reader.closed);
        match open.first() {
            Some(Supposed::OneOf(own)) => Err(Rejection(format!("its cases do not rule out {own}"))),
            Some(Supposed::Pair(digits, _)) => {
                Err(Rejection(format!("its cases do not rule out {}", pair(*digits))))
            }
            None => {
                require!(
                    stated.starts_with(&format!("{} ", reader.closed)),
                    "it has {}, not {stated}",
                    reader.closed
                );
                Ok(())
            }
        }
    }

    /// With the placed digits, so that a truth that is met has its one candidate.
    fn places(&self) -> Candidates {
        Candidates::from_fn(|digit| self.position.places(digit))
    }

    /// Returns those of the `claimed` candidates that no tree rules out.
    fn frame_cases(
        &self,
        reader: &mut Reader<'_>,
        frame: &Frame,
        claimed: Candidates,
    ) -> Checked<Vec<Supposed>> {
        let mut live = self.places();
        for number in (1..).map(|number: usize| number.to_string()) {
            let Some(claim) = reader.take(&format!("({number}) Rule out ")) else { break };
            let supposed = claim.strip_suffix(" by supposing it");
            let own: Candidates =
                read(supposed.unwrap_or(claim)).map_err(|reason| in_case(&number, &reason))?;
            let goals = supposed.is_none().then_some(own);
            let task = Task { digits: frame.digits, outline: frame.outline(), goals, free: Cells::none() };
            reader.case(
                &number,
                &task,
                if goals.is_some() { live } else { Supposed::OneOf(own).leaves(live) },
            )?;
            live = live - own;
        }
        Ok((claimed & live).iter().map(|each| Supposed::OneOf(Candidates::from_iter([each]))).collect())
    }

    /// Returns the pairs that no tree rules out.
    fn abi_cases(&self, reader: &mut Reader<'_>, base: Cells, pairs: &[Digits]) -> Checked<Vec<Supposed>> {
        let mut open: Vec<_> = pairs.iter().map(|&digits| Supposed::Pair(digits, base)).collect();
        let (outline, free) =
            (Outline { houses: Houses::ALL, cells: Cells::none() }, !self.unique_givens()?.clues());
        for number in (1..).map(|number: usize| number.to_string()) {
            let Some(claim) = reader.take(&format!("({number}) Rule out ")) else { break };
            let supposed = Supposed::read(claim.trim_end_matches(" by supposing it"));
            let Ok(supposed @ Supposed::Pair(digits, _)) = supposed else {
                return Err(in_case(&number, &unreadable(claim)));
            };
            reader.case(
                &number,
                &Task { digits, outline, goals: None, free },
                supposed.leaves(self.places()),
            )?;
            open.retain(|&claim| claim != supposed);
        }
        Ok(open)
    }
}
