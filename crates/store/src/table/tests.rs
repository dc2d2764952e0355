use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Reader;
use trawl_engine::patterns::{self, Context, Family};

use super::encoding::GROUP_ROWS;
use super::*;
use crate::input::{Fingerprint, read_bytes};
use crate::part::Part;

fn numbers() -> Vec<Column<i64>> {
    vec![Column::number("line", |&row| Some(row))]
}

fn segment<R>(path: PathBuf, columns: Vec<Column<R>>, rows: impl IntoIterator<Item = R>) -> PathBuf {
    let mut writer =
        Writer::new(crate::output::Draft::of_file(&path, None, String::new()).unwrap(), columns).unwrap();
    rows.into_iter().for_each(|row| writer.push(row, 0).unwrap());
    writer.finish(None).unwrap().finish().unwrap();
    path
}

fn join(segments: &[PathBuf], schema: SchemaRef, metadata: &Metadata, file: File) -> anyhow::Result<()> {
    let mut joiner = Joiner::new(file, schema)?;
    segments.iter().try_for_each(|path| joiner.add_all(&Part::open(path)?, None))?;
    joiner.finish(metadata, None)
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
fn thousands_of_columns_do_not_make_the_row_groups_small() {
    let folder = tempfile::tempdir().unwrap();
    let count =
        |at| Column::count(&format!("guardians_{at}"), move |&row: &usize| Some(usize::from(row == at)));
    let path = segment(folder.path().join("wide"), (0..1200).map(count).collect(), 0..1100);
    let reader = Reader::try_new(File::open(path).unwrap()).unwrap();
    assert_eq!((reader.metadata().num_row_groups(), reader.metadata().file_metadata().num_rows()), (1, 1100));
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
    assert!(
        table
            .parts
            .iter()
            .map(|part| part.path.clone())
            .eq(names.iter().map(|name| folder.path().join(name)))
    );
    assert_eq!((table.rows, table.metadata.shard), (24, None));
    assert_eq!(Table::open(&table.parts[2].path, Kind::Puzzles).unwrap().metadata.shard, "3/12".parse().ok());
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
fn a_file_that_is_no_such_table_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let error = |name, kind| format!("{:#}", Table::open(&folder.path().join(name), kind).unwrap_err());
    assert!(error("", Kind::Puzzles).contains("no table of puzzles"));
    part(folder.path(), "a.parquet", "", |_| ());
    assert!(error("a.parquet", Kind::Findings).contains("a table of puzzles, where one of findings"));
    assert!(Table::open(&folder.path().join("segment"), Kind::Puzzles).unwrap().loss().is_some());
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
fn a_patch_fills_and_adds_columns_whether_the_rest_is_copied_or_not() {
    let number = |name, get: fn(i64) -> Option<i64>| Column::number(name, move |&row| get(row));
    for rows in [10, GROUP_ROWS as i64 / 4] {
        let (folder, all) = (tempfile::tempdir().unwrap(), Vec::from_iter(0..rows));
        let batch = |columns: &[Column<i64>], rows: &[i64]| {
            RecordBatch::try_new(schema(columns), columns.iter().map(|column| column.values(rows)).collect())
        };
        let stored = vec![number("line", Some), number("filled", |row| (row % 2 == 0).then_some(-row))];
        let new =
            [number("filled", |row| (row % 2 == 1).then_some(-row)), number("added", |row| Some(row % 7))];
        let whole = [
            number("line", Some),
            number("added", |row| Some(row % 7)),
            number("filled", |row| Some(-row)),
            number("lacking", |_| None),
        ];
        let part = Part::open(&segment(folder.path().join("segment"), stored, 0..rows)).unwrap();
        let mut patch = Patch::new(schema(&new), all.chunks(777).map(|rows| Ok(batch(&new, rows)?)));
        let path = folder.path().join("table");
        let mut joiner = Joiner::new(File::create(&path).unwrap(), schema(&whole)).unwrap();
        joiner.add_all(&part, Some(&mut patch)).unwrap();
        joiner.finish(&Metadata::new(Default::default(), None, Vec::new()), None).unwrap();
        let read = Part::open(&path).unwrap().read(0, &["line", "added", "filled", "lacking"], None).unwrap();
        assert!(read[0].columns() == batch(&whole, &all).unwrap().columns());
    }
}

#[test]
fn findings_are_read_back_as_they_were_found() {
    // By eleven.
    let text = "1......8...71....6.9.....5...56....7..17.4..5......34.57.2.............2..2.61...";
    let (record, puzzle) = (read_bytes("list", text.as_bytes()).unwrap().remove(0), text.parse().unwrap());
    let mut found = Vec::new();
    let _ = patterns::findings(
        &Context::new(&trawl_engine::solve::unique(&puzzle).unwrap()),
        Family::DEFAULT,
        |finding| {
            found.push(finding);
            ControlFlow::Continue(())
        },
    );
    assert!(found.len() > 2);
    let folder = tempfile::tempdir().unwrap();
    let rows =
        found.iter().map(|finding| FindingRow::new(&record.source, record.line, &puzzle, finding, false));
    let segments = [segment(folder.path().join("segment"), FindingRow::columns(), rows)];
    let metadata = Metadata { table: Kind::Findings, ..Metadata::new(Default::default(), None, Vec::new()) };
    let path = folder.path().join("table");
    join(&segments, schema(&FindingRow::columns()), &metadata, File::create(&path).unwrap()).unwrap();
    let table = Table::open(&path, Kind::Findings).unwrap();
    let read: Vec<_> = table.findings().map(Result::unwrap).collect();
    assert_eq!(read.iter().map(|row| row.finding().unwrap()).collect::<Vec<_>>(), found);
    assert!(read.iter().zip(&found).all(|(row, finding)| (row.puzzle, row.size) == (puzzle, finding.size())));
}

#[test]
fn no_flipped_bit_changes_a_row() {
    let folder = tempfile::tempdir().unwrap();
    part(folder.path(), "a.parquet", "", |_| ());
    let path = folder.path().join("a.parquet");
    let read = || {
        let table = Table::open(&path, Kind::Puzzles)?;
        let part = &table.parts[0];
        let groups = (0..part.groups().count()).map(|group| part.read(group, &["line"], None));
        anyhow::Ok((groups.collect::<anyhow::Result<Vec<_>>>()?, table.metadata.clone()))
    };
    let (bytes, whole) = (fs::read(&path).unwrap(), read().unwrap());
    let mut unnoticed = 0;
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        fs::write(&path, damaged).unwrap();
        match read() {
            Ok(read) => {
                assert_eq!(read, whole, "bit {bit}");
                unnoticed += 1;
            }
            Err(error) => assert!(format!("{error:#}").contains("a.parquet"), "{error:#}"),
        }
    }
    // Those of the first `PAR1`, which nothing reads, and of the writer's name.
    assert!(unnoticed <= 8 * (4 + crate::part::checksums::WRITER.len()), "{unnoticed}");
}
