//! SQL that is long, deep or ambiguous: the answer, or a refusal that says what to write.

use super::{json, run, scanned};

#[test]
fn what_has_no_one_meaning_is_refused_with_advice() {
    let folder = scanned();
    for (condition, words) in [
        ("10 < er < 11", "10 < er AND er < 11"),
        ("er = max(er)", "(SELECT max(er) FROM puzzles)"),
        ("rank() OVER (ORDER BY er) = 1", "QUALIFY"),
        ("er", "not true or false"),
        ("author = ‘tarek’", "typographic quote"),
        ("author > 3", "cannot mix text"),
    ] {
        for command in
            ["stats t.parquet --where", "export t.parquet --where", "search list.txt --count 1 --where"]
        {
            assert_eq!(run(&folder, command, condition).says(2, words).stdout, "");
        }
    }
    for (sql, words) in [
        ("SELECT author, max(er) FROM puzzles", "add it to GROUP BY"),
        ("SELECT er FROM puzzles a, puzzles b", "a.er or b.er"),
        ("SELECT line FROM puzzles ORDER BY 'er'", "without single quotes"),
        ("SELECT (SELECT er FROM puzzles)", "several rows"),
        ("SELECT author::INT FROM puzzles", "TRY_CAST"),
        ("SELECT line * 9223372036854775807 FROM puzzles", "::DOUBLE"),
        ("SELECT clues FROM puzzles GROUP BY ROLLUP (clues)", "docs/sql.md"),
        ("DELETE FROM puzzles", "begins with SELECT"),
    ] {
        run(&folder, "query t.parquet", sql).says(2, words);
    }
}

#[test]
fn a_subquery_in_a_condition_reads_all_the_tables() {
    let folder = scanned();
    folder.write("other.txt", format!("{} ED=9.0/1.2/1.2", super::ELEVEN_1));
    folder.run("scan other.txt -o o.parquet").ok();
    let best = run(
        &folder,
        "export t.parquet o.parquet --format puzzles --where",
        "er = (SELECT max(er) FROM puzzles)",
    );
    assert_eq!(best.ok().stdout.trim(), crate::common::GOLDEN_NUGGET);
}

#[test]
fn ten_thousand_terms_are_taken() {
    let folder = scanned();
    let joined = |word: &str, term: fn(usize) -> String| (3..10_003).map(term).collect::<Vec<_>>().join(word);
    for condition in [
        joined(" OR ", |line| format!("line = {line}")),
        joined(" OR ", |line| format!("(line + 0 = {line} AND line > 1)")),
        joined(" AND ", |line| format!("line > {}", line % 3)),
        format!("line IN ({})", joined(", ", |line| line.to_string())),
    ] {
        // As an editor on Windows saves it. No shell passes on an argument of this length.
        folder.write("long.sql", format!("\u{feff}{condition}\r\n"));
        assert_eq!(
            json(folder.run("export t.parquet --format json --where @long.sql")).as_array().unwrap().len(),
            4
        );
        folder.write("long.sql", format!("SELECT count(*) FROM puzzles WHERE {condition};"));
        assert_eq!(folder.run("query t.parquet @long.sql --format csv").ok().stdout, "len\n4\n");
    }
    folder.run("stats t.parquet --where @missing.sql").says(2, "missing.sql");
}

#[test]
fn nesting_past_the_limits_is_refused() {
    let folder = scanned();
    let nested =
        |before: &str, after: &str, depth| format!("{}exocet{}", before.repeat(depth), after.repeat(depth));
    for (condition, refusal) in [
        (nested("(", ")", 100), None),
        (nested("(SELECT ", ")", 100), None),
        (nested("NOT ", "", 900), None),
        (nested("", " + 1", 900) + " > 0", None),
        (nested("(", ")", 101), Some("100 deep")),
        (nested("NOT ", "", 50_000), Some("1000 deep")),
        (nested("", " + 1", 50_000), Some("1000 deep")),
        (nested("", "::INT", 50_000), Some("1000 deep")),
        (nested("", " IS NULL", 50_000), Some("1000 deep")),
        (nested("coalesce(", ", true)", 50), Some("parts at most")),
        (nested("", " OR msls", 100_001), Some("200000 words")),
    ] {
        folder.write("deep.sql", condition);
        let run = folder.run("stats t.parquet --where @deep.sql");
        refusal.map_or_else(
            || assert_eq!(run.code, Some(0), "{run:?}"),
            |words| assert!(run.code == Some(2) && run.stderr.contains(words), "{run:?}"),
        );
    }
    let doubling: String = (0..40).map(|n| format!(", t{} AS (FROM t{n} UNION FROM t{n})", n + 1)).collect();
    run(&folder, "query t.parquet", &format!("WITH t0 AS (SELECT 1){doubling} FROM t40"))
        .says(2, "2000 tables");
}

#[test]
fn a_matrix_for_every_puzzle_is_refused() {
    let folder = crate::common::Folder::new();
    folder.write("list.txt", "1.2E+80\n".repeat(9000) + crate::common::GOLDEN_NUGGET);
    folder.run("scan list.txt -o t.parquet").ok();
    folder.run("stats t.parquet --by line --matrix").says(2, "9001 groups");
}
