//! Which rows to export, and in what order.

use std::str::FromStr;

use anyhow::{Context, Result};
use polars::prelude::*;

use crate::analysis::tables::ROW;
use crate::analysis::{Tables, engine};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SortKey {
    column: String,
    descending: bool,
}

impl FromStr for SortKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let words: Vec<_> = text.split([' ', ':']).filter(|word| !word.is_empty()).collect();
        let (column, descending) = match words[..] {
            [column] => column.strip_prefix('-').map_or((column, false), |column| (column, true)),
            [column, way] if way.eq_ignore_ascii_case("desc") => (column, true),
            [column, way] if way.eq_ignore_ascii_case("asc") => (column, false),
            _ => {
                return Err("write COLUMN to sort upwards, and -COLUMN or \"COLUMN desc\" to sort downwards");
            }
        };
        Ok(Self { column: column.into(), descending })
    }
}

/// The rows that meet the condition are sampled, then sorted, then cut off.
pub(crate) struct Selection {
    /// So many rows, and the seed.
    pub sample: Option<(u32, u64)>,
    pub sort: Vec<SortKey>,
    pub limit: Option<u32>,
}

impl Selection {
    pub(super) fn frame(&self, tables: &Tables) -> Result<LazyFrame> {
        for key in &self.sort {
            tables.column(&key.column).context("--sort")?;
        }
        Ok(self.arrange(match self.sample {
            Some((size, seed)) => tables.only(&sample(tables, size as usize, seed)?)?,
            None => tables.frame()?,
        }))
    }

    /// Nulls come last either way, and ties keep the table's order.
    fn arrange(&self, mut frame: LazyFrame) -> LazyFrame {
        if !self.sort.is_empty() {
            let columns: Vec<_> =
                self.sort.iter().map(|key| engine::ranked(&key.column)).chain([col(ROW)]).collect();
            let ways = self.sort.iter().map(|key| key.descending).chain([false]);
            let options = SortMultipleOptions::new().with_order_descending_multi(ways).with_nulls_last(true);
            frame = frame.sort_by_exprs(columns, options);
        }
        self.limit.into_iter().fold(frame, LazyFrame::limit)
    }
}

/// A reservoir sample, which depends on the seed and the rows alone, and not on files or threads.
fn sample(tables: &Tables, size: usize, seed: u64) -> Result<Vec<IdxSize>> {
    let (mut random, mut chosen, mut seen) = (fastrand::Rng::with_seed(seed), Vec::new(), 0);
    engine::batches(tables.frame()?.select([col(ROW)]), |batch| {
        for &row in batch.column(ROW)?.idx()?.downcast_iter().flat_map(|chunk| chunk.values_iter()) {
            seen += 1;
            if chosen.len() < size {
                chosen.push(row);
            } else if let Some(place) = chosen.get_mut(random.u64(..seen) as usize) {
                *place = row;
            }
        }
        Ok(())
    })?;
    if chosen.len() < size {
        (tables.note)(&format!("--sample {size}: there are only {seen} rows to draw from"));
    }
    Ok(chosen)
}
