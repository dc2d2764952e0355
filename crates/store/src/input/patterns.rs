//! Pattern files.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context, Result};
use trawl_engine::patterns::{Definition, parse_file};

use super::Text;

const MOST_MEBIBYTES: u64 = 16;

/// The patterns of these files, in order.
pub fn read_patterns(paths: &[PathBuf]) -> Result<Vec<Definition>> {
    let mut all = Vec::new();
    for path in paths {
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| name.clone())?;
        let text = Text::new(&name, BufReader::new(file))?.whole(MOST_MEBIBYTES)?;
        all.extend(parse_file(&name, &text, all.len())?);
    }
    Ok(all)
}
