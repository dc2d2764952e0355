//! What the subcommands that read puzzles need of the analysis: picked rows, and lists as columns.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use arrow_array::RecordBatch;
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use trawl_store::output::is_device;
use trawl_store::table::Kind;
use trawl_work::{Observer, usage};

use super::list::List;
use super::names::{holds, usual_type};
use super::rows::ROW;
use super::{Attachment, Tables, convert};

/// For each row of the tables, one after another, whether it meets the condition.
pub fn picked(paths: &[PathBuf], condition: &str, observer: &Observer) -> Result<BooleanBuffer> {
    let mut tables = Tables::open(paths, Kind::Puzzles, observer)?;
    tables.restrict(condition)?;
    let mut picked = BooleanBufferBuilder::new(tables.height());
    picked.append_n(tables.height(), false);
    tables.matching().batches(&[ROW], |batch| {
        batch.column(ROW)?.idx()?.into_no_null_iter().for_each(|row| picked.set_bit(row as usize, true));
        Ok(())
    })?;
    Ok(picked.finish())
}

/// Fails if the list cannot be read, or its name may be needed for a column of a scan's.
pub fn check_lasting(list: &Attachment) -> Result<()> {
    // A pipe can be read only once, so it is taken to have all three ratings.
    let names: Vec<String> = if list.path.as_os_str() == "-" || is_device(&list.path) {
        ["", "_ep", "_ed"].iter().map(|ending| format!("{}{ending}", list.name)).collect()
    } else {
        List::read(&list.name, &list.path)?.columns.iter().map(|column| column.name().to_string()).collect()
    };
    for own in names {
        let name = own.to_lowercase();
        let has_prefix = ["input_", "has_", "guardians_"].iter().any(|prefix| name.starts_with(prefix));
        ensure!(
            !has_prefix && usual_type(Kind::Puzzles, &name).is_none(),
            usage(format!("`{own}` is a name for a column of trawl's own: choose another"))
        );
    }
    Ok(())
}

/// The lists' columns for the rows of a table. One that the table has already keeps its type.
pub fn attached(table: &Path, attachments: &[Attachment], observer: &Observer) -> Result<RecordBatch> {
    let mut tables = Tables::open(&[table.into()], Kind::Puzzles, observer)?;
    let earlier = tables.keep_columns(&["puzzle"]);
    attachments.iter().try_for_each(|attachment| tables.attach(attachment))?;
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
        let is_exact = |cast: &polars::prelude::Series| {
            cast.cast(values.dtype()).is_ok_and(|back| back.equals_missing(values))
        };
        let cast = values.cast(kind).ok().filter(is_exact).with_context(|| {
            let has = if values.dtype().is_float() { "decimals" } else { holds(values.dtype()) };
            format!("the column `{name}` holds {}, and the list has {has}: choose another name", holds(kind))
        })?;
        arrays.push((name.to_string(), convert::to_array(&cast)?, true));
    }
    Ok(RecordBatch::try_from_iter_with_nullable(arrays)?)
}
