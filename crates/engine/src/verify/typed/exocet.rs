//! An exocet as the forum writes it: `base r7c56 target r8c3r9c9 digits 3489`.

use super::words::{Word, words};
use crate::grid::{Cells, Digits};
use crate::patterns::{DoubleExocet, Evidence, Exocet, ExocetKind, PartialExocet, WiderExocet, WiderTarget};
use crate::verify::wider::narrowed;
use crate::verify::{Rejection, Verifier};

/// What a text says of an exocet. It need not say which cells make which target.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub base: Cells,
    digits: Option<Digits>,
    pub targets: Cells,
    locked: Digits,
}

/// What may stand between `base` or `target` and its cells, and among them.
const FILLERS: &[&str] =
    &["is", "are", "in", "at", "the", "and", "with", "cell", "cells", "twin", "ahs", "locked"];

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Base,
    Targets,
    Digits,
    Nothing,
}

impl Layout {
    /// Each base that has targets.
    pub(super) fn all_in(text: &str) -> Vec<Self> {
        let text = super::tidy(text);
        let without_claims: Vec<_> = text.split([' ', ',']).filter(|word| !super::has_claim(word)).collect();
        let (words, mut all, mut reading) =
            (words(&without_claims.join(" ")), vec![Self::default()], Reading::Nothing);
        for (place, word) in words.iter().enumerate() {
            if word.is(&["base"]) && all.last().is_some_and(Self::is_whole) {
                all.push(Self::default());
            }
            let Some(layout) = all.last_mut() else { break };
            let is_locked = words[place + 1..]
                .iter()
                .find(|next| !next.is(&["is", "are"]))
                .is_some_and(|next| next.is(&["locked"]));
            match (word, reading) {
                _ if word.is(&["base"]) => reading = Reading::Base,
                _ if word.is(&["target", "targets"]) => reading = Reading::Targets,
                _ if word.is(&["digit", "digits"]) => reading = Reading::Digits,
                _ if word.is(FILLERS) => {}
                (Word::Digits(digits), _) if is_locked => layout.locked |= *digits,
                (Word::Digits(digits), Reading::Base | Reading::Digits) => {
                    *layout.digits.get_or_insert_default() |= *digits
                }
                (Word::Digits(_), _) => {}
                (Word::Cells(cells), Reading::Base) => layout.base |= *cells,
                (Word::Cells(cells), Reading::Targets) => layout.targets |= *cells,
                _ => reading = Reading::Nothing,
            }
        }
        all.retain(Self::is_whole);
        all
    }

    fn is_whole(&self) -> bool {
        !self.base.is_empty() && !self.targets.is_empty()
    }
}

impl Verifier {
    /// Each way to take the target cells as one target for each base cell. There is one at least.
    pub(in crate::verify) fn partings(&self, layout: &Layout) -> Result<Vec<WiderExocet>, Rejection> {
        let (base, cells, digits) = (layout.base, layout.targets, self.position.digits_in(layout.base));
        require!(base.len() <= 2, "the base {base} is more than two cells");
        require!(cells.len() <= 6, "the targets {cells} are more than six cells");
        if let Some(written) = layout.digits {
            // Basics may have removed a digit that the writer still has.
            require!(digits.is_subset(written), "the base {base} holds {digits}, not {written}");
        }
        let target = |cells: Cells| {
            let mut locked = self.confined(cells).map(|confined| confined - digits);
            let group = || {
                Some(WiderTarget { cells, locked: locked.find(|locked| locked.len() + 1 == cells.len())? })
            };
            cells.single().map(WiderTarget::plain).or_else(group)
        };
        let parts =
            cells.subsets().filter(|part| part.first() == cells.first()).map(|part| [part, cells - part]);
        let targets = parts.filter_map(|parts| {
            parts.into_iter().filter(|part| !part.is_empty()).map(target).collect::<Option<Vec<_>>>()
        });
        // Without a group, a digit that is said to be locked is locked elsewhere, as in a mirror.
        let has_locked = |targets: &Vec<WiderTarget>| {
            cells.len() == base.len()
                || layout.locked.is_subset(targets.iter().map(|target| target.locked).collect())
        };
        let all: Vec<_> = targets
            .filter(|targets| targets.len() == base.len() && has_locked(targets))
            .map(|targets| WiderExocet { base, digits, targets })
            .collect();
        require!(
            !all.is_empty(),
            "{cells} cannot be read as a target for each base cell: one cell, or a group with {} locked in it",
            if layout.locked.is_empty() { "other digits".into() } else { layout.locked.to_string() }
        );
        Ok(all)
    }

    /// The layout as a junior, a twin or a general exocet, each way that it holds. It may have two to four digits.
    pub(in crate::verify) fn exocets(&self, layout: &Layout) -> Result<Vec<Exocet>, Rejection> {
        let partings = self.partings(layout)?;
        let kinds = [ExocetKind::Junior, ExocetKind::Twin, ExocetKind::OneBand, ExocetKind::Extended];
        let all =
            kinds.into_iter().flat_map(|kind| partings.iter().filter_map(move |each| narrowed(each, kind)));
        let all: Vec<_> =
            all.filter(|exocet| self.exocet_of_size(exocet, &[exocet.kind], 2..=4).is_ok()).collect();
        if all.is_empty() {
            self.any_exocet(&partings[0])?;
        }
        require!(!all.is_empty(), "it is no junior, twin or general exocet");
        Ok(all)
    }

    /// Every pattern that the base and targets might be, the narrowest first. Nothing is checked.
    pub(in crate::verify) fn exocet_readings(&self, exocet: &WiderExocet) -> Vec<Evidence> {
        let partial = |kind| {
            narrowed(exocet, kind).map(|exocet| PartialExocet { exocet, passing: self.passing(&exocet) })
        };
        let readings = [
            narrowed(exocet, ExocetKind::Junior).map(Evidence::JuniorExocet),
            narrowed(exocet, ExocetKind::Twin).map(Evidence::TwinExocet),
            narrowed(exocet, ExocetKind::OneBand).map(Evidence::Exocet),
            narrowed(exocet, ExocetKind::OneBand).map(Evidence::ExocetProperty),
            partial(ExocetKind::Extended).map(Evidence::ExtendedExocet),
            partial(ExocetKind::Partial).map(Evidence::PartialExocet),
        ];
        let wider = [Evidence::ShortExocet, Evidence::WideExocet, Evidence::GroupedExocet]
            .map(|of| of(exocet.clone()));
        readings.into_iter().flatten().chain(wider).collect()
    }

    /// The scenarios of each way that the layout holds, without the pairs that the abi loop rules out.
    pub(in crate::verify) fn scenario_readings(&self, layout: &Layout) -> Result<Vec<Evidence>, Rejection> {
        let study = |exocet: Exocet| {
            if exocet.digits.len() == 2 {
                return Evidence::ShortExocetScenarios(self.study(&exocet, &[], true).0);
            }
            let pairs = exocet.digits.pairs().map(Digits::from_iter);
            let ruled_out: Vec<_> =
                pairs.filter(|&pair| self.forces_rectangle(&exocet, pair).is_ok()).collect();
            Evidence::ExocetScenarios(self.study(&exocet, &ruled_out, true).0)
        };
        Ok(self.exocets(layout)?.into_iter().take(1).map(study).collect())
    }

    /// The layout as a double with each exocet among the earlier evidence, in either order.
    pub(in crate::verify) fn doubles_with(&self, layout: &Layout, earlier: &[Evidence]) -> Vec<Evidence> {
        let Ok(own) = self.exocets(layout).map(|all| all[0]) else { return Vec::new() };
        let above = earlier.iter().filter_map(|evidence| match evidence {
            Evidence::JuniorExocet(exocet) | Evidence::Exocet(exocet) => Some(*exocet),
            _ => None,
        });
        let orders = above.flat_map(|other| [[other, own], [own, other]]);
        orders.map(|exocets| Evidence::DoubleExocet(DoubleExocet { exocets })).collect()
    }

    /// Two layouts as a double exocet, in either order.
    pub(in crate::verify) fn double_readings(&self, layouts: &[Layout]) -> Result<Vec<Evidence>, Rejection> {
        let [one, other] = layouts else { return Err(Rejection("a double exocet has two bases".into())) };
        let (one, other) = (self.exocets(one)?[0], self.exocets(other)?[0]);
        let double = |exocets| Evidence::DoubleExocet(DoubleExocet { exocets });
        Ok(vec![double([one, other]), double([other, one])])
    }
}
