//! Which frames of one digit set remove the candidates of its own potential.
//!
//! Most frames remove nothing, and showing so takes a filling. One that is extended as far as it
//! goes fails only two or three houses, and so fills every frame that avoids those. A few dozen
//! such fillings answer for thousands of frames.

use fastrand::Rng;

use super::budget::{Budget, GaveUp};
use super::filling::Filling;
use super::potential::OwnPotential;
use crate::grid::{Candidate, Candidates, Digits, Outline, Position};

/// So many fillings are remembered for a group. Beyond that, looking through them costs more than it saves.
const REMEMBERED: usize = 400;

/// The frames of a digit set, with what has been learnt of them so far.
#[derive(Debug)]
pub struct Frames {
    pub digits: Digits,
    /// The set's own potential.
    pub own: Candidates,
    /// With the potential of its subsets.
    potential: Candidates,
    start: Filling,
    groups: Vec<Group>,
    random: Rng,
}

/// Up to 64 candidates of the own potential, so that a set of them is one word.
#[derive(Debug)]
struct Group {
    candidates: Vec<Candidate>,
    /// What some filling leaves unmet, and the candidates that it allows.
    fillings: Vec<(Outline, u64)>,
    /// Frames known to remove the candidate of this index.
    removers: Vec<(Outline, usize)>,
}

impl Group {
    /// The candidates that no filling so far shows the frame to allow.
    fn suspects(&self, frame: Outline, mut among: u64) -> u64 {
        for &(unmet, allowed) in &self.fillings {
            among &= if frame.meets(unmet) { u64::MAX } else { !allowed };
            if among == 0 {
                break;
            }
        }
        among
    }
}

impl Frames {
    pub fn new(position: &Position, &OwnPotential { digits, own, inherited }: &OwnPotential) -> Self {
        let candidates: Vec<Candidate> = own.iter().collect();
        let group = |candidates: &[_]| Group {
            candidates: candidates.into(),
            fillings: Vec::new(),
            removers: Vec::new(),
        };
        Self {
            digits,
            own,
            potential: own | inherited,
            start: Filling::new(position, digits),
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

    /// All that a frame removes.
    pub fn removed(&self, frame: Outline, budget: &mut Budget) -> Result<Candidates, GaveUp> {
        self.start.removed(frame, self.potential, budget)
    }

    /// Searches for a filling that allows a candidate, and remembers the outcome. Returns what the
    /// filling leaves unmet and the group's candidates that it allows.
    fn fill(
        &mut self,
        frame: Outline,
        (group, index): (usize, usize),
        budget: &mut Budget,
    ) -> Result<Option<(Outline, u64)>, GaveUp> {
        let group = &mut self.groups[group];
        if group.removers.iter().any(|&(remover, of)| of == index && remover.is_subset(frame)) {
            return Ok(None);
        }
        let Some(mut filling) = self.start.assuming(group.candidates[index]).fill(frame, budget)? else {
            group.removers.extend((group.removers.len() < REMEMBERED).then_some((frame, index)));
            return Ok(None);
        };
        filling.extend(&mut self.random);
        let allowed =
            group.candidates.iter().rev().fold(0, |bits, &each| bits << 1 | u64::from(filling.allows(each)));
        let learnt = (filling.unmet(), allowed);
        if group.fillings.len() < REMEMBERED {
            group.fillings.push(learnt);
        } else {
            group.fillings[self.random.usize(..REMEMBERED)] = learnt;
        }
        Ok(Some(learnt))
    }

    fn removes(&mut self, frame: Outline, at: (usize, usize), budget: &mut Budget) -> Result<bool, GaveUp> {
        Ok(self.groups[at.0].suspects(frame, 1 << at.1) != 0 && self.fill(frame, at, budget)?.is_none())
    }

    /// The first candidate of the own potential for which a frame is tight.
    pub fn tight_for(&mut self, frame: Outline, budget: &mut Budget) -> Result<Option<Candidate>, GaveUp> {
        for group in 0..self.groups.len() {
            let all = u64::MAX >> (64 - self.groups[group].candidates.len());
            let mut suspects = self.groups[group].suspects(frame, all);
            'suspects: while suspects != 0 {
                let at = (group, suspects.trailing_zeros() as usize);
                suspects &= suspects - 1;
                let is_smaller = |&(remover, of): &(Outline, usize)| {
                    of == at.1 && remover != frame && remover.is_subset(frame)
                };
                if self.groups[group].removers.iter().any(is_smaller) {
                    continue;
                }
                if let Some((_, allowed)) = self.fill(frame, at, budget)? {
                    suspects &= !allowed;
                    continue;
                }
                for part in frame.parts() {
                    if self.removes(frame - part, at, budget)? {
                        continue 'suspects;
                    }
                }
                return Ok(Some(self.groups[group].candidates[at.1]));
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
        let known = self.groups[at.0].fillings.iter().filter(|(_, allowed)| allowed >> at.1 & 1 == 1);
        let mut unmet: Vec<Outline> = known.map(|&(unmet, _)| unmet).collect();
        let mut frame = Outline::default();
        loop {
            if unmet.is_empty() {
                let Some((more, _)) = self.fill(frame, at, budget)? else { return Ok(frame) };
                unmet.push(more);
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
