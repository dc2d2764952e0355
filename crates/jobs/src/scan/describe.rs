//! The metadata of a scan's table.

use anyhow::Result;
use trawl_store::input::{Encoding, Inputs};
use trawl_store::names::{name_of, shared};
use trawl_store::table::{Metadata, Step};

use super::old::{Census, Old};
use super::{Options, Scan};

impl Scan<'_> {
    /// Whether the old rows may be fewer than those of their inputs, a lone shard aside.
    pub(super) fn leaves_rows_out(&self, old: &Old) -> bool {
        let mut steps = old.tables.iter().flat_map(|table| &table.metadata.steps);
        self.request.puzzles.condition.is_some()
            || steps.any(|step| step.picked)
            || old.shard().is_none() && old.lacks_shards()
    }

    pub(super) fn metadata(
        &self,
        options: &Options,
        old: &Old,
        census: &Census,
        inputs: &Inputs,
    ) -> Result<Metadata> {
        let new = inputs.fingerprints()?;
        // A shard that only gains columns is still that shard.
        let old_shard = old.shard().filter(|_| inputs.is_empty() && self.request.shard.is_none());
        let tables =
            old.tables.iter().map(|table| table.stored.fingerprints()).collect::<Result<Vec<_>, _>>()?;
        let missing = census.missing.iter().flat_map(|&index| &options.catalogue.entries()[index].columns);
        let step = Step {
            version: env!("CARGO_PKG_VERSION").into(),
            tables: tables.concat(),
            condition: self.request.puzzles.condition.as_ref().map(|condition| condition.text.clone()),
            picked: self.leaves_rows_out(old) || old.shard() != old_shard,
            inputs: new.iter().map(|input| input.name.clone()).collect(),
            known: self.request.skip_known.then_some(0),
            columns: missing.map(|column| column.name.clone()).collect(),
            attached: self
                .request
                .attach
                .iter()
                .map(|list| (list.name.clone(), shared(&name_of(&list.path)).into()))
                .collect(),
        };
        let mut metadata =
            Metadata::new(options.describe(), self.request.shard.or(old_shard), [old.inputs(), new].concat());
        let encoding = self.request.puzzles.reading.encoding;
        metadata
            .options
            .extend((encoding != Encoding::default()).then(|| ("encoding".into(), encoding.name().into())));
        metadata.steps.extend(old.tables.iter().flat_map(|table| table.metadata.steps.clone()));
        metadata.steps.extend(
            (!old.tables.is_empty()
                || self.request.puzzles.condition.is_some()
                || !self.request.attach.is_empty())
            .then_some(step),
        );
        Ok(metadata.listing(&options.catalogue))
    }
}
