//! The tables that a scan writes: their rows, columns and metadata. `docs/table.md` describes them.

mod column;
mod encoding;
mod file;
mod findings;
mod join;
mod metadata;
mod open;
mod row;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use column::{Column, schema};
pub(crate) use file::FileWriter;
pub(crate) use findings::FindingRow;
pub(crate) use join::{Joiner, Patch};
pub(crate) use metadata::{Kind, Metadata, Shard, Step};
pub(crate) use open::{Table, parts_of};
pub(crate) use row::{Analysis, Row, Status, catalogue_columns, columns, own_columns};
pub(crate) use writer::Writer;
