//! Where a path that uses no pattern could have used one.

use super::ladder::Ladder;
use super::solver::Solver;
use super::start::Start;
use crate::Control;
use crate::grid::Position;
use crate::techniques::{Flow, Group, Rating, Step};

pub struct Advice {
    /// The path's own, with the exotic groups.
    ladder: Ladder,
    start: Start,
}

impl Advice {
    /// There is none for one who has chosen patterns already.
    pub fn new(ladder: &Ladder, start: &Start) -> Option<Self> {
        let has_chosen = Group::EXOTIC.iter().any(|&group| ladder.has(group));
        let ladder = ladder.clone().without(Group::COSTLY).with(Group::EXOTIC);
        (!has_chosen).then(|| Self { ladder, start: start.clone() })
    }

    /// The easiest exotic step that is rated lower, in a position of the path.
    pub fn instead(&self, position: &Position, rating: Rating) -> Option<Step> {
        let mut entries = self.ladder.exotic().take_while(|entry| entry.0 < rating).peekable();
        entries.peek()?;
        let start = self.start.at(position);
        let (mut solver, mut step) = (Solver::new(&self.ladder, &start, &Control::default()), None);
        let _ = entries.try_for_each(|entry| {
            solver.search_exotic(entry, &mut |hint| {
                step = Some(hint.step());
                Flow::Break(())
            })
        });
        step
    }
}
