//! The SVG and HTML of `show` and `solve`. What they draw is read in a browser, in `tests/python`.

use crate::common::{FATA_MORGANA, Folder, GOLDEN_NUGGET};
use crate::rate::SOLVED;

#[test]
fn one_finding_is_one_board_that_a_page_can_inline() {
    let svg = Folder::new().pipe("show --format svg --pattern junior_exocet", FATA_MORGANA).ok().stdout;
    assert_eq!(svg.matches("<svg ").count(), 1);
    assert!(svg.contains("B: base r5c46 (136)") && svg.contains("Removed: 2r4c2 4r4c2"), "{svg}");
    for shared in [" id=", " class=", "<style", "<script"] {
        assert!(!svg.contains(shared), "{shared}");
    }
}

#[test]
fn no_finding_gives_the_bare_board() {
    for format in ["svg", "html"] {
        let shown = Folder::new().pipe(&format!("show --format {format} --pattern msls"), FATA_MORGANA).ok();
        assert_eq!(shown.stdout.matches("<svg ").count(), 1);
        assert!(shown.stdout.contains("No pattern found"));
    }
}

#[test]
fn several_puzzles_make_one_document() {
    let (folder, puzzles) = (Folder::new(), format!("{FATA_MORGANA}\n{GOLDEN_NUGGET}\n"));
    for (format, begins, ends) in [("svg", "<svg ", "</svg>\n"), ("html", "<!DOCTYPE html>", "</html>\n")] {
        let shown = folder.pipe(&format!("show --format {format}"), puzzles.clone()).ok().stdout;
        assert!(shown.starts_with(begins) && shown.ends_with(ends));
        assert!(shown.find(FATA_MORGANA).unwrap() < shown.find(GOLDEN_NUGGET).unwrap());
    }
}

#[test]
fn a_failure_leaves_an_earlier_picture_as_it_was() {
    let folder = Folder::new();
    folder.write("out", "earlier");
    for format in ["svg", "html"] {
        folder.pipe(&format!("show --format {format} -o out"), ".".repeat(81)).says(1, "multiple solutions");
    }
    let many = format!("{SOLVED}\n").repeat(2001);
    folder.pipe("show --format svg --pattern sk_loop -o out", many).says(1, "more than 2000 boards");
    assert_eq!(folder.read("out"), b"earlier");
}

#[test]
fn a_path_page_is_for_one_puzzle() {
    let folder = Folder::new();
    assert!(folder.pipe("solve --format html", SOLVED).ok().stdout.contains("There is nothing to solve."));
    let run =
        folder.pipe("solve --format html", format!("{SOLVED}\n{SOLVED}\n")).says(2, ":2: a second puzzle");
    assert_eq!(run.stdout, "");
}

#[test]
fn the_ending_of_the_output_picks_its_format_or_is_refused() {
    let folder = Folder::new();
    folder.write("in.txt", FATA_MORGANA);
    for arguments in [
        "show in.txt -o out.pdf",
        "solve in.txt --next -o out.svg",
        "floors in.txt 136 -o out.html",
        "print in.txt -o out.txt",
        "show in.txt -o out.jpg",
        "solve in.txt --next -o out.png",
    ] {
        folder.run(arguments).says(2, "this subcommand writes no .");
    }
    assert_eq!(folder.names(), ["in.txt"]);
    folder.run("show in.txt -o out.HTM").ok();
    assert!(folder.read("out.HTM").to_ascii_lowercase().starts_with(b"<!doctype html"));
    folder.run("show in.txt --format json -o out.pdf").ok();
    assert!(folder.read("out.pdf").starts_with(b"{"));
}

#[test]
fn a_png_has_the_size_of_its_svg_and_its_digits_drawn() {
    let folder = Folder::new();
    for name in ["out.svg", "out.png"] {
        folder.run(&format!("show {FATA_MORGANA} --pattern junior-exocet -o {name}")).ok();
    }
    let pixels = resvg::tiny_skia::Pixmap::decode_png(&folder.read("out.png")).unwrap();
    let size = format!("width=\"{}\" height=\"{}\"", pixels.width(), pixels.height());
    assert!(String::from_utf8(folder.read("out.svg")).unwrap().contains(&size));
    // Only the title stands in the top rows.
    let top = &pixels.pixels()[..20 * pixels.width() as usize];
    assert!(top.iter().filter(|pixel| pixel.red() < 100).count() > 500);
    let many = format!("{SOLVED}\n").repeat(101);
    folder.pipe("show --pattern sk_loop -o out.png", many).says(1, "more than 100 boards");
}
