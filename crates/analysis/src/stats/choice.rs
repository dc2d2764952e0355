//! Which flags are counted, and in what order.

use anyhow::{Result, ensure};
use trawl_work::{message, usage};

use crate::Tables;

/// The six counts with which champagne opened the forum's thread of 2012, in his order.
const THREAD: [&str; 6] =
    ["exocet", "double_exocet", "exocet+multi_fish", "multi_fish", "v_loop", "symmetry"];

pub(super) struct Choice {
    /// The columns to read, each once.
    pub flags: Vec<String>,
    /// For each count, the flags that a puzzle must all have.
    pub rows: Vec<Vec<String>>,
}

impl Choice {
    /// Each item is a flag, flags joined by `+`, or `thread`. No item means every flag.
    pub fn new(items: &[String], tables: &Tables) -> Result<Self> {
        if items.is_empty() {
            let flags = tables.flags();
            return Ok(Self { rows: flags.iter().map(|flag| vec![flag.clone()]).collect(), flags });
        }
        let items = items
            .iter()
            .flat_map(|item| if item.trim() == "thread" { THREAD.to_vec() } else { vec![&**item] });
        let rows: Vec<Vec<String>> =
            items.map(|item| item.split('+').map(|name| name.trim().into()).collect()).collect();
        let mut flags: Vec<String> = rows.concat();
        flags.sort();
        flags.dedup();
        for name in &flags {
            let is_flag =
                tables.column(name).map_err(|cause| usage(message!([flags], ": {cause}")))?.is_bool();
            ensure!(
                is_flag,
                usage(message!(
                    [flags],
                    ": `{name}` is no yes-or-no column; ",
                    [by],
                    " splits by its values"
                ))
            );
        }
        Ok(Self { flags, rows })
    }
}
