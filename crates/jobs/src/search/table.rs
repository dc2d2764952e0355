//! The finds as a table: a scan's rows, each with its origin.
//!
//! Parquet can't be appended to, so each save writes the table anew from the last one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::{RecordBatch, new_null_array};
use arrow_schema::{FieldRef, Schema, SchemaRef};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use trawl_engine::catalogue::Catalogue;
use trawl_engine::grid::Puzzle;
use trawl_store::input::{PENCIL_MARKS, hex};
use trawl_store::output::{Draft, Output};
use trawl_store::part::Part;
use trawl_store::table::{self, Column, FileWriter, Metadata, Row};

use super::hunt::{Find, Origin};
use crate::scan;

pub(super) struct FindsTable {
    output: Output,
    path: PathBuf,
    columns: Vec<Column<Row>>,
    of_origin: Vec<Column<Origin>>,
    schema: SchemaRef,
    metadata: Metadata,
    /// The rows' `source`, once there is a find.
    source: Option<Arc<str>>,
    /// How many of the file's rows are kept.
    kept: usize,
    /// The finds since the last save.
    rows: Vec<Row>,
    origins: Vec<Origin>,
    is_saved: bool,
}

impl FindsTable {
    /// `search` has the options of the search, for the metadata.
    pub fn new(
        output: &Output,
        path: &Path,
        catalogue: &Arc<Catalogue>,
        search: &Map<String, Value>,
    ) -> Self {
        let columns = table::columns(catalogue, &[]);
        let mut of_origin = vec![Column::grid("parent", |origin: &Origin| Some(origin.parent))];
        if search.contains_key("--maximize") {
            of_origin.push(Column::rating("score", |origin: &Origin| origin.score));
            of_origin.push(Column::number("tested", |origin: &Origin| origin.tested.map(u64::cast_signed)));
        }
        let schemas = [table::schema(&columns), table::schema(&of_origin)];
        let fields: Vec<_> = schemas.iter().flat_map(|schema| schema.fields()).cloned().collect();
        let mut options =
            scan::Options { catalogue: catalogue.clone(), findings: None, after: None, timeout: None }
                .describe();
        options.insert("search".into(), search.clone().into());
        Self {
            output: output.clone(),
            path: path.into(),
            columns,
            of_origin,
            schema: Arc::new(Schema::new(fields)),
            metadata: Metadata::new(options, None, Vec::new()).listing(catalogue),
            source: None,
            kept: 0,
            rows: Vec::new(),
            origins: Vec::new(),
            is_saved: false,
        }
    }

    fn read(&self, columns: &[&str], mut take: impl FnMut(RecordBatch) -> Result<()>) -> Result<()> {
        let part = Part::open(&self.path)?;
        // No find has pencil marks, so a table may lack that column.
        let [stored, own] = [part.schema(), &self.schema]
            .map(|schema| schema.fields().iter().filter(|field| field.name() != PENCIL_MARKS));
        ensure!(stored.eq(own), "it has other columns");
        for group in 0..part.groups().count() {
            part.read(group, columns, None)?.into_iter().try_for_each(&mut take)?;
        }
        Ok(())
    }

    /// The puzzles in the file, if every row has one.
    pub fn puzzles(&self) -> Result<Option<Vec<Puzzle>>> {
        let mut puzzles = Vec::new();
        self.read(&["puzzle"], |batch| {
            puzzles
                .extend(batch.column(0).as_string::<i32>().iter().map(|text| text?.parse::<Puzzle>().ok()));
            Ok(())
        })?;
        Ok(puzzles.into_iter().collect())
    }

    /// A name that tells this search's rows from another's, so that their tables can be merged. The
    /// first find stands for `--subtract`, which is not among the options since it may change.
    fn source_of(&self, first: &Puzzle) -> Arc<str> {
        let search = format!("{} {first}", self.metadata.options["search"]);
        format!("search {}", &hex(Sha256::new_with_prefix(search))[..8]).into()
    }

    /// New finds are to follow these, which are the first rows of the file.
    pub fn keep(&mut self, finds: &[Puzzle]) {
        self.source = finds.first().map(|first| self.source_of(first));
        self.kept = finds.len();
    }

    pub fn push(&mut self, Find { row, origin, puzzle }: Find) {
        let mut row = row.expect("the finds for a table have whole rows");
        row.record.source = self.source.clone().unwrap_or_else(|| self.source_of(&puzzle));
        self.source = Some(row.record.source.clone());
        row.record.line = (self.kept + self.rows.len() + 1) as u64;
        self.rows.push(row);
        self.origins.push(origin);
        self.is_saved = false;
    }

    pub fn save(&mut self) -> Result<()> {
        if self.is_saved {
            return Ok(());
        }
        let mut file = self.output.begin()?;
        self.write(&mut file)?;
        file.finish()?;
        (self.kept, self.is_saved) = (self.kept + self.rows.len(), true);
        self.rows.clear();
        self.origins.clear();
        Ok(())
    }

    fn write(&self, file: &mut Draft) -> Result<()> {
        let (mut writer, mut left) = (FileWriter::new(file, self.schema.clone())?, self.kept);
        if left > 0 {
            let names: Vec<_> = self.schema.fields().iter().map(|field| field.name().as_str()).collect();
            self.read(&names, |batch| {
                let rows = batch.num_rows().min(left);
                left -= rows;
                let array = |field: &FieldRef| match batch.column_by_name(field.name()) {
                    Some(array) => array.slice(0, rows),
                    None => new_null_array(field.data_type(), rows),
                };
                writer.write(&RecordBatch::try_new(
                    self.schema.clone(),
                    self.schema.fields().iter().map(array).collect(),
                )?)
            })?;
            ensure!(left == 0, "{}: it has lost rows during the search", self.path.display());
        }
        let arrays = self.columns.iter().map(|column| column.values(&self.rows));
        let arrays = arrays.chain(self.of_origin.iter().map(|column| column.values(&self.origins))).collect();
        writer.write(&RecordBatch::try_new(self.schema.clone(), arrays)?)?;
        writer.finish(Some(&self.metadata), None)
    }
}
