//! The counts of a scan's summary.

use serde::{Deserialize, Serialize};

use crate::patterns::Flag;
use crate::table::{Row, Status};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    statuses: [u64; Status::ALL.len()],
    /// In the order of `Flag::ALL`.
    flags: Vec<u64>,
    pub findings: u64,
    /// The puzzles with more findings than are listed.
    pub cut: u64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { statuses: Default::default(), flags: vec![0; Flag::ALL.len()], findings: 0, cut: 0 }
    }
}

impl Tally {
    pub fn add(&mut self, row: &Row) {
        self.statuses[row.status() as usize] += 1;
        if let Ok(analysis) = &row.analysis {
            self.findings += analysis.findings.len() as u64;
            self.cut += u64::from(analysis.findings.first().is_some_and(|finding| finding.cut));
        }
        for (count, &flag) in self.flags.iter_mut().zip(Flag::ALL.iter()) {
            *count += u64::from(row.flag(flag) == Some(true));
        }
    }

    pub fn rows(&self) -> u64 {
        self.statuses.iter().sum()
    }

    pub fn with_status(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    pub fn flags(&self) -> impl Iterator<Item = (Flag, u64)> {
        Flag::ALL.iter().copied().zip(self.flags.iter().copied())
    }
}
