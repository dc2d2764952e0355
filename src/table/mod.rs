//! The tables that a scan writes: their rows, columns and metadata. `docs/table.md` describes them.

mod column;
mod extra;
mod findings;
mod join;
mod metadata;
mod open;
mod row;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use column::{Column, schema};
pub(crate) use extra::{Extra, Extras};
pub(crate) use findings::FindingRow;
pub(crate) use join::join;
pub(crate) use metadata::{Kind, Metadata, Shard};
pub(crate) use open::Table;
pub(crate) use row::{Analysis, Row, Status, columns};
pub(crate) use writer::Writer;
