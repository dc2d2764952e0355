//! Checks the paths of `solve`, from its JSON, its text or a post.

use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::patterns::Defined;
use trawl_engine::verify::path::{Entry, Line, Replay, Text};
use trawl_engine::verify::typed::Post;
use trawl_store::input::{Content, Record, read_bytes};
use trawl_work::usage;

use super::{Format, Report};

/// A path as a file tells it.
#[derive(Default)]
struct Told {
    place: String,
    givens: Option<Puzzle>,
    /// Where it begins, if that is said.
    marks: Option<Position>,
    /// Whether each of its steps is made at the start.
    are_choices: bool,
    /// Each with its place.
    entries: Vec<(String, Entry)>,
}

/// How far a path holds.
#[derive(Default)]
struct Checked {
    steps: u64,
    is_solved: bool,
    /// The first fault and its place. What comes after it is not checked.
    fault: Option<(String, String)>,
    note: Option<String>,
}

/// An object of `solve`'s JSON. One without a solution has no steps.
#[derive(Deserialize)]
struct Object {
    puzzle: Option<Puzzle>,
    position: Option<Position>,
    #[serde(default)]
    steps: Vec<Value>,
    #[serde(default)]
    solved: bool,
    after: Option<u64>,
    scale: Option<String>,
}

/// Whether an object is one of `solve`'s.
pub(super) fn is_path(object: &Value) -> bool {
    object.get("steps").is_some() || ["message", "solutions"].iter().all(|field| object.get(field).is_some())
}

impl Told {
    fn of_json(object: Value, place: String) -> Result<Self> {
        ensure!(is_path(&object), "{place}: it has no `steps`, though the first object is a path");
        let Object { puzzle, position, steps, solved, after, scale } =
            serde_json::from_value(object).with_context(|| place.clone())?;
        let entry = |(number, step): (u64, Value)| {
            let entry = match scale {
                Some(_) => serde_json::from_value(step).map(Entry::OfScale),
                None => serde_json::from_value(step).map(|step| Entry::Step(step, None)),
            };
            (
                format!("{place}, step {number}"),
                entry.unwrap_or_else(|cause| Entry::Unread(cause.to_string())),
            )
        };
        let mut entries: Vec<_> = (1..).zip(steps).map(entry).collect();
        entries.extend(solved.then(|| (place.clone(), Entry::Solved)));
        Ok(Self { place, givens: puzzle, marks: position, are_choices: after.is_some(), entries })
    }

    fn replay(&self) -> Result<Replay> {
        Ok(match (&self.marks, &self.givens) {
            (Some(marks), Some(givens)) if marks.to_string() != Position::new(givens).to_string() => {
                let replay = Replay::of_marks(marks, Some(givens));
                let strays = givens.givens().find(|given| marks.value(given.cell) != Some(given.digit));
                ensure!(strays.is_none(), "its pencil marks lack givens of the puzzle");
                replay
                    .refute(&replay.taken_on_trust())
                    .map_or(Ok(replay), |why| bail!("its start is {why}"))?
            }
            (_, Some(givens)) => {
                givens.clash().map_or(Ok(Replay::of_puzzle(givens)), |clash| bail!("{clash}"))?
            }
            (Some(marks), None) => Replay::of_marks(marks, None),
            (None, None) => bail!("there is no puzzle and no position before it"),
        })
    }

    fn check(self, defined: Option<&Defined>) -> Checked {
        let mut checked = Checked::default();
        let mut replay = match self.replay() {
            Ok(replay) => replay.held_to(defined.cloned()),
            Err(reason) => return Checked { fault: Some((self.place, format!("{reason:#}"))), ..checked },
        };
        if self.givens.is_none() || !replay.taken_on_trust().removed.is_empty() {
            checked.note =
                Some(format!("{}: it begins at pencil marks, which are taken on trust", self.place));
        }
        for (place, entry) in self.entries {
            let (mut next, open) = (replay.clone(), replay.position().open().len() as u64);
            if let Err(reason) = next.take(&entry) {
                let refuted =
                    replay.refute(&entry.claims()).map(|refuted| format!("; the claim is {refuted}"));
                return Checked {
                    fault: Some((place, format!("{reason}{}", refuted.unwrap_or_default()))),
                    ..checked
                };
            }
            checked.steps += match entry {
                Entry::SinglesToTheEnd => open,
                Entry::Grid(_) | Entry::Solved | Entry::NoSolution => 0,
                _ => 1,
            };
            replay = if self.are_choices { replay } else { next };
        }
        Checked { is_solved: replay.position().open().is_empty(), ..checked }
    }
}

/// Sorts the lines and grids of a text into paths. A puzzle begins one, unless it is the solution of the last.
fn paths(name: &str, lines: Vec<(u64, Line)>, records: Vec<Record>) -> Result<Vec<Told>> {
    let (mut all, mut wants_marks) = (vec![Told { place: name.into(), ..Told::default() }], false);
    let mut items: Vec<(u64, Result<Line, Record>)> =
        lines.into_iter().map(|(at, line)| (at, Ok(line))).collect();
    items.extend(records.into_iter().map(|record| (record.line, Err(record))));
    items.sort_by_key(|item| item.0);
    for (number, item) in items {
        let (place, count) = (format!("{name}:{number}"), all.len());
        let (last, new) = (&mut all[count - 1], Told { place: place.clone(), ..Told::default() });
        let (is_new, has_ended) = (
            last.entries.is_empty(),
            matches!(last.entries.last(), Some((_, Entry::Solved | Entry::SinglesToTheEnd))),
        );
        match item.map_err(|record| record.content) {
            Ok(Line::Entry(entry)) => last.entries.push((place, entry)),
            Ok(Line::FromMarks) => wants_marks = true,
            Ok(Line::Choices) => last.are_choices = true,
            Ok(Line::NoGivens) => all.push(new),
            Err(Content::Puzzle(grid)) if has_ended && grid.clues().len() == 81 => {
                last.entries.push((place, Entry::Grid(Position::new(&grid).into())));
            }
            Err(Content::Puzzle(givens)) => all.push(Told { givens: Some(givens), ..new }),
            Err(Content::Position { position, givens }) => {
                let has_no_start = last.givens.is_none() && last.marks.is_none();
                if (std::mem::take(&mut wants_marks) || has_no_start) && is_new {
                    (last.marks, last.givens) = (Some(*position), last.givens.or(givens));
                } else {
                    last.entries.push((place, Entry::Grid(position)));
                }
            }
            Err(Content::Unreadable(cause)) => bail!("{place}: {cause}"),
        }
    }
    Ok(all)
}

impl Report<'_> {
    pub(super) fn json_paths(
        &mut self,
        name: &str,
        objects: impl Iterator<Item = serde_json::Result<Value>> + Send,
    ) -> Result<()> {
        self.paths(name, objects.zip(1_u64..), |(object, number)| {
            Told::of_json(object.with_context(|| name.to_owned())?, format!("{name}, object {number}"))
        })
    }

    pub(super) fn text_paths(&mut self, name: &str, Text { lines, rest }: Text) -> Result<()> {
        let post = Post::read(&rest).map_err(|(line, error)| anyhow!("{name}:{line}: {error}"))?;
        let records = read_bytes(name, post.rest.as_bytes())
            .context("a path needs its puzzle or its pencil marks above it")?;
        self.in_their_positions(name, &post, &records, true)?;
        self.paths(name, paths(name, lines, records)?.into_iter(), Ok)
    }

    fn paths<T: Send>(
        &mut self,
        name: &str,
        all: impl Iterator<Item = T> + Send,
        read: impl Fn(T) -> Result<Told> + Sync,
    ) -> Result<()> {
        ensure!(
            self.drawing.is_none(),
            usage(format!("{name}: a path is not drawn here; `solve` makes a page of it"))
        );
        let [mut accepted, mut rejected, mut count, mut solved] = [0_u64; 4];
        let defined = self.defined.clone();
        let work =
            |each| read(each).map(|told| (!told.entries.is_empty()).then(|| told.check(defined.as_ref())));
        self.workers.map(all, work, |checked| {
            let Some(Checked { steps, is_solved, fault, note }) = checked? else { return Ok(()) };
            (accepted, solved) = (accepted + steps, solved + u64::from(is_solved && steps > 0));
            count += u64::from(steps > 0 || fault.is_some());
            self.outcome.checked += steps;
            note.into_iter().for_each(|note| self.note(note));
            rejected += u64::from(fault.is_some());
            fault.map_or(Ok(()), |(place, reason)| self.reject(&place, &reason))
        })?;
        match self.format == Format::Json {
            false => writeln!(
                self.output,
                "{name}: {accepted} steps accepted, {rejected} rejected; \
                 paths that reach the solution: {solved} of {count}"
            )?,
            true => writeln!(
                self.output,
                "{}",
                json!({"file": name, "accepted": accepted, "rejected": rejected, "paths": count, "solved": solved})
            )?,
        }
        Ok(())
    }
}
