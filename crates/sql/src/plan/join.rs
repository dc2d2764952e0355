//! Joins, and `UNION`, `INTERSECT` and `EXCEPT`. Rows match where they get the same number.

use anyhow::Result;
use polars::prelude::*;

use super::numbering::{Members, Numbering};
use super::{Plan, Take, and, columns, then};
use crate::expr::{self, Expr, Id, Ids};
use crate::frame;
use crate::limits::sized::{self, Held};
use crate::limits::{self, Room};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keeps {
    Pairs,
    /// The pairs, and the left rows that are in none.
    Left,
    /// The pairs, and the rows of either side that are in none.
    Both,
    /// The left rows that are in a pair.
    Matched,
    Unmatched,
}

pub(crate) struct Join {
    pub sides: [Plan; 2],
    pub keeps: Keeps,
    /// What must be true of a pair.
    pub terms: Vec<Expr>,
    /// A `LIMIT` may end it early, so it is refused only once it has tried too many pairs.
    pub is_cut: bool,
}

/// Numbers the rows of the left, and after them those of the right.
fn number_both([mut keys, right]: [Vec<Series>; 2], heights: [usize; 2]) -> Result<Numbering> {
    for (key, more) in keys.iter_mut().zip(right) {
        key.append_owned(more)?;
    }
    Numbering::new(&keys, heights[0] + heights[1])
}

/// The numbering, and the rows of the right that have each number.
fn partners(keys: &[Vec<Expr>; 2], sides: &[Held; 2]) -> Result<(Numbering, Members)> {
    let heights = sides.each_ref().map(|side| side.height());
    let ((left, _left), (right, _right)) = (columns(&keys[0], &sides[0])?, columns(&keys[1], &sides[1])?);
    // A null key equals nothing.
    let known = right
        .iter()
        .fold(BooleanChunked::full("".into(), true, heights[1]), |known, key| known & key.is_not_null());
    let known = known.rechunk();
    let known = known.downcast_as_array().values();
    let numbering = number_both([left, right], heights)?;
    let numbered = (0..).zip(numbering.numbers[heights[0]..].iter().copied());
    let partners = Members::new(numbered.filter(|&(row, _)| known.get_bit(row as usize)), numbering.count)?;
    Ok((numbering, partners))
}

impl Join {
    /// The two sides of each term that equates a value of the left with one of the right, and the other terms.
    fn keys(&self) -> ([Vec<Expr>; 2], Vec<Expr>) {
        let of_right = self.sides[1].ids_in(&self.terms);
        let are_sides = |[left, right]: &[&Expr; 2]| {
            expr::ids([*left]).is_disjoint(&of_right) && expr::ids([*right]).is_subset(&of_right)
        };
        let (mut keys, mut rest) = ([Vec::new(), Vec::new()], Vec::new());
        for term in &self.terms {
            let ways = term.sides().into_iter().flat_map(|[one, other]| [[one, other], [other, one]]);
            match ways.into_iter().find(are_sides) {
                Some(pair) => keys.iter_mut().zip(pair).for_each(|(keys, key)| keys.push(key.clone())),
                None => rest.push(term.clone()),
            }
        }
        (keys, rest)
    }

    pub(super) fn run(&self, wanted: &Ids, outer: &DataFrame, take: Take<'_>) -> Result<bool> {
        let ((keys, rest), needed) = (self.keys(), and(wanted, &self.terms));
        let sides = [self.sides[0].collect(&needed, outer)?, self.sides[1].collect(&needed, outer)?];
        let (numbering, partners) = partners(&keys, &[sides[0].in_pieces()?, sides[1].in_pieces()?])?;
        // The keys are done with, and are often most of the bytes.
        let needed = and(wanted, &rest);
        let [left, right] = sides.map(|side| side.keep(|id| needed.contains(id)));
        let sides = [left.finish()?, right.finish()?];
        let heights = sides.each_ref().map(|side| side.height());

        let paired = |rows: [IdxCa; 2], ids: &Ids| {
            let side =
                |side: usize| sized::take(&frame::keep(&sides[side], |id| ids.contains(id))?, &rows[side]);
            let (left, right) = (side(0)?, side(1)?);
            frame::widen(left.release(), right.release().into_columns())
        };
        let (gives_pairs, tested) =
            (!matches!(self.keeps, Keeps::Matched | Keeps::Unmatched), expr::ids(&rest));
        // One partner settles whether a row has any.
        let most = if gives_pairs || !rest.is_empty() { usize::MAX } else { 1 };
        let of_row = |&number: &IdxSize| partners.of(number).iter().take(most);
        let of_rows = || numbering.numbers[..heights[0]].iter().map(of_row);
        let check = |pairs| limits::rows("a join would pair", pairs);
        if !self.is_cut || !gives_pairs {
            check(of_rows().map(|partners| partners.len()).sum())?;
        }
        let mut pairs = of_rows()
            .zip(0..)
            .flat_map(|(partners, left)| partners.map(move |&right| (left, right)))
            .peekable();
        let step = sized::batch_rows(sides.iter().flat_map(|side| side.materialized_column_iter()));
        let _room = Room::new(heights[0] + heights[1])?;
        let (mut matched, mut tried) = (heights.map(|height| vec![false; height]), 0);
        while pairs.peek().is_some() {
            let (left, right): (Vec<IdxSize>, Vec<IdxSize>) = pairs.by_ref().take(step).unzip();
            tried += left.len();
            check(tried)?;
            let mut rows = [left, right].map(frame::indices);
            if !rest.is_empty() {
                let mask = expr::passing(&rest, &*Held::new(paired(rows.clone(), &tested)?)?)?;
                rows = [rows[0].filter(&mask)?, rows[1].filter(&mask)?];
            }
            for (matched, rows) in matched.iter_mut().zip(&rows).filter(|_| self.keeps != Keeps::Pairs) {
                rows.into_no_null_iter().for_each(|row| matched[row as usize] = true);
            }
            if gives_pairs && !take(paired(rows, wanted)?)? {
                return Ok(false);
            }
        }

        let with = |side: usize, is_matched: bool| {
            matched[side]
                .iter()
                .zip(0..)
                .filter(move |(own, _)| **own == is_matched)
                .map(|(_, row)| Some(row))
        };
        let left = with(0, self.keeps == Keeps::Matched).filter(|_| self.keeps != Keeps::Pairs);
        let right = with(1, false).filter(|_| self.keeps == Keeps::Both);
        let mut lone = left.map(|row| (row, None)).chain(right.map(|row| (None, row)));
        loop {
            let (left, right): (Vec<Option<IdxSize>>, Vec<_>) = lone.by_ref().take(step).unzip();
            let is_last = left.len() < step;
            let goes_on = take(paired([left, right].map(|rows| rows.into_iter().collect()), wanted)?)?;
            if !goes_on || is_last {
                return Ok(goes_on);
            }
        }
    }
}

/// None of these drops repeats by itself. With `all`, a row of the right matches only one of the left.
#[derive(Clone, Copy)]
pub(crate) enum Sets {
    Union,
    Intersect { all: bool },
    Except { all: bool },
}

impl Sets {
    pub(super) fn run(
        self,
        sides: &[Plan; 2],
        ids: &[Id],
        wanted: &Ids,
        outer: &DataFrame,
        take: Take<'_>,
    ) -> Result<bool> {
        let (Self::Intersect { all } | Self::Except { all }) = self else {
            let own: Vec<_> = ids.iter().filter(|id| wanted.contains(*id)).cloned().collect();
            let take =
                &mut |batch: DataFrame| then(Held::new(batch)?, |rows| frame::select(rows, &own), take);
            return Ok(sides[0].run(wanted, outer, take)? && sides[1].run(wanted, outer, take)?);
        };
        let side = |side: &Plan| side.collect(&ids.iter().cloned().collect(), outer)?.in_pieces();
        let step = |left: &DataFrame| {
            let right = side(&sides[1])?;
            let rows = [frame::select(left, ids)?, frame::select(&right, ids)?];
            let keys = rows.each_ref().map(|rows| rows.materialized_column_iter().cloned().collect());
            let numbering = number_both(keys, rows.each_ref().map(DataFrame::height))?;
            let (left, right) = numbering.numbers.split_at(left.height());
            let _room = Room::new(numbering.count * size_of::<usize>())?;
            let mut spare = vec![0usize; numbering.count];
            right.iter().for_each(|&number| spare[number as usize] += 1);
            let is_kept = |&number: &IdxSize| {
                let is_matched = spare[number as usize] > 0;
                spare[number as usize] -= usize::from(is_matched && all);
                Some(is_matched == matches!(self, Self::Intersect { .. }))
            };
            Ok(sized::filter(&rows[0], &left.iter().map(is_kept).collect())?.release())
        };
        then(side(&sides[0])?, step, take)
    }
}
