//! Whether a table has grown, and whether a scan would make it again.

use trawl_engine::catalogue::Entry;

use super::{Kind, Metadata, Step};
use crate::input::Fingerprint;

impl Step {
    fn adds(&self) -> bool {
        let has_new = !(self.inputs.is_empty() && self.columns.is_empty() && self.attached.is_empty());
        self.tables.len() > 1 || !self.tables.is_empty() && has_new
    }
}

impl Metadata {
    /// Whether rows or columns were added to an earlier table to make it. Some rows that are only picked
    /// from a table have not grown, and findings are always worked out anew.
    pub fn has_grown(&self) -> bool {
        let Some(last) = self.steps.last().filter(|_| self.table == Kind::Puzzles) else { return false };
        last.adds() || last.condition.is_none() && self.steps.iter().any(Step::adds)
    }

    /// Whether the table that this describes will have all the rows and columns of an earlier one.
    /// `is_read` says whether an input, or one that begins with it, is among the new files.
    pub fn makes_again(&self, earlier: &Self, is_read: impl Fn(&Fingerprint) -> bool) -> bool {
        let has_input =
            |input: &Fingerprint| self.inputs.iter().any(|own| own.sha256 == input.sha256) || is_read(input);
        let findings = |table: &Self| table.options.get("findings").and_then(|limit| limit.as_u64());
        let (Ok(own), Ok(other)) = (self.scanned_with(), earlier.scanned_with()) else { return false };
        let has_entry = |entry: &Entry| {
            entry.is_skipped() || own.entries().iter().any(|own| own.hash == entry.hash && !own.is_skipped())
        };
        self.table == earlier.table
            && (self.table == Kind::Puzzles || findings(self) >= findings(earlier))
            && (self.shard.is_none()
                || self.shard == earlier.shard && self.inputs.len() == earlier.inputs.len())
            && self.after() == earlier.after()
            && other.entries().iter().all(has_entry)
            && (self.goes_on_from(earlier) || self.repeats(earlier))
            && earlier.inputs.iter().all(has_input)
    }

    /// Whether it has the steps of the other, and then only such as keep every row.
    fn goes_on_from(&self, earlier: &Self) -> bool {
        let was_picked = earlier.steps.last().is_some_and(|step| step.picked);
        let keeps_all = |step: &Step| step.condition.is_none() && step.picked == was_picked;
        self.steps.strip_prefix(&earlier.steps[..]).is_some_and(|later| later.iter().all(keeps_all))
    }

    /// Whether its last step does to the same tables what the other's did.
    fn repeats(&self, earlier: &Self) -> bool {
        let (Some(own), Some(other)) = (self.steps.last(), earlier.steps.last()) else { return false };
        other.tables.iter().all(|table| own.tables.iter().any(|own| own.sha256 == table.sha256))
            && (own.condition.is_none() || own.condition == other.condition)
            && (own.known.is_none() || other.known.is_some())
            && other.attached.keys().all(|name| own.attached.contains_key(name))
    }
}
