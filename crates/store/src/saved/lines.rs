//! Output that appears whole or not at all, and of which a run that is stopped still loses no line.
//!
//! A line need not say what it is for, and one result may make several lines. So beside them stands an
//! index, with an entry for each result: the job's key for it, and the checksum and length of its text.

use std::fmt::Display;
use std::io::{self, Read, Write};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use trawl_work::{Observer, harmless};

use super::{Keeping, LOCK, Layout, Lock, Log, SavedWork};
use crate::output::{Draft, Output, Unfinished};

type Entry = [[u8; 8]; 3];

/// Each result is written at once. Those for a file wait in `FILE.partial` until the last has come.
pub struct Lines(To);

enum To {
    Stream(Draft),
    File(Box<Kept>),
}

struct Kept {
    /// The lines and their index, once the job has [begun](Lines::begin).
    logs: Option<[Log; 2]>,
    work: SavedWork,
    /// Of each earlier result that is whole, its key and where its text ends.
    earlier: Vec<(u64, u64)>,
}

impl Lines {
    /// Also gives the job of an earlier run whose lines are there. `run` is what a message calls one run.
    pub fn open<Job: DeserializeOwned>(
        output: &Output,
        run: &'static str,
        observer: &Observer,
    ) -> Result<(Self, Option<Job>)> {
        if output.place.file().is_none() {
            return Ok((Self(To::Stream(output.begin()?)), None));
        }
        let mut work =
            SavedWork::open(output, Keeping { layout: Layout::Lines, run, wait: false }, observer)?;
        let job = work.take_up()?.filter(|_| work.is_kept);
        let earlier = if job.is_some() { whole(&work.own_log()?, &work.log("index")?)? } else { Vec::new() };
        Ok((Self(To::File(Kept { logs: None, work, earlier }.into())), job))
    }

    /// Those of the earlier run's results.
    pub fn keys(&self) -> Vec<u64> {
        let To::File(kept) = &self.0 else { return Vec::new() };
        kept.earlier.iter().map(|&(key, _)| key).collect()
    }

    /// For the lines of another job.
    pub fn give_up(&mut self, why: impl Display) -> Result<()> {
        let To::File(kept) = &mut self.0 else { return Ok(()) };
        kept.earlier.clear();
        kept.work.give_up(why)
    }

    /// Goes on after so many of the earlier results.
    pub fn begin(&mut self, job: &impl Serialize, count: usize) -> Result<()> {
        let To::File(kept) = &mut self.0 else { return Ok(()) };
        let Kept { logs, work, earlier } = &mut **kept;
        let [lines, index] = logs.insert([work.own_log()?, work.log("index")?]);
        lines.cut(earlier[..count].last().map_or(0, |&(_, end)| end))?;
        index.cut((count * size_of::<Entry>()) as u64)?;
        work.save(job, true)?;
        work.is_kept = count > 0;
        if work.is_kept {
            work.observer.note(format!("resuming after {count} puzzles").into());
        } else {
            let all = work.folder.clone().into_iter().chain(work.path(LOCK)).chain(work.files());
            work.unfinished = all.map(Unfinished::new).collect();
        }
        Ok(())
    }

    pub fn write(&mut self, key: u64, text: &str) -> Result<()> {
        let Kept { logs, work, .. } = match &mut self.0 {
            To::Stream(draft) => return Ok(draft.write_all(text.as_bytes()).and_then(|()| draft.flush())?),
            To::File(kept) => &mut **kept,
        };
        let ([lines, index], text) = (logs.as_mut().expect("the job has begun"), harmless(text));
        if !work.lock.as_ref().is_some_and(Lock::is_signed) {
            work.check_held()?;
        }
        if !work.is_kept {
            work.is_kept = true;
            work.unfinished.drain(..).for_each(Unfinished::keep);
            work.observer.keeps(work.what_is_kept().into());
        }
        // The entry goes first, so that no line is ever without one.
        let entry: Entry =
            [key, crc32fast::hash(text.as_bytes()).into(), text.len() as u64].map(u64::to_le_bytes);
        index.append(entry.as_flattened()).and_then(|()| lines.append(text.as_bytes()))
    }

    /// Puts the file in place if the work has `ended` well. If not, says where the lines are.
    pub fn finish(self, ended: Result<()>) -> Result<()> {
        let Kept { logs, work, .. } = match self.0 {
            To::Stream(draft) => return ended.and_then(|()| draft.finish()),
            To::File(kept) => *kept,
        };
        // Unlike a renaming, this keeps the permissions of an earlier file.
        let copied = ended.and_then(|()| {
            let mut draft = work.begin_output()?;
            // They are so already, and a copy may split a character.
            draft.is_made_harmless = false;
            let [lines, _] = logs.expect("the job has begun");
            io::copy(&mut lines.read()?, &mut draft)?;
            draft.finish()
        });
        match copied {
            Ok(()) => work.discard(),
            Err(_) if work.is_kept => work.observer.note(work.what_is_kept().into()),
            Err(_) => {}
        }
        copied
    }
}

/// The results up to the first whose text is cut short or changed.
fn whole(lines: &Log, index: &Log) -> Result<Vec<(u64, u64)>> {
    let (mut lines, mut index, mut all) = (lines.read()?, index.read()?, Vec::new());
    let (mut entry, mut text, mut end) = (Entry::default(), Vec::new(), 0);
    while index.read_exact(entry.as_flattened_mut()).is_ok() {
        let [key, checksum, length] = entry.map(u64::from_le_bytes);
        text.clear();
        end += lines.by_ref().take(length).read_to_end(&mut text)? as u64;
        if u64::from(crc32fast::hash(&text)) != checksum {
            break;
        }
        all.push((key, end));
    }
    Ok(all)
}
