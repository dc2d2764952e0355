//! `trawl canonical` and `trawl dedupe`

use crate::common::{EASTER_MONSTER, FATA_MORGANA, Folder, GOLDEN_NUGGET, morphs};

#[test]
fn morphs_share_a_form_and_a_bad_line_keeps_its_place() {
    let folder = Folder::new();
    let run = folder.pipe("canonical", format!("{}{}\n{FATA_MORGANA}", morphs(6), &FATA_MORGANA[1..]));
    let run = run.says(0, ":7: 80 cells");
    let lines: Vec<_> = run.stdout.lines().collect();
    assert_eq!(lines[..3], lines[3..6]);
    assert_eq!(lines[6..], ["", lines[0]]);
    assert!(lines[0] != lines[1] && lines[0] < FATA_MORGANA);
}

#[test]
fn the_first_line_is_kept_as_written() {
    let folder = Folder::new();
    let first = format!("  {};11.2;tarek\n{GOLDEN_NUGGET} # GN\n", FATA_MORGANA.replace('.', "0"));
    folder.write("a.txt", format!("{first}{FATA_MORGANA}\n"));
    folder.write("b.txt", morphs(3000));
    for threads in [1, 3] {
        let run =
            folder.run(&format!("dedupe a.txt b.txt --threads {threads}")).says(0, "3 kept, 3,000 repeated");
        assert_eq!(run.stdout, format!("{first}{}\n", morphs(3).lines().last().unwrap()));
    }
}

#[test]
fn known_collections_are_subtracted() {
    let folder = Folder::new();
    folder.write("one.txt", FATA_MORGANA);
    folder.write("other.txt", EASTER_MONSTER);
    let run = folder.pipe("dedupe --subtract one.txt --subtract other.txt", morphs(6));
    assert_eq!(run.says(0, "1 kept, 1 repeated, 4 known").stdout.trim(), morphs(2).lines().last().unwrap());
    folder.run("dedupe one.txt --subtract missing.txt").says(1, "missing.txt");
    folder.pipe("dedupe --subtract -", morphs(1)).says(2, "standard input");
    for output in ["one.txt", "other.txt"] {
        folder.run(&format!("dedupe one.txt --subtract other.txt -o {output}")).says(1, "also an input");
    }
}

#[test]
fn headers_grids_and_damaged_lines_survive() {
    let folder = Folder::new();
    let table = format!("puzzle,er\n{FATA_MORGANA},11.2\n{GOLDEN_NUGGET},11.9\n");
    assert_eq!(folder.pipe("dedupe", format!("{table}{FATA_MORGANA},1.0\n")).ok().stdout, table);

    let grid =
        |text: &str| (0..9).map(|row| format!("{}\n", &text[9 * row..][..9])).collect::<String>() + "\n";
    let grids = grid(FATA_MORGANA) + &grid(GOLDEN_NUGGET);
    assert_eq!(folder.pipe("dedupe", grids.repeat(2)).ok().stdout, grids);

    let damaged = format!("{FATA_MORGANA}\n{}\n", &GOLDEN_NUGGET[1..]);
    assert_eq!(folder.pipe("dedupe", &*damaged).says(0, "1 passed on unchecked").stdout, damaged);
    folder.pipe("dedupe --strict -o out.txt", damaged).says(1, ":2: 80 cells");
    assert!(folder.names().is_empty());
}

#[test]
fn expanded_drops_close_relatives() {
    let folder = Folder::new();
    let [fewer, more] =
        [55, 60].map(|clues| folder.run(&format!("generate --seed 4 --clues {clues}")).ok().stdout);
    folder.write("in.txt", format!("{fewer}{more}"));
    folder.run("dedupe in.txt").says(0, "2 kept");
    assert_eq!(folder.run("dedupe in.txt --expanded").ok().stdout, fewer);
}
