//! The limits on rows and bytes. Whatever grows with the data asks here before it allocates.

mod pile;
mod room;
pub(crate) mod sized;

use anyhow::Result;

pub(crate) use self::pile::Pile;
pub(crate) use self::room::{Room, fits};

/// The most rows that one step may make, and the most pairs that one join may try.
const ROWS: usize = 1_000_000_000;

/// The longest text, in bytes.
const TEXT: usize = 500_000_000;

/// So few bytes that it does not pay to ask for them.
pub(crate) const LITTLE: usize = 1 << 16;

/// `what` begins the refusal, as "a join would try" does.
pub(crate) fn rows(what: &str, count: usize) -> Result<()> {
    if count > ROWS {
        refuse!(
            "{what} more than {ROWS} rows, which is the limit: \
             join on a column that few rows share, or keep fewer rows with WHERE"
        );
    }
    Ok(())
}

/// Whether a text of so many bytes may be made, and then copied into a column.
pub(crate) fn text(bytes: usize) -> Result<()> {
    if bytes > TEXT {
        refuse!(
            "a text would have more than {TEXT} bytes, which is the limit: make it of fewer or shorter parts"
        );
    }
    if bytes > LITTLE { fits(3 * bytes) } else { Ok(()) }
}
