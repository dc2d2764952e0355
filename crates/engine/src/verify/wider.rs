//! Checks short, wide and grouped exocets.

use super::exocet::in_one_chute;
use super::{Check, Proven, Rejection, Titles, Verifier};
use crate::grid::{Candidates, Cell, Cells, Digits, House, Houses};
use crate::patterns::{Evidence, Exocet, ExocetKind, Finding, Target, WiderExocet, WiderTarget};

impl Verifier {
    /// The digits that are confined to these cells in some house that holds them all.
    pub(super) fn confined(&self, cells: Cells) -> impl Iterator<Item = Digits> {
        House::all()
            .filter(move |house| cells.is_subset(house.cells()))
            .map(move |house| self.position.digits_in(cells) - self.position.digits_in(house.cells() - cells))
    }

    /// The base digits with a template through the base that misses these cells.
    fn missing(&self, exocet: &WiderExocet, cells: Cells) -> Digits {
        let misses = |template: Cells| template.meets(exocet.base) && !template.meets(cells);
        exocet.digits.filter(|digit| self.templates(digit).any(misses))
    }

    fn has_room_for_one(
        &self,
        exocet: &WiderExocet,
        WiderTarget { cells, locked }: WiderTarget,
    ) -> Result<(), Rejection> {
        require!(
            cells.is_subset(self.position.open() - exocet.base),
            "the target {cells} is not open, or in the base"
        );
        require!(
            cells.len() == locked.len() + 1 && locked.len() <= 2,
            "the target {cells} is not one cell, nor a group with one or two locked digits and a cell to spare"
        );
        if locked.is_empty() {
            let seen_by_base: Cells = exocet.base.iter().map(Cell::peers).collect();
            require!(!cells.meets(seen_by_base), "a target sees a base cell");
        } else {
            require!(
                !locked.meets(exocet.digits) && self.confined(cells).any(|digits| locked.is_subset(digits)),
                "{locked} are not non-base digits locked in {cells}"
            );
        }
        Ok(())
    }

    /// The argument that all exocets share, whatever their base and targets. It may remove nothing.
    pub(super) fn any_exocet(&self, exocet: &WiderExocet) -> Proven {
        let WiderExocet { base, digits, ref targets } = *exocet;
        match base.single() {
            Some(cell) => require!(
                self.position.open().contains(cell) && self.position.digits(cell) == digits,
                "the base {base} is not an open cell that holds {digits}"
            ),
            None => self.base(base, digits, 2..=9)?,
        }
        require!(targets.len() == base.len(), "there is not one target for each base cell");
        targets.iter().try_for_each(|&target| self.has_room_for_one(exocet, target))?;
        let cells = exocet.target_cells();
        require!(
            cells.len() == targets.iter().map(|target| target.cells.len()).sum::<usize>(),
            "the two targets share a cell"
        );
        let failing = self.missing(exocet, cells);
        require!(failing.is_empty(), "a template of {failing} passes through the base and no target");
        let mut lost = Candidates::default();
        for target in targets {
            lost |= self.position.candidates_among(!(digits | target.locked), target.cells);
            if !target.locked.is_empty() {
                let idle = target.cells.filter(|cell| self.missing(exocet, cells.without(cell)).is_empty());
                lost |= self.position.candidates_among(digits, idle);
            }
        }
        if base.len() == 2 && digits.len() == 2 {
            lost |= self.position.candidates_among(digits, cells.common_peers());
        }
        Ok(lost)
    }

    fn wider_exocet(&self, exocet: &WiderExocet, is_grouped: bool) -> Proven {
        let lost = self.any_exocet(exocet)?;
        require!(
            exocet.targets.iter().any(|target| !target.locked.is_empty()) == is_grouped,
            "a group makes a grouped exocet, and nothing else does"
        );
        require!(!lost.is_empty(), "it removes nothing");
        Ok(lost)
    }

    fn short_exocet(&self, exocet: &WiderExocet) -> Proven {
        require!(
            exocet.base.len() == 1 || exocet.digits.len() == 2,
            "the base has neither one cell nor two digits"
        );
        self.wider_exocet(exocet, false)
    }

    fn wide_exocet(&self, exocet: &WiderExocet) -> Proven {
        self.base(exocet.base, exocet.digits, 5..=5)?;
        self.wider_exocet(exocet, false)
    }

    fn grouped_exocet(&self, exocet: &WiderExocet) -> Proven {
        self.base(exocet.base, exocet.digits, 3..=4)?;
        let is_twin = |twin: Exocet| self.exocet_of_kind(&twin, &[ExocetKind::Twin]).is_ok();
        require!(!narrowed(exocet, ExocetKind::Twin).is_some_and(is_twin), "it is a twin exocet");
        self.wider_exocet(exocet, true)
    }
}

/// The same base and targets as an exocet of this kind, with the cross lines that it would have.
/// `OneBand` stands for `OutOfBand` too. Nothing is checked.
pub(super) fn narrowed(exocet: &WiderExocet, kind: ExocetKind) -> Option<Exocet> {
    let WiderExocet { base, digits, ref targets } = *exocet;
    let &[one, other] = &targets[..] else { return None };
    let targets = [one, other].map(|target| Target { cells: target.cells, locked: target.locked.single() });
    if kind == ExocetKind::OneBand {
        let kind = if in_one_chute(base | exocet.target_cells()) { kind } else { ExocetKind::OutOfBand };
        return Some(Exocet { kind, base, digits, targets, cross_lines: Houses::none() });
    }
    let [row, column, block] = base.first()?.houses();
    let (line, across) = if base.is_subset(row.cells()) { (row, column) } else { (column, row) };
    let third = (line.cells() & block.cells()) - base;
    let cross_lines = (third | exocet.target_cells()).houses() & across.kind().houses();
    Some(Exocet { kind, base, digits, targets, cross_lines })
}

impl Check for WiderExocet {
    const TITLES: Titles = &[
        ("Short exocet:", "short_exocet"),
        ("Wide exocet:", "wide_exocet"),
        ("Grouped exocet:", "grouped_exocet"),
    ];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::ShortExocet(_) => verifier.short_exocet(self),
            Evidence::WideExocet(_) => verifier.wide_exocet(self),
            _ => verifier.grouped_exocet(self),
        }
    }
}
