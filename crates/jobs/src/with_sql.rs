//! What the jobs that read puzzles need of the analysis, which a build may lack.

#[cfg(feature = "analysis")]
pub(crate) use trawl_analysis::{attached, check_lasting, picked};
#[cfg(not(feature = "analysis"))]
pub(crate) use without::{attached, check_lasting, picked};

#[cfg(not(feature = "analysis"))]
mod without {
    use std::path::{Path, PathBuf};

    use anyhow::Result;
    use trawl_store::input::Attachment;
    use trawl_work::{Observer, usage};

    fn refuse<T>(what: &str) -> Result<T> {
        Err(usage(format!("{what} needs SQL, and this trawl was built without the feature `analysis`")))
    }

    pub fn picked(_: &[PathBuf], _: &str, _: &Observer) -> Result<arrow_buffer::BooleanBuffer> {
        refuse("a condition")
    }

    pub fn check_lasting(_: &Attachment) -> Result<()> {
        refuse("a list")
    }

    pub fn attached(_: &Path, _: &[Attachment], _: &Observer) -> Result<arrow_array::RecordBatch> {
        refuse("a list")
    }
}
