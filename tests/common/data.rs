//! What every test program needs to find the public lists.

use std::path::{Path, PathBuf};

/// A path in the folder that `TRAWL_DATA` names. The test fails if it is not there.
pub fn shared(name: &str) -> PathBuf {
    let folder = std::env::var_os("TRAWL_DATA").expect("TRAWL_DATA names the folder of the public lists");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name);
    assert!(path.exists(), "TRAWL_DATA lacks {}", path.display());
    path
}
