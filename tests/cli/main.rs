//! Tests of the real binary. Linking is dear, so they are all modules of this one program.

mod altered_paths;
#[cfg(feature = "analysis")]
mod analysis;
mod braids;
#[cfg(feature = "analysis")]
mod climb;
mod collections;
mod common;
#[path = "../common/data.rs"]
mod data;
mod datasets;
mod dedupe;
mod exocets;
mod extras;
mod faults;
mod folders;
mod forms;
mod generate;
mod grow;
mod kin;
mod manual;
mod mine;
mod names;
mod outputs;
#[cfg(target_os = "linux")]
mod owners;
mod paths;
mod patterns;
mod pictures;
mod positions;
mod print;
mod proofs;
mod rate;
mod released;
mod repeats;
mod resume;
mod scan;
#[cfg(feature = "analysis")]
mod search;
mod show;
mod solve;
mod steps;
mod stopped;
mod table_input;
mod values;
mod verify;
mod whips;
#[cfg(windows)]
mod windows;
