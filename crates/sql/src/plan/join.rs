//! Joins, and `UNION`, `INTERSECT` and `EXCEPT`. Rows match where polars puts them in one group.

use anyhow::Result;
use polars::prelude::*;

use super::{Plan, Take, and, columns};
use crate::expr::{self, Expr, Id, Ids};
use crate::frame;

/// The most pairs of rows that are held at once.
const PAIRS: usize = 1 << 18;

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
}

/// For the rows of each side, a number that those with equal keys share; and how many numbers there are.
fn key_numbers(
    [mut keys, right]: [Vec<Series>; 2],
    heights: [usize; 2],
) -> Result<([Vec<IdxSize>; 2], usize)> {
    for (key, more) in keys.iter_mut().zip(right) {
        key.append_owned(more)?;
    }
    let groups = frame::groups(&keys, heights[0] + heights[1])?;
    let mut left = frame::group_numbers(&groups, heights[0] + heights[1]);
    let right = left.split_off(heights[0]);
    Ok(([left, right], groups.len()))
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
        let heights = sides.each_ref().map(DataFrame::height);
        let keys = [columns(&keys[0], &sides[0])?, columns(&keys[1], &sides[1])?];
        let known = keys[1]
            .iter()
            .fold(BooleanChunked::full("".into(), true, heights[1]), |known, key| known & key.is_not_null());
        let (numbers, count) = key_numbers(keys, heights)?;
        // A null key equals nothing.
        let mut partners = vec![Vec::new(); count];
        for ((&number, known), row) in numbers[1].iter().zip(known.iter()).zip(0..) {
            partners[number as usize].extend((known == Some(true)).then_some(row));
        }

        let paired = |rows: [IdxCa; 2], ids: &Ids| {
            let side =
                |side: usize| frame::take(&frame::keep(&sides[side], |id| ids.contains(id))?, &rows[side]);
            frame::widen(side(0)?, side(1)?.into_columns())
        };
        let (gives_pairs, tested) =
            (!matches!(self.keeps, Keeps::Matched | Keeps::Unmatched), expr::ids(&rest));
        // One partner settles whether a row has any.
        let most = if gives_pairs || !rest.is_empty() { usize::MAX } else { 1 };
        let of_row = |(&number, left): (&IdxSize, IdxSize)| {
            partners[number as usize].iter().take(most).map(move |&right| (left, right))
        };
        let mut pairs = numbers[0].iter().zip(0..).flat_map(of_row).peekable();
        let mut matched = heights.map(|height| vec![false; height]);
        while pairs.peek().is_some() {
            let (left, right): (Vec<IdxSize>, Vec<IdxSize>) = pairs.by_ref().take(PAIRS).unzip();
            let rows = [left, right].map(frame::indices);
            let mask = expr::passing(&rest, &paired(rows.clone(), &tested)?)?;
            let rows = [rows[0].filter(&mask)?, rows[1].filter(&mask)?];
            for (matched, rows) in matched.iter_mut().zip(&rows) {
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
        let lone: (Vec<Option<IdxSize>>, Vec<_>) =
            left.map(|row| (row, None)).chain(right.map(|row| (None, row))).unzip();
        take(paired([lone.0, lone.1].map(|rows| rows.into_iter().collect()), wanted)?)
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
            let take = &mut |batch: DataFrame| take(frame::select(&batch, &own)?);
            return Ok(sides[0].run(wanted, outer, take)? && sides[1].run(wanted, outer, take)?);
        };
        let side = |side: &Plan| frame::select(&side.collect(&ids.iter().cloned().collect(), outer)?, ids);
        let rows = [side(&sides[0])?, side(&sides[1])?];
        let keys = rows.each_ref().map(|rows| rows.materialized_column_iter().cloned().collect());
        let ([left, right], count) = key_numbers(keys, rows.each_ref().map(DataFrame::height))?;
        let mut spare = vec![0usize; count];
        right.into_iter().for_each(|number| spare[number as usize] += 1);
        let is_kept = |number: IdxSize| {
            let is_matched = spare[number as usize] > 0;
            spare[number as usize] -= usize::from(is_matched && all);
            Some(is_matched == matches!(self, Self::Intersect { .. }))
        };
        take(frame::filter(&rows[0], &left.into_iter().map(is_kept).collect())?)
    }
}
