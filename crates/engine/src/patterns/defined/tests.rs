//! The matcher against the verifier and against the built-in search, and the reading of files.

use super::*;
use crate::grid::{Candidates, Houses};
use crate::patterns::{Detectors, Family, Finding, IMPOSSIBLE_PATTERNS};
use crate::solve::{Unique, unique};
use crate::testing;
use crate::verify::{Verifier, as_defined};

fn all(unique: &Unique, families: &[Family], defined: &Defined) -> Vec<Finding> {
    let (mut all, detectors) =
        (Vec::new(), Detectors { families: families.into(), defined: defined.clone() });
    let flow = detectors.findings(&Context::new(unique), |finding| {
        all.push(finding);
        ControlFlow::Continue(())
    });
    assert!(flow.is_continue());
    all
}

fn read(text: &str) -> Result<Defined, String> {
    parse_file("p.toml", text, file::MOST_PATTERNS - 3).map(Defined::new).map_err(|error| error.to_string())
}

#[test]
fn a_frame_is_found_just_where_the_verifier_accepts_it() {
    let mut total = 0;
    for (digits, houses, cells) in [(1, "R14", ""), (2, "R1 B5", ""), (2, "R14", "r2c1"), (3, "B124", "")] {
        let text =
            format!("[[pattern]]\nname = 'p'\ndigits = {digits}\nhouses = '{houses}'\ncells = '{cells}'");
        let defined = read(&text).unwrap();
        for unique in testing::unsolved_puzzles(7).take(10) {
            let (context, verifier) = (Context::new(&unique), Verifier::of_position(unique.position()));
            let mut expected = HashSet::new();
            for set in context.own_potentials(digits).unwrap() {
                let cells = unique.position().open() - unique.position().places_of_any(!set.digits);
                let placements = &defined.names()[0].definitions[0].placements;
                let _ = placements.each(
                    Outline { houses: Houses::ALL, cells },
                    &mut context.budget(),
                    &mut |outline, _| {
                        let is_accepted = |candidate| {
                            let named = NamedFrame {
                                name: "p".into(),
                                frame: Frame::new(set.digits, outline, candidate),
                            };
                            let eliminations = Candidates::from_iter([candidate]);
                            verifier
                                .check(&Finding { evidence: Evidence::FileFrame(named), eliminations })
                                .is_ok()
                        };
                        expected.extend(set.own.iter().any(is_accepted).then_some((set.digits, outline)));
                        Ok(ControlFlow::Continue(()))
                    },
                );
            }
            for finding in all(&unique, &[], &defined) {
                let Evidence::FileFrame(NamedFrame { frame, .. }) = &finding.evidence else { panic!() };
                assert!(expected.remove(&(frame.digits, frame.outline())), "{frame:?}");
                assert_eq!(
                    verifier.check(&finding).and(as_defined(&finding.evidence, unique.position(), &defined)),
                    Ok(())
                );
                let mut more =
                    (unique.position().candidates() - finding.eliminations).iter().map(|candidate| Finding {
                        eliminations: finding.eliminations | Candidates::from_iter([candidate]),
                        ..finding.clone()
                    });
                assert!(total > 5 || more.all(|more| verifier.check(&more).is_err()));
                total += 1;
            }
            assert!(expected.is_empty(), "{expected:?}");
        }
    }
    assert!(total > 10, "{total}");
}

#[test]
fn matching_the_630_one_by_one_finds_what_the_built_in_search_does() {
    let written = IMPOSSIBLE_PATTERNS
        .iter()
        .map(|listed| Written::new(&listed.name, Kind::Impossible, 3, Outline::of_cells(listed.cells)));
    let defined = Defined::of_written(&written.collect::<Vec<_>>()).unwrap();
    assert_eq!(defined.names().len(), 630);
    let tridagon = "....96.8.8.94.5.7656.7..9...48....677.56.489.69..78....5...963...68.7159...5..72.";
    let mut total = 0;
    for unique in testing::examples(2).take(7).chain([unique(&tridagon.parse().unwrap()).unwrap()]) {
        let places = |findings: Vec<Finding>| -> Vec<_> {
            let place = |finding: Finding| match finding.evidence {
                Evidence::ImpossiblePattern(found) | Evidence::FileImpossible(found) => {
                    Some((found.guardians.len(), found.name?.to_lowercase(), found.digits.0, found.cells.0))
                }
                _ => None,
            };
            let mut places: Vec<_> = findings.into_iter().filter_map(place).collect();
            assert!(places.is_sorted_by_key(|place| place.0));
            places.sort();
            places
        };
        let built_in = places(all(&unique, &[Family::Impossible], &Defined::default()));
        assert_eq!(places(all(&unique, &[], &defined)), built_in);
        let fewest = crate::patterns::fewest_guardians(&Context::new(&unique));
        assert_eq!(fewest, Ok(built_in.first().map(|place| place.0)));
        total += built_in.len();
    }
    assert!(total > 1, "{total}");
}

#[test]
fn cells_are_read_in_every_form_and_as_a_post_has_them() {
    let with =
        |cells: &str| read(&format!("[[pattern]]\nname = 'Pair'\ndigits = 2\ncells = {cells}")).unwrap();
    let grid = format!("'''\n+---+\n| X x . | . . . | . . . |\n{}'''", ". . . | 0 0 0 | . . .\n".repeat(8));
    let framed = format!("'''\n*---*\n|XX.|...|...|\n{}.---.---.'''", "|...|...|...|\n".repeat(8));
    let line = format!("'XX{}'", ".".repeat(79));
    for cells in [&line, &grid, &framed, "' R1C1, r1c2 '", "['r1c1', 'r1c2']", "“r1c12”", "\u{a0}‘r1c12’"]
    {
        assert_eq!(with(cells), with("'r1c12'"), "{cells}");
    }
    let written = write_file(with("'r1c12'").written());
    for text in [
        format!("```toml\n{written}```"),
        format!("[code]\n{written}[/code]"),
        format!("[CODE]{}[/CODE]", written.trim()),
        format!("Code: Select all\n{written}"),
        written,
    ] {
        assert_eq!(read(&text), Ok(with("'r1c12'")));
    }
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    let good = "[[pattern]]\nname = 'a'\ndigits = 2\nhouses = 'R1'\n";
    let cases = [
        ("name = 'b'\ndigits = 3\nhouse = 'R1'", "p.toml:8: unknown field `house`"),
        ("name = 'b'\nhouses = 'R1'", "p.toml:5: missing field `digits`"),
        ("name = b", "p.toml:6: a value is a text in quotes"),
        ("kind = frame", "p.toml:6: a value is a text in quotes"),
        ("kind = impossible", "p.toml:6: a value is a text in quotes"),
        ("cells = ....X....", "p.toml:6: a value is a text in quotes"),
        ("digits = 3-4", "p.toml:6: a value is a text in quotes"),
        ("nam = 'b'\nabout = \"a “pair”\"", "p.toml:6: unknown field `nam`"),
        ("about = \"a “pair”\"\nname = b", "p.toml:7: "),
        ("name = 'b'\ndigits = '136'", "p.toml:7: invalid type: string \"136\", expected a count"),
        ("name = 'b'\ndigits = 3\nhouses = 147", "p.toml:8: houses and cells are texts"),
        ("digits = 3\nname = 'a b'\nhouses = 'R1'", "p.toml:7: pattern \"a b\": a name becomes a column's"),
        ("name = 'b'\ndigits = 136\nhouses = 'R1'", "p.toml:7: pattern \"b\": `digits` is how many"),
        (
            "name = 'b'\ndigits = 3\nhouses = 'R10'",
            "p.toml:8: pattern \"b\": \"R10\" is not a group of houses",
        ),
        ("name = 'b'\ndigits = 3\ncells = 'X.X'", "p.toml:8: pattern \"b\": the drawing has 3 cells, not 81"),
        (
            "name = 'b'\ndigits = 3\ncells = 'r1c1234'",
            "p.toml:8: pattern \"b\": its digits cannot fill its cells",
        ),
        ("name = 'b'\ndigits = 3", "p.toml:6: pattern \"b\": it has neither"),
        (
            "name = 'b'\ndigits = 3\ncells = 'r1c1'\nmax_guardians = 2",
            "p.toml:9: pattern \"b\": a frame has no guardians",
        ),
        (
            "name = 'b'\nkind = 'impossible'\ndigits = 2\nhouses = 'R1'",
            "p.toml:9: pattern \"b\": an impossible pattern has cells only",
        ),
        (
            "name = 'b'\nkind = 'impossible'\ndigits = 2\ncells = 'r14c14'",
            "p.toml:9: pattern \"b\": it is not impossible, for 2 digits fill it: 1 in r1c1 r4c4; 2 in r1c4 r4c1",
        ),
    ];
    for (fields, message) in cases {
        let error = read(&format!("{good}[[pattern]]\n{fields}\n")).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
    let ragged = format!("{good}cells = '''\nX.......\n.X........\n{}'''", ".........\n".repeat(7));
    assert!(read(&ragged).unwrap_err().ends_with("row 1 of the drawing has 8 cells, not 9"));
    assert!(read(&good.repeat(4)).unwrap_err().starts_with("p.toml:13: more than"));
    for start in ["[pattern]", "[[patterns]]", ""] {
        assert!(read(&good.replace("[[pattern]]", start)).unwrap_err().contains("begins with a line [["));
    }
    assert!(read("# nothing").unwrap_err().contains("there is no pattern"));
}
