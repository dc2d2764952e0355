//! Testing puzzles against `--where`, working out no more of their rows than it takes.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use rayon::prelude::*;

use crate::analysis::row_filter::RowFilter;
use crate::analysis::{treats_null_as_unknown, wrong_condition};
use crate::grid::Puzzle;
use crate::input::{Content, Record};
use crate::parallel;
use crate::patterns::{Context, Family, Flag, survey};
use crate::solve::{self, Unique};
use crate::table::{self, Analysis, Extra, Extras, Row};

/// The columns that come from a file, which a new puzzle is not in.
const OF_THE_FILE: [&str; 9] = ["source", "line", "extra", "er", "ep", "ed", "author", "label", "sequence"];

/// A piece of work that fills in some columns.
#[derive(Clone, Debug, PartialEq)]
enum Step {
    /// A survey is whole or nothing, so a later one has the earlier one's families too.
    Survey(Vec<Family>),
    Extra(Extra),
}

pub(crate) struct Sieve {
    filter: RowFilter<Row>,
    /// The cheapest first.
    steps: Vec<Step>,
    /// Whether a row's fate may be sealed before all steps are done.
    decides_early: bool,
}

impl Sieve {
    pub fn new(condition: &str) -> Result<Self> {
        let filter = RowFilter::new(condition, table::columns(Extra::value_variants(), &[]))?;
        let decides_early =
            treats_null_as_unknown(condition).map_err(|error| wrong_condition(condition, error))?;
        if let Some(name) = filter.columns().find(|name| OF_THE_FILE.contains(name)) {
            let hint =
                if name.len() == 2 { format!("; trawl's rating is `own_{name}`") } else { String::new() };
            let cause = format!("`{name}` comes from a file, and a new puzzle has none{hint}");
            return Err(wrong_condition(condition, cause));
        }
        let mentions = |name: &str| filter.columns().any(|column| column == name);
        let needs = |family: &Family| {
            family.eliminations_column().is_some_and(mentions)
                || Flag::ALL.iter().any(|flag| flag.family() == *family && mentions(flag.name()))
        };
        let families: Vec<Family> = Family::ALL.iter().copied().filter(needs).collect();
        let quick: Vec<Family> = families.iter().copied().filter(|&family| family != Family::Rank0).collect();
        let extras = Extra::value_variants().iter().copied();
        let extras = extras.filter(|extra| extra.columns().iter().any(|column| mentions(&column.name)));
        let (before, after): (Vec<_>, Vec<_>) = extras.partition(|&extra| extra <= Extra::TeDepth);

        let mut steps = Vec::from_iter((!quick.is_empty()).then(|| Step::Survey(quick.clone())));
        steps.extend(before.into_iter().map(Step::Extra));
        steps.extend((families != quick).then_some(Step::Survey(families)));
        steps.extend(after.into_iter().map(Step::Extra));
        Ok(Self { filter, steps, decides_early })
    }

    /// Whether each of these puzzles, which have one solution, passes. `None` if `stop` said so first.
    pub(super) fn sift(
        &self,
        puzzles: &[Puzzle],
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Option<Vec<bool>>> {
        let source = Arc::<str>::from("");
        let begin = |(index, puzzle): (usize, &Puzzle)| {
            let unique = solve::unique(puzzle).map_err(|cause| fault(puzzle, &cause.to_string()))?;
            Ok((bare_row(&source, &unique), (index, unique)))
        };
        let begun: Result<(Vec<_>, Vec<_>)> = puzzles.par_iter().enumerate().map(begin).collect();
        let (mut rows, mut open) = begun?;
        let mut passes = vec![false; puzzles.len()];
        for step in self.steps.iter().map(Some).chain([None]) {
            if !rows.is_empty() && (self.decides_early || step.is_none()) {
                let verdicts = self.filter.test(&rows)?;
                for ((index, _), verdict) in open.iter().zip(&verdicts) {
                    passes[*index] = *verdict == Some(true);
                }
                let all = rows.into_iter().zip(open).zip(verdicts);
                (rows, open) = all.filter_map(|(both, verdict)| verdict.is_none().then_some(both)).unzip();
            }
            let Some(step) = step else { break };
            rows.par_iter_mut().zip(&open).filter(|_| !stop()).try_for_each(|(row, (_, unique))| {
                parallel::catch(|| step.fill(row, unique)).map_err(|panic| fault(unique.puzzle(), &panic))
            })?;
            if stop() {
                return Ok(None);
            }
        }
        Ok(Some(passes))
    }
}

fn fault(puzzle: &Puzzle, cause: &str) -> anyhow::Error {
    anyhow!("a fault in trawl on {puzzle}; please report it: {cause}")
}

/// The row with no detector run.
fn bare_row(source: &Arc<str>, unique: &Unique) -> Row {
    let analysis = Analysis {
        solution: *unique.solution(),
        unsolved: unique.position().open().len(),
        candidates: unique.position().candidates().len(),
        survey: survey(&Context::new(unique), &[]),
        extras: Extras::default(),
        findings: Vec::new(),
    };
    let record = Record::new(source.clone(), 0, String::new(), Content::Puzzle(*unique.puzzle()));
    Row { record, analysis: Ok(analysis) }
}

impl Step {
    fn fill(&self, row: &mut Row, unique: &Unique) {
        let Ok(analysis) = &mut row.analysis else { return };
        match self {
            Self::Survey(families) => analysis.survey = survey(&Context::new(unique), families),
            Self::Extra(extra) => analysis.extras.add(*extra, unique),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_mentioned_is_worked_out_and_the_cheap_first() {
        assert_eq!(Sieve::new("clues < 23").unwrap().steps, []);
        let steps = Sieve::new("msls AND te_depth = 2 AND loop_eliminations > 0").unwrap().steps;
        let surveys = [vec![Family::Loop], vec![Family::Loop, Family::Rank0]].map(Step::Survey);
        assert_eq!(steps, [surveys[0].clone(), Step::Extra(Extra::TeDepth), surveys[1].clone()]);
    }
}
