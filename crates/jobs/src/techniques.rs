//! The techniques that `solve` and `rate` are asked to use.

use anyhow::{Result, bail, ensure};
use trawl_engine::patterns::Defined;
use trawl_engine::rate::Ladder;
use trawl_engine::techniques::{Group, Rating, Technique};
use trawl_store::input::Input;
use trawl_work::{Observer, message, usage};

use crate::checks::Given;
use crate::patterns::definitions;

/// How they differ from a ladder's own.
#[derive(Clone, Default)]
pub struct Techniques {
    pub enable: Vec<Group>,
    pub disable: Vec<Group>,
    /// Pattern files, whose patterns become techniques.
    pub patterns: Vec<Input>,
    pub exotic_ratings: Vec<(Vec<Technique>, Rating)>,
}

impl Techniques {
    /// The groups that a name stands for, if they may be disabled.
    pub fn dispensable(name: &str) -> Result<&'static [Group]> {
        match Group::named(name)? {
            [Group::Singles] => bail!("singles can't be disabled, for they place the digits"),
            groups => Ok(groups),
        }
    }

    /// The techniques that a name stands for, if they may be given another rating.
    pub fn exotic(name: &str) -> Result<Vec<Technique>> {
        let techniques: Vec<Technique> = match Group::named(name) {
            Ok(groups) => {
                Technique::ALL.iter().copied().filter(|known| groups.contains(&known.group())).collect()
            }
            Err(_) => vec![name.parse()?],
        };
        let is_exotic = techniques.iter().all(|technique| technique.is_exotic());
        ensure!(is_exotic, "{name} is not exotic, and keeps Sudoku Explainer's rating");
        Ok(techniques)
    }

    pub(crate) fn options(&self) -> [Given; 4] {
        [
            ("enable", !self.enable.is_empty()),
            ("disable", !self.disable.is_empty()),
            ("exotic_rating", !self.exotic_ratings.is_empty()),
            ("patterns", !self.patterns.is_empty()),
        ]
    }

    pub(crate) fn apply(&self, ladder: Ladder, observer: &Observer) -> Result<Ladder> {
        let (ladder, defined) =
            (ladder.with(&self.enable), Defined::new(definitions(&self.patterns, observer)?));
        let lacks_patterns = ladder.has(Group::File) && defined.names().is_empty();
        ensure!(!lacks_patterns, usage(message!("the family `file` needs ", [patterns])));
        let mut ladder = ladder.with_patterns(defined).without(&self.disable);
        for (techniques, rating) in &self.exotic_ratings {
            if !techniques.iter().any(|technique| ladder.has(technique.group())) {
                let group = techniques[0].group().name();
                bail!(usage(message!([exotic_rating], " has no effect without ", [enable], " {group}")));
            }
            ladder =
                techniques.iter().fold(ladder, |ladder, &technique| ladder.with_rating(technique, *rating));
        }
        Ok(ladder)
    }
}
