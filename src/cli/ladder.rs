//! The options with which `solve` and `rate` choose their techniques.

use anyhow::{Context, Result};
use trawl_engine::techniques::{Group, Rating, Technique};
use trawl_jobs::Techniques;

use super::arguments::PatternArgs;

#[derive(clap::Args)]
#[command(mut_arg("patterns", |arg| arg.help("Use the patterns of this file as techniques, of the family `file`. A level uses the guardians of its impossible patterns")))]
pub(super) struct LadderArgs {
    /// Use these patterns as techniques: exocet, loop, rank0, symmetry, tridagon, exotic (those five), or impossible
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = Group::named)]
    enable: Vec<&'static [Group]>,

    /// Leave out these techniques: locked, subsets, fish, wings, uniqueness, exclusion, chains,
    /// forcing, dynamic, nested, or a family of patterns
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = Techniques::dispensable)]
    disable: Vec<&'static [Group]>,

    #[command(flatten)]
    patterns: PatternArgs,

    /// Give a pattern or a family of patterns another rating, as in junior_exocet=9.4
    #[arg(long, value_name = "NAME=RATING", value_delimiter = ',', value_parser = exotic_rating)]
    exotic_rating: Vec<(Vec<Technique>, Rating)>,
}

fn exotic_rating(text: &str) -> Result<(Vec<Technique>, Rating)> {
    let (name, rating) = text.split_once('=').context("write it as NAME=RATING")?;
    Ok((Techniques::exotic(name)?, rating.parse()?))
}

impl LadderArgs {
    pub fn get(self) -> Techniques {
        Techniques {
            enable: self.enable.concat(),
            disable: self.disable.concat(),
            patterns: self.patterns.get(),
            exotic_ratings: self.exotic_rating,
        }
    }
}
