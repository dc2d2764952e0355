//! The options with which `solve` and `rate` change one of Berthier's levels.

use trawl_jobs::{LevelOptions, MOST_MISSING};

use super::arguments::count;

#[derive(clap::Args)]
pub(super) struct LevelArgs {
    /// For a level: let its whips have groups
    #[arg(long)]
    groups: bool,

    /// For a level: use the guardians of cyclic tridagons too
    #[arg(long)]
    cyclic: bool,

    /// For a level: use the guardians of every minimal impossible pattern of three digits, named or not.
    /// At most N of a pattern's cells may lack one of the digits; try 0 to 2
    #[arg(long, value_name = "N", value_parser = count(MOST_MISSING))]
    all_impossible: Option<usize>,
}

impl LevelArgs {
    pub fn get(self) -> LevelOptions {
        LevelOptions { groups: self.groups, cyclic: self.cyclic, all_impossible: self.all_impossible }
    }
}
