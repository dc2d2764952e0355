//! The relations that OR-whips may use, 64 to a word, so that one step tries them all at once.

use arrayvec::ArrayVec;

use super::fields::{Fields, Index};
use crate::grid::{Candidates, Constraint};

/// The most guardians of a relation in an OR-whip.
pub const MOST_GUARDIANS: usize = 5;

pub(super) type Members = ArrayVec<Index, MOST_GUARDIANS>;

#[derive(Default)]
pub(super) struct Guardians {
    /// Each with its number. Those with the fewest guardians come first.
    pub relations: Vec<(usize, Members)>,
    /// Those that hold no other. They alone decide what rounds of singles reach.
    least: Vec<Members>,
    pub words: Vec<Word>,
}

/// 64 relations, with a bit for each.
pub(super) struct Word {
    /// Those that have no first guardian, no second, and so on.
    absent: Effect,
    /// That of each candidate and group.
    pub effects: Vec<Effect>,
    /// For each two guardians, the later first, those in which some right object kills both.
    together: [[u64; MOST_GUARDIANS]; MOST_GUARDIANS],
}

/// What a right object does to 64 relations.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    /// Those whose first guardian it is linked to, whose second, and so on.
    pub kills: [u64; MOST_GUARDIANS],
    /// Those of which it is a guardian.
    pub meets: u64,
}

impl Effect {
    #[inline(always)]
    pub fn and(self, other: &Self) -> Self {
        Self {
            kills: std::array::from_fn(|at| self.kills[at] | other.kills[at]),
            meets: self.meets | other.meets,
        }
    }

    /// Those with at least one guardian alive, and those with at least two.
    #[inline(always)]
    pub fn alive(&self) -> (u64, u64) {
        self.kills.iter().fold((0, 0), |(once, twice), dead| (once | !dead, twice | (once & !dead)))
    }
}

impl Guardians {
    pub fn new(fields: &Fields, relations: impl Iterator<Item = (usize, Candidates)>) -> Self {
        let members =
            |guardians: Candidates| guardians.iter().map(|each| fields.index(each)).collect::<Members>();
        let mut relations: Vec<_> =
            relations.map(|(number, guardians)| (number, members(guardians))).collect();
        relations.sort_by_key(|(_, members)| members.len());
        let mut least: Vec<Members> = Vec::new();
        for (_, members) in &relations {
            if !least.iter().any(|smaller| smaller.iter().all(|guardian| members.contains(guardian))) {
                least.push(members.clone());
            }
        }
        let words = relations.chunks(64).map(|relations| Word::new(fields, relations)).collect();
        Self { relations, least, words }
    }

    pub fn len(&self) -> usize {
        self.relations.len()
    }

    pub fn least(&self) -> &[Members] {
        &self.least
    }

    /// Whether a whip that has these objects, and so many variables to come, may yet take one of the first
    /// `relations`. If k guardians are alive and no object kills two, that needs k + 1 variables: k to
    /// kill them and the relation, or k - 1, the relation and one that is left empty.
    #[inline(always)]
    pub fn are_in_reach(&self, relations: usize, objects: &[Index], to_come: usize) -> bool {
        if to_come > 3 {
            return true;
        }
        for (first, word) in (0..relations).step_by(64).zip(&self.words) {
            let effect = word.after(objects);
            let in_reach = !(effect.meets | word.scattered(&effect, to_come));
            if in_reach & u64::MAX >> (first + 64).saturating_sub(relations) != 0 {
                return true;
            }
        }
        false
    }

    /// How many have fewer guardians than the one in this place.
    pub fn smaller_than(&self, place: usize) -> usize {
        self.relations.partition_point(|(_, members)| members.len() < self.relations[place].1.len())
    }
}

impl Word {
    fn new(fields: &Fields, relations: &[(usize, Members)]) -> Self {
        // What killing each candidate does.
        let mut deaths = vec![Effect::default(); fields.candidates.len()];
        let mut effects = vec![Effect::default(); deaths.len() + fields.groups.len()];
        let mut absent = Effect { kills: [!0; MOST_GUARDIANS], meets: 0 };
        for (bit, (_, members)) in relations.iter().enumerate() {
            for (at, &guardian) in members.iter().enumerate() {
                absent.kills[at] ^= 1 << bit;
                deaths[usize::from(guardian)].kills[at] |= 1 << bit;
                effects[usize::from(guardian)].meets |= 1 << bit;
            }
        }
        for (guardian, death) in (0..).zip(&deaths).filter(|(_, death)| death.kills != [0; MOST_GUARDIANS]) {
            let rivals = Constraint::around(fields.candidate(guardian))
                .into_iter()
                .flat_map(|variable| fields.members(variable));
            for rival in rivals.filter(|&&rival| rival != guardian).map(|&rival| usize::from(rival)) {
                effects[rival] = effects[rival].and(death);
            }
        }
        for (effect, group) in effects[deaths.len()..].iter_mut().zip(&fields.groups) {
            *effect =
                group.rest.iter().flatten().fold(*effect, |all, &rival| all.and(&deaths[usize::from(rival)]));
        }
        let mut together = [[0; MOST_GUARDIANS]; MOST_GUARDIANS];
        for Effect { kills, .. } in &effects {
            for one in 0..MOST_GUARDIANS {
                (0..one).for_each(|other| together[one][other] |= kills[one] & kills[other]);
            }
        }
        Self { absent, effects, together }
    }

    /// What these right objects do together.
    #[inline(always)]
    pub fn after(&self, objects: &[Index]) -> Effect {
        let mut all = self.absent;
        for &object in objects {
            all = all.and(&self.effects[usize::from(object)]);
        }
        all
    }

    /// Those with two or three guardians alive, as `count` says, of which no right object kills two.
    #[inline(always)]
    fn scattered(&self, Effect { kills, .. }: &Effect, count: usize) -> u64 {
        let apart = |one: usize, other: usize| !(kills[one] | kills[other] | self.together[one][other]);
        let (mut two, mut three) = (0, 0);
        for one in 0..MOST_GUARDIANS {
            for other in 0..one {
                two |= apart(one, other);
                for third in 0..other {
                    three |= apart(one, other) & apart(one, third) & apart(other, third);
                }
            }
        }
        if count == 2 { two } else { three }
    }
}
