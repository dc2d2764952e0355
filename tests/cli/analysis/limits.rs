//! SQL that is long, deep, large or ambiguous: the answer, or a refusal that says what to write.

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

/// SQL that makes more than it is given, in a process whose memory is capped.
#[cfg(target_os = "linux")]
mod capped {
    use crate::common::{Folder, GOLDEN_NUGGET, Run};

    const USUAL: &str = "ulimit -v 6000000;";
    /// A limit that is soon reached, under a cap that leaves little more.
    const SMALL: &str = "ulimit -v 3000000; export TRAWL_SQL_GB=0.05;";
    const QUERY: &str = "query t.parquet --format csv";

    /// With 40,000 rows in `t.parquet`.
    fn table() -> Folder {
        let folder = Folder::new();
        folder.write("list.txt", "1.2E+80\n".repeat(39_999) + GOLDEN_NUGGET);
        folder.run("scan list.txt -o t.parquet").ok();
        folder
    }

    fn run(folder: &Folder, limits: &str, command: &str, sql: &str) -> Run {
        folder.write("q.sql", sql);
        // Threads and their arenas take addresses, and there are more of them with more cores.
        let threads = "export POLARS_MAX_THREADS=2 MALLOC_ARENA_MAX=2;";
        folder.shell(&format!("{threads} {limits} exec \"$0\" {command} @q.sql"))
    }

    /// `step` is taken so many times, and reads the step before as `@`. So does `last`.
    fn repeated(first: &str, step: &str, times: usize, last: &str) -> String {
        let of = |text: &str, number: usize| text.replace('@', &format!("t{number}"));
        let steps: String = (0..times).map(|n| format!(", t{} AS ({})", n + 1, of(step, n))).collect();
        format!("WITH t0 AS ({first}){steps} {}", of(last, times))
    }

    fn tenfold(text: &str, times: usize) -> String {
        format!("{}{text}{}", "replace(".repeat(times), ", 'a', 'aaaaaaaaaa')".repeat(times))
    }

    #[test]
    fn what_is_past_the_stated_limits_is_refused() {
        let (folder, long) = (table(), tenfold("'a'", 6));
        let (pairs, memory, text) = ("pair more than 1000000000 rows", "4 GB", "500000000 bytes");
        for (sql, limit) in [
            ("SELECT count(*) FROM puzzles a, puzzles b".into(), pairs),
            ("SELECT a.line FROM puzzles a JOIN puzzles b USING (status)".into(), pairs),
            ("FROM puzzles a ANTI JOIN puzzles b ON a.line < b.line LIMIT 1".into(), pairs),
            ("SELECT (SELECT count(*) FROM puzzles b WHERE b.line < a.line) FROM puzzles a".into(), pairs),
            ("SELECT len(list(source) OVER ()) FROM puzzles WHERE line < 30000 LIMIT 1".into(), memory),
            ("SELECT (SELECT list(line) FROM puzzles) FROM puzzles WHERE line < 30000".into(), memory),
            (format!("SELECT {long} FROM puzzles ORDER BY CASE WHEN line > 1 THEN {long} END"), memory),
            (format!("SELECT len(list({long})) FROM puzzles"), memory),
            (format!("SELECT len({})", tenfold("'a'", 10)), text),
            (format!("SELECT string_agg({long}) FROM puzzles"), text),
            (format!("SELECT string_agg(line, {long}) FROM puzzles"), text),
            (format!("SELECT array_to_string(list(line), {long}) FROM puzzles"), text),
            (format!("SELECT concat_ws({long}{})", ", 1".repeat(9000)), text),
            (repeated("SELECT 1 AS a", "SELECT *, * FROM @", 40, "FROM @"), "10000 columns"),
        ] {
            assert_eq!(run(&folder, USUAL, QUERY, &sql).says(2, limit).stdout, "", "{sql}");
        }
    }

    #[test]
    fn what_grows_step_by_step_is_refused() {
        let (folder, long) = (table(), tenfold("'a'", 5));
        let own = "SELECT repeat('a', 1000) || line AS s FROM puzzles";
        for sql in [
            repeated("SELECT source AS s FROM puzzles", "SELECT s || s AS s FROM @", 40, "SELECT max(s) FROM @"),
            repeated("SELECT [1] AS s", "SELECT s || s AS s FROM @", 40, "SELECT len(s) FROM @"),
            repeated("SELECT ['a'] AS s", "SELECT [s::TEXT || ','] AS s FROM @", 40, "FROM @"),
            repeated(own, "FROM @ UNION ALL FROM @", 6, "SELECT count(s) FROM @"),
            format!("SELECT regexp_replace({long}, 'a', {long}, 'g')"),
            format!("SELECT len(string_split({long} || line, '')) FROM puzzles"),
            format!("SELECT max(n) FROM puzzles, unnest([{}0]) AS u(n)", "line, ".repeat(9000)),
            format!("SELECT {}line FROM puzzles", "line::DOUBLE, ".repeat(9000)),
            format!("SELECT {long} AS a, line::TEXT IN ({}a) FROM puzzles", "a, ".repeat(50_000)),
            format!("SELECT {long} FROM puzzles"),
            "SELECT a.line, b.line FROM puzzles a, puzzles b WHERE a.line < 20000 ORDER BY 2".into(),
            "SELECT list(line) OVER (ORDER BY line ROWS 4000 PRECEDING) FROM puzzles".into(),
            "SELECT 1 IN (SELECT b.line FROM puzzles b WHERE b.line > a.line) FROM puzzles a WHERE line < 9000".into(),
        ] {
            run(&folder, SMALL, QUERY, &sql).says(2, "0.05 GB");
        }
    }

    #[test]
    fn a_condition_has_the_same_limits() {
        let folder = table();
        folder.write("one.txt", GOLDEN_NUGGET);
        let condition = format!("len({}) > 0", tenfold("repeat('a', clues)", 10));
        for command in
            ["stats t.parquet", "export t.parquet", "scan t.parquet -o s.parquet", "search one.txt --count 1"]
        {
            run(&folder, SMALL, &format!("{command} --where"), &condition).says(2, "0.05 GB");
        }
        let correlated = "EXISTS (FROM puzzles b WHERE b.line > puzzles.line)";
        run(&folder, USUAL, "stats t.parquet --where", correlated).says(2, "1000000000 rows");
    }

    #[test]
    fn a_cap_below_the_limit_is_kept_too() {
        let folder = table();
        let sql = "SELECT len(list(line) OVER ()) FROM puzzles WHERE line <= 16000 LIMIT 1";
        run(&folder, "ulimit -v 2500000;", QUERY, sql).says(2, "the system's limit");
        run(&folder, "export TRAWL_SQL_GB=lots;", QUERY, "SELECT 1 + 1").says(2, "TRAWL_SQL_GB must be");
    }

    #[test]
    fn what_need_not_be_held_is_answered() {
        let folder = table();
        let joins: String =
            (1..200).map(|n| format!(" JOIN t t{n} ON t{n}.line = t{}.line", n - 1)).collect();
        let ten = "WITH t AS (FROM puzzles LIMIT 10)";
        for (sql, answer) in [
            ("SELECT count(*) FROM puzzles a JOIN puzzles b USING (status) WHERE a.line <= 500", "19999500"),
            ("SELECT b.line FROM puzzles a, puzzles b LIMIT 1 OFFSET 40001", "2"),
            ("SELECT EXISTS (FROM puzzles a, puzzles b WHERE a.line > b.line)", "true"),
            ("SELECT sum(len(repeat('a', 1500) || line)) FROM puzzles", "60188894"),
            (&format!("{ten} SELECT count(*) FROM t t0{joins}"), "10"),
        ] {
            assert_eq!(run(&folder, SMALL, QUERY, sql).ok().stdout.lines().last(), Some(answer), "{sql}");
        }
    }
}
