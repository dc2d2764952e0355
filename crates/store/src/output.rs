//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempPath;
use trawl_work::usage::Usage;

/// The temporary files now in use, to be removed on Ctrl-C.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished output and ends the process.
pub fn abandon_and_exit(code: i32) -> ! {
    let paths = unfinished();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(code)
}

/// Ctrl-C waits until the step is done.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _held = unfinished();
    step()
}

/// Whether a path is a device or a pipe, which can be written to but must not be replaced.
pub fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The file that writing to `path` would change, with links followed.
pub fn target(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The endings by which other programs choose how to open a file.
const ENDINGS: &[&str] = &[
    "csv", "gif", "gz", "htm", "html", "jpeg", "jpg", "json", "md", "parquet", "pdf", "png", "svg", "tsv",
    "txt", "webp", "xlsx", "zip", "zst",
];

/// Those that suit a list of puzzles.
pub const LIST_ENDINGS: &[&str] = &["txt", "csv", "tsv"];

/// A file's ending, in lower case.
pub fn ending(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_lowercase())
}

/// Fails if the name promises a format that is none of `own`. An unknown ending promises nothing.
pub fn check_ending(path: &Path, own: &[&str]) -> Result<()> {
    let ending = ending(path).unwrap_or_default();
    let (name, choice) = (path.display(), own.join(", ."));
    ensure!(
        own.contains(&&*ending) || !ENDINGS.contains(&&*ending),
        Usage(format!("{name}: this subcommand writes no .{ending} file, only .{choice}"))
    );
    Ok(())
}

/// How a message about a failed write begins.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A file that takes its name on [`commit`](Self::commit). Until then an earlier one is untouched.
pub struct AtomicFile {
    path: PathBuf,
    file: BufWriter<File>,
    /// None for a device.
    temporary: Option<Temporary>,
}

struct Temporary(Option<TempPath>);

impl Drop for Temporary {
    fn drop(&mut self) {
        drop(self.0.take());
        unfinished().retain(|path| path.exists());
    }
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::create_in(path, folder_of(&target(path)))
    }

    /// Writes in `folder`, which must be on the file system of `path`.
    pub fn create_in(path: &Path, folder: &Path) -> Result<Self> {
        let create = || {
            if is_device(path) {
                return Ok((File::create(path)?, None));
            }
            let earlier = fs::metadata(path).ok().map(|metadata| metadata.permissions());
            if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
                bail!("it names a folder");
            } else if earlier.as_ref().is_some_and(fs::Permissions::readonly) {
                bail!("it is read-only");
            } else if !folder.is_dir() {
                bail!("there is no folder {}", folder.display());
            }
            let mut paths = unfinished();
            let mut names = tempfile::Builder::new();
            let made =
                names.prefix(".trawl-").suffix(".tmp").make_in(folder, |path| File::create_new(path))?;
            let (file, temporary) = made.into_parts();
            earlier.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            paths.push(temporary.to_path_buf());
            Ok((file, Some(Temporary(Some(temporary)))))
        };
        let (file, temporary) = create().with_context(|| cannot_write(path))?;
        Ok(Self { path: path.into(), file: BufWriter::with_capacity(64 << 10, file), temporary })
    }

    /// Puts all the bytes on disk. A full disk shows here at the latest.
    pub fn sync(&mut self) -> Result<()> {
        let synced = self.file.flush().and_then(|()| match self.temporary {
            Some(_) => self.file.get_ref().sync_all(),
            None => Ok(()),
        });
        synced.with_context(|| cannot_write(&self.path))
    }

    pub fn commit(mut self) -> Result<()> {
        self.sync()?;
        drop(self.file);
        let temporary = self.temporary.as_mut().and_then(|temporary| temporary.0.take());
        let renamed = temporary.map_or(Ok(()), |temporary| temporary.persist(target(&self.path)));
        renamed.map_err(|failure| failure.error).with_context(|| cannot_write(&self.path))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
