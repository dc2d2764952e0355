//! Refusing a request whose options make no sense.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use trawl_work::{Message, usage};

/// An option's name, and whether it is given.
pub(crate) type Given = (&'static str, bool);

fn named(option: &'static str) -> Message {
    Message::default().option(option)
}

pub(crate) fn within(
    option: &'static str,
    value: Option<impl TryInto<u64>>,
    range: RangeInclusive<u64>,
) -> Result<()> {
    let limits = match (range.start(), range.end()) {
        (least, &u64::MAX) => format!(" is at least {least}"),
        (least, most) => format!(" is from {least} to {most}"),
    };
    let fits = value.is_none_or(|value| value.try_into().is_ok_and(|value| range.contains(&value)));
    ensure!(fits, usage(named(option).text(limits)));
    Ok(())
}

pub(crate) fn excludes((option, is_given): Given, others: &[Given]) -> Result<()> {
    match others.iter().find(|other| is_given && other.1) {
        Some(&(other, _)) => Err(usage(named(option).text(" cannot be used with ").option(other))),
        None => Ok(()),
    }
}

pub(crate) fn needs((option, is_given): Given, (other, is_there): Given) -> Result<()> {
    ensure!(!is_given || is_there, usage(named(option).text(" needs ").option(other)));
    Ok(())
}

/// Reads a limit of time.
pub fn seconds(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).context("give a number of seconds above 0")
}
