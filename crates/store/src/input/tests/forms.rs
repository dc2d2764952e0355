//! The forms of a line and of a grid.

use trawl_engine::grid::{Cell, Position};

use super::*;

/// `er ep ed author label sequence` with `-` for none, then any other columns.
fn fields(record: &Record) -> String {
    let fields = &record.fields;
    let ratings = [fields.er, fields.ep, fields.ed].map(|rating| rating.map(|rating| rating.to_string()));
    let others = [fields.author.clone(), fields.label.clone(), fields.sequence.map(|n| n.to_string())];
    let named = ratings.into_iter().chain(others).map(|field| field.unwrap_or("-".into()));
    let columns =
        fields.columns.iter().map(|(name, text)| format!("{name}={}", text.as_deref().unwrap_or("-")));
    named.chain(columns).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let records = read(text);
        let found: Vec<_> = records.iter().map(fields).collect();
        assert_eq!(found.join(" / "), expand(expected), "{text:?}");
        assert!(records.iter().all(|record| record.content == puzzle()), "{text:?}: {records:?}");
    }
}

/// Each record as `line:ok`, `line:position` or `line:cause`.
pub(super) fn outcomes(text: &str) -> Vec<String> {
    let outcome = |record: &Record| match &record.content {
        Content::Unreadable(cause) => format!("{}:{cause}", record.line),
        Content::Position { .. } => format!("{}:position", record.line),
        content => format!("{}:{}", record.line, if *content == puzzle() { "ok" } else { "another" }),
    };
    read(text).iter().map(outcome).collect()
}

fn rows() -> Vec<&'static str> {
    (0..9).map(|row| &P[row * 9..][..9]).collect()
}

pub(super) fn spread(text: &str, size: usize, gap: &str) -> String {
    (0..text.len() / size).map(|index| &text[index * size..][..size]).collect::<Vec<_>>().join(gap)
}

#[test]
fn empty_cells_and_gaps() {
    let blanks = ["0", "_", "*", "-", "x"].map(|blank| P.replace('.', blank));
    let gaps = [
        spread(P, 9, " "),
        spread(P, 9, "/"),
        spread(P, 1, ","),
        spread(P, 3, " "),
        spread(P, 1, ", ").replace('.', "-1"),
    ];
    let wrapped = ["  @  ", "\"@\"", "'@", "=\"@\"", "@;;;", "\u{a0}@\u{a0}", "@\u{1a}"].map(String::from);
    for line in blanks.iter().chain(&gaps).chain(&wrapped) {
        check(&[(line, "- - - - - -")]);
        assert_eq!(read(line)[0].extra, None, "{line}");
    }
}

#[test]
fn fields_of_known_line_forms() {
    check(&[
        ("@;10.90;1.20;1.20;MITH;2020_10;3274483;21;", "10.9 1.2 1.2 MITH 2020_10 3274483"),
        ("@;10,9;1,2;1,2;Noël;2020_10;3274483;21", "10.9 1.2 1.2 Noël 2020_10 3274483"),
        ("@,10.9,1.2,1.2,MITH,\"a, b\",3274483,21", "10.9 1.2 1.2 MITH a, b 3274483"),
        ("@\t10.9\t1.2\t1.2\t\ta;b\t3274483", "10.9 1.2 1.2 - a;b 3274483"),
        ("\"@;10.90;1.20;1.20;MITH;x;3\"", "10.9 1.2 1.2 MITH x 3"),
        ("@;11;9;9;MITH;x;3;21", "11 9 9 MITH x 3"),
        ("@;n/a;1.20;;MITH;x;3;21", "- 1.2 - MITH x 3"),
        ("@;1.09E+01;１．２;1.2", "10.9 1.2 1.2 - - -"),
        ("@;;;;<script>;=1+1;3", "- - - <script> =1+1 3"),
        ("@;11.30;1.20;1.20;elev;318;G3", "11.3 1.2 1.2 elev 318 -"),
        ("@;226;elev;91", "- - - elev 91 226"),
        ("@;54;col;H2;G13", "- - - col H2 54"),
        ("@ # 7658;GP;H1521", "- - - GP H1521 7658"),
        ("@ ED=10.8/10.8/9.6", "10.8 10.8 9.6 - - -"),
        ("@ ed=10,8/10,8/9,6;0.072s", "10.8 10.8 9.6 - - -"),
        ("@;54;col;H2 ED=20.0/0.0/0.0", "- - - col H2 54"),
        ("@;11.90;1.20;1.20;col;H2 ED=11.8/1.2/1.2", "11.8 1.2 1.2 col H2 -"),
        ("@  11.9 11.9 09.9", "11.9 11.9 9.9 - - -"),
        ("@  11.8 11.8 10.7  #7;elevT11.2#7;BpB=4", "11.8 11.8 10.7 - - -"),
        ("@ (10.3/1.2/1.2)", "10.3 1.2 1.2 - - -"),
        ("@  11.7/1.2/1.2  220223  #1108", "11.7 1.2 1.2 - - -"),
        ("00005f662e09 @  3.4", "3.4 - - - 00005f662e09 -"),
        ("#12 @", "- - - - #12 -"),
    ]);
}

#[test]
fn a_rating_is_never_guessed() {
    let plain = [
        "@;210",
        "@ 126732",
        "@;12;345;MithTE3#17;Trid=1",
        "@:1:$",
        "@,$",
        "@;3;2;1;x",
        "@ 1.26625e+06;cbg#30;B=4",
    ];
    let doubtful = ["@ 11.9", "11.9 @", "@;1.2;3.4;5.6", "@ 11.9 1.2"];
    for line in plain.into_iter().chain(doubtful) {
        check(&[(line, "- - - - - -")]);

        let list = file(expand(&format!("{line}\n{line}")).as_bytes());
        let (records, notes) = read_all(Inputs::new([list.path()]).unwrap());
        assert_eq!(notes.len(), usize::from(doubtful.contains(&line)), "{line}: {notes:?}");
        let rest = expand(line.replace('@', "").trim_start_matches([';', ' ', ':', ',']).trim_end());
        assert_eq!(records[0].extra, Some(rest));
    }
}

#[test]
fn columns_are_read_by_name() {
    check(&[
        ("Puzzle,ER,Author\n@,11.2,JPF", "11.2 - - JPF - -"),
        ("My list;;\n;;\nED;er;PUZZLE\n\n1,2;11,2;@\n;;\nTotal;1;", "11.2 - 1.2 - - -"),
        (
            "puzzle\tlabel\tFound in\n@\ta, b\t2007\n@",
            "- - - - a, b - found_in=2007 / - - - - - - found_in=-",
        ),
        (
            "Title\n#!sudoku -c1,PuzzleR,Label,Poster,q1,ER\n@,a;b,tarek,95532,11",
            "11 - - tarek a;b - q1=95532",
        ),
        ("quizzes,solutions\n@,$", "- - - - - - solutions=$"),
        ("solution,puzzle\n$,@", "- - - - - - solution=$"),
        ("Rätsel;Größe;Größe\n@;1;2", "- - - - - - größe=1 größe_3=2"),
        ("#,puzzle,seq\n7,\"@\",\"3,274,483\"", "- - - - - 3274483 column_1=7"),
        ("puzzle er\n@  9.0 #1", "9 - - - - -"),
        ("puzzle label er\n@ No 3 9.0", "- - - - - -"),
        ("puzzle,rating,input_a\n@,9.0,x", "- - - - - - rating=9.0 a=x"),
        ("puzzle,er,ep\n@,11,9,1,2", "- - - - - -"),
        ("puzzle,er,ep,ed\n@,NaN,inf,1e999", "- - - - - -"),
        ("puzzle,er,ep\n@,n/a,1.2", "- 1.2 - - - -"),
        ("puzzle,label,er\n@,\"two\r\n\"\"lines\"\"\",9\n@,b,8", "9 - - - two\n\"lines\" - / 8 - - - b -"),
        ("puzzle,label\n@,\"open\n@,b", "- - - - \"open - / - - - - b -"),
        ("puzzle,er\n@,9\ner,puzzle\n8,@", "9 - - - - - / 8 - - - - -"),
        ("Hardest, 2012;;;\n@;11.9;1.2;1.2", "11.9 1.2 1.2 - - -"),
        ("Sudoku list\n@ 12", "- - - - - -"),
    ]);
    check(&[(&format!("er,puzzle\n9,{}", spread(P, 9, " ")), "9 - - - - -")]);
}

#[test]
fn titles_counts_and_comments_make_no_row() {
    let around = [
        "48766",
        "123456789",
        "HardestDatabase110626",
        "2020-10-01",
        "25.12.2020",
        "# @",
        "// @",
        "#@",
        "[code]",
        "--------------------",
        "*** Part 2 ***",
        "Grid 01",
        "See example.org/t6539-600.html",
        "11.9/11.9/11.3",
        "123456780 puzzles",
        "123456789 987654321",
        "9x9: the hardest of 2020",
    ];
    for line in around {
        assert_eq!(outcomes(&format!("{line}\n@")), ["2:ok"], "{line}");
        if line != "123456789" {
            assert_eq!(outcomes(&format!("@\n{line}\n@\n{line}")), ["1:ok", "3:ok"], "{line}");
        }
    }
}

#[test]
fn a_damaged_puzzle_makes_a_row() {
    let lines = [
        P[..80].to_owned(),
        format!("{P}1"),
        format!("{P}x"),
        P.replace('9', "q"),
        P.replacen('.', "x", 3),
        P.replace("...", "…"),
        format!("{} {}", &P[..40], &P[40..]),
        P[..30].into(),
        P[..14].into(),
        P[..9].into(),
        format!("{},$", &P[..80]),
        format!("{},$", &P[..30]),
        "1.2E+80,$".into(),
        "1,23457E+78;11,9".into(),
        spread(P, 9, " ")[1..].into(),
        spread(P, 9, " ") + " Golden",
        ":0000:1:@:99::".into(),
        "1".repeat(728),
        spread(&format!("{P}{Q}"), 1, ","),
        spread(P, 1, " ").replace('.', "-1") + " Golden",
    ];
    for line in lines {
        let records = read(&format!("@\n{line}\n@"));
        assert_eq!(records.len(), 3, "{line}");
        assert!(matches!(records[1].content, Content::Unreadable(_)), "{line}: {:?}", records[1]);
        assert_eq!(records[1].extra, Some(expand(&line)));
    }
    let emptied = outcomes("puzzle,solution,er\n,$,1\n1.2E+80,$,2\n@,$,3\n,x,4");
    assert!(emptied[0] == "2:the puzzle's column is empty" && emptied[1].starts_with("3:a spreadsheet"));
    assert_eq!(emptied[2..], ["4:ok", "5:the puzzle's column is empty"]);
    let mangled = read(&format!("er,puzzle\n1,{} {}\n2,@", &P[..40], &P[40..]));
    assert_eq!(mangled.iter().map(|record| record.fields.er).collect::<Vec<_>>(), [Some(1.0), Some(2.0)]);
    assert_eq!(outcomes("puzzle,label,er\n,lost,1\n@,b,2"), ["2:the puzzle's column is empty", "3:ok"]);
}

#[test]
fn grids_over_nine_lines() {
    let draw = |row: &dyn Fn(&str) -> String, rule: &str| {
        let bands = rows()
            .chunks(3)
            .map(|band| band.iter().map(|r| row(r) + "\n").collect())
            .collect::<Vec<String>>();
        bands.join(rule)
    };
    let grids = [
        draw(&|row| row.into(), ""),
        draw(&|row| row.replace('.', "-"), ""),
        draw(&|row| format!("{row}\n"), ""),
        draw(&|row| spread(&row.replace('.', "0"), 1, " "), "\n"),
        draw(&|row| spread(row, 3, "|"), "---+---+---\n"),
        draw(&|row| spread(row, 3, " "), "---------\n"),
        draw(&|row| format!("│ {} │", spread(row, 3, " │ ")), "├─────┼─────┼─────┤\n"),
        draw(&|row| spread(row, 1, ",").replace('.', ""), ""),
        draw(&|row| spread(row, 1, " ").replace('.', "-1"), ""),
        draw(&|row| spread(row, 1, ";").replace('.', "-1"), ""),
        draw(&|row| format!(" [{}],", spread(row, 1, ", ").replace('.', "−1")), ""),
        draw(&|row| spread(row, 1, " ").replace('.', "–"), "——————+——————+——————\n"),
        draw(&|row| spread(row, 3, "¦"), "―――+―――+―――\n"),
        draw(&|row| spread(row, 3, "|"), "---+---+---  a band\n"),
        draw(&|row| format!("{row} # a row"), ""),
    ];
    for grid in grids {
        let height = grid.lines().count();
        for title in ["", "\n", "Grid 02\n", "2\n", "*-----------*\n"] {
            let second = format!("{}:ok", height + title.lines().count() + 1);
            assert_eq!(outcomes(&format!("{grid}{title}{grid}")), ["1:ok", &second], "{grid}{title}");
        }
        assert_eq!(outcomes(&format!("48766\n\n{grid}@")), ["3:ok".into(), format!("{}:ok", height + 3)]);
    }
}

#[test]
fn a_damaged_grid_does_not_spoil_the_next() {
    let grid = rows().join("\n");
    let after = |first: String| outcomes(&format!("{first}\n\n{grid}"));
    assert_eq!(after(rows()[..8].join("\n")), ["1:8 rows where a grid has 9", "10:ok"]);
    assert_eq!(
        after(grid.replace(".7...2...", ".7...2..")),
        ["1:8 cells in line 5 where a row has 9", "11:ok"]
    );
    assert_eq!(
        after(grid.replace(".39", ".3g")),
        ["1:'g' in line 1 is neither a digit nor an empty cell", "11:ok"]
    );
}

#[test]
fn a_note_may_follow_any_row() {
    let notes = ["SE=7.1", "7.1", "# 12", "<- here", "(21 clues)", "21 clues", "SE 10.4 10.4 9.6", "Noël"];
    for (size, gap) in [(1, " "), (3, "|"), (9, "")] {
        for (place, note) in [0, 4, 8].into_iter().flat_map(|place| notes.map(|note| (place, note))) {
            let mut rows: Vec<_> = rows().iter().map(|row| spread(row, size, gap)).collect();
            rows[place] += &format!("   {note}");
            let records = read(&rows.join("\n"));
            let found: Vec<_> = records.iter().map(|own| (&own.content, own.extra.as_deref())).collect();
            assert_eq!(found, [(&puzzle(), Some(note))], "{rows:?}");
        }
    }
    let grid = rows().iter().map(|row| spread(row, 1, " ")).collect::<Vec<_>>().join("\n");
    assert_eq!(outcomes(&format!("{grid} 7\n@")), ["1:10 cells in line 9 where a row has 9", "10:ok"]);
    assert_eq!(outcomes("@\n. . . . . . . . .  top 10\n. . . . . . . . .  of 20"), ["1:ok"]);
    for title in ["123456780 puzzles", "********* Part 2", "112233445 one\n112233446 two"] {
        assert_eq!(outcomes(&format!("{title}\n{grid}")), [format!("{}:ok", title.lines().count() + 1)]);
    }
}

#[test]
fn positions() {
    let position = Position::new(&P.parse().unwrap());
    let cells: Vec<_> = Cell::all().map(|cell| format!("{:7}", position.digits(cell))).collect();
    let row = |row: &[String]| {
        format!("| {} |\n", row.chunks(3).map(|c| c.join(" ")).collect::<Vec<_>>().join("| "))
    };
    let bands: Vec<String> = cells.chunks(27).map(|band| band.chunks(9).map(row).collect()).collect();
    let rule = ".-------------------------.------------------------.-------------------------.\n";
    let grid = format!("[code]\n{rule}{}{rule}[/code]", bands.join(rule));
    let expected = Content::Position { position: Box::new(position.clone()), givens: None };
    for text in [
        position.to_string(),
        format!("case-1 {position}"),
        grid.replacen("| 2", "|*2", 1),
        grid.replacen(" 1 ", "-1 ", 1),
        grid.replacen("|\n", "| <- r1\n", 1),
        grid,
    ] {
        assert_eq!(
            read(&text).iter().map(|record| &record.content).collect::<Vec<_>>(),
            [&expected],
            "{text}"
        );
    }
    let open = "123456789 ".repeat(9) + "\n";
    assert_eq!(outcomes(&open.repeat(9)), ["1:position"]);

    let record = read(&format!(":0000:1:+7{}:212 412:::", &P[1..])).remove(0);
    let Content::Position { position: marks, givens } = record.content else { panic!("{record:?}") };
    assert_eq!(givens, P.parse().ok());
    assert_eq!([0, 1].map(|column| marks.digits(Cell::at(0, column)).to_string()), ["7", "1568"]);
}
