//! What `compare` is pointed at: tables, their columns, and lists.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use polars::prelude::*;
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use trawl_store::input::Encoding;
use trawl_store::part::is_parquet;
use trawl_store::table::Kind;
use trawl_work::{Observer, usage};

use crate::list::{List, table_column};
use crate::{Attachment, On, Tables};

/// Which of serate's three ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Field {
    Er,
    Ep,
    Ed,
}

/// The tables with every list joined to them, and the columns to compare.
pub struct Sources {
    pub tables: Tables,
    pub(super) columns: Vec<String>,
}

enum Source {
    Column(String),
    /// Without a name unless the user gave one.
    List(Attachment),
}

fn is_table(path: &Path) -> bool {
    path.is_dir() || is_parquet(path) || path.extension().is_some_and(|end| end == "parquet")
}

/// A column's name made of a file's, such as `skfr` of `skfr.txt`, that is not yet taken.
fn name_after(path: &Path, is_taken: impl Fn(&str) -> bool) -> String {
    let table = table_column(path);
    let stem = table.map_or(path, |(table, _)| table).file_stem().unwrap_or_default().to_string_lossy();
    let stem = table.map_or(stem.to_string(), |(_, column)| format!("{stem}_{column}"));
    let stem = stem.replace(|c: char| !c.is_alphanumeric(), "_");
    let mut name = if stem.starts_with(char::is_alphabetic) { stem } else { format!("list_{stem}") };
    let length = name.len();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name.replace_range(length.., &format!("_{number}"));
    }
    name
}

/// The tables among the arguments, and the sources.
fn classify(arguments: &[PathBuf]) -> (Vec<PathBuf>, Vec<Source>) {
    let (mut tables, mut sources) = (Vec::new(), Vec::new());
    for path in arguments {
        let text = path.to_string_lossy();
        match text.parse() {
            Ok(named) if !path.exists() => sources.push(Source::List(named)),
            _ if is_table(path) => tables.push(path.clone()),
            _ if path.exists() || text.contains(['.', '/', '\\', ':', '-']) => {
                sources.push(Source::List(Attachment { name: String::new(), path: path.clone() }));
            }
            _ => sources.push(Source::Column(text.into())),
        }
    }
    (tables, sources)
}

impl Sources {
    /// Each argument is a table, a list, `NAME=LIST` or a column. If they name fewer than two
    /// sources, the table's own ratings and the `attached` lists go in front.
    pub fn open(
        arguments: &[PathBuf],
        attached: &[Attachment],
        encoding: Encoding,
        field: Field,
        on: On,
        observer: &Observer,
    ) -> Result<Self> {
        let (paths, sources) = classify(arguments);
        let mut tables = Tables::open(&paths, Kind::Puzzles, observer)?;
        let mut lists = Vec::<(Attachment, List)>::new();
        let mut read = |mut attachment: Attachment| {
            if attachment.name.is_empty() {
                let is_taken = |name: &str| {
                    tables.schema().contains(name) || lists.iter().any(|(own, _)| own.name == name)
                };
                attachment.name = name_after(&attachment.path, is_taken);
            }
            let (list, name) = (List::read(&attachment, encoding, observer)?, attachment.name.clone());
            lists.push((attachment, list));
            anyhow::Ok(field.of_list(&name))
        };
        let extras = attached.iter().cloned().map(&mut read).collect::<Result<Vec<_>>>()?;
        let column = |source| match source {
            Source::Column(name) => Ok(name),
            Source::List(attachment) => read(attachment),
        };
        let mut columns = sources.into_iter().map(column).collect::<Result<Vec<_>>>()?;
        if paths.is_empty() {
            ensure!(!lists.is_empty(), "there is no file {}, and no table to have such a column", columns[0]);
            let base = lists.iter().position(|(_, list)| list.puzzles.is_some()).unwrap_or(0);
            // Without its puzzles, that list joins its own rows line by line.
            let (attachment, list) = &mut lists[base];
            tables = Tables::of_list(&attachment.path, list.puzzles.take(), &list.lines, observer)?;
        }
        lists.into_iter().try_for_each(|(attachment, list)| tables.join(&attachment, list, on))?;
        if columns.len() < 2 {
            let mut own = Vec::new();
            for name in field.columns() {
                own.extend(tables.has_values(name)?.then(|| name.to_string()));
            }
            own.extend(extras);
            own.retain(|name| !columns.contains(name));
            own.dedup();
            columns.splice(..0, own);
        }
        let sources = Self { tables, columns };
        sources.check(field)?;
        Ok(sources)
    }

    fn check(&self, field: Field) -> Result<()> {
        for (index, name) in self.columns.iter().enumerate() {
            let list = self.tables.lists.iter().find(|list| field.of_list(&list.name) == *name);
            if let Some(list) = list.filter(|_| !self.tables.schema().contains(name)) {
                bail!("{} has one value for a puzzle, and no EP or ED", list.path.display());
            }
            let kind = self.tables.column(name)?;
            // A column of a CSV that we have no name for is text, whatever it holds.
            let is_unnamed = *kind == DataType::String && name.starts_with("input_");
            ensure!(
                kind.is_primitive_numeric() || is_unnamed,
                usage(format!("`{name}` does not hold numbers"))
            );
            ensure!(!self.columns[..index].contains(name), usage(format!("`{name}` is named twice")));
        }
        if self.columns.len() < 2 {
            let found = self.columns.first().map_or("none".into(), |name| format!("only `{name}`"));
            bail!(usage(format!(
                "two sources of ratings are needed, and there is {found}: name a column, a rater's file or \
                 OTHER.parquet:COLUMN, or scan with `--with rating`"
            )));
        }
        Ok(())
    }
}

impl Field {
    fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Er => &["er", "own_er", "exotic_er"],
            Self::Ep => &["ep", "own_ep"],
            Self::Ed => &["ed", "own_ed"],
        }
    }

    fn of_list(self, name: &str) -> String {
        if self == Self::Er { name.into() } else { format!("{name}_{}", self.columns()[0]) }
    }
}
