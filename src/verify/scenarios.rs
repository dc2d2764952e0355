//! Checks the arguments by cases: the abi loop, and the scenarios of exocets and V loops.

use super::{Proven, Verifier, plain};
use crate::grid::{Candidate, Candidates, Cell, Cells, Digit, Digits};
use crate::patterns::ExocetKind::{Extended, Junior, OneBand, OutOfBand, Twin};
use crate::patterns::{AbiLoop, ExocetScenarios, LoopScenarios};

/// Whether two cells of each, none given, are the corners of a rectangle in two boxes.
fn deadly(one: Cells, other: Cells) -> bool {
    one.pairs().any(|[a, b]| {
        let corners = [Cell::at(a.row(), b.column()), Cell::at(b.row(), a.column())];
        (a.row() / 3 == b.row() / 3 || a.column() / 3 == b.column() / 3)
            && corners.iter().all(|&corner| other.contains(corner))
    })
}

impl Verifier {
    /// Every two disjoint templates that put two digits in the base.
    fn ways(&self, base: Cells, [first, second]: [Digit; 2]) -> Vec<[Cells; 2]> {
        let [ones, others] = [first, second]
            .map(|digit| self.templates(digit).filter(|cells| cells.meets(base)).collect::<Vec<_>>());
        ones.iter()
            .flat_map(|&one| others.iter().map(move |&other| [one, other]))
            .filter(|[one, other]| !one.meets(*other))
            .collect()
    }

    pub(super) fn abi_loop(&self, abi: &AbiLoop) -> Proven {
        let exocet = &abi.exocet;
        self.effective_exocet(exocet, &[Junior, Twin, OneBand, OutOfBand])?;
        let givens = self.unique_givens()?.clues();
        require!(!abi.ruled_out.is_empty(), "no pair is ruled out");
        let of_base = |pair: &Digits| pair.len() == 2 && pair.is_subset(exocet.digits);
        require!(abi.ruled_out.iter().all(of_base), "what is ruled out is not pairs of base digits");
        let mut possible = Digits::none();
        for pair in exocet.digits.pairs() {
            let (digits, ways) = (Digits::from_iter(pair), self.ways(exocet.base, pair));
            if abi.ruled_out.contains(&digits) {
                require!(!ways.is_empty(), "no two templates put {digits} in the base");
                require!(
                    ways.iter().all(|&[one, other]| deadly(one - givens, other - givens)),
                    "{digits} can fill the base without a deadly rectangle"
                );
            } else if !ways.is_empty() {
                possible |= digits;
            }
        }
        Ok(self.position.candidates_among(!possible, exocet.base))
    }

    pub(super) fn exocet_scenarios(&self, study: &ExocetScenarios) -> Proven {
        let exocet = &study.exocet;
        self.exocet_of_kind(exocet, &[Junior, Twin, OneBand, OutOfBand, Extended])?;
        let (mut survivors, mut kept) = (Vec::new(), Candidates::default());
        for pair in exocet.digits.pairs() {
            let digits = Digits::from_iter(pair);
            let mut trial = self.position.clone();
            trial.eliminate(&self.position.candidates_among(!digits, exocet.base));
            trial.eliminate(&self.target_losses(exocet, digits));
            let Some(scenario) = plain::basics(&trial) else { continue };
            survivors.push(digits);
            for [one, other] in self.ways(exocet.base, pair) {
                if one.is_subset(scenario.places(pair[0])) && other.is_subset(scenario.places(pair[1])) {
                    kept[pair[0]] |= one;
                    kept[pair[1]] |= other;
                    (!digits).iter().for_each(|digit| kept[digit] |= scenario.places(digit) - one - other);
                }
            }
        }
        require!(
            same_members(&survivors, &study.survivors),
            "the pairs that survive are {}",
            listed(&survivors)
        );
        Ok(self.position.candidates() - kept)
    }

    pub(super) fn loop_scenarios(&self, study: &LoopScenarios) -> Proven {
        let mut start = self.position.clone();
        start.eliminate(&self.v_loop(&study.ring)?);
        let mut removed = Candidates::default();
        for cases in &study.scenarios {
            require!(study.ring.pairs.contains(&cases.pair), "{} is not a pair of the ring", cases.pair);
            let marks: Vec<Candidate> = start.candidates_among(Digits::ALL, cases.pair).iter().collect();
            let fillings = marks.iter().flat_map(|&one| marks.iter().map(move |&other| [one, other]));
            let (mut survivors, mut kept) = (Vec::new(), Candidates::default());
            for filling in fillings.filter(|[one, other]| one.cell < other.cell && one.digit != other.digit) {
                let mut trial = start.clone();
                filling.iter().for_each(|&candidate| trial.place(candidate));
                if let Some(scenario) = plain::basics(&trial) {
                    survivors.push(filling);
                    Digit::all().for_each(|digit| kept[digit] |= scenario.places(digit));
                }
            }
            require!(
                same_members(&survivors, &cases.survivors),
                "the fillings of {} that survive are {survivors:?}",
                cases.pair
            );
            removed |= self.position.candidates() - kept;
        }
        Ok(removed)
    }
}

fn same_members<T: PartialEq>(distinct: &[T], other: &[T]) -> bool {
    distinct.len() == other.len() && distinct.iter().all(|member| other.contains(member))
}

fn listed(pairs: &[Digits]) -> String {
    pairs.iter().map(Digits::to_string).collect::<Vec<_>>().join(" ")
}
