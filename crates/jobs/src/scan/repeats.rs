//! The lines of a list that the table has already, from an earlier state of that list.
//!
//! A list is taken for an earlier one if it has that one's name, and then each line that they share is a
//! repeat. Under any name it is taken for it where it has that one's lines at the same numbers, to the end
//! of either. Two lists that merely share some puzzles both keep all their rows.

use std::collections::{HashMap, VecDeque};
use std::fmt::Display;
use std::hash::{DefaultHasher, Hasher};
use std::mem;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{BooleanArray, RecordBatch};
use indicatif::HumanCount;
use trawl_store::input::Stored;
use trawl_store::names::unnumbered;
use trawl_store::part::Part;
use trawl_work::Observer;

/// A list that follows an earlier one for so many lines is that list, whatever comes later.
const CERTAIN: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Line {
    pub number: u64,
    hash: u64,
}

impl Line {
    /// Only ASCII counts, so that it is the same line in another encoding.
    pub fn new(number: u64, puzzle: &[u8], extra: Option<&str>) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(puzzle);
        for word in extra.unwrap_or_default().as_bytes().split(|byte| !byte.is_ascii_graphic()) {
            hasher.write(word);
        }
        Self { number, hash: hasher.finish() }
    }
}

/// A row group, and which of its rows unless all.
pub(super) type Group = (Arc<Part>, usize, Option<BooleanArray>);

pub(super) fn groups(table: &Stored) -> impl Iterator<Item = Group> {
    table.groups().map(|(part, group, picked)| (part.clone(), group, picked))
}

fn places(batch: &RecordBatch) -> impl Iterator<Item = (&str, u64)> {
    let lines = batch["line"].as_primitive::<Int64Type>().values().iter().map(|&line| line as u64);
    batch["source"].as_string::<i32>().iter().map(Option::unwrap_or_default).zip(lines)
}

/// Hands on the source and the line of each row.
pub(super) fn each_line(
    (part, group, picked): &Group,
    mut take: impl FnMut(&str, Line) -> Result<()>,
) -> Result<()> {
    for batch in part.batches(*group, &["source", "line", "puzzle", "extra"], picked.clone(), 4096)? {
        let batch = batch?;
        let [puzzles, extras] = ["puzzle", "extra"].map(|name| batch[name].as_string::<i32>());
        for (((source, number), puzzle), extra) in places(&batch).zip(puzzles).zip(extras) {
            take(source, Line::new(number, puzzle.unwrap_or_default().as_bytes(), extra))?;
        }
    }
    Ok(())
}

/// The rows of one source.
#[derive(Default)]
struct List {
    /// The least of their numbers, and the greatest.
    numbers: (u64, u64),
    /// In order. They are read only when some new list may be an earlier one.
    lines: Vec<Line>,
    /// How many of each line no new one has repeated, once a list of its name has come.
    left: Option<HashMap<u64, u32>>,
    /// How many of them that list has had at their own numbers.
    in_place: usize,
}

/// Takes the lines of new lists in order, each with an item, and passes on the items of those that are new.
pub(super) struct Repeats<T> {
    groups: Vec<Group>,
    /// The place in `lists` of each source.
    places: HashMap<Arc<str>, usize>,
    lists: Vec<List>,
    is_read: bool,
    /// The lists that begin with each line.
    starts: HashMap<Line, Vec<usize>>,
    /// The lines so far of the list that is coming.
    present: Vec<Line>,
    /// The lists that have the name of the present one.
    namesakes: Vec<(Arc<str>, usize)>,
    /// The lists that the last lines have followed, each with the place of its next line.
    followed: Vec<(usize, usize)>,
    is_certain: bool,
    /// The items since then, each with whether its line is one of theirs.
    held: Vec<(T, bool)>,
    pub new: VecDeque<T>,
    repeats: u64,
    /// Of the last line, once that is settled.
    was_repeat: Option<bool>,
}

impl<T> Repeats<T> {
    pub fn new(groups: Vec<Group>) -> Result<Self> {
        let (mut by_source, mut lists) = (HashMap::<Arc<str>, usize>::new(), Vec::<List>::new());
        let mut starts = HashMap::<Line, Vec<usize>>::new();
        for (part, group, picked) in &groups {
            // Of each source only the first row so far is read whole.
            let mut is_first = Vec::new();
            let mut is_picked = picked.iter().flat_map(|picked| picked.values());
            for batch in part.batches(*group, &["source", "line"], None, 4096)? {
                let (batch, mut last) = (batch?, None);
                for (source, number) in places(&batch) {
                    if is_picked.next() == Some(false) {
                        is_first.push(false);
                        continue;
                    }
                    let place = last.filter(|&(own, _)| own == source).map(|(_, place)| place);
                    let place =
                        place.unwrap_or_else(|| *by_source.entry(source.into()).or_insert(lists.len()));
                    lists.extend(
                        (place == lists.len()).then(|| List { numbers: (u64::MAX, 0), ..List::default() }),
                    );
                    let (least, greatest) = &mut lists[place].numbers;
                    is_first.push(number < *least);
                    (*least, *greatest, last) =
                        (number.min(*least), number.max(*greatest), Some((source, place)));
                }
            }
            if is_first.contains(&true) {
                each_line(&(part.clone(), *group, Some(is_first.into())), |source, line| {
                    starts.entry(line).or_default().push(by_source[source]);
                    Ok(())
                })?;
            }
        }
        let (present, namesakes, followed, held, new) = Default::default();
        Ok(Self {
            groups,
            places: by_source,
            lists,
            is_read: false,
            starts,
            present,
            namesakes,
            followed,
            is_certain: false,
            held,
            new,
            repeats: 0,
            was_repeat: None,
        })
    }

    fn read(&mut self) -> Result<()> {
        if !mem::replace(&mut self.is_read, true) {
            for group in &self.groups {
                each_line(group, |source, line| {
                    self.lists[self.places[source]].lines.push(line);
                    Ok(())
                })?;
            }
            self.lists[..self.places.len()].iter_mut().for_each(|list| list.lines.sort_unstable());
        }
        Ok(())
    }

    pub fn has_source(&self, source: &str) -> bool {
        self.places.contains_key(source)
    }

    /// The list that begins now is taken for the earlier ones of this name.
    pub fn begin_named(&mut self, name: &str) -> Result<()> {
        let path = |name| Path::new(unnumbered(name).trim_start_matches("./"));
        let alike = self.places.iter().filter(|(source, _)| path(source) == path(name));
        self.namesakes = alike.map(|(source, &place)| (source.clone(), place)).collect();
        self.namesakes.sort_by_key(|&(_, place)| place);
        if !self.namesakes.is_empty() {
            self.read()?;
        }
        Ok(())
    }

    /// The source of the rows that this line goes on from, if the list has only grown.
    pub fn continued(&self, number: u64) -> Option<&Arc<str>> {
        let has_grown = |list: &List| list.in_place == list.lines.len() && number > list.numbers.1;
        self.namesakes.iter().find(|(_, place)| has_grown(&self.lists[*place])).map(|(source, _)| source)
    }

    fn is_of_namesake(&mut self, line: Line) -> bool {
        self.namesakes.iter().any(|&(_, place)| {
            let List { lines, left, in_place, .. } = &mut self.lists[place];
            let left = left.get_or_insert_with(|| {
                let mut counts = HashMap::with_capacity(lines.len());
                lines.iter().for_each(|line| *counts.entry(line.hash).or_default() += 1);
                counts
            });
            let count = left.get_mut(&line.hash).filter(|count| **count > 0);
            *in_place += usize::from(count.is_some() && lines.get(*in_place) == Some(&line));
            count.map(|count| *count -= 1).is_some()
        })
    }

    pub fn push(&mut self, line: Line, item: T) -> Result<()> {
        self.present.push(line);
        if self.is_of_namesake(line) {
            (self.repeats, self.was_repeat) = (self.repeats + 1, Some(true));
            return Ok(());
        }
        self.was_repeat = None;
        let next = |lists: &[List], &(place, at): &(usize, usize)| lists[place].lines[at];
        // A table may have left out some rows of a list.
        let is_in_gap = self.followed.iter().all(|own| line.number < next(&self.lists, own).number);
        if !is_in_gap {
            self.followed.retain(|own| next(&self.lists, own) == line);
        }
        let mut is_theirs = !is_in_gap;
        if self.followed.is_empty() {
            self.settle(false);
            let is_other = |place: &&usize| self.namesakes.iter().all(|(_, own)| own != *place);
            self.followed.extend(
                self.starts.get(&line).into_iter().flatten().filter(is_other).map(|&place| (place, 0)),
            );
            if !self.followed.is_empty() {
                self.read()?;
                self.followed.retain(|own| next(&self.lists, own) == line);
            }
            (self.is_certain, is_theirs) = (false, !self.followed.is_empty());
        }
        self.held.push((item, is_theirs));
        let count = self.followed.len();
        self.followed.retain_mut(|(place, at)| {
            *at += usize::from(is_theirs);
            *at < self.lists[*place].lines.len()
        });
        self.is_certain |= count == 0 || self.followed.len() < count || self.held.len() >= CERTAIN;
        if self.is_certain {
            self.settle(true);
        }
        Ok(())
    }

    /// Takes one more item of the last line.
    pub fn push_along(&mut self, item: T) {
        match (self.was_repeat, self.held.last()) {
            (None, Some(&(_, is_theirs))) => self.held.push((item, is_theirs)),
            (Some(true), _) => self.repeats += 1,
            _ => self.new.push_back(item),
        }
    }

    fn settle(&mut self, is_earlier_list: bool) {
        for (item, is_theirs) in self.held.drain(..) {
            match *self.was_repeat.insert(is_theirs && is_earlier_list) {
                true => self.repeats += 1,
                false => self.new.push_back(item),
            }
        }
    }

    /// Ends a list, which is an earlier one from now on, and says how many of its lines were repeats.
    pub fn end(&mut self) -> u64 {
        self.followed.clear();
        self.settle(true);
        if let Some(&first) = self.present.first() {
            self.starts.entry(first).or_default().push(self.lists.len());
            self.lists.push(List { lines: mem::take(&mut self.present), ..List::default() });
        }
        mem::take(&mut self.repeats)
    }
}

pub(super) fn note_repeats(name: impl Display, count: u64, observer: &Observer) {
    if count > 0 {
        observer.note(format!("{name}: lines that are in the table already: {}", HumanCount(count)).into());
    }
}
