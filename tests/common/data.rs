//! What every test program needs to find the public collections.

use std::path::{Path, PathBuf};

/// A path in the public collections, which lie beside the checkout if anywhere.
pub fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    if !path.exists() {
        println!("skipped: there is no {}", path.display());
    }
    path.exists().then_some(path)
}
