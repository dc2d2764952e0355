//! Running polars, and putting its failures into our words.

use std::path::PathBuf;
use std::sync::{Once, mpsc};
use std::{panic, thread};

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use polars::prelude::*;

use crate::parallel;
use crate::table::Extra;
use crate::usage::Usage;

/// The files as one frame. A name is only a name: no glob, address or `key=value` partition.
pub(super) fn scan(parts: &[PathBuf]) -> Result<LazyFrame> {
    let path = |part: &PathBuf| {
        let path = std::path::absolute(part)?;
        anyhow::Ok(PlRefPath::new(path.to_str().context("the path is not Unicode: rename it")?))
    };
    let paths = parts.iter().map(path).collect::<Result<Vec<_>>>()?;
    let options = ScanArgsParquet {
        glob: false,
        hive_options: HiveOptions { enabled: Some(false), ..Default::default() },
        ..Default::default()
    };
    guard(|| LazyFrame::scan_parquet_files(paths.into(), options))
}

/// Runs a step of polars, which panics on some damaged pages and on SQL that it was built without.
pub(super) fn guard<T>(step: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    static HUSH: Once = Once::new();
    HUSH.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !info.location().is_some_and(|place| place.file().contains("polars-")) {
                usual(info);
            }
        }));
    });
    match parallel::catch(step) {
        Ok(outcome) => outcome.map_err(|error| explain(&error)),
        Err(panic) => Err(anyhow!("polars cannot do what was asked: {panic}")),
    }
}

fn explain(error: &PolarsError) -> anyhow::Error {
    // What follows a blank line is the query's plan, or advice for Python.
    let text = error.to_string();
    let text = text.split("\n\n").next().unwrap_or_default().trim();
    match error {
        PolarsError::Context { error, .. } | PolarsError::ExprContext { error, .. } => explain(error),
        PolarsError::ColumnNotFound(_) => match text.split('"').nth(1) {
            Some(name) => NoColumn(name.into()).into(),
            None => anyhow!("{text}"),
        },
        PolarsError::Duplicate(_) => match text.split('\'').nth(1) {
            Some(name) => anyhow!("two columns of the result would be called `{name}`: name them with AS"),
            None => anyhow!("{text}"),
        },
        _ if text.starts_with("no column named '") => {
            NoColumn(text.split('\'').nth(1).unwrap_or("").into()).into()
        }
        _ if text.starts_with("statement type is not supported") => {
            anyhow!("a query begins with SELECT or WITH")
        }
        _ if text.starts_with("unexpected value while building Series") => {
            anyhow!("the values of a list must be of one type: write 11.0 beside 11.2, and not 11")
        }
        // For what it does not support, polars prints the whole syntax tree.
        _ => match text.char_indices().nth(300) {
            Some((end, _)) => anyhow!("{}...", &text[..end]),
            None => anyhow!("{text}"),
        },
    }
}

/// A column's values to sort or group by. serate's 0.0 and 20.0 are no ratings, and so are null.
pub(super) fn ranked(column: &str) -> Expr {
    if !["er", "ep", "ed"].contains(&column) {
        return col(column);
    }
    when(col(column).neq(lit(0.0)).and(col(column).neq(lit(20.0)))).then(col(column)).otherwise(lit(NULL))
}

/// A name that is no column's.
#[derive(Debug, thiserror::Error)]
#[error("there is no column `{0}`")]
pub(super) struct NoColumn(pub String);

impl NoColumn {
    /// The error, with the nearest of the names that there are.
    pub fn among<'a>(&self, names: impl IntoIterator<Item = &'a PlSmallStr>) -> anyhow::Error {
        let wrong = self.0.to_lowercase();
        let adds = |extra: &&Extra| extra.columns().iter().any(|column| column.name == wrong);
        let option = Extra::value_variants().iter().find(adds).and_then(Extra::to_possible_value);
        let names: Vec<_> = names.into_iter().map(PlSmallStr::as_str).collect();
        if let Some(option) = option.filter(|_| !names.contains(&wrong.as_str())) {
            return Usage(format!("{self}; `trawl scan --with {}` adds it", option.get_name())).into();
        }
        let likeness = |name: &str| {
            let part = wrong.len() > 2 && name.contains(&wrong);
            strsim::normalized_damerau_levenshtein(&wrong, name) + if part { 0.5 } else { 0.0 }
        };
        let nearest = names.into_iter().rev().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        let advice = match nearest {
            Some(name) if likeness(name) >= 0.5 => format!("; did you mean `{name}`?"),
            Some(name) => format!("; the nearest is `{name}`. Text goes in 'single quotes'"),
            None => String::new(),
        };
        Usage(format!("{self}{advice}")).into()
    }
}

pub(super) fn schema(frame: &LazyFrame) -> Result<SchemaRef> {
    guard(|| frame.clone().collect_schema())
}

pub(super) fn collect(frame: LazyFrame) -> Result<DataFrame> {
    let mut whole = DataFrame::empty_with_arc_schema(schema(&frame)?);
    batches(frame, |batch| {
        whole.vstack_mut_owned(batch)?;
        Ok(())
    })?;
    Ok(whole)
}

/// Hands the rows to `take` in order, a batch at a time, so that a table may be larger than memory.
pub(super) fn batches(frame: LazyFrame, take: impl FnMut(DataFrame) -> Result<()>) -> Result<()> {
    let plan = frame.logical_plan.clone();
    stream(frame, take)?.map_err(|error| match error.is::<NoColumn>() {
        true => error,
        false => find_damage(&plan).unwrap_or(error),
    })
}

/// polars names no file when it fails, and may fail in any words on a damaged page. So each file
/// of a failed plan is read whole, to see whether it is to blame.
fn find_damage(plan: &DslPlan) -> Option<anyhow::Error> {
    let scans = plan.into_iter().filter_map(|step| match step {
        DslPlan::Scan { sources, .. } => sources.as_paths(),
        _ => None,
    });
    scans.flatten().find_map(|path| {
        let error = stream(scan(&[path.as_str().into()]).ok()?, |_| Ok(())).ok()?.err()?;
        Some(error.context(format!("{}: the table is damaged", path.as_str())))
    })
}

/// The outer error is that of `take`, the inner one that of polars.
fn stream(frame: LazyFrame, take: impl FnMut(DataFrame) -> Result<()>) -> Result<Result<()>> {
    let (sender, receiver) = mpsc::sync_channel(2);
    let last = sender.clone();
    let sink = PlanCallback::new(move |batch: DataFrame| Ok(sender.send(Some(batch)).is_err()));
    thread::scope(|scope| {
        let engine = scope.spawn(move || {
            let run = || frame.sink_batches(sink, true, None)?.collect_with_engine(Engine::Streaming);
            let outcome = guard(run).map(drop);
            let _ = last.send(None);
            outcome
        });
        let taken = receiver.into_iter().map_while(|batch| batch).try_for_each(take);
        let outcome = engine.join().unwrap_or_else(|panic| panic::resume_unwind(panic));
        taken.map(|()| outcome)
    })
}

pub(super) fn stack(mut frames: Vec<LazyFrame>) -> Result<LazyFrame> {
    if frames.len() == 1 { Ok(frames.remove(0)) } else { guard(|| concat(frames, UnionArgs::default())) }
}
