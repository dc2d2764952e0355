//! Testing each term of a `WHERE` as early as it can be: in a join, or as a table is read.

use super::Plan;
use super::join::{Join, Keeps};
use crate::expr::{self, Cost, Expr, Ids};

impl Plan {
    /// The columns that it has.
    pub(super) fn ids(&self) -> Ids {
        let more = |input: &Self, added: &mut dyn Iterator<Item = &expr::Id>| {
            input.ids().into_iter().chain(added.cloned()).collect()
        };
        match self {
            Self::Table { columns, .. } => columns.iter().map(|(id, _)| id.clone()).collect(),
            Self::Constant(rows) => rows.get_column_names_owned().into_iter().collect(),
            Self::Outer(ids) | Self::Sets { columns: ids, .. } => ids.iter().cloned().collect(),
            Self::Filter(input, _) | Self::Sort { input, .. } | Self::Limit { input, .. } => input.ids(),
            Self::Compute(input, added) | Self::Unnest(input, added) => {
                more(input, &mut added.iter().map(|(id, _)| id))
            }
            Self::Window(input, added) => more(input, &mut added.iter().map(|(id, _)| id)),
            Self::Join(join) => &join.sides[0].ids() | &join.sides[1].ids(),
            Self::Group(_, grouping) => grouping.ids(),
        }
    }

    /// The terms that read nothing but this plan's columns, and the others.
    fn own(&self, terms: Vec<Expr>) -> (Vec<Expr>, Vec<Expr>) {
        let ids = self.ids();
        terms.into_iter().partition(|term| term.cost < Cost::EachCall && expr::ids([term]).is_subset(&ids))
    }

    /// Its rows for which all the terms are true.
    pub fn filter(self, terms: Vec<Expr>) -> Self {
        if terms.is_empty() {
            return self;
        }
        let (own, rest) = self.own(terms);
        let (plan, mut above) = match self {
            Self::Table { rows, columns, terms } => {
                (Self::Table { rows, columns, terms: [terms, own].concat() }, Vec::new())
            }
            Self::Compute(input, added) => {
                let (below, above) = input.own(own);
                (Self::Compute(Box::new(input.filter(below)), added), above)
            }
            Self::Join(join) if join.keeps == Keeps::Pairs => {
                (Self::join(join.sides, Keeps::Pairs, [join.terms, own].concat()), Vec::new())
            }
            Self::Join(join) if join.keeps != Keeps::Both => {
                let Join { sides: [left, right], keeps, terms } = *join;
                let (below, above) = left.own(own);
                (Self::Join(Box::new(Join { sides: [left.filter(below), right], keeps, terms })), above)
            }
            other => (other, own),
        };
        above.extend(rest);
        if above.is_empty() { plan } else { Self::Filter(Box::new(plan), above) }
    }

    /// A side is filtered first, unless its rows are kept whether they match or not.
    pub fn join([mut left, mut right]: [Self; 2], keeps: Keeps, mut terms: Vec<Expr>) -> Self {
        if matches!(keeps, Keeps::Pairs | Keeps::Matched) {
            let own;
            (own, terms) = left.own(terms);
            left = left.filter(own);
        }
        if keeps != Keeps::Both {
            let own;
            (own, terms) = right.own(terms);
            right = right.filter(own);
        }
        Self::Join(Box::new(Join { sides: [left, right], keeps, terms }))
    }
}
