//! Parquet. A row of a table of ours is again the record that it was made from. Other people's columns
//! are read by their names, as those of a header are.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, RecordBatch, downcast_integer_array};
use arrow_buffer::BooleanBuffer;
use arrow_schema::{DataType, TimeUnit};
use serde::de::DeserializeOwned;
use serde_json::Value;
use trawl_engine::record::is_rating;
use trawl_engine::techniques::Rating;

use super::error::Cause;
use super::marks::{PENCIL_MARKS, stored_marks};
use super::named::{NamedRows, puzzle_among};
use super::sink::Sink;
use super::write::LineWriter;
use super::{Content, Fields, Fingerprint, Record, fields, header, token};
use crate::part::Part;

const BATCH_ROWS: usize = 512;

/// A table that has these is a scan's, whoever saved it last.
const KEYS: [&str; 4] = ["source", "line", "puzzle", "status"];

/// The other columns of a scan that its input gave it.
const KEPT: [&str; 9] = ["message", "extra", "er", "ep", "ed", "author", "label", "sequence", PENCIL_MARKS];

/// A value as a list would have it, or none if it is null or of a type that no list has.
fn text(array: &dyn Array, row: usize) -> Option<String> {
    if array.is_null(row) {
        return None;
    }
    let time = match array.data_type() {
        DataType::Utf8 => return Some(array.as_string::<i32>().value(row).into()),
        DataType::Binary => return Some(String::from_utf8_lossy(array.as_binary::<i32>().value(row)).into()),
        DataType::FixedSizeBinary(_) => {
            return Some(String::from_utf8_lossy(array.as_fixed_size_binary().value(row)).into());
        }
        DataType::Boolean => return Some(array.as_boolean().value(row).to_string()),
        DataType::Float32 => return Some(array.as_primitive::<Float32Type>().value(row).to_string()),
        DataType::Float64 => return Some(array.as_primitive::<Float64Type>().value(row).to_string()),
        DataType::Decimal128(..) => return Some(array.as_primitive::<Decimal128Type>().value_as_string(row)),
        DataType::Date32 => return Some(array.as_primitive::<Date32Type>().value_as_date(row)?.to_string()),
        DataType::Timestamp(TimeUnit::Millisecond, _) => {
            array.as_primitive::<TimestampMillisecondType>().value_as_datetime(row)
        }
        DataType::Timestamp(TimeUnit::Microsecond, _) => {
            array.as_primitive::<TimestampMicrosecondType>().value_as_datetime(row)
        }
        DataType::Timestamp(TimeUnit::Nanosecond, _) => {
            array.as_primitive::<TimestampNanosecondType>().value_as_datetime(row)
        }
        DataType::List(_) => {
            let items = array.as_list::<i32>().value(row);
            let texts: Vec<_> =
                (0..items.len()).map(|item| text(&items, item).unwrap_or(".".into())).collect();
            // A grid may be a list of cells, or of rows.
            let is_cells = texts.len().is_multiple_of(9)
                && texts.iter().all(|text| [1, 9].contains(&text.len()) && text.bytes().all(token::is_cell));
            return Some(texts.join(if is_cells { "" } else { ", " }));
        }
        _ => return downcast_integer_array!(array => Some(array.value(row).to_string()), _ => None),
    };
    time.map(|time| time.to_string())
}

fn is_read(kind: &DataType) -> bool {
    use DataType::*;
    match kind {
        List(item) => is_read(item.data_type()),
        Null | Utf8 | Binary | FixedSizeBinary(_) | Boolean | Float32 | Float64 | Decimal128(..) | Date32
        | Timestamp(..) => true,
        other => other.is_integer(),
    }
}

pub(super) const ONLY_A_SCAN: &str = "skipped: it is a scan of files that are read themselves";

/// A field of what a table of ours says of how it was made.
fn described<T: DeserializeOwned>(part: &Part, pointer: &str) -> Option<T> {
    let mut json: Value = serde_json::from_str(part.description()?).ok()?;
    serde_json::from_value(json.pointer_mut(pointer)?.take()).ok()
}

/// The files that a table was made from.
pub(super) fn inputs(part: &Part) -> Vec<Fingerprint> {
    described(part, "/inputs").unwrap_or_default()
}

/// Whether a table has no puzzle but those of files that pass, which would then count twice.
pub(super) fn is_scan_of(part: &Part, is_read: impl FnMut(&Fingerprint) -> bool) -> bool {
    let inputs = inputs(part);
    // Rows that have a parent are the finds of a search, and come from no file.
    part.is_original() && !inputs.is_empty() && !part.has("parent") && inputs.iter().all(is_read)
}

/// Reads a table that is one file, or the first of its files.
pub(super) fn read_file(name: &str, part: &Part, sink: &mut Sink<'_>) -> Result<bool, Cause> {
    begin_table(part, sink);
    read(name, part, None, sink)
}

pub(super) fn is_shard(part: &Part) -> bool {
    described::<u32>(part, "/shard/index").is_some()
}

/// Another table's sources are other files, unless the two are shards.
pub(super) fn begin_table(first: &Part, sink: &mut Sink<'_>) {
    if !is_shard(first) {
        sink.stored_sources.clear();
    }
}

/// Reads the rows, or those that are picked, and says whether there was any.
pub(super) fn read(
    name: &str,
    part: &Part,
    picked: Option<BooleanBuffer>,
    sink: &mut Sink<'_>,
) -> Result<bool, Cause> {
    if part.has("evidence") && !part.has("status") {
        sink.why_none = "it is a table of findings".into();
        return Ok(false);
    }
    let is_scan = KEYS.iter().all(|key| part.has(key));
    let mut columns = Vec::new();
    for field in part.schema().fields() {
        let own = field.name().as_str();
        let is_index = own.starts_with("__") && own.ends_with("__");
        if is_index || is_scan && !(KEYS.contains(&own) || KEPT.contains(&own) || own.starts_with("input_")) {
            continue;
        } else if is_read(field.data_type()) {
            columns.push(own);
        } else {
            sink.note(&format!(
                "{name}: the column `{own}` is left out, for trawl reads no {}",
                field.data_type()
            ));
        }
    }
    let mut rows = match is_scan {
        true => Rows::Scanned(Scanned::new(part, &columns, sink)),
        false => Rows::Named(NamedRows::new(sink.source(name)), None),
    };
    let (mut start, before) = (0, sink.count);
    for (group, height) in part.groups().enumerate() {
        let own = picked
            .as_ref()
            .map_or_else(|| BooleanBuffer::new_set(height), |picked| picked.slice(start, height));
        let mut numbers = own.set_indices().map(|row| (start + row + 1) as u64);
        let chosen = picked.is_some().then(|| own.clone().into());
        for batch in part.batches(group, &columns, chosen, BATCH_ROWS).map_err(Cause::Table)? {
            let batch = batch.map_err(Cause::Table)?;
            match &mut rows {
                Rows::Scanned(rows) => rows.push(&batch, sink)?,
                Rows::Named(rows, puzzle) => named(rows, puzzle, &batch, &mut numbers, sink),
            }
            sink.flush()?;
        }
        drop(numbers);
        start += height;
    }
    sink.why_none = match start {
        0 => "the table has no rows".into(),
        _ => format!(
            "none of its columns ({}) has 81 cells",
            columns.iter().take(20).copied().collect::<Vec<_>>().join(", ")
        ),
    };
    Ok(sink.count > before)
}

enum Rows {
    Scanned(Scanned),
    /// With the puzzle's column, once that is known.
    Named(NamedRows, Option<usize>),
}

fn named(
    rows: &mut NamedRows,
    puzzle: &mut Option<usize>,
    batch: &RecordBatch,
    numbers: &mut dyn Iterator<Item = u64>,
    sink: &mut Sink<'_>,
) {
    let names: Vec<_> = batch.schema_ref().fields().iter().map(|field| field.name().clone()).collect();
    let values =
        |row| batch.columns().iter().map(|array| text(array, row).unwrap_or_default()).collect::<Vec<_>>();
    let among =
        |row| puzzle_among(names.iter().map(String::as_str).zip(values(row).iter().map(String::as_str)));
    let by_name = || (0..names.len()).filter(|&column| header::names_puzzle(&header::normal(&names[column])));
    let own =
        |column| (0..batch.num_rows()).map(move |row| text(batch.column(column), row).unwrap_or_default());
    // Another grid beside a missing puzzle, its parent perhaps, does not take its column's place.
    *puzzle = puzzle
        .or_else(|| {
            among(by_name().find_map(|column| own(column).position(|value| token::is_puzzle(&value)))?)
        })
        .or_else(|| {
            by_name().find(|&column| {
                own(column).all(|value| header::lacks_puzzle(&header::normal(&names[column]), &value))
            })
        })
        .or_else(|| (0..batch.num_rows()).find_map(among))
        .or_else(|| by_name().next());
    for (row, number) in (0..batch.num_rows()).zip(numbers) {
        puzzle.inspect(|&puzzle| rows.push(number, &names, &values(row), puzzle, sink));
    }
}

/// The rows of a table of ours.
struct Scanned {
    /// The `input_` columns, without that prefix.
    others: Vec<Arc<str>>,
    lines: LineWriter,
    /// That of the last row, as it is stored and as the records have it.
    source: (String, Arc<str>),
    header: Option<Arc<str>>,
    after: Option<Rating>,
}

impl Scanned {
    fn new(part: &Part, columns: &[&str], sink: &mut Sink<'_>) -> Self {
        let others: Vec<Arc<str>> =
            columns.iter().filter_map(|name| name.strip_prefix("input_")).map(Into::into).collect();
        sink.add_columns(others.iter());
        let after = described::<f64>(part, "/options/after").and_then(|after| after.to_string().parse().ok());
        Self { lines: LineWriter::new(&others), others, source: Default::default(), header: None, after }
    }

    fn push(&mut self, batch: &RecordBatch, sink: &mut Sink<'_>) -> Result<(), Cause> {
        let [source, line, puzzle, status] = KEYS.map(|name| batch.column_by_name(name));
        let [message, extra, er, ep, ed, author, label, sequence, marks] =
            KEPT.map(|name| batch.column_by_name(name));
        let others: Vec<_> =
            self.others.iter().map(|name| batch.column_by_name(&format!("input_{name}"))).collect();
        for row in 0..batch.num_rows() {
            let get = |array: Option<&ArrayRef>| text(array?, row);
            let (Some(source), Some(line)) = (get(source), get(line).and_then(|line| line.parse().ok()))
            else {
                return Err(Cause::Refused(
                    "a row has no `source` or no `line`; drop both columns to have its puzzles read".into(),
                ));
            };
            if self.source.0 != source {
                let name = sink.stored_sources.get(&source).cloned().unwrap_or_else(|| sink.source(&source));
                sink.stored_sources.insert(source.clone(), name.clone());
                self.source = (source, name);
            }
            if sink.outcome.is_ok() && sink.pass_over() {
                continue;
            }
            let rating = |array: Option<&ArrayRef>| match array?.as_primitive_opt::<Float64Type>() {
                Some(ratings) => ratings.is_valid(row).then(|| ratings.value(row)),
                None => fields::number(&get(array)?).filter(|&number| is_rating(number)),
            };
            let fields = Fields {
                er: rating(er),
                ep: rating(ep),
                ed: rating(ed),
                author: get(author),
                label: get(label),
                sequence: get(sequence).and_then(|number| number.parse().ok()),
                columns: self.others.iter().cloned().zip(others.iter().map(|&array| get(array))).collect(),
            };
            let (extra, status) = (get(extra), get(status));
            let marks = stored_marks(get(marks).as_deref(), status.as_deref(), extra.as_deref());
            let (content, text, header) = match (marks, get(puzzle)) {
                (Some(marks), _) => {
                    let line = self
                        .lines
                        .line(|lines, text| lines.write_marks(&marks, &fields, extra.as_deref(), text));
                    (marks, line.0, line.1)
                }
                (None, Some(puzzle)) => {
                    let line =
                        self.lines.line(|lines, text| lines.write(&puzzle, &fields, extra.as_deref(), text));
                    (token::read(&puzzle), line.0, line.1)
                }
                (None, None) => (
                    Content::Unreadable(get(message).unwrap_or("the puzzle's column is empty".into())),
                    extra.clone().unwrap_or_default(),
                    None,
                ),
            };
            let header = header.map(|header| self.header.get_or_insert_with(|| header.into()).clone());
            let record = Record::new(self.source.1.clone(), line, text, content);
            sink.push(Record {
                header,
                fields,
                extra: extra.or(record.extra.clone()),
                after: self.after,
                ..record
            });
        }
        Ok(())
    }
}
