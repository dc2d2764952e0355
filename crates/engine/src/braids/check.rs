//! That a path passes `verify`, has only the steps of its scale, and attains its rating.

use super::{Path, Scale, Step};
use crate::grid::Position;
use crate::patterns::listed;
use crate::verify::path::{Entry, Replay};

pub(super) fn check(start: &Position, scale: &Scale, path: &Path) {
    let (mut replay, is_level) = (Replay::of_marks(start, None), matches!(scale, Scale::Level { .. }));
    for step in &path.steps {
        assert_eq!(replay.take(&Entry::OfScale(Box::new(step.clone()))), Ok(()), "{step:?}");
        let is_allowed = match (step, scale) {
            (Step::Single(_), _) => true,
            (Step::Chain(chain), _) => {
                chain.rules.whip != matches!(scale, Scale::B | Scale::GB)
                    && (scale.has_groups() || !chain.rules.groups)
                    && (is_level || !chain.rules.relation)
            }
            (Step::Pattern { name, cells, missing, guardians, .. }, Scale::Level { sought, .. }) => {
                let own = listed(*cells).filter(|_| missing.is_empty()).map(|listed| listed.name.as_str());
                let is_sought = (sought.listed && own == Some(name))
                    || (sought.cyclic && name == "cyclic tridagon")
                    || sought.named().iter().any(|named| named.name == *name)
                    || sought.all.is_some_and(|most| missing.len() <= most);
                (name == "tridagon" && own == Some("EL12c38")) || (is_sought && guardians.len() <= 8)
            }
            _ => is_level,
        };
        assert!(is_allowed, "{step:?} is not a step of {scale:?}");
    }
    assert_eq!(*replay.position(), path.end);
    let highest = path.steps.iter().map(Step::length).max().unwrap_or(0);
    assert_eq!(path.rating, Ok(path.end.open().is_empty().then_some(highest)), "{start}");
}
