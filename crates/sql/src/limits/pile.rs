//! The rows that a step gathers before it can work.

use anyhow::Result;
use polars::prelude::*;

use super::Room;
use super::sized::{Held, in_one_piece, kept};

/// Batches with the same columns, one below the other.
#[derive(Default)]
pub(crate) struct Pile {
    /// The pieces of each column.
    columns: Vec<Vec<(Series, Room)>>,
    height: usize,
    /// How many pieces are large, and their rows.
    settled: (usize, usize),
}

/// Of a column's pieces, of which there is at least one.
fn appended(pieces: &[(Series, Room)]) -> Result<Series> {
    let mut column = pieces[0].0.clone();
    for (piece, _) in &pieces[1..] {
        column.append_owned(piece.clone())?;
    }
    Ok(column)
}

impl Pile {
    /// So many rows are copied into one piece. The allocator keeps the addresses of small pieces for the
    /// thread that made them, and those of large ones serve any later step.
    const PIECE: usize = 1 << 22;

    pub fn push(&mut self, batch: &DataFrame) -> Result<()> {
        if self.height - self.settled.1 >= Self::PIECE {
            for pieces in &mut self.columns {
                let large = in_one_piece(appended(&pieces[self.settled.0..])?)?;
                pieces.truncate(self.settled.0);
                let room = Room::of([&large])?;
                pieces.push((large, room));
            }
            self.settled = (self.settled.0 + 1, self.height);
        }
        self.height += batch.height();
        self.columns.resize_with(batch.width(), Vec::new);
        for (pieces, more) in self.columns.iter_mut().zip(batch.materialized_column_iter()) {
            pieces.push((more.clone(), Room::of([more])?));
        }
        Ok(())
    }

    /// The rows as they lie, which is enough for a step that goes through them in order.
    pub fn in_pieces(&self) -> Result<Held> {
        let columns = self.columns.iter().map(|pieces| Ok(appended(pieces)?.into_column()));
        Held::new(DataFrame::new(self.height, columns.collect::<Result<_>>()?)?)
    }

    /// With only the columns whose names pass.
    pub fn keep(mut self, is_kept: impl Fn(&PlSmallStr) -> bool) -> Self {
        self.columns.retain(|pieces| is_kept(pieces[0].0.name()));
        self
    }

    /// Each column's pieces are freed before the next is copied.
    pub fn finish(self) -> Result<Held> {
        let (columns, _room) = kept(self.columns.into_iter().map(|pieces| in_one_piece(appended(&pieces)?)))?;
        let columns = columns.into_iter().map(Column::from).collect();
        Held::new(DataFrame::new(self.height, columns)?)
    }
}
