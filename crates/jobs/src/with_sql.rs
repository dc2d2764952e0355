//! What the jobs that read puzzles need of the analysis, which a build may lack.

#[cfg(feature = "analysis")]
pub(crate) use trawl_analysis::{Lists, picked};
#[cfg(not(feature = "analysis"))]
pub(crate) use without::{Lists, picked};

#[cfg(not(feature = "analysis"))]
mod without {
    use std::path::{Path, PathBuf};

    use anyhow::Result;
    use trawl_store::input::{Attachment, Encoding};
    use trawl_work::{Observer, usage};

    fn refuse<T>(what: &str) -> Result<T> {
        Err(usage(format!("{what} needs SQL, and this trawl was built without the feature `analysis`")))
    }

    pub fn picked(_: &[PathBuf], _: &str, _: &Observer) -> Result<arrow_buffer::BooleanBuffer> {
        refuse("a condition")
    }

    /// There can be none.
    pub struct Lists;

    impl Lists {
        pub fn read(attachments: &[Attachment], _: Encoding, _: &Observer) -> Result<Self> {
            if attachments.is_empty() { Ok(Self) } else { refuse("a list") }
        }

        pub fn paths(&self) -> Vec<PathBuf> {
            Vec::new()
        }

        pub fn has_plain(&self) -> bool {
            false
        }

        pub fn fit(&mut self, _: &[bool]) -> Result<()> {
            refuse("a list")
        }

        pub fn columns(self, _: &Path, _: bool, _: &Observer) -> Result<arrow_array::RecordBatch> {
            refuse("a list")
        }
    }
}
