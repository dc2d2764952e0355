//! Testing each term of a `WHERE` as early as it can be: in a join, or as a table is read.

use super::Plan;
use super::join::{Join, Keeps, Sets};
use crate::expr::{self, Cost, Expr, Id, Ids};

/// The terms that may go to an earlier step and whose columns pass the test, and the others.
fn split(terms: Vec<Expr>, test: impl Fn(&Ids) -> bool) -> (Vec<Expr>, Vec<Expr>) {
    terms.into_iter().partition(|term| term.cost < Cost::EachCall && test(&expr::ids([term])))
}

impl Plan {
    fn each_id(&self, found: &mut dyn FnMut(&Id)) {
        match self {
            Self::Table { columns, .. } => columns.iter().for_each(|(id, _)| found(id)),
            Self::Constant(rows) => rows.columns().iter().for_each(|column| found(column.name())),
            Self::Outer(ids) | Self::Sets { columns: ids, .. } => ids.iter().for_each(found),
            Self::Filter(input, _) | Self::Sort { input, .. } | Self::Limit { input, .. } => {
                input.each_id(found)
            }
            Self::Compute(input, added) | Self::Unnest(input, added) => {
                input.each_id(found);
                added.iter().for_each(|(id, _)| found(id));
            }
            Self::Window(input, added) => {
                input.each_id(found);
                added.iter().for_each(|(id, _)| found(id));
            }
            Self::Join(join) => join.sides.iter().for_each(|side| side.each_id(found)),
            Self::Group(_, grouping) => grouping.ids().iter().for_each(found),
        }
    }

    /// Those of the terms' columns that it has. Ask the right side of a join, and take the other columns
    /// to be the left's: the left side grows with every table, so asking it takes a time that grows as a square.
    pub(super) fn ids_in(&self, terms: &[Expr]) -> Ids {
        let (read, mut own) = (expr::ids(terms), Ids::new());
        self.each_id(&mut |id| own.extend(read.get(id).cloned()));
        own
    }

    /// Its rows for which all the terms are true.
    pub fn filter(self, terms: Vec<Expr>) -> Self {
        if terms.is_empty() {
            return self;
        }
        let (own, rest) = split(terms, |_| true);
        let (plan, mut above) = match self {
            Self::Table { rows, columns, terms } => {
                (Self::Table { rows, columns, terms: [terms, own].concat() }, Vec::new())
            }
            Self::Compute(input, added) => {
                let (below, above) = split(own, |ids| added.iter().all(|(id, _)| !ids.contains(id)));
                (Self::Compute(Box::new(input.filter(below)), added), above)
            }
            Self::Join(join) if join.keeps == Keeps::Pairs => {
                (Self::join(join.sides, Keeps::Pairs, [join.terms, own].concat()), Vec::new())
            }
            Self::Join(join) if join.keeps != Keeps::Both => {
                let Join { sides: [left, right], keeps, terms, is_cut } = *join;
                let of_right = right.ids_in(&own);
                let (below, above) = split(own, |ids| ids.is_disjoint(&of_right));
                (
                    Self::Join(Box::new(Join { sides: [left.filter(below), right], keeps, terms, is_cut })),
                    above,
                )
            }
            other => (other, own),
        };
        above.extend(rest);
        if above.is_empty() { plan } else { Self::Filter(Box::new(plan), above) }
    }

    /// A side is filtered first, unless its rows are kept whether they match or not.
    pub fn join([mut left, mut right]: [Self; 2], keeps: Keeps, mut terms: Vec<Expr>) -> Self {
        let of_right = right.ids_in(&terms);
        if matches!(keeps, Keeps::Pairs | Keeps::Matched) {
            let own;
            (own, terms) = split(terms, |ids| ids.is_disjoint(&of_right));
            left = left.filter(own);
        }
        if keeps != Keeps::Both {
            let own;
            (own, terms) = split(terms, |ids| ids.is_subset(&of_right));
            right = right.filter(own);
        }
        Self::Join(Box::new(Join { sides: [left, right], keeps, terms, is_cut: false }))
    }

    /// Tells the joins that hand their rows straight on that only the first may be taken.
    pub fn cut(&mut self) {
        match self {
            Self::Join(join) => join.is_cut = true,
            Self::Filter(input, _) | Self::Compute(input, _) | Self::Unnest(input, _) => input.cut(),
            Self::Limit { input, each, .. } if each.is_empty() => input.cut(),
            Self::Sets { sides, kind: Sets::Union, .. } => sides.iter_mut().for_each(Self::cut),
            _ => {}
        }
    }
}
