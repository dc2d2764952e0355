//! The inputs that a request names, before they are opened.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;

use super::{Encoding, Text};
use crate::names::{name_of, not_opened};

#[derive(Clone, Debug)]
pub enum Input {
    /// A file or a folder, or `-` for standard input.
    Path(PathBuf),
    /// A list in memory. Each item is one puzzle, or one line of a text.
    Items { name: String, items: Arc<Vec<String>> },
    /// What a file would hold.
    Bytes { name: String, bytes: Bytes },
}

impl Input {
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    pub fn is_standard(&self) -> bool {
        self.path().is_some_and(|path| path == "-")
    }

    pub fn name(&self) -> String {
        match self {
            _ if self.is_standard() => "standard input".into(),
            Self::Path(path) => name_of(path),
            Self::Items { name, .. } | Self::Bytes { name, .. } => name.clone(),
        }
    }

    pub fn open(&self) -> Result<impl BufRead + Send + use<>> {
        let bytes: Box<dyn Read + Send> = match self {
            _ if self.is_standard() => Box::new(io::stdin()),
            Self::Path(path) => Box::new(
                File::open(path).map_err(|error| not_opened(path, error)).with_context(|| self.name())?,
            ),
            Self::Items { items, .. } => Box::new(Cursor::new(items.join("\n"))),
            Self::Bytes { bytes, .. } => Box::new(Cursor::new(bytes.clone())),
        };
        Ok(BufReader::new(bytes))
    }

    /// All of it as text, and what to say if that was not UTF-8. Fails if it is over so many MiB long.
    pub fn text(&self, mebibytes: u64) -> Result<(String, Option<String>)> {
        let (text, undecoded) =
            Text::new(&self.name(), self.open()?, Encoding::default())?.whole(mebibytes)?;
        Ok((
            text,
            undecoded.map(|_| format!("{}: some bytes do not decode; save the file as UTF-8", self.name())),
        ))
    }
}

/// Of those that have one.
pub fn paths(inputs: &[Input]) -> Vec<PathBuf> {
    inputs.iter().filter_map(Input::path).map(Into::into).collect()
}

/// A list of values that is to become a column, written `NAME=FILE`.
#[derive(Clone, Debug)]
pub struct Attachment {
    pub name: String,
    pub path: PathBuf,
}

impl FromStr for Attachment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, path) =
            text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("write NAME=FILE")?;
        let is_name =
            name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let attachment = is_name.then(|| Self { name: name.into(), path: path.into() });
        attachment.ok_or("a name is a letter, and then letters, digits or `_`")
    }
}
