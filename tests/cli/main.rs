//! Tests of the real binary. Linking is dear, so they are all modules of this one program.

#[cfg(feature = "analysis")]
mod analysis;
mod collections;
mod common;
#[path = "../common/data.rs"]
mod data;
mod datasets;
mod dedupe;
mod extras;
mod generate;
mod manual;
mod pictures;
mod print;
mod rate;
mod resume;
mod scan;
#[cfg(feature = "analysis")]
mod search;
mod show;
mod solve;
mod steps;
mod verify;
