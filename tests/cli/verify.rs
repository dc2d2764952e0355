//! The files that `verify` reads. Its verdicts are tested beside `show`.

use crate::common::{EASTER_MONSTER, Folder, gzip};

#[test]
fn findings_and_posts_may_be_packed_or_marked() {
    let folder = Folder::new();
    for format in ["json", "text"] {
        let shown = folder.run(&format!("show {EASTER_MONSTER} --format {format}")).ok().stdout;
        let verdicts = folder.pipe("verify", shown.as_str()).ok().stdout;
        assert!(verdicts.contains("0 rejected") || verdicts.contains("rank 0, "), "{verdicts}");
        let marked = format!("\u{feff}{}", shown.replace('\n', "\r\n"));
        for bytes in [gzip(&shown), gzip(&marked), zstd::encode_all(shown.as_bytes(), 1).unwrap()] {
            assert_eq!(folder.pipe("verify", bytes).ok().stdout, verdicts);
        }
        folder.write("cut.gz", &gzip(&shown)[..200]);
        folder.run("verify cut.gz").says(1, "cut.gz: damaged gzip");
    }
}
