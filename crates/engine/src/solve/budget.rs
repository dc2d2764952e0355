//! A bound on the work of a search, so that no input makes it hang.

use crate::Control;

/// Why a search was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GaveUp {
    #[error("it needs more than {} million steps", Budget::STEPS / 1_000_000)]
    Work,
    #[error("the time ran out")]
    Time,
}

/// The steps that a search may still take. They are counted, so it ends alike on every machine.
pub struct Budget {
    left: u64,
    control: Control,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Control::default())
    }
}

impl Budget {
    /// For one pattern in one puzzle: a few seconds' work.
    pub const STEPS: u64 = 50_000_000;

    pub fn new(control: Control) -> Self {
        Self { left: Self::STEPS, control }
    }

    #[inline(always)]
    pub fn step(&mut self) -> Result<(), GaveUp> {
        self.left = self.left.checked_sub(1).ok_or(GaveUp::Work)?;
        if self.left.is_multiple_of(1 << 14) { self.check_time() } else { Ok(()) }
    }

    #[cold]
    fn check_time(&self) -> Result<(), GaveUp> {
        if self.control.is_over() { Err(GaveUp::Time) } else { Ok(()) }
    }
}
