//! The tables that a command names, read as one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use polars::prelude::*;

use super::Note;
use super::attach::Attached;
use super::condition::Condition;
use super::engine::{self, NoColumn};
use crate::grid::Puzzle;
use crate::patterns::{Family, Flag};
use crate::table::{Kind, Metadata, Table};
use crate::techniques::Rating;
use crate::usage::Usage;

/// The column of each row's place among all the tables, counted from 0. Users never see it.
pub(super) const ROW: &str = "#row";

/// One table: a file, or a folder of parts.
pub(super) struct Member {
    /// As the user named it.
    pub name: String,
    pub table: Table,
    /// The rows of the tables before it.
    pub offset: IdxSize,
    frame: LazyFrame,
    schema: SchemaRef,
}

pub(crate) struct Tables {
    pub(super) members: Vec<Member>,
    /// The columns of all. One that a table lacks is null in its rows.
    pub(super) schema: Schema,
    /// Columns from outside, with a value for every row.
    attached: Vec<Column>,
    /// The lists that they came from.
    pub(super) lists: Vec<Attached>,
    condition: Option<(String, Condition)>,
    pub(super) note: Note,
}

impl Tables {
    pub fn open(paths: &[PathBuf], kind: Kind, note: Note) -> Result<Self> {
        let (mut members, mut schema) = (Vec::<Member>::new(), Schema::default());
        let mut rows: IdxSize = 0;
        for (index, path) in paths.iter().enumerate() {
            let name = path.display().to_string();
            let table = Table::open(path, kind)?;
            ensure!(!paths[..index].iter().any(|other| is_same(other, path)), "{name}: given twice");
            let same_rows = members.iter().find(|other| {
                let (own, other) = (&table, &other.table);
                // A shard beside a copy of itself, or beside the whole of its scan.
                let shards = [own.metadata.shard, other.metadata.shard];
                own.metadata.difference(&other.metadata).is_none()
                    && match shards {
                        [Some(one), Some(another)] => one == another,
                        [one, another] => one != another,
                    }
            });
            if let Some(other) = same_rows {
                bail!("{name}: its rows are in {} too", other.name);
            }
            if let Some(shard) = table.metadata.shard {
                note(&format!("{name} is only shard {shard} of its scan; its folder reads as the whole"));
            }
            let frame = engine::scan(&table.parts).with_context(|| name.clone())?;
            let own = engine::schema(&frame).with_context(|| name.clone())?;
            for (column, kind) in own.iter() {
                if let Some(other) = schema.insert(column.clone(), kind.clone()).filter(|other| other != kind)
                {
                    bail!("{name}: the column `{column}` holds {kind}, but {other} in an earlier table");
                }
            }
            let offset = rows;
            let total = IdxSize::try_from(table.rows).ok().and_then(|own| own.checked_add(offset));
            rows = total.with_context(|| format!("at most {} rows can be read at once", IdxSize::MAX))?;
            members.push(Member { name, table, offset, frame, schema: own });
        }
        if members.iter().any(|member| member.after() != members[0].after()) {
            note("the tables were scanned with different --after, so their flags are of different positions");
        }
        Ok(Self { members, schema, attached: Vec::new(), lists: Vec::new(), condition: None, note })
    }

    /// In place of a table: a row for each entry of a list, with its place and any puzzle.
    pub(super) fn of_list(
        path: &Path,
        puzzles: Option<Vec<Puzzle>>,
        lines: &[u64],
        note: Note,
    ) -> Result<Self> {
        let (name, rows) = (path.display().to_string(), lines.len());
        let puzzles = (0..rows).map(|row| Some(puzzles.as_ref()?[row].to_string()));
        let columns = vec![
            StringChunked::full("source".into(), &name, rows).into_column(),
            Column::new("line".into(), lines.iter().map(|&line| line as i64).collect::<Vec<_>>()),
            puzzles.collect::<StringChunked>().with_name("puzzle".into()).into_column(),
        ];
        let frame = DataFrame::new(rows, columns)?;
        let metadata = Metadata::new(Default::default(), None, Vec::new());
        let table = Table { parts: Vec::new(), metadata, rows: rows as u64 };
        let member = Member { name, table, offset: 0, schema: frame.schema().clone(), frame: frame.lazy() };
        let schema = Schema::clone(&member.schema);
        Ok(Self { schema, members: vec![member], ..Self::open(&[], Kind::Puzzles, note)? })
    }

    /// Whether some row that meets the condition has a value in such a column.
    pub(super) fn has_values(&self, name: &str) -> Result<bool> {
        let first =
            || engine::collect(self.frame()?.filter(col(name).is_not_null()).select([col(name)]).limit(1));
        Ok(self.schema.contains(name) && first()?.height() > 0)
    }

    /// How many rows there are, whatever the condition.
    pub(super) fn rows(&self) -> usize {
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
            !self.schema.contains(name),
            Usage(format!("there is already a column `{name}`: choose another name"))
        );
        self.schema.insert(name.clone(), column.dtype().clone());
        self.attached.push(column);
        Ok(())
    }

    /// From here on, only the rows that meet this SQL condition are read.
    pub fn restrict(&mut self, text: &str) -> Result<()> {
        let condition = Condition::new(text, &self.schema)?;
        condition.columns().iter().for_each(|name| self.note_if_skipped(name));
        self.condition = Some((text.into(), condition));
        Ok(())
    }

    pub(super) fn condition(&self) -> Option<&str> {
        self.condition.as_ref().map(|(text, _)| text.as_str())
    }

    /// The columns that the condition mentions.
    pub(super) fn mentioned(&self) -> Vec<String> {
        self.condition.iter().flat_map(|(_, condition)| condition.columns()).collect()
    }

    /// What to call all of them together.
    pub(super) fn name(&self) -> String {
        self.members.iter().map(|member| member.name.as_str()).collect::<Vec<_>>().join(" + ")
    }

    /// The positions that their flags are of, in words.
    pub(super) fn positions(&self) -> String {
        let afters: BTreeSet<_> = self.members.iter().map(Member::after).collect();
        afters.into_iter().map(position_searched).collect::<Vec<_>>().join(" or ")
    }

    /// The type of a column that the user named.
    pub(super) fn column(&self, name: &str) -> Result<&DataType> {
        let kind =
            self.schema.get(name).ok_or_else(|| NoColumn(name.into()).among(self.schema.iter_names()))?;
        self.note_if_skipped(name);
        Ok(kind)
    }

    /// Warns of a column that is null for want of a detector, lest an empty answer pass for "none".
    pub(super) fn note_if_skipped(&self, column: &str) {
        for member in &self.members {
            let name = &member.name;
            if let Some(family) = member.skipped(column) {
                (self.note)(&format!(
                    "{name} was scanned without the {family} detectors, so `{column}` is null in every row: \
                     neither true nor false"
                ));
            } else if !member.has(column) && self.attached(column).is_none() {
                (self.note)(&format!("{name} has no column `{column}`, so it is null in those rows"));
            }
        }
    }

    fn attached(&self, name: &str) -> Option<&Column> {
        self.attached.iter().find(|column| column.name() == name)
    }

    /// The yes-or-no columns.
    pub(super) fn flags(&self) -> Vec<String> {
        self.schema.iter().filter(|(_, kind)| kind.is_bool()).map(|(name, _)| name.to_string()).collect()
    }

    /// Every column but [`ROW`].
    pub(super) fn columns(&self) -> Vec<Expr> {
        self.schema.iter_names().cloned().map(col).collect()
    }

    /// A member's rows, whatever the condition, with all columns and [`ROW`].
    fn whole(&self, member: &Member) -> LazyFrame {
        let column = |(name, kind): (&PlSmallStr, &DataType)| match self.attached(name).cloned() {
            Some(values) => {
                let field = values.field().into_owned();
                let take = move |rows: Column| values.take(rows.idx()?);
                col(ROW).map(take, move |_, _| Ok(field.clone())).alias(name.clone())
            }
            None if member.has(name) => col(name.clone()),
            None => lit(NULL).cast(kind.clone()).alias(name.clone()),
        };
        let columns: Vec<_> = self.schema.iter().map(column).chain([col(ROW)]).collect();
        member.frame.clone().with_row_index(ROW, Some(member.offset)).select(columns)
    }

    /// A member's rows that meet the condition, with all columns and [`ROW`].
    pub(super) fn frame_of(&self, member: &Member) -> LazyFrame {
        self.condition.iter().fold(self.whole(member), |frame, (_, condition)| condition.filter(frame))
    }

    /// The same of all members, in order.
    pub(super) fn frame(&self) -> Result<LazyFrame> {
        engine::stack(self.members.iter().map(|member| self.frame_of(member)).collect())
    }

    /// The rows with these values of [`ROW`], in the table's order.
    pub(super) fn only(&self, rows: &[IdxSize]) -> Result<LazyFrame> {
        // Several times as fast as `is_in`, and the bound lets polars skip the row groups beyond it.
        let end = rows.iter().max().map_or(0, |last| last + 1);
        let mut bits = vec![0u64; end.div_ceil(64) as usize];
        rows.iter().for_each(|&row| bits[row as usize / 64] |= 1 << (row % 64));
        let test = move |rows: Column| {
            let is_set =
                |&row: &IdxSize| bits.get(row as usize / 64).is_some_and(|word| word >> (row % 64) & 1 == 1);
            let chunks = rows.idx()?.downcast_iter();
            let flags: Vec<_> = chunks.flat_map(|chunk| chunk.values_iter()).map(is_set).collect();
            Ok(Column::new(ROW.into(), flags))
        };
        let is_among = col(ROW).map(test, |_, _| Ok(Field::new(ROW.into(), DataType::Boolean)));
        let wanted = col(ROW).lt(lit(end)).and(is_among);
        engine::stack(self.members.iter().map(|member| self.whole(member).filter(wanted.clone())).collect())
    }

    /// Fails if the file at `path` is one that is being read, under any name.
    pub fn refuse_output(&self, path: &Path) -> Result<()> {
        let parts = self.members.iter().flat_map(|member| &member.table.parts).map(PathBuf::as_path);
        let mut inputs = parts.chain(self.lists.iter().map(Attached::file));
        ensure!(!inputs.any(|input| is_same(input, path)), "{}: the output is also an input", path.display());
        Ok(())
    }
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

    /// The scan's `--after`.
    pub fn after(&self) -> Option<Rating> {
        self.table.metadata.options.get("after")?.to_string().parse().ok()
    }

    /// The family that would have filled this column, if the scan left it out.
    pub fn skipped(&self, column: &str) -> Option<Family> {
        let of_flag = Flag::ALL.iter().find(|flag| flag.name() == column).map(|flag| flag.family());
        let of_count =
            || Family::ALL.iter().copied().find(|family| family.eliminations_column() == Some(column));
        let run = self.table.metadata.options.get("families")?.as_array()?;
        of_flag.or_else(of_count).filter(|family| !run.iter().any(|name| name == family.name()))
    }
}

/// The position that a scan with this `--after` searches, in words.
pub(super) fn position_searched(after: Option<Rating>) -> String {
    match after {
        Some(rating) => format!("the position that the steps up to {rating} leave"),
        None => "the position that basics leave".into(),
    }
}
