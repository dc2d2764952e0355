//! The count of the memory that SQL holds, in all threads together.
//!
//! A step has a [`Room`] for what it keeps while it works. It gives that up before it hands rows on, and
//! whoever takes the rows counts them again.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::{BTreeMap, BTreeSet};
use std::hint::black_box;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, PoisonError};

use anyhow::Result;
use polars::prelude::*;

use super::sized::{Block, blocks};

const VARIABLE: &str = "TRAWL_SQL_GB";

/// In GB. None if the variable is no size.
static LIMIT: LazyLock<Option<f64>> = LazyLock::new(|| match std::env::var_os(VARIABLE) {
    Some(limit) => limit.to_str()?.parse().ok().filter(|&limit| limit > 0.0),
    None => Some(4.0),
});

/// What a column costs besides its values.
const COLUMN: usize = 256;

/// What is left free for all that is not counted, such as the row groups that are being read.
const MARGIN: usize = 256 << 20;

static HELD: AtomicUsize = AtomicUsize::new(0);

/// What has been asked for since the system last showed that it has memory left.
static UNTRIED: AtomicUsize = AtomicUsize::new(0);

/// How many rooms have each block. Columns share their blocks, which count once.
static SHARED: Mutex<BTreeMap<Block, usize>> = Mutex::new(BTreeMap::new());

/// Bytes that count as held until this is dropped.
#[derive(Default)]
pub(crate) struct Room {
    bytes: usize,
    blocks: BTreeSet<Block>,
}

/// Whether there is room for something that is soon freed or handed on.
pub(crate) fn fits(bytes: usize) -> Result<()> {
    Room::new(bytes).map(drop)
}

impl Room {
    pub fn new(bytes: usize) -> Result<Self> {
        let mut room = Self::default();
        room.grow(bytes).map(|()| room)
    }

    /// For what exists already. If it is too much, the next request is refused.
    pub fn taken(bytes: usize) -> Self {
        HELD.fetch_add(bytes, Relaxed);
        UNTRIED.fetch_add(bytes, Relaxed);
        Self { bytes, blocks: BTreeSet::new() }
    }

    /// For columns that exist already.
    pub fn of<'a>(columns: impl IntoIterator<Item = &'a Series>) -> Result<Self> {
        let mut room = Self::default();
        columns.into_iter().try_for_each(|column| room.keep(column)).map(|()| room)
    }

    /// Asks for bytes that are about to be allocated.
    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        check(bytes, bytes)?;
        HELD.fetch_add(bytes, Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    /// Counts a column that exists already.
    pub fn keep(&mut self, column: &Series) -> Result<()> {
        let (mut shared, mut added) = (SHARED.lock().unwrap_or_else(PoisonError::into_inner), 0);
        blocks(column, &mut |block| {
            if self.blocks.insert(block) {
                let rooms = shared.entry(block).or_default();
                added += if *rooms == 0 { block.bytes } else { 0 };
                *rooms += 1;
            }
        });
        HELD.fetch_add(added, Relaxed);
        drop(shared);
        check(0, added)?;
        self.grow(COLUMN * column.n_chunks())
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        for block in &self.blocks {
            let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
            match shared.get_mut(block) {
                Some(rooms @ 2..) => *rooms -= 1,
                _ => self.bytes += shared.remove(block).map_or(0, |_| block.bytes),
            }
        }
        HELD.fetch_sub(self.bytes, Relaxed);
    }
}

/// Room is no part of what a thing means.
impl PartialEq for Room {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// `coming` bytes are yet to be allocated, and `new` ones have not been seen before.
fn check(coming: usize, new: usize) -> Result<()> {
    const ADVICE: &str = "name fewer columns, keep fewer rows with WHERE, or make shorter texts and lists";
    let Some(limit) = *LIMIT else { refuse!("{VARIABLE} must be a number of GB above 0, such as 16") };
    if HELD.load(Relaxed).saturating_add(coming) as f64 > limit * 1e9 {
        refuse!(
            "SQL would hold more than {limit} GB of memory, which is the limit: {ADVICE}. {VARIABLE} sets another limit"
        );
    }
    if UNTRIED.fetch_add(new, Relaxed).saturating_add(new) > MARGIN / 8 {
        UNTRIED.store(0, Relaxed);
        if !is_available(coming) {
            refuse!("SQL would hold more memory than the system's limit allows: {ADVICE}");
        }
    }
    Ok(())
}

/// An allocation that fails ends the process, and under `ulimit -v` that may happen within our own limit.
/// These trials touch no page.
fn is_available(bytes: usize) -> bool {
    // The program's allocator would keep the addresses, and so use up what it was to look for.
    let system_has = |bytes: usize| {
        // SAFETY: the size is not zero, and the block is freed with its own layout.
        Layout::array::<u8>(bytes.saturating_add(MARGIN)).is_ok_and(|layout| unsafe {
            let block = black_box(System.alloc(layout));
            (!block.is_null()).then(|| System.dealloc(block, layout)).is_some()
        })
    };
    let allocator_has = || {
        let mut trial = Vec::<u8>::new();
        black_box(&mut trial).try_reserve_exact(bytes).is_ok()
    };
    system_has(bytes) || allocator_has() && system_has(0)
}
