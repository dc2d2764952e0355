//! Checks rank-0 certificates by counting, and their named shapes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Check, Proven, Rejection, Verifier};
use crate::grid::{Candidate, Candidates, Cells, Constraint, Digit, Digits, HouseKind};
use crate::patterns::{Certificate, Evidence, Finding, Form, MultiFish};

impl Verifier {
    /// Whether the set still waits for its digit.
    pub(super) fn is_open(&self, set: Constraint) -> bool {
        !(set.candidates() & self.position.candidates()).is_empty()
    }

    /// Each truth and each link holds one true candidate. If they are as many, and no candidate is
    /// in fewer links than truths, then no true candidate is in more.
    pub(super) fn count(&self, truths: &[(Constraint, u64)], links: &[(Constraint, u64)]) -> Proven {
        let total =
            |sets: &[(Constraint, u64)]| sets.iter().map(|&(_, times)| i128::from(times)).sum::<i128>();
        if let Some((set, _)) = truths.iter().chain(links).find(|&&(set, _)| !self.is_open(set)) {
            return Err(Rejection(format!("{set} has no candidates")));
        }
        let [uncovered, removed] = self.imbalance(truths, links);
        require!(uncovered.is_empty(), "these lie in more truths than links: {uncovered}");
        require!(
            total(truths) == total(links),
            "there are {} truths and {} links",
            total(truths),
            total(links)
        );
        Ok(removed)
    }

    /// The candidates in more truths than links, and those in more links than truths.
    pub fn imbalance(&self, truths: &[(Constraint, u64)], links: &[(Constraint, u64)]) -> [Candidates; 2] {
        let mut surplus: BTreeMap<Constraint, i128> = BTreeMap::new();
        truths.iter().for_each(|&(set, times)| *surplus.entry(set).or_default() -= i128::from(times));
        links.iter().for_each(|&(set, times)| *surplus.entry(set).or_default() += i128::from(times));
        let of = |candidate: Candidate| {
            Constraint::around(candidate).iter().filter_map(|set| surplus.get(set)).sum::<i128>()
        };
        [-1, 1].map(|sign| {
            self.position.candidates().iter().filter(|&candidate| of(candidate).signum() == sign).collect()
        })
    }

    /// The candidates that lie in two truths.
    pub(super) fn overlap(&self, truths: &[Constraint]) -> Candidates {
        let twice = |candidate: &Candidate| {
            Constraint::around(*candidate).iter().filter(|set| truths.contains(set)).count() > 1
        };
        self.position.candidates().iter().filter(twice).collect()
    }

    fn rank0(&self, certificate: &Certificate) -> Proven {
        let Certificate { truths, links, weights, pure } = certificate;
        let sets: BTreeSet<_> = truths.iter().chain(links).collect();
        require!(sets.len() == truths.len() + links.len(), "a set is listed twice");
        require!(
            weights.iter().all(|(set, &times)| sets.contains(set) && times > 1),
            "a weight is not that of a listed set, or not over 1"
        );
        let weighed =
            |sets: &[Constraint]| sets.iter().map(|&set| (set, certificate.weight(set))).collect::<Vec<_>>();
        let removed = self.count(&weighed(truths), &weighed(links))?;
        require!(!removed.is_empty(), "it removes nothing");
        require!(
            *pure == (weights.is_empty() && self.overlap(truths).is_empty()),
            "it is wrongly marked as to being pure"
        );
        Ok(removed)
    }

    /// Checks that the truths in houses are the digits in the lines, and that links in houses use
    /// only those digits. Returns the cell truths.
    fn fish_layout(&self, fish: &MultiFish) -> Result<Cells, Rejection> {
        let [rows, columns, boxes] = HouseKind::ALL.map(|kind| (fish.lines & kind.houses()).len());
        let fits = match fish.form {
            Form::Rows => columns == 0,
            Form::Columns => rows == 0,
            Form::Rectangle => rows == 2 && columns == 2,
        };
        require!(fits && boxes == 0, "the lines do not fit the form");
        let in_lines = fish
            .lines
            .iter()
            .flat_map(|line| fish.digits.iter().map(move |digit| Constraint::House(line, digit)));
        let expected: BTreeSet<_> = in_lines.filter(|&set| self.is_open(set)).collect();
        let (mut in_houses, mut cells) = (BTreeSet::new(), Cells::none());
        for &truth in &fish.certificate.truths {
            match truth {
                Constraint::Cell(cell) => cells.insert(cell),
                Constraint::House(..) => drop(in_houses.insert(truth)),
            }
        }
        require!(in_houses == expected, "the truths are not {} in the lines", fish.digits);
        require!(self.position.digits_in(cells).is_subset(fish.digits), "a cell truth holds another digit");
        let foreign =
            |link: &Constraint| matches!(link, Constraint::House(_, digit) if !fish.digits.contains(*digit));
        require!(!fish.certificate.links.iter().any(foreign), "a link is of another digit");
        Ok(cells)
    }

    fn fish(&self, fish: &MultiFish) -> Proven {
        let removed = self.rank0(&fish.certificate)?;
        let across = if fish.form == Form::Rows { HouseKind::Column } else { HouseKind::Row };
        let crosses =
            |link: &Constraint| matches!(link, Constraint::House(house, _) if house.kind() == across);
        let plain = self.fish_layout(fish)?.is_empty()
            && fish.certificate.pure
            && fish.certificate.links.iter().all(crosses);
        let size = fish.certificate.truths.len();
        require!(
            plain
                && fish.form != Form::Rectangle
                && fish.digits.len() == 1
                && size == fish.lines.len()
                && (2..=4).contains(&size),
            "it is no X-wing, swordfish or jellyfish"
        );
        Ok(removed)
    }

    /// What every X-wing, swordfish and jellyfish of a digit removes.
    fn by_fish(&self, digit: Digit) -> Cells {
        let (cells, mut removed) = (self.position.candidates()[digit], Cells::none());
        for (along, across) in [(HouseKind::Row, HouseKind::Column), (HouseKind::Column, HouseKind::Row)] {
            for lines in
                (cells.houses() & along.houses()).subsets().filter(|lines| (2..=4).contains(&lines.len()))
            {
                let covers = (cells & lines.cells()).houses() & across.houses();
                if covers.len() == lines.len() {
                    removed |= (cells & covers.cells()) - lines.cells();
                }
            }
        }
        removed
    }

    /// What all the named shapes but fish must meet.
    fn shape(&self, certificate: &Certificate) -> Proven {
        let removed = self.rank0(certificate)?;
        require!(certificate.weights.is_empty(), "a set is used twice");
        let beyond_fish =
            |digit: Digit| !removed[digit].is_empty() && !removed[digit].is_subset(self.by_fish(digit));
        require!(Digits::ALL.iter().any(beyond_fish), "plain fish remove all that it does");
        Ok(removed)
    }

    fn multi_fish(&self, fish: &MultiFish) -> Proven {
        self.fish_layout(fish)?;
        require!(
            (2..=5).contains(&fish.digits.len()) && (2..=5).contains(&fish.lines.len()),
            "a multi-fish has two to five digits and two to five lines"
        );
        self.shape(&fish.certificate)
    }

    fn multi_fish_lines(&self, fish: &MultiFish) -> Proven {
        require!(fish.form != Form::Rectangle, "its lines are not all rows or all columns");
        require!(fish.certificate.pure, "its truths overlap");
        self.multi_fish(fish)
    }

    fn multi_fish_rectangle(&self, fish: &MultiFish) -> Proven {
        require!(fish.form == Form::Rectangle, "its lines are not two rows and two columns");
        self.multi_fish(fish)
    }

    fn msls(&self, certificate: &Certificate) -> Proven {
        let is_cell = |set: &Constraint| matches!(set, Constraint::Cell(_));
        require!(certificate.truths.iter().all(is_cell), "a truth is not a cell");
        require!(!certificate.links.iter().any(is_cell), "a link is a cell");
        self.shape(certificate)
    }
}

impl Check for MultiFish {
    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::Fish(_) => verifier.fish(self),
            Evidence::MultiFishLines(_) => verifier.multi_fish_lines(self),
            _ => verifier.multi_fish_rectangle(self),
        }
    }
}

impl Check for Certificate {
    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::Msls(_) => verifier.msls(self),
            _ => verifier.rank0(self),
        }
    }
}
