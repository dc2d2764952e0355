//! Which frames of one digit set remove the candidates of its own potential.
//!
//! Most frames remove nothing, and showing so takes a filling. One that is extended as far as it
//! goes fails only two or three houses, and so fills every frame that avoids those. A few dozen
//! such fillings answer for thousands of frames.

use fastrand::Rng;

use super::budget::{Budget, GaveUp};
use super::filling::Filling;
use super::packed_truths::PackedTruths;
use super::potential::OwnPotential;
use super::template_index::bits;
use super::witnesses::{REMEMBERED, Witness, Witnesses};
use crate::grid::{Candidate, Candidates, Digits, Outline, Position};

/// The frames of a digit set, with what has been learnt of them so far.
#[derive(Debug)]
pub struct Frames {
    pub digits: Digits,
    /// The set's own potential.
    pub own: Candidates,
    /// With the potential of its subsets.
    potential: Candidates,
    start: Filling,
    /// Its truths, if they fit.
    packed: Option<Box<PackedTruths>>,
    groups: Vec<Group>,
    random: Rng,
}

/// Up to 64 candidates of the own potential, so that a set of them is one word.
#[derive(Debug)]
struct Group {
    candidates: Vec<Candidate>,
    witnesses: Witnesses,
    /// For each of the candidates, frames that are known to remove it.
    removers: Vec<Vec<Outline>>,
}

impl Group {
    fn suspects(&self, frame: Outline) -> u64 {
        self.witnesses.suspects(frame, u64::MAX >> (64 - self.candidates.len()))
    }
}

impl Frames {
    pub fn new(position: &Position, &OwnPotential { digits, own, inherited }: &OwnPotential) -> Self {
        let candidates: Vec<Candidate> = own.iter().collect();
        let group = |candidates: &[_]| Group {
            candidates: candidates.into(),
            witnesses: Witnesses::new(),
            removers: vec![Vec::new(); candidates.len()],
        };
        let start = Filling::new(position, digits);
        Self {
            digits,
            own,
            potential: own | inherited,
            start,
            packed: PackedTruths::new(&start, start.unmet()),
            groups: candidates.chunks(64).map(group).collect(),
            random: Rng::with_seed(0),
        }
    }

    /// The houses and cells that a tight frame can have. Together they are the whole floors.
    pub fn whole(&self) -> Outline {
        self.start.unmet()
    }

    pub fn truths(&self, frame: Outline) -> usize {
        self.start.truths(frame)
    }

    /// All that a frame removes. The `known` candidates are not asked about, and may be left out.
    pub fn removed(
        &self,
        frame: Outline,
        known: &Candidates,
        budget: &mut Budget,
    ) -> Result<Candidates, GaveUp> {
        let (mut sure, mut doubtful) = (Candidates::default(), self.potential - self.own);
        for group in &self.groups {
            for index in bits(group.suspects(frame)) {
                let is_sure = group.removers[index].iter().any(|remover| remover.is_subset(frame));
                if is_sure { &mut sure } else { &mut doubtful }.insert(group.candidates[index]);
            }
        }
        Ok(sure | self.start.removed(frame, &sure, doubtful - *known, budget)?)
    }

    /// Searches for a filling that allows a candidate, and remembers the outcome.
    fn fill(
        &mut self,
        frame: Outline,
        (group, index): (usize, usize),
        budget: &mut Budget,
    ) -> Result<Option<Witness>, GaveUp> {
        let group = &mut self.groups[group];
        let removers = &mut group.removers[index];
        if removers.iter().any(|remover| remover.is_subset(frame)) {
            return Ok(None);
        }
        let assumed = self.start.assuming(group.candidates[index]);
        let filling = match &self.packed {
            Some(packed) => {
                packed.fill(crate::simd::level(), &assumed, frame, Some(&mut self.random), budget)?
            }
            None => assumed.fill(frame, budget)?.map(|filling| filling.extended(&mut self.random)),
        };
        let Some(filling) = filling else {
            removers.retain(|&larger| !frame.is_subset(larger));
            removers.extend((removers.len() < REMEMBERED).then_some(frame));
            return Ok(None);
        };
        let all = filling.allowed();
        let allowed =
            group.candidates.iter().rev().fold(0, |bits, &each| bits << 1 | u64::from(all.contains(each)));
        let witness = Witness { unmet: filling.unmet(), allowed };
        group.witnesses.add(witness, &mut self.random);
        Ok(Some(witness))
    }

    fn removes(&mut self, frame: Outline, at: (usize, usize), budget: &mut Budget) -> Result<bool, GaveUp> {
        Ok(self.groups[at.0].witnesses.suspects(frame, 1 << at.1) != 0
            && self.fill(frame, at, budget)?.is_none())
    }

    /// The first candidate of the own potential for which a frame is tight.
    #[inline]
    pub fn tight_for(&mut self, frame: Outline, budget: &mut Budget) -> Result<Option<Candidate>, GaveUp> {
        for group in 0..self.groups.len() {
            let suspects = self.groups[group].suspects(frame);
            if suspects != 0
                && let Some(index) = self.first_tight(frame, group, suspects, budget)?
            {
                return Ok(Some(self.groups[group].candidates[index]));
            }
        }
        Ok(None)
    }

    fn first_tight(
        &mut self,
        frame: Outline,
        group: usize,
        mut suspects: u64,
        budget: &mut Budget,
    ) -> Result<Option<usize>, GaveUp> {
        while let Some(index) = bits(suspects).next() {
            suspects &= suspects - 1;
            let is_smaller = |&remover: &Outline| remover != frame && remover.is_subset(frame);
            if self.groups[group].removers[index].iter().any(is_smaller) {
                continue;
            }
            match self.fill(frame, (group, index), budget)? {
                Some(witness) => suspects &= !witness.allowed,
                None => {
                    // The smaller a frame that is known to remove it, the more frames that rules out.
                    let mut tight = frame;
                    for part in frame.parts() {
                        if self.removes(tight - part, (group, index), budget)? {
                            tight = tight - part;
                        }
                    }
                    if tight == frame {
                        return Ok(Some(index));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The tight frame with the fewest truths that so many tries meet, and the candidate that it is
    /// tight for. The tries depend on the seed.
    pub fn smallest(
        &mut self,
        tries: usize,
        seed: u64,
        budget: &mut Budget,
    ) -> Result<(Outline, Candidate), GaveUp> {
        self.random.seed(seed);
        let mut turns: Vec<usize> = (0..self.own.len()).collect();
        self.random.shuffle(&mut turns);
        let mut found = Vec::new();
        for turn in turns.into_iter().cycle().take(tries) {
            let at = (turn / 64, turn % 64);
            let frame = self.grow(at, budget)?;
            found.push((self.shrink(frame, at, budget)?, self.groups[at.0].candidates[at.1]));
        }
        Ok(found.into_iter().min_by_key(|&(frame, _)| self.truths(frame)).expect("there is a try"))
    }

    /// A frame that removes the candidate. It must meet what each filling that allows the candidate
    /// leaves unmet, so it takes the house or cell that does so for the most fillings, by its truths.
    fn grow(&mut self, at: (usize, usize), budget: &mut Budget) -> Result<Outline, GaveUp> {
        let known = self.groups[at.0].witnesses.iter().filter(|witness| witness.allowed >> at.1 & 1 == 1);
        let mut unmet: Vec<Outline> = known.map(|witness| witness.unmet).collect();
        let mut frame = Outline::default();
        loop {
            if unmet.is_empty() {
                let Some(witness) = self.fill(frame, at, budget)? else { return Ok(frame) };
                unmet.push(witness.unmet);
            }
            let choices = unmet[self.random.usize(..unmet.len())].parts();
            let best = choices.max_by_key(|&part| {
                let met = unmet.iter().filter(|other| other.meets(part)).count();
                met * self.random.usize(100..150) / self.start.truths(part)
            });
            let part = best.expect("the whole floors remove their potential");
            frame = frame | part;
            unmet.retain(|other| !other.meets(part));
        }
    }

    /// Drops houses, and then cells, in a random order as long as the candidate is still removed.
    fn shrink(
        &mut self,
        mut frame: Outline,
        at: (usize, usize),
        budget: &mut Budget,
    ) -> Result<Outline, GaveUp> {
        let mut parts: Vec<Outline> = frame.parts().collect();
        self.random.shuffle(&mut parts);
        parts.sort_by_key(|part| part.houses.is_empty());
        for part in parts {
            if self.removes(frame - part, at, budget)? {
                frame = frame - part;
            }
        }
        Ok(frame)
    }
}
