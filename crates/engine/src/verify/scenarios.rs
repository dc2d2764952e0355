//! Checks the arguments by cases: the abi loop, and the scenarios of exocets and V loops.

use super::typed::Printed;
use super::{Check, Proven, Rejection, Titles, Verifier, plain};
use crate::grid::{Candidate, Candidates, Cell, Cells, Digit, Digits};
use crate::patterns::ExocetKind::{Extended, Junior, OneBand, OutOfBand, Twin};
use crate::patterns::{AbiLoop, Evidence, Exocet, ExocetScenarios, Finding, LoopScenarios};

/// The rectangles in two boxes that have two corners in each of the two.
fn deadly(one: Cells, other: Cells) -> Vec<Cells> {
    let rectangle = |[a, b]: [Cell; 2]| {
        let corners = Cells::of(Cell::at(a.row(), b.column())).with(Cell::at(b.row(), a.column()));
        let in_two_boxes = a.row() / 3 == b.row() / 3 || a.column() / 3 == b.column() / 3;
        (in_two_boxes && corners.is_subset(other)).then(|| corners.with(a).with(b))
    };
    one.pairs().filter_map(rectangle).collect()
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

    /// Checks that the pair cannot fill the base without a deadly rectangle, and returns those of each way.
    pub(super) fn forces_rectangle(
        &self,
        exocet: &Exocet,
        digits: Digits,
    ) -> Result<Vec<Vec<Cells>>, Rejection> {
        let givens = self.unique_givens()?.clues();
        let pair = exocet.digits.pairs().find(|&pair| Digits::from_iter(pair) == digits);
        let pair = pair.ok_or_else(|| Rejection(format!("{digits} is not a pair of base digits")))?;
        let ways = self.ways(exocet.base, pair);
        require!(!ways.is_empty(), "no two templates put {digits} in the base");
        let rectangles: Vec<_> =
            ways.iter().map(|&[one, other]| deadly(one - givens, other - givens)).collect();
        require!(
            rectangles.iter().all(|of_way| !of_way.is_empty()),
            "{digits} can fill the base without a deadly rectangle"
        );
        Ok(rectangles)
    }

    /// What is left with the pair in the base and these digits in the targets, or `None` for a contradiction.
    fn left_by(&self, exocet: &Exocet, pair: [Digit; 2], in_targets: [Digits; 2]) -> Option<Candidates> {
        let (digits, mut trial) = (Digits::from_iter(pair), self.position.clone());
        trial.eliminate(&self.position.candidates_among(!digits, exocet.base));
        trial.eliminate(&self.target_losses(exocet, in_targets));
        let (scenario, mut kept) = (plain::basics(&trial)?, Candidates::default());
        for [one, other] in self.ways(exocet.base, pair) {
            if one.is_subset(scenario.places(pair[0])) && other.is_subset(scenario.places(pair[1])) {
                kept[pair[0]] |= one;
                kept[pair[1]] |= other;
                (!digits).iter().for_each(|digit| kept[digit] |= scenario.places(digit) - one - other);
            }
        }
        Some(kept)
    }

    /// The study that leaves out these pairs, and what it removes. Without `in_order`, a pair is one scenario.
    pub(super) fn study(
        &self,
        exocet: &Exocet,
        ruled_out: &[Digits],
        in_order: bool,
    ) -> (ExocetScenarios, Candidates) {
        let (mut survivors, mut orders, mut kept) = (Vec::new(), Vec::new(), Candidates::default());
        for [one, other] in
            exocet.digits.pairs().filter(|&pair| !ruled_out.contains(&Digits::from_iter(pair)))
        {
            let digits = Digits::of(one).with(other);
            for order in [[one, other], [other, one]] {
                let in_targets = if in_order { order.map(Digits::of) } else { [digits; 2] };
                let Some(left) = self.left_by(exocet, order, in_targets) else { continue };
                survivors.push(digits);
                orders.push(order);
                kept |= left;
            }
        }
        survivors.dedup();
        let (orders, ruled_out) = (in_order.then_some(orders), ruled_out.to_vec());
        (ExocetScenarios { exocet: *exocet, survivors, orders, ruled_out }, self.position.candidates() - kept)
    }

    fn scenarios(&self, study: &ExocetScenarios) -> Proven {
        study
            .ruled_out
            .iter()
            .try_for_each(|&digits| self.forces_rectangle(&study.exocet, digits).map(drop))?;
        let (own, removed) = self.study(&study.exocet, &study.ruled_out, study.orders.is_some());
        require!(
            same_members(&own.survivors, &study.survivors),
            "the pairs that survive are {}",
            listed(&own.survivors)
        );
        if let Some((own, orders)) = own.orders.as_ref().zip(study.orders.as_ref()) {
            require!(same_members(own, orders), "the orders that survive are {own:?}");
        }
        Ok(removed)
    }

    fn exocet_scenarios(&self, study: &ExocetScenarios) -> Proven {
        self.exocet_of_kind(&study.exocet, &[Junior, Twin, OneBand, OutOfBand, Extended])?;
        self.scenarios(study)
    }

    fn short_exocet_scenarios(&self, study: &ExocetScenarios) -> Proven {
        self.exocet_of_size(&study.exocet, &[Junior, Twin, OneBand, OutOfBand], 2..=2)?;
        self.scenarios(study)
    }
}

fn same_members<T: PartialEq>(distinct: &[T], other: &[T]) -> bool {
    distinct.len() == other.len() && distinct.iter().all(|member| other.contains(member))
}

fn listed(pairs: &[Digits]) -> String {
    pairs.iter().map(Digits::to_string).collect::<Vec<_>>().join(" ")
}

impl Check for AbiLoop {
    const TITLES: Titles = &[("Abi loop:", "abi_loop")];

    fn proven(&self, verifier: &Verifier, _: &Finding) -> Proven {
        let AbiLoop { exocet, ruled_out, rectangles } = self;
        verifier.effective_exocet(exocet, &[Junior, Twin, OneBand, OutOfBand])?;
        require!(!ruled_out.is_empty(), "no pair is ruled out");
        let listed = || rectangles.iter().flatten();
        require!(listed().all(|each| ruled_out.contains(&each.digits)), "a rectangle is of another pair");
        for &digits in ruled_out {
            let ways = verifier.forces_rectangle(exocet, digits)?;
            let own: Vec<Cells> =
                listed().filter(|each| each.digits == digits).map(|each| each.cells).collect();
            require!(
                own.iter().all(|cells| ways.iter().any(|way| way.contains(cells))),
                "{digits} never fills one of its rectangles"
            );
            require!(
                rectangles.is_none() || ways.iter().all(|way| way.iter().any(|cells| own.contains(cells))),
                "{digits} can fill the base and none of its rectangles"
            );
        }
        let possible = exocet.digits.pairs().filter(|&pair| {
            !ruled_out.contains(&Digits::from_iter(pair)) && !verifier.ways(exocet.base, pair).is_empty()
        });
        Ok(verifier.position.candidates_among(!possible.flatten().collect::<Digits>(), exocet.base))
    }
}

impl Check for ExocetScenarios {
    const TITLES: Titles =
        &[("Exocet scenarios:", "exocet_scenarios"), ("Short exocet scenarios:", "short_exocet_scenarios")];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::ShortExocetScenarios(_) => verifier.short_exocet_scenarios(self),
            _ => verifier.exocet_scenarios(self),
        }
    }
}

impl Check for LoopScenarios {
    const TITLES: Titles = &[("V loop scenarios:", "v_loop_scenarios")];

    fn proven(&self, verifier: &Verifier, _: &Finding) -> Proven {
        let mut start = verifier.position.clone();
        start.eliminate(&verifier.v_loop(&self.ring)?);
        let mut removed = Candidates::default();
        for cases in &self.scenarios {
            require!(self.ring.pairs.contains(&cases.pair), "{} is not a pair of the ring", cases.pair);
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
            removed |= verifier.position.candidates() - kept;
        }
        Ok(removed)
    }

    fn read(printed: &Printed, _: &Verifier, earlier: &[Evidence]) -> Option<Evidence> {
        let above = earlier.iter().rev().find_map(|evidence| match evidence {
            Evidence::SkLoop(ring) | Evidence::VLoop(ring) => Some(ring.clone()),
            _ => None,
        });
        Some(Evidence::VLoopScenarios(LoopScenarios {
            ring: printed.ring().or(above)?,
            scenarios: printed.fillings()?,
        }))
    }
}
