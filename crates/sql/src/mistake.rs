//! The refusals whose advice names a table or a column, and so is left to whoever knows the tables.

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("there is no column `{name}`")]
    NoColumn { name: String, known: Vec<String> },
    #[error("there is no table `{name}`")]
    NoTable { name: String, is_any: bool },
    #[error("no file can be read here")]
    NoFiles,
    /// What is wrong, up to where an example is to follow.
    #[error("{0}")]
    WithExample(String, Example),
}

/// What a query should have had.
#[derive(Debug)]
pub enum Example {
    /// `FROM` and a table.
    From,
    /// A whole condition.
    Condition,
    /// A column compared with a number.
    Comparison,
    /// A column between two numbers.
    Between,
    Aggregate,
    /// An aggregate in a subquery.
    Subquery,
    /// The window of this function.
    Window(String),
    /// Aggregates that pick one value of this column.
    Pick(String),
    Cast,
}

impl Mistake {
    pub(crate) fn no_column<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
        Self::NoColumn { name: name.into(), known: known.map(Into::into).collect() }.into()
    }
}
