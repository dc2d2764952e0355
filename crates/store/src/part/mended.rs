//! How the values that are read from a file differ from those that it stores.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{ArrayRef, BooleanArray, RecordBatch, StringArray};
use arrow_schema::{Field, Schema};
use arrow_select::nullif::nullif;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use trawl_engine::record::is_rating;

/// The columns on Sudoku Explainer's scale. Where they hold 0.0 or 20.0, they are read as null.
const RATINGS: [&str; 7] = ["er", "ep", "ed", "own_er", "own_ep", "own_ed", "exotic_er"];

#[derive(Clone, Debug, Default)]
pub struct Mending {
    /// Columns that are read as if the file lacked them.
    pub hidden: HashSet<String>,
    /// New names for the files that `source` names.
    pub sources: HashMap<String, String>,
}

impl Mending {
    pub(super) fn apply(&self, batch: RecordBatch) -> Result<RecordBatch> {
        let (mut fields, mut columns) = (batch.schema_ref().fields().to_vec(), batch.columns().to_vec());
        for (field, array) in fields.iter_mut().zip(&mut columns) {
            if RATINGS.contains(&field.name().as_str()) {
                *field = Arc::new(Field::clone(field).with_nullable(true));
                *array = without_marks(array)?;
            } else if field.name() == "source" && !self.sources.is_empty() {
                *array = array.as_string_opt().map_or(array.clone(), |old| Arc::new(self.renamed(old)));
            }
        }
        Ok(if columns.is_empty() {
            batch
        } else {
            RecordBatch::try_new(Schema::new(fields).into(), columns)?
        })
    }

    /// After a file's name may come its number, a member's name, or the place of a puzzle on its line.
    fn renamed(&self, old: &StringArray) -> StringArray {
        let (mut new, mut last) = (StringBuilder::new(), (None, None));
        for source in old {
            if source != last.0 {
                let name = source.map(|source| {
                    let ends = source.rmatch_indices(['/', ' ', '#']).map(|(end, _)| end);
                    let cut = |end| Some(self.sources.get(&source[..end])?.clone() + &source[end..]);
                    [source.len()].into_iter().chain(ends).find_map(cut).unwrap_or_else(|| source.into())
                });
                last = (source, name);
            }
            new.append_option(last.1.as_ref());
        }
        new.finish()
    }

    /// Whether a chunk is certain to be read as it is stored.
    pub(super) fn leaves(&self, chunk: &ColumnChunkMetaData) -> bool {
        let name = chunk.column_path().parts()[0].as_str();
        match chunk.statistics() {
            _ if self.hidden.contains(name) => false,
            _ if !RATINGS.contains(&name) => name != "source" || self.sources.is_empty(),
            Some(Statistics::Double(range)) => {
                range.min_opt().is_none_or(|&least| least > 0.0)
                    && range.max_opt().is_none_or(|&most| most < 20.0)
            }
            _ => false,
        }
    }
}

fn without_marks(array: &ArrayRef) -> Result<ArrayRef> {
    let marks = match (array.as_primitive_opt::<Float64Type>(), array.as_primitive_opt::<Float32Type>()) {
        (Some(reals), _) => BooleanArray::from_unary(reals, |real| !is_rating(real)),
        (_, Some(reals)) => BooleanArray::from_unary(reals, |real| !is_rating(real.into())),
        _ => return Ok(array.clone()),
    };
    Ok(if marks.true_count() == 0 { array.clone() } else { nullif(array, &marks)? })
}
