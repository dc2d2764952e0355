//! Puzzles as a post for the forum.

use std::io::Write;

use anyhow::Result;
use polars::prelude::*;
use rayon::prelude::*;

use super::Tally;
use crate::analysis::engine;
use crate::analysis::sheet::escape;
use crate::analysis::specimen::Specimen;
use crate::patterns::{Context, Flag};
use crate::render::text;

/// How many puzzles are searched before any is written.
const AT_ONCE: usize = 256;

pub(super) fn write(frame: LazyFrame, shown: &[Flag], output: &mut dyn Write) -> Result<Tally> {
    let mut tally = Tally::default();
    engine::batches(frame, |batch| {
        let specimens: Vec<_> =
            Specimen::read(&batch)?.into_iter().filter_map(|row| tally.count(row)).collect();
        specimens.chunks(AT_ONCE).try_for_each(|specimens| {
            let posts: String = specimens.par_iter().map(|specimen| post(specimen, shown)).collect();
            Ok(output.write_all(posts.as_bytes())?)
        })
    })?;
    Ok(tally)
}

fn post(specimen: &Specimen, shown: &[Flag]) -> String {
    let study = specimen.study(shown);
    let body = match &study.unique {
        Some(unique) => text::post(&Context::new(unique), &study.findings),
        None => escape::bbcode(specimen.message.as_deref().unwrap_or_default()) + "\n",
    };
    format!("[b]{}[/b]\n[code]\n{}\n\n{body}[/code]\n\n", escape::bbcode(&specimen.title()), specimen.puzzle)
}
