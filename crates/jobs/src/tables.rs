//! The tables that a request names, for the jobs that ask questions of them.

use std::path::PathBuf;

use anyhow::Result;
use trawl_analysis::Tables;
use trawl_store::input::{Attachment, Encoding};
use trawl_store::table::Kind;
use trawl_work::Observer;

use crate::{Sql, sql};

/// The rows that a question is about.
pub struct About {
    pub tables: Vec<PathBuf>,
    pub attach: Vec<Attachment>,
    /// That of the lists.
    pub encoding: Encoding,
    pub condition: Option<Sql>,
}

impl About {
    pub(crate) fn open(&self, observer: &Observer) -> Result<Tables> {
        let mut tables = Tables::open(&self.tables, Kind::Puzzles, observer)?;
        self.attach.iter().try_for_each(|attachment| tables.attach(attachment, self.encoding))?;
        self.restrict(&mut tables).map(|()| tables)
    }

    pub(crate) fn restrict(&self, tables: &mut Tables) -> Result<()> {
        tables.beside.extend(sql::files(&self.condition));
        self.condition.iter().try_for_each(|condition| tables.restrict(&condition.text))
    }
}
