//! Testing puzzles against `--where` and scoring them by `--maximize`, working out no more of their rows than it takes.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use trawl_analysis::row_filter::{RowFilter, RowFormula};
use trawl_analysis::wrong_sql;
use trawl_engine::Control;
use trawl_engine::braids::{BraidRating, LONGEST, Limits, Unrated};
use trawl_engine::catalogue::{Catalogue, Extra, Job, Value};
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::patterns::{Defined, Family};
use trawl_engine::solve::{self, Unique};
use trawl_store::input::{Content, Record};
use trawl_store::table::{self, Analysis, Row};
use trawl_work::{message, parallel, usage};

use super::braids::{LONGER, longest_needed};
use crate::scales::has_patterns_for_levels;

/// The columns that come from a file, which a new puzzle is not in.
const OF_THE_FILE: [&str; 9] = ["source", "line", "extra", "er", "ep", "ed", "author", "label", "sequence"];

/// The entry that is worked out only as far as the condition needs. It is a step by itself.
const BRAIDS: &str = "braids";

/// Those that are not of chains.
const RATINGS: [Extra; 3] = [Extra::TeDepth, Extra::Rating, Extra::ExoticRating];

/// Puzzles under test, each with as much of its row as has been worked out.
type Entrants = Vec<(Row, Entrant)>;

pub(crate) struct Sieve {
    filter: RowFilter<Row>,
    /// What gives the score, and the entries that it needs. Those are in no step.
    formula: Option<(RowFormula<Row>, Vec<usize>)>,
    /// Whether the condition or the formula names a rating or the depth.
    pub(super) rates: bool,
    /// The default scan's entries, and the others that are named.
    pub(super) catalogue: Arc<Catalogue>,
    /// The entries that the condition needs, by index: those of one cost together, the cheapest first.
    steps: Vec<Vec<usize>>,
    /// Whether a row's fate may be sealed before all steps are done.
    decides_early: bool,
}

/// A puzzle under test, whose row stands apart.
pub(super) struct Entrant {
    /// Its place in the batch.
    pub index: usize,
    unique: Unique,
    /// The entries whose true values are in its row.
    filled: Vec<usize>,
}

impl Sieve {
    /// A find's whole row has the columns of `with` too.
    pub fn new(condition: &str, formula: Option<&str>, with: &[Extra], defined: Defined) -> Result<Self> {
        let bind = |catalogue: &Arc<Catalogue>| {
            let filter = RowFilter::new(condition, table::columns(catalogue, &[]))?;
            let formula = formula.map(|text| RowFormula::new(text, table::columns(catalogue, &[])));
            anyhow::Ok((filter, formula.transpose()?))
        };
        let (filter, scoring) =
            bind(&Arc::new(Catalogue::new(Family::DEFAULT, &Vec::from_iter(Extra::all()), defined.clone())))?;
        let (tested, scored) =
            (Vec::from_iter(filter.columns()), Vec::from_iter(scoring.iter().flat_map(RowFormula::columns)));
        let named = Vec::from_iter(
            Extra::all().filter(|extra| tested.iter().chain(&scored).any(|name| extra.adds(name))),
        );
        let rates = named.iter().any(|extra| RATINGS.contains(extra) || Extra::OF_CHAINS.contains(extra));
        let with = [&named, with].concat();
        ensure!(
            !with.contains(&Extra::Kin),
            usage(
                "kin groups are those of a whole table, and a new puzzle has none: \
                 scan the finds with `trawl scan --with kin`, or drop their relatives with `trawl dedupe --kin`"
            )
        );
        let catalogue = Arc::new(Catalogue::new(Family::DEFAULT, &with, defined));
        has_patterns_for_levels(&catalogue)?;
        has_none_of_the_file("where", condition, &tested)?;
        has_none_of_the_file("maximize", formula.unwrap_or_default(), &scored)?;
        let entries = catalogue.entries();
        let entries_of = |names: &[&str]| {
            let has_one =
                |&index: &usize| entries[index].columns.iter().any(|own| names.contains(&&*own.name));
            Vec::from_iter((0..entries.len()).filter(has_one))
        };
        let (mut needed, of_formula) = (entries_of(&tested), entries_of(&scored));
        needed.retain(|entry| !of_formula.contains(entry));
        needed.sort_by_key(|&index| entries[index].cost);
        let kind = |index: usize| (entries[index].cost, entries[index].name == BRAIDS);
        let steps = needed.chunk_by(|&one, &other| kind(one) == kind(other));
        let (filter, formula) = bind(&catalogue)?;
        Ok(Self {
            steps: steps.map(Vec::from).collect(),
            decides_early: filter.treats_null_as_unknown(),
            filter,
            formula: formula.map(|formula| (formula, of_formula)),
            rates,
            catalogue,
        })
    }

    /// The hash of each pattern from a file that the condition or the formula names or, for `whole_rows`, of all.
    pub(super) fn definitions(&self, whole_rows: bool) -> impl Iterator<Item = (&str, &str)> {
        let steps = self.steps.iter().chain(self.formula.iter().map(|(_, entries)| entries));
        let is_used = move |index: &usize| whole_rows || steps.clone().any(|step| step.contains(index));
        let entries = self.catalogue.entries();
        let used = (0..entries.len()).filter(is_used).map(|index| &entries[index]);
        used.filter(|entry| entry.is_defined || entry.version > 1).map(|entry| (&*entry.name, &*entry.hash))
    }

    /// Those of these puzzles, which have one solution, that pass; in order, each with as much of its
    /// row as that took. `None` if the control was over first.
    pub(super) fn sift(&self, puzzles: &[Puzzle], control: &Control) -> Result<Option<Entrants>> {
        let (rows, open) = self.begin(puzzles)?;
        self.pass(rows, open, control)
    }

    /// Whether all puzzles pass or none does, if the condition names no column.
    pub(super) fn verdict_on_all(&self, any: &Puzzle) -> Result<Option<bool>> {
        if self.filter.columns().next().is_some() {
            return Ok(None);
        }
        Ok(Some(self.filter.test(&self.begin(&[*any])?.0)? == [Some(true)]))
    }

    /// As `sift`, after the formula's value for each of the puzzles.
    pub(super) fn score(
        &self,
        puzzles: &[Puzzle],
        control: &Control,
    ) -> Result<Option<(Vec<Option<f64>>, Entrants)>> {
        let (mut rows, mut open) = self.begin(puzzles)?;
        let (formula, entries) = self.formula.as_ref().context("there is nothing to maximize")?;
        // Ratings take very unequal times, so each is a task by itself.
        let each = rows.par_iter_mut().zip(&mut open).with_max_len(1);
        each.try_for_each(|(row, entrant)| self.fill(entries, row, entrant, control))?;
        if control.is_over() {
            return Ok(None);
        }
        let scores = formula.values(&rows).context(message!([maximize]))?;
        Ok(self.pass(rows, open, control)?.map(|passed| (scores, passed)))
    }

    fn begin(&self, puzzles: &[Puzzle]) -> Result<(Vec<Row>, Vec<Entrant>)> {
        let source = Arc::<str>::from("search");
        let begin = |(index, puzzle): (usize, &Puzzle)| {
            let unique = solve::unique(puzzle).map_err(|cause| fault(puzzle, &cause.to_string()))?;
            Ok((self.bare_row(&source, &unique), Entrant { index, unique, filled: Vec::new() }))
        };
        puzzles.par_iter().enumerate().map(begin).collect()
    }

    fn pass(
        &self,
        mut rows: Vec<Row>,
        mut open: Vec<Entrant>,
        control: &Control,
    ) -> Result<Option<Entrants>> {
        let mut passed = Vec::new();
        for step in self.steps.iter().map(Some).chain([None]) {
            if !rows.is_empty() && (self.decides_early || step.is_none()) {
                let (verdicts, mut undecided) = (self.filter.test(&rows)?, Vec::new());
                for (both, verdict) in rows.into_iter().zip(open).zip(verdicts) {
                    match verdict {
                        Some(true) => passed.push(both),
                        Some(false) => {}
                        None => undecided.push(both),
                    }
                }
                (rows, open) = undecided.into_iter().unzip();
            }
            let Some(step) = step.filter(|_| !rows.is_empty()) else { break };
            let is_last = self.steps.last() == Some(step);
            if self.catalogue.entries()[step[0]].name == BRAIDS && (self.decides_early || is_last) {
                self.rate_by_braids(step[0], is_last, &mut rows, &mut open, control)?;
            } else {
                rows.par_iter_mut()
                    .zip(&mut open)
                    .try_for_each(|(row, entrant)| self.fill(step, row, entrant, control))?;
            }
            if control.is_over() {
                return Ok(None);
            }
        }
        passed.sort_by_key(|(_, entrant)| entrant.index);
        Ok(Some(passed))
    }

    /// Works out the rest of the rows. `false` if the control was over first.
    pub(super) fn complete(&self, passed: &mut [(Row, Entrant)], control: &Control) -> Result<bool> {
        let all: Vec<usize> = (0..self.catalogue.entries().len()).collect();
        passed.par_iter_mut().try_for_each(|(row, entrant)| self.fill(&all, row, entrant, control))?;
        Ok(passed.is_empty() || !control.is_over())
    }

    /// Gives each row its ratings, or else ratings for which the condition has the same answer.
    fn rate_by_braids(
        &self,
        entry: usize,
        is_last: bool,
        rows: &mut [Row],
        open: &mut [Entrant],
        control: &Control,
    ) -> Result<()> {
        let set = |row: &mut Row, rating: BraidRating| {
            if let Ok(analysis) = &mut row.analysis {
                self.catalogue.set(entry, &rating.on_scales().map(Value::from), &mut analysis.values);
            }
        };
        let depths: Vec<_> =
            open.par_iter().map(|entrant| solve::te_depth_until(&entrant.unique, control)).collect();
        let longest = longest_needed(&depths, |ratings| {
            rows.iter_mut().zip(ratings).for_each(|(row, rating)| set(row, *rating));
            // A made-up rating may overflow a sum where the true one does not.
            let Ok(answers) = self.filter.test(rows) else { return vec![None; rows.len()] };
            // With no column still to come, null stays null, which does not pass.
            answers.into_iter().map(|answer| answer.or(is_last.then_some(false))).collect()
        });
        let each = rows.par_iter_mut().zip(open).zip(depths.into_par_iter().zip(longest));
        each.filter(|_| !control.is_over()).try_for_each(|((row, entrant), (depth, longest))| {
            let (puzzle, solution) = (entrant.unique.puzzle(), entrant.unique.solution());
            let rate = || {
                BraidRating::at_depth(
                    depth,
                    &Position::new(puzzle),
                    solution,
                    Limits { longest, control: control.clone() },
                )
            };
            let mut rating = parallel::catch(rate).map_err(|panic| fault(puzzle, &panic))?;
            match rating.length {
                Ok(_) => entrant.filled.push(entry),
                Err(Unrated::TooLong(tried)) if tried < LONGEST => rating.length = Ok(LONGER),
                Err(_) => {}
            }
            set(row, rating);
            Ok(())
        })
    }

    /// The row with no detector run.
    fn bare_row(&self, source: &Arc<str>, unique: &Unique) -> Row {
        let analysis = Analysis {
            solution: *unique.solution(),
            unsolved: unique.position().open().len(),
            candidates: unique.position().candidates().len(),
            values: self.catalogue.blank(),
            findings: Vec::new(),
        };
        let record = Record::new(source.clone(), 0, String::new(), Content::Puzzle(*unique.puzzle()));
        Row { record, analysis: Ok(analysis) }
    }

    /// Works out those of these entries that the row lacks.
    fn fill(&self, entries: &[usize], row: &mut Row, entrant: &mut Entrant, control: &Control) -> Result<()> {
        let (Ok(analysis), Entrant { unique, filled, .. }) = (&mut row.analysis, entrant) else {
            return Ok(());
        };
        let lacking: Vec<usize> = entries.iter().copied().filter(|entry| !filled.contains(entry)).collect();
        let job = Job::new(unique, unique.position(), control);
        for entry in lacking.into_iter().take_while(|_| !control.is_over()) {
            parallel::catch(|| self.catalogue.fill(entry, &job, &mut analysis.values))
                .map_err(|panic| fault(unique.puzzle(), &panic))?;
            filled.push(entry);
        }
        Ok(())
    }
}

fn has_none_of_the_file(option: &'static str, text: &str, columns: &[&str]) -> Result<()> {
    let Some(name) = columns.iter().find(|name| OF_THE_FILE.contains(name)) else { return Ok(()) };
    let hint = if name.len() == 2 { format!("; trawl's rating is `own_{name}`") } else { String::new() };
    Err(wrong_sql(option, text, format!("`{name}` comes from a file, and a new puzzle has none{hint}")))
}

fn fault(puzzle: &Puzzle, cause: &str) -> anyhow::Error {
    anyhow!("a fault in trawl on {puzzle}; please report it: {cause}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_mentioned_is_worked_out_and_the_cheap_first() {
        assert!(Sieve::new("clues < 23", None, &[], Defined::default()).unwrap().steps.is_empty());
        let sieve =
            Sieve::new("msls AND te_depth = 2 AND loop_eliminations > 0", None, &[], Defined::default())
                .unwrap();
        let name = |&index: &usize| sieve.catalogue.entries()[index].name.as_str();
        let steps: Vec<Vec<_>> = sieve.steps.iter().map(|step| step.iter().map(name).collect()).collect();
        assert_eq!(steps, [["loop"], ["te_depth"], ["rank0"]]);
    }

    #[test]
    fn a_rating_by_braids_is_left_unfinished_once_the_answer_is_certain() {
        // Of the examples, the second has BxB 5, the fifth is of depth 1, and the others here have 3, 3 and 6.
        let examples = include_str!("../../../../datasets/examples.csv").lines().skip(1);
        let puzzles: Vec<Puzzle> = examples.take(5).map(|line| line[..81].parse().unwrap()).collect();
        let passed = |condition| {
            let sieve = Sieve::new(condition, None, &[], Defined::default()).unwrap();
            let passed = sieve.sift(&puzzles, &Control::default()).unwrap().unwrap().into_iter();
            passed.map(|(_, entrant)| (entrant.index, !entrant.filled.is_empty())).collect::<Vec<_>>()
        };
        assert_eq!(passed("bxb >= 4"), [(1, false), (3, false)]);
        assert_eq!(passed("bxb <> 5"), [(0, true), (2, true), (3, false), (4, false)]);
    }
}
