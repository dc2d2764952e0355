mod codes;
mod files;
mod forms;
mod neighbours;
mod properties;

use std::io::Write;
use std::sync::{Arc, Mutex};

use trawl_engine::grid::Puzzle;

use super::{Content, Input, Inputs, Reading, Record, read_bytes};

/// Golden Nugget, by tarek.
const P: &str = ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....";
const SOLVED: &str = "123456789457189236689237145214573698376918452598624371731892564842365917965741823";
const SOLUTION: &str = "751846239892371465643259871238197546974562318165438927319684752527913684486725193";
/// Easter Monster, by JPF.
const Q: &str = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";

fn puzzle() -> Content {
    Content::Puzzle(P.parse::<Puzzle>().unwrap())
}

/// Writes out `@` as the puzzle and `$` as a solved grid.
fn expand(text: &str) -> String {
    text.replace('@', P).replace('$', SOLVED)
}

#[track_caller]
fn read(text: &str) -> Vec<Record> {
    read_bytes("list", expand(text).as_bytes()).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

/// The records of `inputs`, and its notes.
fn read_all(inputs: Inputs) -> (Vec<Record>, Vec<String>) {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let kept = notes.clone();
    let inputs = inputs.on_note(move |note| kept.lock().unwrap().push(note.to_string()));
    let records = inputs.records().map(Result::unwrap).collect();
    (records, notes.lock().unwrap().clone())
}

fn read_in(encoding: &str, bytes: Vec<u8>) -> (Vec<Record>, Vec<String>) {
    let (input, encoding) =
        (Input::Bytes { name: "list".into(), bytes: bytes.into() }, encoding.parse().unwrap());
    read_all(Inputs::list(&[input], Reading { encoding, ..Reading::default() }, &[], None).unwrap())
}

fn file(bytes: &[u8]) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}
