//! What a query reads.

use anyhow::Result;
use polars::prelude::*;

/// Rows that are read only when they are asked for, and only in the columns asked for.
pub trait RowSource: Send + Sync {
    fn schema(&self) -> &Schema;

    /// Hands the rows that pass to `take` in order, and at least one batch. `take` says whether to go
    /// on, and so does the result.
    fn read(
        &self,
        columns: &[PlSmallStr],
        filter: Option<Filter>,
        take: &mut dyn FnMut(DataFrame) -> Result<bool>,
    ) -> Result<bool>;
}

type Test = dyn Fn(&DataFrame) -> Result<BooleanChunked> + Send + Sync;

/// Which rows to keep. The other columns are decoded for those rows alone.
#[derive(Clone)]
pub struct Filter {
    pub columns: Vec<PlSmallStr>,
    pub test: Arc<Test>,
}
