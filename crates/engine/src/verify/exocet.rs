//! Checks exocets, doubles, partial ones and complementary pairs.

use std::ops::RangeInclusive;

use super::typed::Printed;
use super::typed::words::{after, leading_cells, words};
use super::{Check, Proven, Rejection, Titles, Verifier, plain};
use crate::grid::{Candidate, Candidates, Cell, Cells, Digit, Digits, House, HouseKind};
use crate::patterns::{
    ComplementaryPairs, DoubleExocet, Evidence, Exocet, ExocetKind, Finding, PartialExocet, Target,
};

pub(super) fn in_one_chute(cells: Cells) -> bool {
    let same = |chute: fn(Cell) -> usize| cells.pairs().all(|[one, other]| chute(one) == chute(other));
    same(|cell| cell.row() / 3) || same(|cell| cell.column() / 3)
}

impl Verifier {
    pub(super) fn base(
        &self,
        base: Cells,
        digits: Digits,
        sizes: RangeInclusive<usize>,
    ) -> Result<(), Rejection> {
        let two_peers = base.len() == 2 && base.pairs().all(|[one, other]| one.sees(other));
        require!(
            two_peers && base.is_subset(self.position.open()),
            "the base {base} is not two open cells in one house"
        );
        let held = self.position.digits_in(base);
        require!(held == digits, "the base {base} holds {held}, not {digits}");
        require!(sizes.contains(&digits.len()), "a base of {} digits does not fit the pattern", digits.len());
        Ok(())
    }

    /// The base digits whose every template through the base passes through a target.
    pub(super) fn passing(&self, exocet: &Exocet) -> Digits {
        let through_base = |digit| self.templates(digit).filter(|template| template.meets(exocet.base));
        exocet
            .digits
            .filter(|digit| through_base(digit).all(|template| template.meets(exocet.target_cells())))
    }

    /// What the targets lose if each holds only its own of these digits, and its locked one.
    pub(super) fn target_losses(&self, exocet: &Exocet, digits: [Digits; 2]) -> Candidates {
        let lost = |(target, digits): (&Target, Digits)| {
            self.position.candidates_among(!(digits | target.locked.into_iter().collect()), target.cells)
        };
        exocet.targets.iter().zip(digits).map(lost).collect()
    }

    pub(super) fn exocet_of_kind(&self, exocet: &Exocet, kinds: &[ExocetKind]) -> Proven {
        self.exocet_of_size(exocet, kinds, 3..=4)
    }

    /// `sizes` are the numbers of digits that its base may have.
    pub(super) fn exocet_of_size(
        &self,
        exocet: &Exocet,
        kinds: &[ExocetKind],
        sizes: RangeInclusive<usize>,
    ) -> Proven {
        require!(kinds.contains(&exocet.kind), "the exocet's kind does not fit the pattern");
        self.base(exocet.base, exocet.digits, sizes)?;
        let [one, other] = exocet.targets;
        let targets = exocet.target_cells();
        let seen_by_base: Cells = exocet.base.iter().map(Cell::peers).collect();
        require!(!one.cells.meets(other.cells), "the two targets share a cell");
        require!(targets.is_subset(self.position.open()), "a target is not open");
        require!(!targets.meets(seen_by_base), "a target sees a base cell");
        let twins = exocet.targets.iter().filter(|target| target.locked.is_some()).count();
        require!(
            (twins > 0) == (exocet.kind == ExocetKind::Twin),
            "a twin target makes a twin exocet, and nothing else does"
        );
        require!(
            exocet
                .targets
                .iter()
                .all(|target| target.cells.len() == 1 + usize::from(target.locked.is_some())),
            "a target is one cell, or two with a locked digit"
        );
        match exocet.kind {
            ExocetKind::Junior | ExocetKind::Twin => self.s_cells_fit(exocet, self.layout(exocet)?)?,
            ExocetKind::OneBand | ExocetKind::OutOfBand => {
                let failing = exocet.digits - self.passing(exocet);
                require!(
                    failing.is_empty(),
                    "a template of {failing} passes through the base and neither target"
                );
                require!(
                    in_one_chute(exocet.base | targets) == (exocet.kind == ExocetKind::OneBand),
                    "the kind is wrong about the band"
                );
                require!(exocet.cross_lines.is_empty(), "only a junior's layout has cross lines");
            }
            ExocetKind::Partial => return self.partial(exocet).map(|()| Candidates::default()),
            ExocetKind::Extended => self.extended(exocet)?,
        }
        Ok(self.target_losses(exocet, [exocet.digits; 2]))
    }

    /// An exocet that counts as one: shown by its S cells, or with a target that loses a candidate.
    pub(super) fn effective_exocet(&self, exocet: &Exocet, kinds: &[ExocetKind]) -> Proven {
        let lost = self.exocet_of_kind(exocet, kinds)?;
        require!(
            matches!(exocet.kind, ExocetKind::Junior | ExocetKind::Twin) || !lost.is_empty(),
            "its targets lose nothing"
        );
        Ok(lost)
    }

    /// Checks a junior's layout, and returns its S cells.
    fn layout(&self, exocet: &Exocet) -> Result<Cells, Rejection> {
        let houses = exocet.base.houses().filter(|house| exocet.base.is_subset(house.cells()));
        let [line, block] = houses.iter().collect::<Vec<_>>()[..] else {
            return Err(Rejection("the base is not in one mini-line".into()));
        };
        let band: Cells =
            (0..3).map(|step| House::new(line.kind(), line.number() / 3 * 3 + step).cells()).collect();
        let across = if line.kind() == HouseKind::Row { HouseKind::Column } else { HouseKind::Row };
        let lines = exocet.cross_lines;
        let spread = lines.pairs().all(|[one, other]| one.number() / 3 != other.number() / 3);
        require!(
            lines.len() == 3 && lines.is_subset(across.houses()) && spread,
            "the cross lines are not one {} in each chute",
            across.name()
        );
        require!(
            ((line.cells() & block.cells()) - exocet.base).is_subset(lines.cells()),
            "no cross line passes through the third cell of the base's mini-line"
        );
        for cross in lines.iter().filter(|cross| !cross.cells().meets(block.cells())) {
            let pair = (cross.cells() & band) - line.cells();
            let target = exocet.targets.iter().find(|target| target.cells.is_subset(pair));
            let target = target.ok_or_else(|| Rejection(format!("the object pair {pair} has no target")))?;
            require!(
                target.cells.iter().all(|cell| self.position.digits(cell).meets(exocet.digits)),
                "a cell of the target {} has no base digit",
                target.cells
            );
            require!(
                !self.position.digits_in(pair - target.cells).meets(exocet.digits),
                "{} can hold a base digit",
                pair - target.cells
            );
            if let Some(locked) = target.locked {
                let mut shared = pair.houses().iter().filter(|house| pair.is_subset(house.cells()));
                let confined =
                    shared.any(|house| (self.position.places(locked) & house.cells()).is_subset(pair));
                require!(
                    confined && !exocet.digits.contains(locked),
                    "{locked} is not a non-base digit locked in {pair}"
                );
            }
        }
        Ok(lines.cells() - band)
    }

    fn s_cells_fit(&self, exocet: &Exocet, s_cells: Cells) -> Result<(), Rejection> {
        for digit in exocet.digits {
            let holding = s_cells & self.position.places(digit);
            let fits = House::all()
                .any(|one| House::all().any(|other| holding.is_subset(one.cells() | other.cells())));
            require!(fits, "the S cells that hold {digit} do not fit in two houses");
        }
        Ok(())
    }

    fn partial(&self, exocet: &Exocet) -> Result<(), Rejection> {
        self.layout(exocet)?;
        let full =
            exocet.target_cells().iter().all(|cell| exocet.digits.is_subset(self.position.digits(cell)));
        require!(full, "a target lacks a base digit");
        let passing = self.passing(exocet);
        require!(
            passing.len() >= 2 && passing != exocet.digits,
            "the template test holds for {} of the base digits",
            passing.len()
        );
        Ok(())
    }

    fn extended(&self, exocet: &Exocet) -> Result<(), Rejection> {
        self.partial(exocet)?;
        require!(
            !self.target_losses(exocet, [exocet.digits; 2]).is_empty(),
            "no target has a non-base digit"
        );
        for candidate in
            self.position.candidates_among(exocet.digits - self.passing(exocet), exocet.base).iter()
        {
            let mut trial = self.position.clone();
            trial.place(candidate);
            trial.remove(candidate.digit, exocet.target_cells());
            require!(
                plain::basics(&trial).is_none(),
                "{candidate} with neither target leads basics to no contradiction"
            );
        }
        Ok(())
    }

    fn partial_exocet(&self, partial: &PartialExocet, kind: ExocetKind) -> Proven {
        let lost = self.exocet_of_kind(&partial.exocet, &[kind])?;
        let passing = self.passing(&partial.exocet);
        require!(passing == partial.passing, "the digits that pass are {passing}, not {}", partial.passing);
        Ok(lost)
    }

    /// The digits that no template takes through both bases.
    fn apart(&self, [one, other]: [Cells; 2], digits: Digits) -> Digits {
        digits.filter(|digit| {
            !self.templates(digit).any(|template| template.meets(one) && template.meets(other))
        })
    }

    fn complementary_pairs(&self, pairs: &ComplementaryPairs, needed: usize) -> Proven {
        let [one, other] = pairs.bases;
        self.base(one, pairs.digits, 4..=4)?;
        self.base(other, pairs.digits, 4..=4)?;
        require!(!one.meets(other), "the bases share a cell");
        require!(in_one_chute(one | other), "the bases are not in one band or stack");
        let passing = self.apart(pairs.bases, pairs.digits);
        require!(
            passing == pairs.passing && passing.len() == needed,
            "the digits that cannot be in both bases are {passing:?}"
        );
        let seen = self.position.candidates_among(pairs.digits, (one | other).common_peers());
        require!(!seen.is_empty(), "no cell that sees all four holds one of the digits");
        Ok(if needed == 4 { seen } else { Candidates::default() })
    }
}

impl Check for Exocet {
    const TITLES: Titles = &[
        ("Junior exocet:", "junior_exocet"),
        ("Twin exocet:", "twin_exocet"),
        ("Exocet in one band:", "exocet"),
        ("Exocet with a target outside the band:", "exocet"),
        ("Exocet property ", "exocet_property"),
    ];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        use ExocetKind::{Junior, OneBand, OutOfBand, Twin};
        match finding.evidence {
            Evidence::JuniorExocet(_) => verifier.exocet_of_kind(self, &[Junior]),
            Evidence::TwinExocet(_) => verifier.exocet_of_kind(self, &[Twin]),
            Evidence::Exocet(_) => verifier.effective_exocet(self, &[OneBand, OutOfBand]),
            _ => verifier.exocet_of_kind(self, &[OneBand, OutOfBand]),
        }
    }
}

impl Check for DoubleExocet {
    const TITLES: Titles = &[("Double exocet:", "double_exocet")];

    fn proven(&self, verifier: &Verifier, _: &Finding) -> Proven {
        let [one, other] = &self.exocets;
        let kinds = [ExocetKind::Junior, ExocetKind::OneBand, ExocetKind::OutOfBand];
        let lost = verifier.effective_exocet(one, &kinds)? | verifier.effective_exocet(other, &kinds)?;
        require!(
            one.digits == other.digits && one.digits.len() == 4,
            "the bases do not have the same four digits"
        );
        require!(!one.base.meets(other.base), "the bases share a cell");
        require!(
            one.target_cells().is_subset(other.base.common_peers()),
            "the first targets do not both see the second base"
        );
        // The bases hold all four digits, each in one base, and each base's targets copy it.
        let agrees = |template: &Cells| {
            let hits = |cells: Cells| (*template & cells).len();
            hits(one.base | other.base) == 1
                && [one, other].iter().all(|exocet| hits(exocet.base) == hits(exocet.target_cells()))
        };
        let unused = |digit: Digit| {
            verifier.position.places(digit) - verifier.templates(digit).filter(agrees).collect()
        };
        let by_templates = one
            .digits
            .iter()
            .flat_map(|digit| unused(digit).iter().map(move |cell| Candidate { cell, digit }));
        Ok(lost | by_templates.collect())
    }
}

impl Check for PartialExocet {
    const TITLES: Titles = &[("Partial exocet:", "partial_exocet"), ("Extended exocet:", "extended_exocet")];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::ExtendedExocet(_) => verifier.partial_exocet(self, ExocetKind::Extended),
            _ => verifier.partial_exocet(self, ExocetKind::Partial),
        }
    }
}

impl Check for ComplementaryPairs {
    const TITLES: Titles = &[
        ("Complementary pairs:", "complementary_pairs"),
        ("Almost complementary pairs:", "almost_complementary_pairs"),
    ];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::ComplementaryPairs(_) => verifier.complementary_pairs(self, 4),
            _ => verifier.complementary_pairs(self, 3),
        }
    }

    fn read(printed: &Printed, verifier: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        let title = words(&printed.title);
        let bases = [leading_cells(&title), leading_cells(after(&title, "and"))];
        let digits = title.last()?.digits()?;
        let pairs = ComplementaryPairs { bases, digits, passing: verifier.apart(bases, digits) };
        Some(match printed.pattern {
            "complementary_pairs" => Evidence::ComplementaryPairs(pairs),
            _ => Evidence::AlmostComplementaryPairs(pairs),
        })
    }
}
