//! A `--where` condition, or a formula, on rows that are in no file yet.

use anyhow::{Context, Result};
use polars::prelude::*;
use trawl_sql::{Condition, Formula};
use trawl_store::table;

use super::{condition, convert};

pub struct RowFilter<R> {
    condition: Condition,
    /// Those that the condition mentions.
    columns: Vec<table::Column<R>>,
}

impl<R> RowFilter<R> {
    /// Fails unless `text` is an SQL condition on these columns.
    pub fn new(text: &str, mut columns: Vec<table::Column<R>>) -> Result<Self> {
        let condition = condition::parse(text, frame(&columns, &[])?.schema(), None)?;
        let mentioned = condition.columns();
        columns.retain(|column| mentioned.iter().any(|name| *name == column.name));
        Ok(Self { condition, columns })
    }

    /// The names of the columns that the condition mentions.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// Whether a value that is true or false while some columns are null stays so whatever they
    /// come to hold.
    pub fn treats_null_as_unknown(&self) -> bool {
        self.condition.treats_null_as_unknown()
    }

    /// The condition's value in each row, by SQL's logic: `None` where nulls leave it open.
    /// A call has a fixed cost, so give it hundreds of rows at a time.
    pub fn test(&self, rows: &[R]) -> Result<Vec<Option<bool>>> {
        self.condition.values(&frame(&self.columns, rows)?)
    }
}

pub struct RowFormula<R> {
    formula: Formula,
    /// Those that the formula mentions.
    columns: Vec<table::Column<R>>,
}

impl<R> RowFormula<R> {
    /// Fails unless `text` is SQL that makes a number of these columns.
    pub fn new(text: &str, mut columns: Vec<table::Column<R>>) -> Result<Self> {
        let formula = condition::parse_formula(text, frame(&columns, &[])?.schema())?;
        let mentioned = formula.columns();
        columns.retain(|column| mentioned.iter().any(|name| *name == column.name));
        Ok(Self { formula, columns })
    }

    /// The names of the columns that the formula mentions.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn values(&self, rows: &[R]) -> Result<Vec<Option<f64>>> {
        self.formula.values(&frame(&self.columns, rows)?)
    }
}

fn frame<R>(columns: &[table::Column<R>], rows: &[R]) -> Result<DataFrame> {
    let convert = |column: &table::Column<R>| {
        let values = column.values(rows);
        let kind =
            convert::kind(values.data_type()).context("a column's type is one that no condition can test")?;
        Ok(convert::to_series(&values, &kind)?.with_name(column.name.as_str().into()).into_column())
    };
    Ok(DataFrame::new(rows.len(), columns.iter().map(convert).collect::<Result<_>>()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    type Row = (usize, Option<bool>);

    fn columns() -> Vec<table::Column<Row>> {
        let clues = table::Column::count("clues", |row: &Row| Some(row.0));
        let author = table::Column::text("author", |_| Some("tarek"));
        vec![clues, author, table::Column::flag("exocet", |row: &Row| row.1)]
    }

    fn filter(text: &str) -> Result<RowFilter<Row>> {
        RowFilter::new(text, columns())
    }

    #[test]
    fn a_formula_of_any_kind_of_number_gives_reals() {
        let values = |text| RowFormula::new(text, columns())?.values(&[(21, Some(true)), (24, None)]);
        assert_eq!(values("-clues").unwrap(), [Some(-21.0), Some(-24.0)]);
        assert_eq!(values("clues * 0.5").unwrap(), [Some(10.5), Some(12.0)]);
        assert_eq!(values("exocet").unwrap(), [Some(1.0), None]);
        assert_eq!(values("7").unwrap(), [Some(7.0); 2]);
        assert_eq!(values("NULL").unwrap(), [None; 2]);
        let refusal = |text| format!("{:#}", values(text).unwrap_err());
        assert_eq!(refusal("author"), "--maximize `author`: this is text, and not a number");
        assert!(refusal("clues clues").ends_with("is an operator missing?"));
        assert!(refusal("max(clues)").contains("formula"));
    }

    #[test]
    fn null_leaves_the_answer_open_unless_the_rest_decides() {
        let rows = [(21, Some(true)), (21, Some(false)), (21, None), (25, None)];
        let both = filter("exocet AND clues < 23").unwrap();
        assert!(both.columns().eq(["clues", "exocet"]));
        assert_eq!(both.test(&rows).unwrap(), [Some(true), Some(false), None, Some(false)]);
        assert_eq!(both.test(&[]).unwrap(), []);
        assert_eq!(filter("true").unwrap().test(&rows).unwrap(), [Some(true); 4]);
        assert_eq!(filter("author = 'tarek'").unwrap().test(&rows).unwrap(), [Some(true); 4]);
        assert!(format!("{:#}", filter("clue < 23").err().unwrap()).contains("did you mean `clues`?"));
    }

    #[test]
    fn only_plain_logic_may_be_decided_early() {
        for text in [
            "exocet AND NOT exocet OR clues + 1 >= 2",
            "clues IN (1, 2) AND exocet = true",
            "clues BETWEEN 1 AND 2",
            "abs(clues) IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)",
        ] {
            assert!(filter(text).unwrap().treats_null_as_unknown(), "{text}");
        }
        for text in [
            "exocet IS NOT NULL",
            "exocet IS TRUE",
            "exocet IS NOT FALSE",
            "COALESCE(exocet, false)",
            "CASE WHEN exocet THEN exocet ELSE false END",
            "clues <=> 1",
            "greatest(clues, 1) > 2",
        ] {
            assert!(!filter(text).unwrap().treats_null_as_unknown(), "{text}");
        }
        assert!(filter("clues < AVG(clues)").is_err());
    }
}
