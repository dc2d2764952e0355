//! What every test program needs to find the public collections.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;

/// A path in the public collections, which lie beside the checkout if anywhere. Without them, the
/// test says that it checks nothing. With them, it fails if its file is not among them.
pub fn shared(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    if !folder.exists() {
        let test = thread::current().name().unwrap_or("a test").to_owned();
        // The test runner hides what `eprintln!` writes in a test that passes.
        io::stderr()
            .write_all(format!("SKIPPED {test}: there is no ../shared/data/{name}\n").as_bytes())
            .unwrap();
        return None;
    }
    let path = folder.join(name);
    assert!(path.exists(), "the public collections lack {name}");
    Some(path)
}
