//! Puzzles beside other puzzles, and above or beside their solutions.

use trawl_engine::grid::Morph;

use super::forms::spread;
use super::*;

/// Each record as `source:line` and what it holds.
fn found(text: &str) -> Vec<String> {
    let name = |record: &Record| match &record.content {
        Content::Puzzle(puzzle) => [(P, "P"), (Q, "Q"), (SOLUTION, "solution"), (SOLVED, "solved")]
            .into_iter()
            .find_map(|(cells, name)| (cells == puzzle.to_string()).then_some(name))
            .unwrap_or("another"),
        Content::Position { .. } => "position",
        Content::Unreadable(_) => "unreadable",
    };
    read(text).iter().map(|record| format!("{} {}", record.place(), name(record))).collect()
}

fn notes(text: &str) -> Vec<String> {
    read_all(Inputs::new([file(expand(text).as_bytes()).path()]).unwrap()).1
}

pub(super) fn side_by_side(grids: &[&str], size: usize, gap: &str, between: &str) -> String {
    let line =
        |row: usize| grids.iter().map(|grid| spread(&grid[row * 9..][..9], size, gap)).collect::<Vec<_>>();
    (0..9).map(|row| line(row).join(between) + "\n").collect()
}

#[test]
fn a_solution_below_its_puzzle_is_no_puzzle() {
    let forms =
        |cells: &str| [cells.into(), format!("{cells} 0.1s"), spread(cells, 9, " "), spread(cells, 9, "\n")];
    for (above, below) in forms(P).iter().flat_map(|above| forms(SOLUTION).map(|below| (above, below))) {
        for between in ["\n", "\n\n", "\nSolution:\n"] {
            let text = format!("{above}{between}{below}\n");
            assert_eq!(found(&text), ["list:1 P"], "{text}");
        }
    }
    let said = notes(&format!("@\n{SOLUTION}\n@\n{SOLUTION}"));
    assert!(said.len() == 1 && said[0].contains(":2: this grid is the solution"), "{said:?}");
}

#[test]
fn any_other_solved_grid_is_a_row() {
    let wrong = format!("57{}", &SOLUTION[2..]);
    for (text, count) in [
        ("@\n$".into(), 2),
        (format!("@\n{wrong}"), 2),
        (format!("{SOLUTION}\n@"), 2),
        (format!("{SOLUTION}\n{SOLUTION}\n$"), 3),
        (format!("@\n{Q}\n{SOLUTION}"), 3),
        (format!("@\n{SOLUTION}\n{SOLUTION}"), 2),
        (format!("{}\n$", "0".repeat(81)), 2),
        (format!("puzzle,label\n@,a\n{SOLUTION},b"), 2),
        (format!("[\"@\", \"{SOLUTION}\", \"@\", \"$\"]"), 3),
    ] {
        assert_eq!(read(&text).len(), count, "{text}");
    }
}

#[test]
fn each_puzzle_of_a_line_is_a_row() {
    for line in
        ["@ %", "@,%", "\"@\";\"%\"", "['@', '%']", "@\t$\t%\t$", &format!("@ {}", Q.replace('.', "x"))]
    {
        assert_eq!(found(&line.replace('%', Q)), ["list:1 P", "list#2:1 Q"], "{line}");
    }
    assert_eq!(found(&format!("@ {} {Q}", &Q[1..])), ["list:1 P", "list#2:1 unreadable", "list#3:1 Q"]);
    assert_eq!(found(&format!("$ {SOLUTION}")), ["list:1 solved", "list#2:1 solution"]);
    assert_eq!(found(&format!("{Q} @\n$ {SOLUTION}")), ["list:1 Q", "list#2:1 P", "list:2 solved"]);

    let fields = |line: &str| read(&line.replace('%', Q)).into_iter().map(|record| record.fields);
    assert!(fields("a @ b %").map(|own| own.label.unwrap()).eq(["a", "b"]));
    assert!(fields("@ ED=9.0/1.2/1.2 % ED=8.0/1.2/1.2").map(|own| own.er).eq([Some(9.0), Some(8.0)]));
    assert!(fields("@ % ED=9.0/1.2/1.2").map(|own| own.er).eq([None, None]));
}

#[test]
fn a_puzzle_beside_itself_is_one_row() {
    let morph = Morph::random(1).puzzle(&P.parse().unwrap());
    for (line, note) in [
        (format!("@ {SOLUTION}"), None),
        (format!("{SOLUTION} @"), None),
        (format!("@ {}", &SOLUTION[1..]), None),
        ("@ @".into(), None),
        (format!("@ {morph}"), Some("its puzzle again")),
        (format!("@ 7{}", &P[1..]), Some("its puzzle again")),
    ] {
        assert_eq!(found(&line), ["list:1 P"], "{line}");
        let said = notes(&line);
        assert!(said.len() == note.iter().len() && said.concat().contains(note.unwrap_or("")), "{said:?}");
    }
    let [named, unnamed] = ["puzzle,parent", "left,right"].map(|header| format!("{header}\n@,{Q}"));
    assert_eq!([found(&named), found(&unnamed)], [["list:2 P"]; 2]);
    assert!(notes(&named).is_empty() && notes(&unnamed)[0].contains("this row has another"));
}

#[test]
fn grids_side_by_side() {
    let both = ["list:1 P", "list#2:1 Q"];
    for (size, gap) in [(1, " "), (1, "\t"), (3, "|"), (3, " "), (9, "")] {
        for between in [" ", "     ", "\t", " | ", "  ->  "] {
            let draw = |grids: &[&str]| side_by_side(grids, size, gap, between);
            let two = draw(&[P, Q]);
            assert_eq!(found(&two), both, "{two}");
            assert_eq!(found(&two.replacen('\n', "  a note\n", 1)), both, "{two}");
            assert_eq!(found(&draw(&[P, SOLUTION])), ["list:1 P"], "{two}");
            let bands =
                format!("{}\n{}\n{}", draw(&[Q, Q, P]), draw(&[SOLVED, SOLVED, SOLUTION]), draw(&[P]));
            let expected =
                ["list:1 Q", "list#2:1 Q", "list#3:1 P", "list:11 solved", "list#2:11 solved", "list:21 P"];
            assert_eq!(found(&bands), expected, "{bands}");
        }
    }
    let draw = |row: &dyn Fn(usize, &str) -> String| {
        let line = |index: usize| [P, Q].map(|grid| row(index, &grid[index * 9..][..9])).join("   ");
        (0..9)
            .map(|index| line(index) + "\n" + ["", "", "+---+---+   +---+---+\n"][index % 3])
            .collect::<String>()
    };
    assert_eq!(found(&draw(&|_, row| format!("| {} |", spread(row, 1, " | ").replace('.', " ")))), both);
    assert_eq!(found(&draw(&|index, row| format!("r{} {}", index + 1, spread(row, 1, " ")))), both);
    assert_eq!(found(&draw(&|_, row| spread(row, 1, " ").replace('.', "-1"))), both);
    assert_eq!(found(&draw(&|_, row| if P.contains(row) { row.into() } else { spread(row, 1, " ") })), both);
    for (gap, between) in [(",", ",,"), (";", ";"), ("\t", "\t\t")] {
        assert_eq!(found(&side_by_side(&[P, Q], 1, gap, between).replace('.', "")), both, "{gap:?}");
    }

    let damaged = found(&(side_by_side(&[P, Q], 9, "", "  ").replace("....7....", "...7....") + "@"));
    assert!(damaged.iter().any(|row| row == "list#2:1 unreadable"), "{damaged:?}");
    assert!(damaged.iter().all(|row| row.ends_with("unreadable") || row == "list:10 P"), "{damaged:?}");
}
