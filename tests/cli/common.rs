//! A scratch folder to run `trawl` in, and tables read back as JSON.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int32Type, Int64Type};
use arrow_schema::DataType;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder as Reader;
use serde_json::Value;
use sudoku_trawl::grid::{Morph, Puzzle};

pub use crate::data::shared;

/// By tarek.
pub const FATA_MORGANA: &str =
    "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........";
/// By tarek.
pub const GOLDEN_NUGGET: &str =
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....";
/// By JPF.
pub const EASTER_MONSTER: &str =
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";

/// So many different puzzles, one to a line.
pub fn morphs(count: usize) -> String {
    let puzzles = [FATA_MORGANA, GOLDEN_NUGGET, EASTER_MONSTER].map(|text| text.parse::<Puzzle>().unwrap());
    (0..count).map(|seed| format!("{}\n", Morph::random(seed as u64).puzzle(&puzzles[seed % 3]))).collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The binary under test. `TRAWL_UNDER_TEST` names another, such as a script that starts an emulator.
fn trawl() -> PathBuf {
    std::env::var_os("TRAWL_UNDER_TEST").map_or(env!("CARGO_BIN_EXE_trawl").into(), PathBuf::from)
}

/// Does what Ctrl-C does to a run that [`Folder::start`] has started.
pub fn interrupt(child: &Child) {
    #[cfg(unix)]
    // SAFETY: it only sends a signal, and the child has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id().try_into().unwrap(), libc::SIGINT) }, 0);
    #[cfg(windows)]
    crate::windows::interrupt(child);
}

pub struct Folder(tempfile::TempDir);

/// What a run of `trawl` left.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        // As a shell has it.
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status).map(|signal| 128 + signal);
        #[cfg(not(unix))]
        let signal = None;
        Self {
            code: output.status.code().or(signal),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    /// Asserts the exit status, and that standard error has these words.
    #[track_caller]
    pub fn says(self, code: i32, words: &str) -> Self {
        assert!(self.code == Some(code) && self.stderr.contains(words), "no {code}, {words:?}: {self:?}");
        self
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the files of this folder of `tests`.
    pub fn copy_of(name: &str) -> Self {
        let (folder, original) =
            (Self::new(), PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests").join(name));
        for file in walkdir::WalkDir::new(&original)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file())
        {
            folder.write(
                file.path().strip_prefix(&original).unwrap().to_str().unwrap(),
                fs::read(file.path()).unwrap(),
            );
        }
        folder
    }

    /// Runs a shell script in the folder, with `$0` for `trawl`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script]).arg(trawl()).current_dir(self.0.path()).output().unwrap().into()
    }

    /// Starts `trawl` with this on its standard input, which stays open, and waits until `is_ready` or it ends.
    pub fn start(&self, arguments: &str, input: &str, is_ready: impl Fn() -> bool) -> Child {
        let mut command = self.command(arguments);
        // Tests that are run in the background would pass on that Ctrl-C is to be ignored.
        #[cfg(unix)]
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        #[cfg(windows)]
        crate::windows::set_apart(&mut command);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        let begun = Instant::now();
        while !is_ready() && child.try_wait().unwrap().is_none() {
            assert!(begun.elapsed().as_secs() < 120, "{arguments} never got so far");
            std::thread::sleep(Duration::from_millis(1));
        }
        child
    }

    /// How many segments a scan has saved for this table.
    pub fn segments(&self, table: &str) -> u64 {
        let state = fs::read(self.path(&format!("{table}.partial/state.json")));
        state
            .map_or(0, |state| serde_json::from_slice::<Value>(&state).unwrap()["segments"].as_u64().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn names(&self) -> Vec<String> {
        let name = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
        let mut names: Vec<_> = fs::read_dir(self.0.path()).unwrap().map(name).collect();
        names.sort();
        names
    }

    /// `trawl` in this folder, with arguments parted by spaces. More can be added.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(trawl());
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    /// Runs with this on standard input.
    pub fn pipe(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Run {
        let mut command = self.command(arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
        // The write fails if the command ends without reading all of it, as it may.
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }

    fn open(&self, table: &str) -> Reader<File> {
        Reader::try_new(File::open(self.path(table)).unwrap()).unwrap()
    }

    /// A table's rows, each an object.
    pub fn rows(&self, table: &str) -> Vec<Value> {
        let mut rows = Vec::new();
        for batch in self.open(table).build().unwrap().map(Result::unwrap) {
            let columns = || batch.schema_ref().fields().iter().zip(batch.columns());
            let row = |index| {
                columns().map(|(field, array)| (field.name(), value(array, index))).collect::<Value>()
            };
            rows.extend((0..batch.num_rows()).map(row));
        }
        rows
    }

    pub fn metadata(&self, table: &str) -> Value {
        let reader = self.open(table);
        let entries = reader.metadata().file_metadata().key_value_metadata().unwrap();
        let entry = entries.iter().find(|entry| entry.key == "trawl").unwrap();
        serde_json::from_str(entry.value.as_ref().unwrap()).unwrap()
    }
}

/// One column of some rows, as a list.
pub fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row.get(name).unwrap_or_else(|| panic!("no column {name}")).clone()).collect()
}

fn value(array: &dyn Array, index: usize) -> Value {
    match array.data_type() {
        _ if array.is_null(index) => Value::Null,
        DataType::Utf8 => array.as_string::<i32>().value(index).into(),
        DataType::Boolean => array.as_boolean().value(index).into(),
        DataType::Int32 => array.as_primitive::<Int32Type>().value(index).into(),
        DataType::Int64 => array.as_primitive::<Int64Type>().value(index).into(),
        DataType::Float64 => array.as_primitive::<Float64Type>().value(index).into(),
        DataType::List(_) => {
            let list = array.as_list::<i32>().value(index);
            (0..list.len()).map(|index| value(&list, index)).collect()
        }
        other => panic!("no table has a column of {other}"),
    }
}

#[cfg(feature = "analysis")]
pub fn texts(rows: &[Value], name: &str) -> Vec<String> {
    rows.iter().map(|row| row[name].as_str().unwrap().to_owned()).collect()
}
