//! Proofs that a player can follow: a few cases, each closed by singles or by a count.
//!
//! They are no part of a finding's evidence, and are worked out only when it is shown.

mod count;
mod parts;
mod prune;
mod search;
mod simplex;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod truths;

pub(super) use parts::Proof;
pub(super) use truths::Truths;
