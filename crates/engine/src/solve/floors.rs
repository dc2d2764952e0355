//! Floors: the position seen through some digits alone, after Allan Barker and champagne.

use super::Templates;
use crate::Control;
use crate::grid::{Candidates, Cells, Digit, Digits, Position};

/// How many templates may be tried for one set of digits: a few seconds' work.
pub const WORK_LIMIT: u64 = 2_000_000_000;
/// After so many, the count ends if its control is over.
const CHECK_EVERY: u64 = 1 << 22;

/// What the combinations of a set of digits allow.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Floors {
    /// The digits.
    pub digits: Digits,
    /// The ways to choose a template for each, all disjoint, that fill every cell holding only them.
    pub combinations: u64,
    /// What all of those rule out. No logic within these floors can remove more.
    pub potential: Candidates,
    /// How many templates were tried.
    #[serde(skip)]
    pub work: u64,
}

/// A set of digits has more combinations than can be counted in a few seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the floors {0} have too many combinations to count")]
pub struct TooManyCombinations(Digits);

/// Counts the combinations of a set of digits. `templates` are those of the position.
pub fn floors(
    position: &Position,
    templates: &Templates,
    digits: Digits,
    control: &Control,
) -> Result<Floors, TooManyCombinations> {
    let mut order: Vec<Digit> = digits.iter().collect();
    order.sort_by_key(|&digit| templates.of(digit).len());
    let mut search = Search {
        must_fill: position.open() - position.places_of_any(!digits),
        used: Candidates::default(),
        spare: Cells::none(),
        work: 0,
        lists: Vec::new(),
        control,
    };
    let mut ranges = Vec::new();
    for &digit in &order {
        let start = search.lists.len();
        search.lists.extend(templates.of(digit));
        ranges.push((digit, start..search.lists.len()));
    }
    let combinations = search.count(&ranges, Cells::none());
    if search.work > WORK_LIMIT {
        return Err(TooManyCombinations(digits));
    }
    let kept = search.used | Candidates::product(!digits, search.spare);
    Ok(Floors { digits, combinations, potential: position.candidates() - kept, work: search.work })
}

type List = (Digit, std::ops::Range<usize>);

struct Search<'a> {
    control: &'a Control,
    must_fill: Cells,
    /// Where some combination puts each digit.
    used: Candidates,
    /// The cells that some combination leaves to other digits.
    spare: Cells,
    work: u64,
    /// A stack of lists: for each digit still to place, its templates that miss those chosen.
    lists: Vec<Cells>,
}

impl Search<'_> {
    fn count(&mut self, lists: &[List], filled: Cells) -> u64 {
        let Some(((digit, choices), later)) = lists.split_first() else {
            self.spare |= !filled;
            return 1;
        };
        let (mut count, top) = (0, self.lists.len());
        for choice in choices.clone() {
            if self.work > WORK_LIMIT {
                break;
            }
            let template = self.lists[choice];
            let mut within_reach = filled | template;
            let mut narrowed = arrayvec::ArrayVec::<List, 9>::new();
            let before = self.work;
            self.work += 1;
            for (digit, range) in later {
                let start = self.lists.len();
                self.work += range.len() as u64;
                for index in range.clone() {
                    let other = self.lists[index];
                    if !other.meets(template) {
                        self.lists.push(other);
                        within_reach |= other;
                    }
                }
                narrowed.push((*digit, start..self.lists.len()));
            }
            if before / CHECK_EVERY != self.work / CHECK_EVERY && self.control.is_over() {
                self.work += WORK_LIMIT;
            }
            let below = if self.must_fill.is_subset(within_reach) {
                self.count(&narrowed, filled | template)
            } else {
                0
            };
            self.lists.truncate(top);
            if below > 0 {
                self.used[*digit] |= template;
                count += below;
            }
        }
        count
    }
}
