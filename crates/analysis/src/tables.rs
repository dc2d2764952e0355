//! The tables that a command names, read as one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use polars::prelude::*;
use trawl_engine::catalogue::KIN_COLUMNS;
use trawl_engine::grid::Puzzle;
use trawl_engine::patterns::{Detectors, Family, Flag};
use trawl_engine::techniques::Rating;
use trawl_render::short_names::ShortNames;
use trawl_sql::Condition;
use trawl_store::names::{name_of, numbered, shared};
use trawl_store::table::{Kind, Metadata, SourceNames, Table, is_one_file};
use trawl_work::{Message, Observer, usage};

use super::attach::Attached;
use super::names::{holds, no_column, usual_type};
use super::rows::{Piece, ROW, Rows};
use super::{condition, convert};

/// One table: a file, or a folder of parts.
pub(super) struct Member {
    /// As the user named it, less the folders of an absolute path.
    pub name: String,
    pub table: Table,
    /// The rows of the tables before it.
    pub offset: IdxSize,
    schema: Schema,
    detectors: OnceLock<Arc<Detectors>>,
}

pub struct Tables {
    pub(super) members: Vec<Member>,
    /// Every row, whatever the condition.
    all: Rows,
    /// The lists that the attached columns came from.
    pub(super) lists: Vec<Attached>,
    condition: Option<(String, Condition)>,
    sources: SourceNames,
    /// Other files that go with them, such as that of a condition.
    pub beside: Vec<PathBuf>,
    pub(super) observer: Observer,
}

/// The type for a column that holds the one in some rows and the other in others, if there is one.
fn either(one: &DataType, other: &DataType) -> Option<DataType> {
    match (one, other) {
        (DataType::Null, kind) | (kind, DataType::Null) => Some(kind.clone()),
        _ if one == other => Some(one.clone()),
        _ if one.is_integer() && other.is_integer() => Some(DataType::Int64),
        _ => (one.is_primitive_numeric() && other.is_primitive_numeric()).then_some(DataType::Float64),
    }
}

/// A table's columns. Unless `as_stored`, one of ours has its usual type again, though pandas has saved
/// it as another.
fn columns_of(name: &str, table: &Table, as_stored: bool, observer: &Observer) -> Result<Schema> {
    let mut schema = Schema::default();
    for field in table.parts.iter().flat_map(|part| part.schema().fields()) {
        let column = field.name();
        if column.starts_with("__index_level_") || column == "__null_dask_index__" {
            continue;
        }
        let Some(kind) = convert::kind(field.data_type()).filter(|_| column != ROW) else {
            say(
                observer,
                format!(
                    "{name}: the column `{column}` is left out, for trawl reads no {}",
                    field.data_type()
                ),
            );
            continue;
        };
        let usual = usual_type(table.metadata.table, column).filter(|_| !as_stored);
        if let Some(usual) = usual.as_ref().filter(|usual| either(usual, &kind).is_none()) {
            say(
                observer,
                format!(
                    "{name}: the column `{column}` is left out, for it holds {} where {} belong; \
                 read_parquet in a query reads it as it is",
                    holds(&kind),
                    holds(usual)
                ),
            );
            continue;
        }
        let earlier = usual.as_ref().or(schema.get(column)).unwrap_or(&DataType::Null);
        let Some(common) = either(earlier, &kind) else {
            bail!(
                "{name}: the column `{column}` holds {} in one file, and {} in another",
                holds(&kind),
                holds(earlier)
            );
        };
        schema.insert(column.into(), usual.unwrap_or(common));
    }
    Ok(schema)
}

impl Tables {
    pub fn open(paths: &[PathBuf], kind: Kind, observer: &Observer) -> Result<Self> {
        Self::open_as(paths, kind, false, SourceNames::default(), observer)
    }

    /// Findings whose rows have the sources that these have.
    pub fn open_findings(&self, paths: &[PathBuf]) -> Result<Self> {
        Self::open_as(paths, Kind::Findings, false, self.sources.clone(), &self.observer)
    }

    /// A table of either kind, or any other Parquet file, with the types that it has.
    pub(super) fn open_any(path: &Path, observer: &Observer) -> Result<Self> {
        let kind = if Table::open(path, Kind::Findings).is_ok() && Table::open(path, Kind::Puzzles).is_err() {
            Kind::Findings
        } else {
            Kind::Puzzles
        };
        Self::open_as(&[path.into()], kind, true, SourceNames::default(), observer)
    }

    fn open_as(
        paths: &[PathBuf],
        kind: Kind,
        as_stored: bool,
        mut sources: SourceNames,
        observer: &Observer,
    ) -> Result<Self> {
        let (mut members, mut all) = (Vec::<Member>::new(), Rows::default());
        let mut first: IdxSize = 0;
        for (index, path) in paths.iter().enumerate() {
            let name = name_of(path);
            let table = Table::open_among(path, kind, &mut sources)?;
            ensure!(!paths[..index].iter().any(|other| is_same(other, path)), "{name}: given twice");
            if let Some(other) = members.iter().find(|other| table.overlaps(&other.table)) {
                bail!("{name}: its rows are in {} too, all or some", other.name);
            }
            let in_both = |other: &Member| Some((other.name.clone(), table.shared_input(&other.table)?));
            if let Some((other, input)) = members.iter().find_map(in_both) {
                say(
                    observer,
                    format!(
                        "{other} and {name} both have rows of {input}: where they count as one table, \
                     a puzzle that is in both counts twice"
                    ),
                );
            }
            if let Some(shard) = table.metadata.shard {
                say(
                    observer,
                    format!("{name} is only shard {shard} of its scan; its folder reads as the whole"),
                );
            }
            table
                .loss()
                .iter()
                .filter(|_| !as_stored)
                .for_each(|loss| say(observer, format!("{name} {loss}")));
            if let Ok(catalogue) = table.metadata.scanned_with() {
                for entry in table.metadata.outdated(&catalogue).filter(|_| table.has_metadata) {
                    let outdated =
                        format!("{name} has `{}` by a definition that has since been corrected", entry.name);
                    say(observer, outdated + ": `trawl scan --update` works it out again");
                }
            }
            let schema = columns_of(&name, &table, as_stored, observer)?;
            for (column, kind) in schema.iter() {
                let earlier = all.schema.get(column).unwrap_or(kind);
                let Some(common) = either(earlier, kind) else {
                    bail!(
                        "{name}: the column `{column}` holds {}, but {} in an earlier table",
                        holds(kind),
                        holds(earlier)
                    );
                };
                all.schema.insert(column.clone(), common);
            }
            let offset = first;
            for part in &table.parts {
                for (group, height) in part.groups().enumerate() {
                    all.pieces.push(Piece { stored: Some((part.clone(), group)), first, height });
                    let next = IdxSize::try_from(height).ok().and_then(|height| height.checked_add(first));
                    first =
                        next.with_context(|| format!("at most {} rows can be read at once", IdxSize::MAX))?;
                }
            }
            let name = numbered(shared(&name), 1, |name| members.iter().all(|other| other.name != name));
            members.push(Member { name, table, offset, schema, detectors: OnceLock::new() });
        }
        all.schema.iter_values_mut().filter(|kind| kind.is_null()).for_each(|kind| *kind = DataType::String);
        all.hides_kin = !matches!(&members[..], [member] if member.has_kin());
        let known = members.iter().filter(|member| member.table.has_metadata);
        if known.map(Member::after).collect::<BTreeSet<_>>().len() > 1 {
            say(
                observer,
                "the tables were scanned with different --after, so their flags are of different positions",
            );
        }
        Ok(Self {
            members,
            all,
            lists: Vec::new(),
            condition: None,
            sources,
            beside: Vec::new(),
            observer: observer.clone(),
        })
    }

    /// In place of a table: a row for each entry of a list, with its place and any puzzle.
    pub(super) fn of_list(
        path: &Path,
        puzzles: Option<Vec<Puzzle>>,
        lines: &[u64],
        observer: &Observer,
    ) -> Result<Self> {
        let (name, height) = (shared(&name_of(path)).to_owned(), lines.len());
        let puzzles = (0..height).map(|row| Some(puzzles.as_ref()?[row].to_string()));
        let mut tables = Self::open(&[], Kind::Puzzles, observer)?;
        tables.add(StringChunked::full("source".into(), &name, height).into_column())?;
        tables.add(Column::new("line".into(), lines.iter().map(|&line| line as i64).collect::<Vec<_>>()))?;
        tables.add(puzzles.collect::<StringChunked>().with_name("puzzle".into()).into_column())?;
        tables.all.pieces.push(Piece { stored: None, first: 0, height });
        let metadata = Metadata::new(Default::default(), None, Vec::new());
        let table = Table { parts: Vec::new(), metadata, has_metadata: true, rows: height as u64 };
        tables.members.push(Member {
            name,
            table,
            offset: 0,
            schema: tables.schema().clone(),
            detectors: OnceLock::new(),
        });
        Ok(tables)
    }

    /// The columns of all. One that a table lacks is null in its rows.
    pub(super) fn schema(&self) -> &Schema {
        &self.all.schema
    }

    /// Fails unless every table has this column, which one that a user has saved may lack.
    pub(super) fn need(&self, column: &str) -> Result<()> {
        match self.members.iter().find(|member| !member.has(column)) {
            Some(member) => bail!("{}: it has no column `{column}`, which is needed here", member.name),
            None => Ok(()),
        }
    }

    /// Whether some row that meets the condition has a value in such a column.
    pub(super) fn has_values(&self, name: &str) -> Result<bool> {
        let is_empty = |batch: DataFrame| Ok(batch.column(name)?.null_count() == batch.height());
        Ok(self.schema().contains(name) && !self.matching().map(&[name], is_empty, Ok)?)
    }

    /// How many rows there are, whatever the condition.
    pub(super) fn height(&self) -> usize {
        self.members.iter().map(|member| member.table.rows as usize).sum()
    }

    /// The member that has the row with this value of [`ROW`].
    pub(super) fn member_with(&self, row: IdxSize) -> Option<&Member> {
        self.members.iter().rfind(|member| member.offset <= row)
    }

    /// Adds a column that has a value for every row.
    pub(super) fn add(&mut self, column: Column) -> Result<()> {
        let name = column.name();
        ensure!(
            !self.schema().contains(name),
            usage(format!("there is already a column `{name}`: choose another name"))
        );
        self.all.schema.insert(name.clone(), column.dtype().clone());
        self.all.attached.push(column);
        Ok(())
    }

    /// Forgets all columns but these, and returns all that there were.
    pub(super) fn keep_columns(&mut self, names: &[&str]) -> Schema {
        let all = self.all.schema.clone();
        self.all.schema.retain(|name, _| names.contains(&name.as_str()));
        all
    }

    /// From here on, only the rows that meet this SQL condition are read.
    pub fn restrict(&mut self, text: &str) -> Result<()> {
        let condition = condition::parse(text, self.schema(), Some(self.all.clone()))?;
        condition.columns().iter().for_each(|name| self.note_if_skipped(name));
        self.condition = Some((text.into(), condition));
        Ok(())
    }

    pub(super) fn condition(&self) -> Option<&str> {
        self.condition.as_ref().map(|(text, _)| text.as_str())
    }

    /// The columns that the condition mentions.
    pub(super) fn mentioned(&self) -> Vec<PlSmallStr> {
        self.condition.iter().flat_map(|(_, condition)| condition.columns()).collect()
    }

    /// What to call all of them together.
    pub(super) fn name(&self) -> String {
        self.members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>().join(" + ")
    }

    /// The same for a page.
    pub(super) fn short_name(&self) -> String {
        let names = self.short_names();
        self.members.iter().map(|member| names.of(&member.name)).collect::<Vec<_>>().join(" + ")
    }

    /// What a page or a post calls the tables, and the files that went into them.
    pub(super) fn short_names(&self) -> ShortNames {
        let inputs = self.members.iter().flat_map(|member| &member.table.metadata.inputs);
        let names = inputs.map(|input| &input.name).chain(self.members.iter().map(|member| &member.name));
        let lists = self.lists.iter().map(|list| shared(&name_of(&list.path)).to_owned());
        ShortNames::new(names.cloned().chain(lists))
    }

    /// The positions that their flags are of, in words.
    pub(super) fn positions(&self) -> String {
        let afters: BTreeSet<_> =
            self.members.iter().map(|member| member.table.has_metadata.then(|| member.after())).collect();
        let unknown = || "a position that is no longer known".into();
        afters
            .into_iter()
            .map(|after| after.map_or_else(unknown, position_searched))
            .collect::<Vec<_>>()
            .join(" or ")
    }

    /// The type of a column that the user named.
    pub(super) fn column(&self, name: &str) -> Result<&DataType> {
        let names = || self.schema().iter_names().map(PlSmallStr::as_str);
        let kind = self.schema().get(name).ok_or_else(|| no_column(name, names()))?;
        self.note_if_skipped(name);
        Ok(kind)
    }

    /// Why [`matching`](Self::matching) has null in the columns of kin, though some file has those columns.
    pub(super) fn kin_loss(&self) -> Option<String> {
        let has_column = |member: &Member| KIN_COLUMNS.iter().any(|name| member.has(name));
        let cause = match self.members.len() {
            1 => "kin groups are not found across the parts of a table, so",
            _ => "each table has kin groups of its own, so where the tables count as one,",
        };
        (self.all.hides_kin && self.members.iter().any(has_column)).then(|| {
            format!(
                "{}: {cause} `kin_group` and `kin_size` are null; \
                 `trawl scan ... --with kin -o all.parquet` joins them and finds the groups",
                self.name()
            )
        })
    }

    /// Warns of a column that is null for want of a detector, lest an empty answer pass for "none".
    pub(super) fn note_if_skipped(&self, column: &str) {
        if let Some(cause) = self.kin_loss().filter(|_| KIN_COLUMNS.contains(&column)) {
            return self.note(cause);
        }
        for member in &self.members {
            let name = &member.name;
            if let Some(family) = member.skipped(column) {
                self.note(format!(
                    "{name} was scanned without the {family} detectors, so `{column}` is null in every row: \
                     neither true nor false"
                ));
            } else if !member.has(column) && !self.all.attached.iter().any(|own| own.name() == column) {
                self.note(format!("{name} has no column `{column}`, so it is null in those rows"));
            }
        }
    }

    /// The yes-or-no columns.
    pub(super) fn flags(&self) -> Vec<String> {
        self.schema().iter().filter(|(_, kind)| kind.is_bool()).map(|(name, _)| name.to_string()).collect()
    }

    /// The rows that meet the condition.
    pub(super) fn matching(&self) -> Rows {
        self.all.with_filter(self.condition.as_ref().map(|(_, condition)| condition.filter()))
    }

    /// Those of one member.
    pub(super) fn matching_in(&self, member: &Member) -> Rows {
        let own = member.offset..member.offset + member.table.rows as IdxSize;
        let mut rows = self.matching();
        rows.pieces.retain(|piece| own.contains(&piece.first));
        rows.hides_kin = !member.has_kin();
        rows
    }

    /// The rows with these values of [`ROW`], which differ, in the order given.
    pub(super) fn only(&self, rows: &[IdxSize]) -> Rows {
        self.all.only(rows)
    }

    /// The files that are read.
    pub fn paths(&self) -> Vec<PathBuf> {
        let parts =
            self.members.iter().flat_map(|member| &member.table.parts).map(|part| part.path.as_path());
        parts
            .chain(self.lists.iter().map(Attached::file))
            .map(Into::into)
            .chain(self.beside.clone())
            .collect()
    }

    /// Tells the user what they should know, though the answer stands.
    pub(super) fn note(&self, note: impl Into<Message>) {
        say(&self.observer, note);
    }
}

fn say(observer: &Observer, note: impl Into<Message>) {
    observer.note(note.into());
}

fn is_same(one: &Path, other: &Path) -> bool {
    // Opening a pipe to find out could wait for ever.
    let is_plain = |path: &Path| path.is_file() || path.is_dir();
    is_plain(one) && is_plain(other) && same_file::is_same_file(one, other).unwrap_or(false)
}

impl Member {
    pub fn has(&self, column: &str) -> bool {
        self.schema.contains(column)
    }

    /// Whether it has kin groups that were found over all its rows.
    pub fn has_kin(&self) -> bool {
        KIN_COLUMNS.iter().any(|name| self.has(name)) && is_one_file(&self.table.parts)
    }

    /// The scan's `--after`.
    pub fn after(&self) -> Option<Rating> {
        self.table.metadata.after()
    }

    pub(crate) fn skips(&self, family: Family) -> bool {
        let run = self.table.metadata.options.get("families").and_then(|run| run.as_array());
        run.is_some_and(|run| !run.iter().any(|name| name == family.name()))
    }

    /// The family that would have filled this column, if the scan left it out.
    pub fn skipped(&self, column: &str) -> Option<Family> {
        let of_flag = Flag::ALL.iter().find(|flag| flag.name() == column).map(|flag| flag.family());
        let of_flag = of_flag.filter(|family| Family::DEFAULT.contains(family));
        let of_count =
            || Family::DEFAULT.iter().copied().find(|family| family.eliminations_column() == Some(column));
        let is_skipped = |family: &Family| self.skips(*family);
        let of_any =
            || Family::DEFAULT.iter().copied().find(|family| column == "any_pattern" && is_skipped(family));
        of_flag.or_else(of_count).or_else(of_any).filter(is_skipped)
    }

    /// Those that give the findings behind its columns.
    pub fn detectors(&self) -> Result<Arc<Detectors>> {
        if let Some(known) = self.detectors.get() {
            return Ok(known.clone());
        }
        let detectors = self.table.metadata.detectors().with_context(|| self.name.clone())?;
        Ok(self.detectors.get_or_init(|| detectors.into()).clone())
    }
}

/// The position that a scan with this `--after` searches, in words.
pub(super) fn position_searched(after: Option<Rating>) -> String {
    match after {
        Some(rating) => format!("the position that the steps up to {rating} leave"),
        None => "the position that basics leave".into(),
    }
}
