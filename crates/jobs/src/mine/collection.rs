//! The puzzles to be mined. They wait in a temporary file, for they are gone through twice and may
//! come from a pipe.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use trawl_engine::mine::{Entry, Used};
use trawl_render::short_names::ShortNames;
use trawl_render::title::title;
use trawl_store::input::{Content, Input, Record, hex};
use trawl_store::names::shared;

use super::saved::Pass;
use crate::Puzzles;

const NO_ROOM: &str = "cannot keep the puzzles in a temporary file";

/// What to call a collection. The results are made to be shared, so folders are left out, but for
/// those that tell its files from each other or from the rest of `all`.
pub(super) fn name(Puzzles { inputs, condition, .. }: &Puzzles, all: [&Puzzles; 2]) -> String {
    let path = |input: &Input| shared(&input.name()).to_owned();
    let names = ShortNames::new(all.iter().flat_map(|puzzles| &puzzles.inputs).map(path));
    let one = |input| names.of(&path(input)).to_owned();
    let name = match &inputs[..] {
        [first, _, _, _, ..] => format!("{} and {} more", one(first), inputs.len() - 1),
        _ => inputs.iter().map(one).collect::<Vec<_>>().join(", "),
    };
    name + &condition.as_ref().map(|condition| format!(" where {}", condition.text)).unwrap_or_default()
}

pub(super) struct Collection {
    /// What to call it.
    pub name: String,
    /// An entry to a line, packed.
    file: File,
    /// The puzzles read, before any sample is drawn.
    read: u64,
    /// The records that hold no givens.
    unread: u64,
    /// A hash of the puzzles read.
    pub(super) digest: String,
    /// How many of them are taken, and the seed that picks them.
    sample: (u64, u64),
}

impl Collection {
    /// `left_out` is told of each record that holds no givens.
    pub fn read(
        name: String,
        records: impl Iterator<Item = Result<Record>>,
        left_out: &mut dyn FnMut(String),
    ) -> Result<Self> {
        let file = tempfile::tempfile().context(NO_ROOM)?;
        let mut lines = BufWriter::new(zstd::Encoder::new(&file, 1)?);
        let (mut hash, mut read, mut unread) = (Sha256::new(), 0, 0);
        for record in records {
            let record = record?;
            let cause = match &record.content {
                &Content::Puzzle(puzzle) => {
                    let (source, line) = (record.source.to_string(), record.line);
                    serde_json::to_writer(&mut lines, &Entry { puzzle, source, line, title: title(&record) })
                        .context(NO_ROOM)?;
                    lines.write_all(b"\n").context(NO_ROOM)?;
                    hash.update(puzzle.to_bytes());
                    read += 1;
                    continue;
                }
                Content::Position { .. } => "pencil marks, not givens",
                Content::Unreadable(cause) => cause,
            };
            left_out(format!("{}: {cause}", record.place()));
            unread += 1;
        }
        lines
            .into_inner()
            .map_err(|error| error.into_error())
            .and_then(zstd::Encoder::finish)
            .context(NO_ROOM)?;
        Ok(Self { name, file, read, unread, digest: hex(hash), sample: (read, 0) })
    }

    /// Only so many of its puzzles, drawn at random.
    pub fn sample(self, size: Option<u64>, seed: u64) -> Self {
        Self { sample: (size.map_or(self.read, |size| size.min(self.read)), seed), ..self }
    }

    pub(super) fn used(&self, pass: Pass) -> Used {
        Used {
            collection: self.name.clone(),
            puzzles: pass.done - pass.left_out,
            sampled_from: (self.len() < self.read).then_some(self.read),
            left_out: self.unread + pass.left_out,
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.sample.0
    }

    /// In the input's order, after the first `done`.
    pub(super) fn entries(&mut self, done: u64) -> Result<impl Iterator<Item = Result<Entry>> + Send> {
        self.file.rewind()?;
        let (mut wanted, mut random) = (self.sample.0, fastrand::Rng::with_seed(self.sample.1));
        let lines = (1..=self.read).rev().zip(BufReader::new(zstd::Decoder::new(&self.file)?).lines());
        // Knuth's selection sampling, which needs no memory.
        let drawn = lines.filter_map(move |(left, line)| {
            let is_drawn = random.u64(..left) < wanted;
            wanted -= u64::from(is_drawn);
            (is_drawn || line.is_err()).then_some(line)
        });
        Ok(drawn.skip(done as usize).map(|line| Ok(serde_json::from_str(&line?)?)))
    }
}

#[cfg(test)]
mod tests {
    use trawl_engine::grid::Puzzle;
    use trawl_store::input::read_bytes;

    use super::*;

    #[test]
    fn a_sample_is_even_keeps_the_order_and_is_the_same_in_every_pass() {
        let puzzles = format!("{}\n", Puzzle::EMPTY).repeat(10);
        let records = read_bytes("list", puzzles.as_bytes()).unwrap().into_iter().map(Ok);
        let mut collection =
            Collection::read("list".into(), records, &mut |cause| panic!("{cause}")).unwrap();
        let mut drawn = [0; 10];
        for seed in 0..500 {
            collection = collection.sample(Some(3), seed);
            let mut lines =
                |done| collection.entries(done).unwrap().map(|entry| entry.unwrap().line).collect::<Vec<_>>();
            let all = lines(0);
            assert!(all.len() == 3 && all.is_sorted() && lines(1) == all[1..]);
            all.iter().for_each(|&line| drawn[line as usize - 1] += 1);
        }
        assert!(drawn.iter().all(|count| (110..190).contains(count)), "{drawn:?}");
    }
}
