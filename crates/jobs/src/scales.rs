//! The scales that `rate` and `solve` are asked for.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use strum::{EnumMessage, IntoStaticStr, VariantArray};
use trawl_engine::braids;
use trawl_engine::catalogue::{Catalogue, Extra};
use trawl_engine::patterns::{Defined, Sought};
use trawl_work::{Message, Observer, message, usage};

use crate::Techniques;
use crate::checks::within;
use crate::patterns::definitions;

/// Three digits with three cells in a house have room for no more cells.
pub const MOST_MISSING: RangeInclusive<u64> = 0..=27;

#[derive(Clone, Copy, PartialEq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Scale {
    /// Sudoku Explainer's ER, EP and ED
    Explainer,
    /// Berthier's ratings by braids
    Braids,
    /// W, gW and gB together
    Whips,
    /// W, by whips
    W,
    /// gW, by whips with groups
    Gw,
    /// gB, by braids with groups
    Gb,
    /// Both levels together
    Levels,
    /// The level by whips on the guardians of tridagons
    TridagonLevel,
    /// The same with eleven's 630 impossible patterns too
    ImpossibleLevel,
}

/// How a level differs from Berthier's own. The patterns of files are among the [`Techniques`].
#[derive(Clone, Copy, Default)]
pub struct LevelOptions {
    pub groups: bool,
    pub cyclic: bool,
    /// So many cells of any impossible pattern may lack a digit.
    pub all_impossible: Option<usize>,
}

impl Scale {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it stands for several, and so has no one path.
    pub fn is_several(self) -> bool {
        matches!(self, Self::Whips | Self::Levels)
    }

    /// Those of Berthier's that it stands for. An option that it has no use for is refused.
    pub(crate) fn of_chains(
        self,
        options: LevelOptions,
        techniques: &Techniques,
        observer: &Observer,
    ) -> Result<Vec<braids::Scale>> {
        let (LevelOptions { groups, cyclic, all_impossible }, name) = (options, self.name());
        within("all_impossible", all_impossible, MOST_MISSING)?;
        let is_level = matches!(self, Self::Levels | Self::TridagonLevel | Self::ImpossibleLevel);
        let of_levels =
            [("groups", groups), ("cyclic", cyclic), ("all_impossible", all_impossible.is_some())];
        if let Some((option, _)) = of_levels.into_iter().find(|&(_, is_given)| is_given && !is_level) {
            return Err(usage(Message::default().option(option).and(message!(
                " goes with a level, such as ",
                [scale],
                " impossible-level"
            ))));
        }
        let is_refused = |&(option, is_given): &(&str, bool)| {
            is_given && self != Self::Explainer && !(is_level && option == "patterns")
        };
        if let Some((option, _)) = techniques.options().into_iter().find(is_refused) {
            return Err(usage(Message::default().option(option).and(message!(
                " does not go with ",
                [scale],
                " {name}"
            ))));
        }
        let defined = (is_level && !techniques.patterns.is_empty())
            .then(|| definitions(&techniques.patterns, observer));
        let defined = defined.transpose()?.map(Defined::new);
        defined.iter().try_for_each(has_impossible)?;
        let [tridagon, impossible] =
            braids::Scale::levels(groups, &Sought { listed: false, cyclic, defined, all: all_impossible });
        Ok(match self {
            Self::Explainer => Vec::new(),
            Self::Braids => vec![braids::Scale::B],
            Self::Whips => braids::Scale::WHIPS.into(),
            Self::W => vec![braids::Scale::W],
            Self::Gw => vec![braids::Scale::GW],
            Self::Gb => vec![braids::Scale::GB],
            Self::Levels => vec![tridagon, impossible],
            Self::TridagonLevel => vec![tridagon],
            Self::ImpossibleLevel => vec![impossible],
        })
    }
}

fn has_impossible(defined: &Defined) -> Result<()> {
    let cause = message!(
        "a level with patterns from a file needs ",
        [patterns],
        " with one of kind = \"impossible\""
    );
    ensure!(!defined.impossible_essence().is_empty(), usage(cause));
    Ok(())
}

/// Without patterns the file levels would be the usual ones under another name.
pub(crate) fn has_patterns_for_levels(catalogue: &Catalogue) -> Result<()> {
    if catalogue.with().contains(&Extra::FileLevels) {
        has_impossible(&catalogue.detectors().defined)
    } else {
        Ok(())
    }
}
