//! Whether two sources rate on one scale, so that their differences mean something.

use anyhow::Result;
use polars::prelude::*;
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use trawl_engine::record::is_rating;
use trawl_store::table::Kind;

use crate::Tables;
use crate::list::{number, table_column};
use crate::names::usual_type;

/// What the user says of the scales.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Scales {
    /// Give differences
    Same,
    /// Compare ranks, and give the cross table
    Different,
}

/// What can be told of a source's scale.
pub(super) struct Scale {
    has_decimals: bool,
    /// pandas stores whole numbers as reals if one is missing, so only a user's values tell.
    is_users: bool,
    /// What its whole numbers count. A file does not say, and nor does a column that the user added.
    unit: Option<String>,
}

impl Scale {
    pub fn new(name: &str, tables: &Tables) -> Self {
        let list = tables.lists.iter().find(|list| list.columns.iter().any(|own| own == name));
        let column = match list {
            Some(list) => table_column(&list.path).map(|(_, column)| column),
            None => Some(name),
        };
        let is_ours =
            |column: &&str| usual_type(Kind::Puzzles, column).is_some() || column.starts_with("guardians_");
        let unit = column.filter(is_ours).map(|column| match column {
            "clues" | "unsolved" => "cells",
            _ if column.ends_with("_eliminations") || column.starts_with("floors_") => "candidates",
            "b_rating" | "w_rating" | "gw_rating" | "gb_rating" => "lengths",
            _ if column.ends_with("_level") => "levels",
            other => other,
        });
        let is_real = tables.schema().get(name).is_some_and(DataType::is_float);
        // trawl itself stores whole numbers as such.
        let is_resaved = tables.members.iter().any(|member| !member.table.has_metadata);
        let is_users = is_resaved && list.is_none() && unit.is_none();
        Self { has_decimals: is_real && !is_users, is_users, unit: unit.map(Into::into) }
    }

    /// A column of text shows its decimals only in its values, and so does a user's column of reals.
    pub fn see(&mut self, column: &Column) {
        let has_point = |texts: &StringChunked| texts.iter().flatten().any(|text| text.contains(['.', ',']));
        let has_fraction = |reals: &Float64Chunked| reals.iter().flatten().any(|real| real.fract() > 0.0);
        self.has_decimals = self.has_decimals
            || column.try_str().is_some_and(has_point)
            || self.is_users && column.try_f64().is_some_and(has_fraction);
    }

    /// A column's ratings. On a scale of whole numbers, such as a depth, 0 is a value like any other.
    pub fn ratings(&self, column: &Column) -> Result<Vec<Option<f64>>> {
        if let Some(texts) = column.try_str() {
            let rating =
                |text: &str| number(text).filter(|&value| is_rating(value) || !text.contains(['.', ',']));
            return Ok(texts.iter().map(|text| text.and_then(rating)).collect());
        }
        let is_value = |&value: &f64| is_rating(value) || !self.has_decimals && value.is_finite();
        Ok(column.cast(&DataType::Float64)?.f64()?.iter().map(|value| value.filter(is_value)).collect())
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.has_decimals == other.has_decimals && (self.has_decimals || !self.counts_other_than(other))
    }

    /// Whether both are known to count something, and not the same thing.
    pub fn counts_other_than(&self, other: &Self) -> bool {
        self.unit.as_ref().zip(other.unit.as_ref()).is_some_and(|(own, other)| own != other)
    }
}
