//! `trawl print`. What stands on the pages is read back with poppler, in `tests/python`.

use crate::common::{FATA_MORGANA, Folder, morphs};

fn pages(pdf: &[u8]) -> usize {
    assert!(pdf.starts_with(b"%PDF-") && pdf.ends_with(b"%%EOF"));
    String::from_utf8_lossy(pdf).matches("/MediaBox").count()
}

#[test]
fn six_puzzles_fill_a_page() {
    let folder = Folder::new();
    for (puzzles, expected) in [(1, 1), (6, 1), (7, 2), (13, 3)] {
        folder.pipe("print -o out.pdf", morphs(puzzles)).ok();
        assert_eq!(pages(&folder.read("out.pdf")), expected);
    }
}

#[test]
fn no_puzzle_gives_blank_grids() {
    let folder = Folder::new();
    folder.run("print -o nothing.pdf").says(0, "the grids are blank");
    folder.run("print --blank -o one.pdf").ok();
    folder.run("print --blank 3 -o three.pdf").ok();
    assert_eq!(folder.read("nothing.pdf"), folder.read("one.pdf"));
    assert_eq!(pages(&folder.read("three.pdf")), 3);
    folder.run(&format!("print {FATA_MORGANA} --blank")).says(2, "cannot be used with");
}

#[test]
fn a_puzzle_without_one_solution_is_printed_with_a_warning() {
    let folder = Folder::new();
    folder.write("in.txt", format!("{FATA_MORGANA}\n1{}\n", ".".repeat(80)));
    folder.run("print in.txt -o out.pdf").says(0, "in.txt:2: the puzzle has multiple solutions");
    assert_eq!(pages(&folder.read("out.pdf")), 1);
}

#[test]
fn bad_input_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    folder.write("out.pdf", "earlier");
    folder.write("good.txt", FATA_MORGANA);
    folder.write("short.txt", format!("{FATA_MORGANA}\n{}\n", &FATA_MORGANA[1..]));
    folder.write("prose.txt", "Nothing to see.\n");
    folder.write("many.txt", format!("{}\n", ".".repeat(81)).repeat(30_001));
    folder.run("print short.txt -o out.pdf").says(1, "short.txt:2: 80 cells");
    folder.run("print prose.txt -o out.pdf").says(1, "prose.txt");
    folder.run("print many.txt -o out.pdf").says(1, "many.txt:30001: more puzzles than fit");
    folder.run("print good.txt -o good.txt").says(1, "also an input");
    assert_eq!(folder.read("out.pdf"), b"earlier");
    assert_eq!(folder.read("good.txt"), FATA_MORGANA.as_bytes());
    assert_eq!(folder.names().len(), 5);
}
