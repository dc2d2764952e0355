use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Reader;

use super::writer::GROUP_ROWS;
use super::*;
use crate::input::{Fingerprint, read_bytes};
use crate::patterns::{self, Context, Family};

fn numbers() -> Vec<Column<i64>> {
    vec![Column::number("line", |&row| Some(row))]
}

fn segment<R>(path: PathBuf, columns: Vec<Column<R>>, rows: impl IntoIterator<Item = R>) -> PathBuf {
    let mut writer = Writer::create(&path, columns).unwrap();
    rows.into_iter().for_each(|row| writer.push(row, 0).unwrap());
    writer.finish().unwrap();
    path
}

/// Writes a part of two rows.
fn part(folder: &Path, name: &str, shard: &str, change: impl FnOnce(&mut Metadata)) {
    let input = Fingerprint { name: "list.txt".into(), size: 1, sha256: "ab".into() };
    let mut metadata = Metadata::new(Default::default(), shard.parse().ok(), vec![input]);
    change(&mut metadata);
    let segments = [segment(folder.join("segment"), numbers(), 0..2)];
    join(&segments, schema(&numbers()), &metadata, File::create(folder.join(name)).unwrap()).unwrap();
}

#[test]
fn a_folder_of_parts_is_one_table_in_the_order_of_the_shards() {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<_> = (1..=12).map(|index| format!("{index}.parquet")).collect();
    for (name, index) in names.iter().zip(1..) {
        part(folder.path(), name, &format!("{index}/12"), |_| ());
    }
    part(folder.path(), "findings.parquet", "1/12", |metadata| metadata.table = Kind::Findings);
    let table = Table::open(folder.path(), Kind::Puzzles).unwrap();
    assert_eq!(table.parts, names.iter().map(|name| folder.path().join(name)).collect::<Vec<_>>());
    assert_eq!((table.rows, table.metadata.shard), (24, None));
    assert_eq!(Table::open(&table.parts[2], Kind::Puzzles).unwrap().metadata.shard, "3/12".parse().ok());
    let error = Table::open(folder.path(), Kind::Findings).unwrap_err();
    assert!(format!("{error:#}").ends_with("10/12, 11/12, and more"), "{error:#}");
}

#[test]
fn parts_that_are_not_one_whole_scan_are_refused() {
    type Change = fn(&mut Metadata);
    let cases: [(&str, Change, &str); 8] = [
        ("1/2", |_| (), "shard 1/2 is repeated: a.parquet, b.parquet"),
        ("2/2", |metadata| metadata.table = Kind::Findings, "shard 2/2 is missing"),
        ("2/3", |_| (), "b.parquet is shard 2/3, but a.parquet is 1/2"),
        ("", |_| (), "b.parquet is a whole table"),
        (
            "2/2",
            |metadata| drop(metadata.options.insert("families".into(), 1.into())),
            "other options (families",
        ),
        ("2/2", |metadata| metadata.inputs[0].sha256.clear(), "list.txt has changed"),
        ("2/2", |metadata| metadata.version.clear(), "another version"),
        ("2/2", |metadata| metadata.format += 1, "b.parquet: its format version is 2"),
    ];
    for (shard, change, words) in cases {
        let folder = tempfile::tempdir().unwrap();
        part(folder.path(), "a.parquet", "1/2", |_| ());
        part(folder.path(), "b.parquet", shard, change);
        let error = format!("{:#}", Table::open(folder.path(), Kind::Puzzles).unwrap_err());
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_file_that_is_not_our_table_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let error = |name, kind| format!("{:#}", Table::open(&folder.path().join(name), kind).unwrap_err());
    assert!(error("", Kind::Puzzles).contains("no table of puzzles"));
    part(folder.path(), "a.parquet", "", |_| ());
    assert!(error("a.parquet", Kind::Findings).contains("a table of puzzles, where one of findings"));
    assert!(error("segment", Kind::Puzzles).contains("not a table made by `trawl scan`"));
    let bytes = fs::read(folder.path().join("a.parquet")).unwrap();
    fs::write(folder.path().join("a.parquet"), &bytes[..bytes.len() - 1]).unwrap();
    assert!(error("a.parquet", Kind::Puzzles).contains("damaged"));
}

#[test]
fn large_segments_are_copied_and_small_ones_merged() {
    for (rows, groups) in [(GROUP_ROWS as i64 / 4, 3), (10, 1)] {
        let folder = tempfile::tempdir().unwrap();
        let segments = [0, 1, 2]
            .map(|n| segment(folder.path().join(n.to_string()), numbers(), n * rows..(n + 1) * rows));
        let (path, metadata) =
            (folder.path().join("table"), Metadata::new(Default::default(), None, Vec::new()));
        join(&segments, schema(&numbers()), &metadata, File::create(&path).unwrap()).unwrap();
        assert_eq!(Table::open(&path, Kind::Puzzles).unwrap().metadata, metadata);
        let reader = Reader::try_new(File::open(path).unwrap()).unwrap();
        assert_eq!(reader.metadata().num_row_groups(), groups);
        let all = reader.with_batch_size(GROUP_ROWS).build().unwrap().next().unwrap().unwrap();
        assert!(all.column(0) == &numbers()[0].values(&(0..3 * rows).collect::<Vec<_>>()));
    }
}

#[test]
fn findings_are_read_back_as_they_were_found() {
    // By eleven.
    let text = "1......8...71....6.9.....5...56....7..17.4..5......34.57.2.............2..2.61...";
    let (record, puzzle) = (read_bytes("list", text.as_bytes()).unwrap().remove(0), text.parse().unwrap());
    let mut found = Vec::new();
    let _ =
        patterns::findings(&Context::new(&crate::solve::unique(&puzzle).unwrap()), Family::ALL, |finding| {
            found.push(finding);
            ControlFlow::Continue(())
        });
    assert!(found.len() > 2);
    let folder = tempfile::tempdir().unwrap();
    let rows = found.iter().map(|finding| FindingRow::new(&record, &puzzle, finding, false));
    let segments = [segment(folder.path().join("segment"), FindingRow::columns(), rows)];
    let metadata = Metadata { table: Kind::Findings, ..Metadata::new(Default::default(), None, Vec::new()) };
    let path = folder.path().join("table");
    join(&segments, schema(&FindingRow::columns()), &metadata, File::create(&path).unwrap()).unwrap();
    let table = Table::open(&path, Kind::Findings).unwrap();
    let read: Vec<_> = table.findings().map(Result::unwrap).collect();
    assert_eq!(read.iter().map(|row| row.finding().unwrap()).collect::<Vec<_>>(), found);
    assert!(read.iter().zip(&found).all(|(row, finding)| (row.puzzle, row.size) == (puzzle, finding.size())));
}
