//! Takes a scan's rows, saves them in the journal, and in the end makes the tables of them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::Tally;
use super::journal::{Journal, State};
use crate::input::{self, Fingerprint, Record};
use crate::output::{AtomicFile, cannot_write};
use crate::table::{self, Column, Extra, FindingRow, Kind, Metadata, Row, Writer};

/// The rows since the last save. Both tables are cut at the same puzzle.
struct Segment {
    puzzles: Writer<Row>,
    findings: Option<Writer<FindingRow>>,
}

impl Segment {
    fn finish(self) -> Result<Vec<File>> {
        [self.puzzles.finish()].into_iter().chain(self.findings.map(Writer::finish)).collect()
    }
}

pub(super) struct Recorder {
    journal: Journal,
    /// With the rows of the open segment counted in.
    state: State,
    digest: Sha256,
    segment: Option<Segment>,
    /// Where the table of findings goes, if there is one.
    findings: Option<PathBuf>,
    with: Vec<Extra>,
    interval: Duration,
    saved_at: Instant,
}

fn hash(record: &Record, digest: &mut Sha256) {
    digest.update(record.line.to_le_bytes());
    for text in [&record.source, record.header.as_deref().unwrap_or(""), &record.text] {
        digest.update((text.len() as u64).to_le_bytes());
        digest.update(text);
    }
}

impl Recorder {
    /// Goes on from `state`, and saves at least every `interval`.
    pub fn new(
        mut journal: Journal,
        state: State,
        findings: Option<PathBuf>,
        with: Vec<Extra>,
        interval: Duration,
    ) -> Result<Self> {
        journal.save(&state)?;
        let (digest, saved_at) = (Sha256::new(), Instant::now());
        Ok(Self { journal, state, digest, segment: None, findings, with, interval, saved_at })
    }

    pub fn rows(&self) -> u64 {
        self.state.tally.rows()
    }

    /// Reads past the records that are done, and says whether they are the same as they were.
    pub fn catch_up(&mut self, records: &mut input::Records) -> Result<bool> {
        for record in records.take(self.rows().try_into()?) {
            hash(&record?, &mut self.digest);
        }
        self.saved_at = Instant::now();
        Ok(self.rows() == 0 || input::hex(self.digest.clone()) == self.state.digest)
    }

    fn columns(&self) -> Vec<Column<Row>> {
        table::columns(
            &self.with,
            &self.state.columns.iter().map(|name| Arc::from(&**name)).collect::<Vec<_>>(),
        )
    }

    fn begin_segment(&self) -> Result<Segment> {
        let path = |kind| self.journal.segment(kind, self.state.segments);
        let findings =
            self.findings.as_ref().map(|_| Writer::create(&path(Kind::Findings), FindingRow::columns()));
        Ok(Segment {
            puzzles: Writer::create(&path(Kind::Puzzles), self.columns())?,
            findings: findings.transpose()?,
        })
    }

    pub fn push(&mut self, row: Row) -> Result<()> {
        self.write(row).with_context(|| cannot_write(self.journal.folder()))
    }

    fn write(&mut self, mut row: Row) -> Result<()> {
        for (name, _) in &row.record.fields.columns {
            if !self.state.columns.iter().any(|known| **known == **name) {
                // A Parquet file's columns are fixed when it is begun.
                self.save()?;
                self.state.columns.push(name.to_string());
            }
        }
        let segment = match self.segment {
            Some(ref mut segment) => segment,
            None => self.segment.insert(self.begin_segment()?),
        };
        hash(&row.record, &mut self.digest);
        self.state.tally.add(&row);
        if let (Some(writer), Ok(analysis)) = (&mut segment.findings, &mut row.analysis) {
            for finding in std::mem::take(&mut analysis.findings) {
                let bytes = finding.evidence.len();
                writer.push(finding, bytes)?;
            }
        }
        let bytes = row.record.text.len();
        segment.puzzles.push(row, bytes)?;
        if segment.puzzles.is_full() || self.saved_at.elapsed() >= self.interval {
            self.save()
        } else {
            Ok(())
        }
    }

    fn save(&mut self) -> Result<()> {
        let Some(segment) = self.segment.take() else { return Ok(()) };
        segment.finish()?.iter().try_for_each(File::sync_all)?;
        self.state.segments += 1;
        self.state.digest = input::hex(self.digest.clone());
        self.state.seconds += self.saved_at.elapsed().as_secs_f64();
        self.journal.save(&self.state)?;
        self.saved_at = Instant::now();
        Ok(())
    }

    /// Writes the tables and removes the journal. `inputs` now has the pipes too.
    pub fn finish(mut self, output: &Path, inputs: Vec<Fingerprint>) -> Result<Tally> {
        // The last segment is not put on record: the table is about to be, and if that fails, no
        // more is lost than by a kill.
        if let Some(last) = self.segment.take() {
            last.finish().with_context(|| cannot_write(output))?;
            self.state.segments += 1;
        }
        let write = |table: Kind, schema, path: &Path, mut file: AtomicFile| {
            let segments: Vec<_> = (0..self.state.segments).map(|n| self.journal.segment(table, n)).collect();
            let metadata = Metadata { table, inputs: inputs.clone(), ..self.state.metadata.clone() };
            table::join(&segments, schema, &metadata, &mut file).with_context(|| cannot_write(path))?;
            file.sync().map(|()| file)
        };
        let file = AtomicFile::create_in(output, self.journal.folder())?;
        let puzzles = write(Kind::Puzzles, table::schema(&self.columns()), output, file)?;
        // Neither takes its name until both are on disk.
        if let Some(path) = &self.findings {
            let schema = table::schema(&FindingRow::columns());
            write(Kind::Findings, schema, path, AtomicFile::create(path)?)?.commit()?;
        }
        puzzles.commit()?;
        self.journal.discard();
        Ok(self.state.tally)
    }
}
