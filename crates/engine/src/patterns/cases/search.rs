//! Looks for a tree with few cases.
//!
//! The first pass takes the split that looks best at every turn. Later passes try more of them, and
//! keep what is shorter, until their work is used up.

use std::collections::HashMap;
use std::rc::Rc;

use super::tree::{Count, End, Group, Split, Tree};
use super::truths::Truths;
use crate::grid::Candidates;

/// How many splits each pass tries at a turn.
const WIDTHS: [usize; 4] = [1, 2, 4, 12];

/// The cases of a split, each with the candidates that singles leave in it.
type Cases = (Split, Vec<(Group, Candidates)>);

/// What is known of the case that has some candidates.
#[derive(Default)]
struct Known {
    /// How it ends without a split.
    end: Option<End>,
    /// The most promising first.
    splits: Option<Rc<[Cases]>>,
    /// The fewest cases found, and their split.
    best: Option<(usize, usize)>,
    /// The last pass to try it, and the most cases that it was allowed.
    tried: (usize, usize),
}

pub struct Search<'a> {
    truths: &'a Truths,
    /// What every case must remove, unless it is impossible. With none, it must be impossible.
    goals: Candidates,
    known: HashMap<Candidates, Known>,
    /// How many more cases may be looked at.
    work: usize,
}

impl<'a> Search<'a> {
    pub fn new(truths: &'a Truths, goals: Candidates) -> Self {
        Self { truths, goals, known: HashMap::new(), work: 0 }
    }

    /// A tree of at most so many cases. Only the passes after the first are held to the `work`.
    pub fn tree(&mut self, live: &Candidates, mut most: usize, work: usize) -> Option<Tree> {
        let (mut start, mut is_found) = (*live, false);
        self.truths.follow(&mut start, drop);
        self.work = usize::MAX;
        for width in WIDTHS {
            if let Some(cases) = self.fewest(&start, most, width) {
                (most, is_found) = (cases - 1, true);
            }
            self.work = self.work.min(work);
        }
        is_found.then(|| self.built(*live))?
    }

    /// How many cases it has looked at.
    pub fn spent(&self) -> usize {
        self.known.len()
    }

    /// How a case ends without a split, once singles have been followed.
    fn end(&self, live: &Candidates) -> Option<End> {
        self.plain_end(live).or_else(|| {
            let open: Vec<_> = self.truths.open(live).collect();
            let goals = self.goals & *live;
            let count = Count::find(&open, live, &Candidates::default());
            count.or_else(|| (!goals.is_empty()).then(|| Count::find(&open, live, &goals))?).map(End::Count)
        })
    }

    fn plain_end(&self, live: &Candidates) -> Option<End> {
        let Truths { sets, rectangles, .. } = self.truths;
        let empty = sets.iter().find(|&&truth| Group::of(truth, live).size() == 0);
        let filled = || rectangles.iter().find(|&&cells| self.truths.fill(cells, live));
        let is_gone = !self.goals.is_empty() && (self.goals & *live).is_empty();
        (empty.copied().map(End::Empty))
            .or_else(|| filled().copied().map(End::Rectangle))
            .or(is_gone.then_some(End::Gone))
    }

    /// A guess at how much is left to prove in a case.
    fn weight(&self, live: &Candidates) -> u64 {
        if self.plain_end(live).is_some() {
            return 0;
        }
        let choices: usize = self.truths.sets.iter().map(|&truth| Group::of(truth, live).size() - 1).sum();
        ((choices + (self.goals & *live).len()) as u64).pow(4)
    }

    fn splits(&self, live: &Candidates) -> Rc<[Cases]> {
        let follow = |group: Group| {
            let mut left = group.narrowed(*live);
            self.truths.follow(&mut left, drop);
            (group, left)
        };
        let splits = self.truths.splits(live).into_iter();
        let mut splits: Vec<Cases> =
            splits.map(|(split, groups)| (split, groups.into_iter().map(follow).collect())).collect();
        // The pairs of a base come first. They remove less at once than a digit does, but leave fewer cases.
        splits.sort_by_cached_key(|(split, cases)| {
            let weight: u64 = cases.iter().map(|(_, left)| self.weight(left)).sum();
            (matches!(split, Split::Truth(_)), weight, cases.len())
        });
        splits.dedup_by(|one, other| one.1 == other.1);
        splits.truncate(WIDTHS[WIDTHS.len() - 1]);
        splits.into()
    }

    /// The fewest cases found, if they are at most so many.
    fn fewest(&mut self, live: &Candidates, most: usize, width: usize) -> Option<usize> {
        if !self.known.contains_key(live) {
            self.work = self.work.checked_sub(1)?;
            self.known.insert(*live, Known { end: self.end(live), ..Known::default() });
        }
        let known = &self.known[live];
        if known.end.is_some() {
            return (most >= 1).then_some(1);
        }
        let mut best = known.best;
        let mut limit = best.map_or(most, |(cases, _)| most.min(cases - 1));
        if limit >= 2 && known.tried < (width, most) && self.work > 0 {
            let splits = known.splits.clone().unwrap_or_else(|| self.splits(live));
            for (index, (_, cases)) in splits.iter().enumerate().take(width) {
                if let Some(total) = self.total(cases, limit, width) {
                    (best, limit) = (Some((total, index)), total - 1);
                }
            }
            self.known.insert(*live, Known { end: None, splits: Some(splits), best, tried: (width, most) });
        }
        best.map(|(cases, _)| cases).filter(|&cases| cases <= most)
    }

    fn total(&mut self, cases: &[(Group, Candidates)], most: usize, width: usize) -> Option<usize> {
        // Each case takes one at least.
        let mut spare = most.checked_sub(cases.len())?;
        for (_, left) in cases {
            spare -= self.fewest(left, spare + 1, width)? - 1;
        }
        Some(most - spare)
    }

    fn built(&self, mut live: Candidates) -> Option<Tree> {
        let mut singles = Vec::new();
        self.truths.follow(&mut live, |single| singles.push(single));
        let known = self.known.get(&live)?;
        let end = known.end.clone().or_else(|| {
            let (split, cases) = &known.splits.as_ref()?[known.best?.1];
            let cases = cases.iter().map(|&(group, _)| Some((group, self.built(group.narrowed(live))?)));
            Some(End::Cases(*split, cases.collect::<Option<_>>()?))
        })?;
        Some(Tree { singles, end })
    }
}
