//! The tables that a request names, for the jobs that ask questions of them.

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::Tables;
use trawl_store::input::Attachment;
use trawl_store::table::Kind;
use trawl_work::Observer;

/// The rows that a question is about.
pub struct About {
    pub tables: Vec<PathBuf>,
    pub attach: Vec<Attachment>,
    /// In SQL.
    pub condition: Option<String>,
}

impl About {
    pub(crate) fn open(&self, observer: &Observer) -> Result<Tables> {
        let mut tables = Tables::open(&self.tables, Kind::Puzzles, observer)?;
        self.attach.iter().try_for_each(|attachment| tables.attach(attachment))?;
        self.condition.iter().try_for_each(|text| tables.restrict(text))?;
        Ok(tables)
    }
}
