//! The proofs by cases of frames and of the abi loop, as `show` prints them and `verify` reads them.

use crate::common::{FATA_MORGANA, Folder};

fn shown(folder: &Folder, options: &str) -> String {
    folder.write("p.toml", "[[pattern]]\nname = 'mine'\ndigits = 3\nhouses = 'R147'\ncells = 'r23c1'\n");
    folder.run(&format!("show {FATA_MORGANA} --patterns p.toml {options}")).ok().stdout
}

#[test]
fn verify_follows_the_cases_that_show_prints() {
    let folder = Folder::new();
    for (pattern, old, new, reason) in [
        ("mine", "(1.2) Suppose {1,6}", "(1.2) Suppose {1,3}", "case 1.2 fails"),
        ("floors", "(1) Rule out", "(2) Rule out", "out of its place"),
        ("abi-loop", "rectangle r57c46", "rectangle r35c46", "need not fill r35c46"),
    ] {
        let post = shown(&folder, &format!("--pattern {pattern}"));
        assert!(post.contains("\n  Proof in ") && post.contains(old), "{post}");
        assert!(folder.pipe("verify", post.clone()).ok().stdout.contains("holds."));
        let run = folder.pipe("verify", post.replace(old, new));
        assert!(run.code == Some(1) && run.stdout.contains(reason), "{run:?}");
    }
}

#[test]
fn a_page_has_the_cases_too() {
    let page = shown(&Folder::new(), "--pattern mine --format html");
    assert!(page.contains("(1.3) Suppose {3,6} in r5c46."), "{page}");
}

#[test]
fn the_released_texts_without_cases_still_hold() {
    let post = format!(
        "{FATA_MORGANA}

Abi loop: base r5c46 is not 13 16
  The exocet has base r5c46 (136), targets r4c2 r6c8.
  With 13 in the base, every way to place all 1s and 3s fills the rectangle r57c46 with them.
  With 16 in the base, every way to place all 1s and 6s fills the rectangle r35c46 with them.
  => r5c46<>1

Frame mine: 136 in C258 r5c46
  Every way to fill its 11 truths {{136C2 136C5 136C8 r5c46}} rules these out.
  For 2r4c2 it needs every house, cell and digit.
  => r4c2<>24
"
    );
    let verdicts = Folder::new().pipe("verify", post).ok().stdout;
    assert!(verdicts.contains("holds. Abi loop: base r5c46 is not {1,3} or {1,6}"), "{verdicts}");
    assert!(verdicts.contains("holds. Frame mine"), "{verdicts}");
}
