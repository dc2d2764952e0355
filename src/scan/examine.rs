//! From one record to its row.

use std::ops::ControlFlow;

use serde_json::{Map, Value};

use crate::grid::Puzzle;
use crate::input::{Content, Record};
use crate::parallel;
use crate::patterns::{self, Context, Family};
use crate::rate::{Ladder, Start};
use crate::solve::{self, NotUnique};
use crate::table::{Analysis, Extra, Extras, FindingRow, Row, Status};
use crate::techniques::Rating;

/// How many findings are listed for one puzzle.
pub(crate) const FINDINGS_LIMIT: usize = 1000;

/// All that decides what the rows hold.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub families: Vec<Family>,
    /// Sorted, and each once.
    pub with: Vec<Extra>,
    /// Whether to list the findings, and at most how many for a puzzle.
    pub findings: Option<usize>,
    /// Search the position left by the steps up to this rating, and not that left by basics.
    pub after: Option<Rating>,
}

type Analysed = Result<Analysis, (Status, String)>;

impl Options {
    /// As the table's metadata has them. `--resume` and folders of parts compare these.
    pub fn describe(&self) -> Map<String, Value> {
        let Self { families, with, findings, after } = self;
        Map::from_iter([
            ("families".into(), families.iter().map(|family| family.name()).collect()),
            ("with".into(), serde_json::json!(with)),
            ("findings".into(), (*findings).into()),
            ("after".into(), after.map(Rating::value).into()),
        ])
    }

    pub fn examine(&self, record: Record) -> Row {
        row(record, |record, puzzle| self.analyse(record, puzzle))
    }

    fn analyse(&self, record: &Record, puzzle: &Puzzle) -> Analysed {
        let unique = solve::unique(puzzle).map_err(|cause| {
            let status = match cause {
                NotUnique::Contradictory(_) => Status::Contradictory,
                NotUnique::NoSolution => Status::NoSolution,
                NotUnique::MultipleSolutions(..) => Status::MultipleSolutions,
            };
            (status, cause.to_string())
        })?;
        let later = self.after.map(|rating| Ladder::explainer().after(&Start::new(&unique), rating));
        let position = later.as_ref().unwrap_or(unique.position());
        let context = Context::later(&unique, position);
        let mut findings = Vec::new();
        let cut = self.findings.is_some_and(|limit| {
            let list = |finding| {
                if findings.len() == limit {
                    return ControlFlow::Break(());
                }
                findings.push(finding);
                ControlFlow::Continue(())
            };
            patterns::findings(&context, &self.families, list).is_break()
        });
        let mut extras = Extras::default();
        self.with.iter().for_each(|&extra| extras.add(extra, &unique));
        Ok(Analysis {
            extras,
            solution: *unique.solution(),
            unsolved: position.open().len(),
            candidates: position.candidates().len(),
            survey: patterns::survey(&context, &self.families),
            findings: findings.iter().map(|finding| FindingRow::new(record, puzzle, finding, cut)).collect(),
        })
    }
}

fn row(record: Record, analyse: impl FnOnce(&Record, &Puzzle) -> Analysed) -> Row {
    let analysis = match &record.content {
        Content::Puzzle(puzzle) => parallel::catch(|| analyse(&record, puzzle)).unwrap_or_else(|panic| {
            Err((Status::Failed, format!("a fault in trawl on {puzzle}; please report it: {panic}")))
        }),
        Content::Position { .. } => {
            Err((Status::Position, "pencil marks, not givens; `show` and `solve` take these".into()))
        }
        Content::Unreadable(cause) => Err((Status::Unreadable, cause.clone())),
    };
    Row { record, analysis }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::input::read_bytes;

    #[test]
    fn a_panic_costs_one_row_and_names_the_puzzle() {
        // By tarek.
        let fata_morgana =
            "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........";
        let records = read_bytes("list", format!("{fata_morgana}\n").repeat(9).as_bytes()).unwrap();
        let options = Options { families: Vec::new(), with: Vec::new(), findings: None, after: None };
        let work = |record: Record| {
            row(record, |record, puzzle| {
                if record.line == 5 { panic!("out of luck") } else { options.analyse(record, puzzle) }
            })
        };
        let mut rows = Vec::new();
        let take = |row| {
            rows.push(row);
            Ok(())
        };
        parallel::map_in_order(records.into_iter(), NonZeroUsize::MIN, work, take).unwrap();
        let failed = rows.remove(4);
        assert_eq!(failed.status(), Status::Failed);
        assert!(failed.message().is_some_and(|text| text.contains(fata_morgana) && text.contains("luck")));
        assert_eq!(rows.iter().map(Row::status).collect::<Vec<_>>(), [Status::Ok; 8]);
    }
}
