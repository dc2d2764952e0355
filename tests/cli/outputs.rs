//! The one rule for what an output may replace.

use serde_json::Value;

use crate::common::{Folder, GOLDEN_NUGGET, morphs};

/// Every subcommand that writes something other than a table, each with all but its `-o`.
fn writers() -> Vec<String> {
    let lists = [
        "rate easy.txt",
        "generate --seed 1",
        "canonical easy.txt",
        "dedupe easy.txt",
        "expand easy.txt --max --limit 1",
        "minimals easy.txt",
        "show easy.txt",
        "solve easy.txt",
        "floors easy.txt 12",
        "patterns",
        "print easy.txt",
        "mine a.txt --digits 2",
        "verify shown.json",
    ];
    let tables = [
        "search a.txt --count 1",
        "stats other.parquet",
        "export other.parquet",
        "report other.parquet --no-examples",
        "query other.parquet @count.sql",
        "compare other.parquet clues unsolved",
    ];
    lists
        .iter()
        .chain(tables.iter().filter(|_| cfg!(feature = "analysis")))
        .map(|own| (*own).into())
        .collect()
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.txt", morphs(3));
    folder.write("b.txt", &morphs(5)[3 * 82..]);
    folder.write("count.sql", "SELECT count(*) FROM puzzles");
    folder.run("generate --logic --seed 1 -o easy.txt").ok();
    folder.run("show easy.txt -o shown.json").ok();
    folder.run("scan a.txt -o other.parquet").ok();
    folder
}

/// Asserts that the command is refused in these words, and changes nothing.
#[track_caller]
fn refused(folder: &Folder, command: &str, name: &str, words: &str) {
    let before = (folder.read(name), folder.names());
    folder.run(command).says(1, words);
    assert!(before == (folder.read(name), folder.names()), "{command}");
}

/// Makes a table of a.txt that says that it took two hours.
fn scan_slowly(folder: &Folder, options: &str) {
    let scan = format!("scan a.txt --checkpoint 0 -o db.parquet {options}");
    let mut child = folder.start(&format!("{scan} -"), "", || folder.segments("db.parquet") >= 3);
    child.kill().unwrap();
    child.wait().unwrap();
    let name = "db.parquet.partial/state.json";
    let mut state: Value = serde_json::from_slice(&folder.read(name)).unwrap();
    state["seconds"] = 7200.into();
    folder.write(name, state.to_string());
    folder.run(&scan).says(0, "resuming after 3 rows");
}

#[test]
fn every_subcommand_replaces_a_plain_file_and_spares_a_table_and_saved_work() {
    let folder = folder();
    let mut child =
        folder.start("scan --checkpoint 0 -o begun", &morphs(2), || folder.segments("begun") >= 2);
    child.kill().unwrap();
    child.wait().unwrap();
    for command in writers() {
        folder.write("out", "earlier");
        folder.run(&format!("{command} -o out")).ok();
        assert_ne!(folder.read("out"), b"earlier", "{command}");
        let _ = std::fs::remove_file(folder.path("out.search"));

        folder.write("out", folder.read("other.parquet"));
        refused(
            &folder,
            &format!("{command} -o out"),
            "out",
            "table of 3 rows, and the new output is no table",
        );
        folder.run(&format!("{command} -o out --force")).ok();
        assert!(!folder.read("out").starts_with(b"PAR1"), "{command}");
        let _ = std::fs::remove_file(folder.path("out.search"));

        let state = "begun.partial/state.json";
        refused(&folder, &format!("{command} -o begun"), state, "unfinished work of another job");
    }
    refused(&folder, "rate easy.txt -o begun.partial/state.json", "begun.partial/state.json", "saved work");
    folder.run("rate easy.txt -o begun --force").ok();
    assert!(folder.names().iter().all(|name| !name.ends_with(".partial")));
}

#[test]
fn a_table_that_has_grown_is_replaced_only_by_the_same_growth() {
    let folder = folder();
    for _ in 0..2 {
        folder.run("scan b.txt -o db.parquet").ok();
        folder.run("scan db.parquet a.txt -o grown.parquet --findings found.parquet").ok();
    }
    folder.run("scan --update db.parquet a.txt --findings found.parquet").ok();
    for inputs in ["a.txt", "b.txt", "b.txt a.txt", "other.parquet"] {
        refused(&folder, &format!("scan {inputs} -o db.parquet"), "db.parquet", "5 rows that has grown");
        refused(&folder, &format!("scan {inputs} -o grown.parquet"), "grown.parquet", "--force");
    }
    refused(&folder, "scan a.txt -o new.parquet --findings db.parquet", "db.parquet", "has grown");
    folder.run(&format!("scan --update db.parquet {GOLDEN_NUGGET} --findings found.parquet")).ok();
    folder.run("scan a.txt -o db.parquet --force").ok();
    assert_eq!(folder.rows("db.parquet").len(), 3);
}

#[test]
fn a_costly_table_is_replaced_only_by_one_that_has_all_its_rows_and_columns() {
    let folder = folder();
    scan_slowly(&folder, "--with minlex");
    let costly = folder.read("db.parquet");
    for less in [
        "b.txt --with minlex",
        "a.txt",
        "a.txt --with minlex --skip rank0",
        "a.txt --with minlex --shard 1/2",
        "a.txt --with minlex --timeout 1",
    ] {
        refused(&folder, &format!("scan {less} -o db.parquet"), "db.parquet", "took 120 minutes");
    }
    for all in ["a.txt --with minlex", "b.txt ./a.txt --with minlex,minimal", "b.txt --force"] {
        folder.write("db.parquet", &costly);
        folder.run(&format!("scan {all} -o db.parquet")).ok();
    }
    folder.write("db.parquet", &costly);
    folder.write("a.txt", morphs(4));
    folder.run("scan a.txt --with minlex -o db.parquet").ok();
    folder.run("scan b.txt -o db.parquet").ok();
}

#[test]
fn a_table_of_unknown_cost_is_spared_unless_it_is_made_again() {
    let folder = Folder::copy_of("released");
    folder.write("foreign.parquet", include_bytes!("../faults/foreign.parquet"));
    folder.write("damaged.parquet", &folder.read("after.parquet")[..999]);
    for name in ["puzzles.parquet", "after.parquet", "findings.parquet", "foreign.parquet", "damaged.parquet"]
    {
        refused(&folder, &format!("scan examples.csv -o {name}"), name, "whose cost is not known");
    }
    folder.run("scan examples.csv --with minlex,expanded,minimal,te-depth -o puzzles.parquet").ok();
    folder.run("scan examples.csv --after 8.4 -o after.parquet").ok();
}

#[cfg(feature = "analysis")]
#[test]
fn nothing_that_a_run_reads_is_replaced_even_by_force() {
    let folder = folder();
    folder.run("scan b.txt -o db.parquet").ok();
    folder.write("from.sql", "SELECT * FROM 'db.parquet'");
    folder.write("where.txt", "clues > 0");
    folder.write("lines.partial", morphs(1));
    for (command, name) in [
        ("query other.parquet @from.sql -o db.parquet", "db.parquet"),
        ("query other.parquet @from.sql -o from.sql", "from.sql"),
        ("scan b.txt --attach x=db.parquet:clues -o db.parquet", "db.parquet"),
        ("export db.parquet --where @where.txt -o where.txt", "where.txt"),
        ("compare db.parquet clues unsolved --where @where.txt -o where.txt", "where.txt"),
        ("show db.parquet --where @where.txt -o where.txt", "where.txt"),
        ("dedupe a.txt --subtract db.parquet --subtract-where @where.txt -o where.txt", "where.txt"),
        ("search a.txt --where @where.txt -o where.txt", "where.txt"),
        ("rate lines.partial -o lines", "lines.partial"),
    ] {
        refused(&folder, &format!("{command} --force"), name, "also an input");
    }
}

#[cfg(feature = "analysis")]
#[test]
fn the_results_of_questions_are_replaced_but_replace_no_table_of_worth() {
    let folder = folder();
    for condition in ["line=1", "line=2"] {
        folder.run("query other.parquet @count.sql -o answer.parquet").ok();
        folder.run(&format!("scan other.parquet --where {condition} -o picked.parquet")).ok();
    }
    scan_slowly(&folder, "");
    refused(&folder, "query other.parquet @count.sql -o db.parquet", "db.parquet", "took 120 minutes");
    refused(&folder, "search a.txt -o db.parquet", "db.parquet", "took 120 minutes");
}

#[cfg(feature = "analysis")]
#[test]
fn finds_are_continued_by_their_own_search_and_spared_by_all_else() {
    let folder = folder();
    for (name, other) in [("finds.txt", "dedupe a.txt"), ("finds.parquet", "scan a.txt")] {
        folder.run(&format!("search a.txt --count 2 -o {name}")).ok();
        folder.run(&format!("search a.txt --count 4 -o {name}")).says(0, "resuming: 2 found");
        refused(&folder, &format!("search b.txt -o {name}"), name, "other seeds");
        refused(&folder, &format!("{other} -o {name}"), name, "the finds of a search");
        refused(&folder, &format!("rate easy.txt -o {name}.search"), &format!("{name}.search"), "saved work");
        folder.write("known", folder.read(name));
        refused(&folder, &format!("search a.txt --subtract known -o {name}"), name, "--resume");
        folder.run(&format!("search a.txt --subtract known --count 5 -o {name} --resume")).says(0, "4 found");
        folder.run(&format!("search b.txt --count 1 -o {name} --force")).ok();
        folder.run(&format!("{other} -o {name} --force")).ok();
        folder.run(&format!("{other} -o {name}")).ok();
    }
    assert!(folder.names().iter().all(|name| !name.ends_with(".search")));
}

#[cfg(feature = "analysis")]
#[test]
fn a_search_leaves_an_earlier_file_until_its_first_find() {
    let folder = folder();
    for name in ["out.txt", "out.parquet"] {
        folder.write(name, morphs(2));
        let search = format!("search a.txt --where false --remove 3 --add 3 -o {name}");
        let mut child = folder.start(&search, "", || folder.path(&format!("{name}.search")).exists());
        child.kill().unwrap();
        child.wait().unwrap();
        folder.run(&format!("{search} --resume --time 0.1 --count 1")).says(1, "the time is up");
        assert_eq!(folder.read(name), morphs(2).as_bytes());
        folder.run(&format!("search a.txt --where false -o {name} --force")).says(0, "0 found");
        assert_ne!(folder.read(name), morphs(2).as_bytes());
        // Nothing is lost with a search that has tried everything in vain.
        folder.run(&format!("search a.txt --count 1 -o {name}")).ok();
    }
    // As a kill at the very start once left it.
    folder.run("search a.txt --where false -o none.parquet").ok();
    std::fs::remove_file(folder.path("none.parquet.search")).unwrap();
    folder.run("search a.txt --count 1 -o none.parquet --resume").ok();
}

#[cfg(feature = "analysis")]
#[test]
fn a_running_search_keeps_its_finds_from_an_update_and_from_a_link() {
    let folder = folder();
    folder.run("search a.txt --remove 2 --add 2 --count 1 -o f.parquet").ok();
    let is_running = || folder.path("f.parquet.partial/lock").metadata().is_ok_and(|lock| lock.len() > 0);
    let mut child = folder.start("search a.txt --remove 2 --add 2 -o f.parquet", "", is_running);
    folder.run("scan --update f.parquet b.txt").says(1, "is writing f.parquet");
    child.kill().unwrap();
    child.wait().unwrap();
    #[cfg(unix)]
    {
        folder.run("search a.txt --count 1 -o f.txt").ok();
        folder.shell("ln -s f.txt link.txt").ok();
        refused(&folder, "dedupe a.txt -o link.txt", "f.txt", "the finds of a search");
    }
}

#[test]
fn a_reader_that_has_had_enough_costs_no_file() {
    let folder = folder();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = folder.command("mine a.txt --digits 2 -o - -o found.toml").stdout(writer).status().unwrap();
    assert!(status.success() && folder.path("found.toml").exists());
}

#[cfg(unix)]
#[test]
fn a_descriptor_is_written_to_and_its_file_is_not_replaced() {
    let folder = folder();
    let script = "set -e; echo first >log; ln -s /dev/stdout link
                  for name in /dev/stdout /dev/fd/1 link; do \"$0\" rate easy.txt -f %n -o $name >>log; done
                  \"$0\" rate easy.txt -f %n -o /dev/fd/3 3>>log
                  (\"$0\" rate easy.txt -f %n -o /dev/stdout; echo last) >both
                  \"$0\" scan a.txt -o /dev/stdout >piped.parquet";
    folder.shell(script).ok();
    assert_eq!(
        (folder.read("log"), folder.read("both")),
        (b"first\n1\n1\n1\n1\n".into(), b"1\nlast\n".into())
    );
    assert_eq!(folder.rows("piped.parquet"), folder.rows("other.parquet"));
}
