//! What the subcommands that read puzzles need of the analysis: picked rows, and lists as columns.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use arrow_array::RecordBatch;
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use polars::prelude::*;
use trawl_engine::catalogue::KIN_COLUMNS;
use trawl_store::input::{Encoding, PENCIL_MARKS};
use trawl_store::table::Kind;
use trawl_work::{Observer, message, usage};

use super::attach::{check_length, file_of};
use super::list::List;
use super::names::{holds, is_own_column};
use super::rows::ROW;
use super::{Attachment, Tables, convert};

/// For each row of the tables, one after another, whether it meets the condition.
pub fn picked(paths: &[PathBuf], condition: &str, observer: &Observer) -> Result<BooleanBuffer> {
    let mut tables = Tables::open(paths, Kind::Puzzles, observer)?;
    tables.restrict(condition)?;
    ensure!(
        tables.kin_loss().is_none()
            || !tables.mentioned().iter().any(|name| KIN_COLUMNS.contains(&name.as_str())),
        "a condition on kin groups needs one table that has them"
    );
    let mut picked = BooleanBufferBuilder::new(tables.height());
    picked.append_n(tables.height(), false);
    tables.matching().batches(&[ROW], |batch| {
        batch.column(ROW)?.idx()?.into_no_null_iter().for_each(|row| picked.set_bit(row as usize, true));
        Ok(())
    })?;
    Ok(picked.finish())
}

/// The lists that are to become columns of a scan's table.
pub struct Lists(Vec<(Attachment, List)>);

impl Lists {
    /// Fails if one cannot be read, or its name may be needed for a column of a scan's.
    pub fn read(attachments: &[Attachment], encoding: Encoding, observer: &Observer) -> Result<Self> {
        let read = |own: &Attachment| Ok((own.clone(), List::read(own, encoding, observer)?));
        let lists = attachments.iter().map(read).collect::<Result<Vec<_>>>()?;
        for own in lists.iter().flat_map(|(_, list)| &list.columns).map(Column::name) {
            ensure!(
                !is_own_column(&own.to_lowercase()),
                usage(format!("`{own}` is a name for a column of trawl's own: choose another"))
            );
        }
        Ok(Self(lists))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.iter().map(|(attachment, _)| file_of(&attachment.path).into()).collect()
    }

    /// Whether some list is joined line by line.
    pub fn has_plain(&self) -> bool {
        self.0.iter().any(|(_, list)| list.puzzles.is_none())
    }

    /// Says which rows of the inputs the table will have. A plain list has a value for each of those, or for
    /// each row of the inputs.
    pub fn fit(&mut self, kept: &[bool]) -> Result<()> {
        let count = kept.iter().filter(|&&is_kept| is_kept).count();
        for (attachment, list) in self.0.iter_mut().filter(|(_, list)| list.puzzles.is_none()) {
            if list.lines.len() != count {
                check_length(&attachment.path, list.lines.len(), kept.len())?;
                list.keep(&BooleanChunked::from_slice(PlSmallStr::EMPTY, kept))?;
            }
        }
        Ok(())
    }

    /// Their columns for the rows of a table. One that the table has already keeps its type, and without
    /// `force` its values too.
    pub fn columns(self, table: &Path, force: bool, observer: &Observer) -> Result<RecordBatch> {
        let mut tables = Tables::open(&[table.into()], Kind::Puzzles, observer)?;
        let (stored, earlier) = (tables.matching(), tables.keep_columns(&["puzzle", PENCIL_MARKS]));
        self.0.into_iter().try_for_each(|(attachment, list)| tables.attach_list(&attachment, list))?;
        let mut arrays = Vec::new();
        for column in tables.matching().attached {
            let (name, values) = (column.name(), column.as_materialized_series());
            if let Some(other) =
                earlier.iter_names().find(|other| *other != name && other.eq_ignore_ascii_case(name))
            {
                bail!(
                    "the table has a column `{other}`, which SQL cannot tell from `{name}`: write `{other}` to add to it"
                );
            }
            let kind = earlier.get(name).unwrap_or(values.dtype());
            let is_exact =
                |cast: &Series| cast.cast(values.dtype()).is_ok_and(|back| back.equals_missing(values));
            let cast = values.cast(kind).ok().filter(is_exact).with_context(|| {
                let has = if values.dtype().is_float() { "decimals" } else { holds(values.dtype()) };
                format!(
                    "the column `{name}` holds {}, and the list has {has}: choose another name",
                    holds(kind)
                )
            })?;
            if earlier.contains(name) && !force {
                check_unchanged(&stored.collect(&["source", "line", name])?, &cast)?;
            }
            arrays.push((name.to_string(), convert::to_array(&cast)?, true));
        }
        Ok(RecordBatch::try_from_iter_with_nullable(arrays)?)
    }
}

/// Fails if the new values differ from any that the stored column of their name has.
fn check_unchanged(stored: &DataFrame, new: &Series) -> Result<()> {
    let (name, old) = (new.name(), stored.column(new.name())?.as_materialized_series());
    let changed = old.not_equal(new)?;
    let Some(row) = changed.iter().position(|is_changed| is_changed == Some(true)) else { return Ok(()) };
    let (source, line) = (stored["source"].str()?.get(row).unwrap_or_default(), stored["line"].get(row)?);
    let (count, old, new) = (changed.num_trues(), old.get(row)?, new.get(row)?);
    bail!(message!(
        "the list would change {count} of the values that `{name}` has, first that of {source}:{line} from {old} to {new}: ",
        "attach it under another name, or add ",
        [force]
    ))
}
