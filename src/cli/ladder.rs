//! The options with which `solve` and `rate` choose their techniques.

use std::path::Path;

use anyhow::{Context, Result, bail};
use trawl_engine::rate::Ladder;
use trawl_engine::techniques::{Group, Rating, Technique};

use super::Usage;
use super::arguments::PatternArgs;

#[derive(clap::Args)]
#[command(mut_arg("patterns", |arg| arg.help("Use the patterns of this file as techniques, of the family `file`")))]
pub(super) struct LadderArgs {
    /// Use these patterns as techniques: exocet, loop, rank0, symmetry, tridagon, exotic (those five), or impossible
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = Group::named)]
    enable: Vec<&'static [Group]>,

    /// Leave out these techniques: locked, subsets, fish, wings, uniqueness, exclusion, chains,
    /// forcing, dynamic, nested, or a family of patterns
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = dispensable)]
    disable: Vec<&'static [Group]>,

    #[command(flatten)]
    patterns: PatternArgs,

    /// Give a pattern or a family of patterns another rating, as in junior_exocet=9.4
    #[arg(long, value_name = "NAME=RATING", value_delimiter = ',', value_parser = exotic_rating)]
    exotic_rating: Vec<(Vec<Technique>, Rating)>,
}

fn dispensable(name: &str) -> Result<&'static [Group]> {
    match Group::named(name)? {
        [Group::Singles] => bail!("singles can't be disabled, for they place the digits"),
        families => Ok(families),
    }
}

fn exotic_rating(text: &str) -> Result<(Vec<Technique>, Rating)> {
    let (name, rating) = text.split_once('=').context("write it as NAME=RATING")?;
    let techniques: Vec<Technique> = match Group::named(name) {
        Ok(families) => {
            Technique::ALL.iter().copied().filter(|known| families.contains(&known.group())).collect()
        }
        Err(_) => vec![name.parse()?],
    };
    if !techniques.iter().all(|technique| technique.is_exotic()) {
        bail!("{name} is not exotic, and keeps Sudoku Explainer's rating");
    }
    Ok((techniques, rating.parse()?))
}

impl LadderArgs {
    /// Whether none of them was given.
    pub fn is_empty(&self) -> bool {
        self.enable.is_empty()
            && self.disable.is_empty()
            && self.patterns.is_empty()
            && self.exotic_rating.is_empty()
    }

    /// `output` is about to be written.
    pub fn apply(&self, ladder: Ladder, output: Option<&Path>) -> Result<Ladder> {
        let (ladder, defined) = (ladder.with(&self.enable.concat()), self.patterns.read(output)?);
        if ladder.has(Group::File) && defined.names().is_empty() {
            bail!(Usage("the family `file` needs --patterns".into()));
        }
        let mut ladder = ladder.with_patterns(defined).without(&self.disable.concat());
        for (techniques, rating) in &self.exotic_rating {
            if !techniques.iter().any(|technique| ladder.has(technique.group())) {
                let family = techniques[0].group().name();
                return Err(Usage(format!("--exotic-rating has no effect without --enable {family}")).into());
            }
            ladder =
                techniques.iter().fold(ladder, |ladder, &technique| ladder.with_rating(technique, *rating));
        }
        Ok(ladder)
    }
}
