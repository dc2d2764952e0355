//! Checks tridagons and other impossible patterns by trying every way to fill them, and not by the
//! slopes or the colourings that the detectors use.

use super::shapes::is_morph;
use super::typed::Printed;
use super::{Check, Proven, Rejection, Titles, Verifier, plain};
use crate::grid::{Candidate, Candidates, Cell, Cells, Digits, HouseKind, Outline};
use crate::patterns::{Evidence, Finding, IMPOSSIBLE_PATTERNS, Impossible, Tridagon};

/// Evidence may ask for any amount of work.
const MOST_STEPS: u64 = 50_000_000;

/// Whether the digits can fill the cells. `taken` says where they stand already.
fn can_fill(cells: Cells, digits: Digits, taken: Candidates, steps: &mut u64) -> Result<bool, Rejection> {
    *steps += 1;
    require!(*steps <= MOST_STEPS, "it takes too long to check");
    let free = |cell: Cell| digits.filter(|digit| !taken[digit].meets(cell.peers()));
    let Some(cell) = cells.iter().min_by_key(|&cell| free(cell).len()) else { return Ok(true) };
    for digit in free(cell) {
        let mut taken = taken;
        taken[digit].insert(cell);
        if can_fill(cells.without(cell), digits, taken, steps)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The four triples of a tridagon's cells.
fn triples(cells: Cells) -> Result<Vec<Cells>, Rejection> {
    let [rows, columns, boxes] = HouseKind::ALL.map(|kind| cells.houses() & kind.houses());
    let triples: Vec<Cells> = boxes.iter().map(|block| block.cells() & cells).collect();
    // Three cells of a box lie in seven houses just when they share no line.
    let are_apart = triples.iter().all(|triple| triple.len() == 3 && triple.houses().len() == 7);
    require!(
        are_apart && [rows.len(), columns.len(), boxes.len()] == [6, 6, 4],
        "the cells are not four triples in a rectangle of boxes"
    );
    Ok(triples)
}

impl Verifier {
    /// That the cells are open, that the digits cannot fill them, and that these are their other candidates.
    fn guarded(&self, digits: Digits, cells: Cells, guardians: Candidates) -> Result<(), Rejection> {
        require!(cells.is_subset(self.position.open()), "not all the cells are open");
        require!(
            !can_fill(cells, digits, Candidates::default(), &mut 0)?,
            "{digits} can fill the {} cells",
            cells.len()
        );
        let others = self.position.candidates_among(!digits, cells);
        require!(others == guardians, "the guardians are {others}");
        Ok(())
    }

    fn with_guardians(&self, printed: &Printed) -> Option<Impossible> {
        let (digits, cells) = printed.digits_in_cells()?;
        let guardians = self.position.candidates_among(!digits, cells);
        let survivors = self.surviving(guardians);
        Some(Impossible { name: None, digits, cells, guardians, survivors })
    }

    fn all_held(&self, digits: Digits, cells: Cells) -> Result<(), Rejection> {
        let held = self.position.candidates_among(digits, cells).len();
        require!(held == digits.len() * cells.len(), "not every cell has all of {digits}");
        Ok(())
    }

    fn tridagon(&self, tridagon: &Tridagon) -> Proven {
        let Tridagon { digits, cells, guardians } = *tridagon;
        triples(cells)?;
        require!(digits.len() == 3, "a tridagon has three digits");
        self.all_held(digits, cells)?;
        self.guarded(digits, cells, guardians)?;
        let lone = guardians.cells().single().map(Cells::of);
        Ok(Candidates::product(digits, lone.unwrap_or_default()))
    }

    fn tridagon_scenarios(&self, found: &Impossible) -> Proven {
        let Impossible { digits, cells, guardians, .. } = *found;
        require!(found.name.is_none(), "a tridagon has no other name");
        self.tridagon(&Tridagon { digits, cells, guardians })?;
        self.guardian_scenarios(found)
    }

    fn cyclic_tridagon(&self, found: &Impossible) -> Proven {
        let Impossible { digits, cells, guardians, .. } = *found;
        require!(
            found.name.is_none() && digits.len() == 3,
            "a cyclic tridagon has three digits and no other name"
        );
        for triple in triples(cells)? {
            let held: Vec<Digits> = triple.iter().map(|cell| self.position.digits(cell)).collect();
            // Each cell has a pair of its own, so it can do without the third digit.
            let has_pairs = |[one, other]: [_; 2]| {
                let pairs = [digits.without(one), digits.without(other), Digits::from_iter([one, other])];
                pairs.iter().zip(&held).all(|(pair, held)| pair.is_subset(*held))
            };
            let is_cyclic =
                digits.pairs().any(|[one, other]| has_pairs([one, other]) || has_pairs([other, one]));
            require!(is_cyclic, "{triple} do not have the three pairs of {digits}");
        }
        self.guarded(digits, cells, guardians)?;
        self.guardian_scenarios(found)
    }

    /// One of the 630, under its own name.
    fn listed_pattern(&self, found: &Impossible) -> Proven {
        let listed = IMPOSSIBLE_PATTERNS.iter().find(|listed| Some(&listed.name) == found.name.as_ref());
        let listed = listed.ok_or_else(|| Rejection("none of the 630 has that name".into()))?;
        let is_it = is_morph(Outline::of_cells(listed.cells), Outline::of_cells(found.cells));
        require!(is_it && found.digits.len() == 3, "it is not {}", listed.name);
        self.all_held(found.digits, found.cells)?;
        self.impossible(found)
    }

    fn impossible(&self, found: &Impossible) -> Proven {
        require!(found.name.is_some(), "the pattern has no name");
        let lacks_two = |cell| (found.digits - self.position.digits(cell)).len() > 1;
        require!(!found.cells.iter().any(lacks_two), "a cell lacks more than one of {}", found.digits);
        self.guarded(found.digits, found.cells, found.guardians)?;
        self.guardian_scenarios(found)
    }

    /// What basics leave once a candidate is placed, or `None` for a contradiction.
    fn scenario(&self, placed: Candidate) -> Option<Candidates> {
        *self.scenarios.borrow_mut().entry(placed).or_insert_with(|| {
            let mut trial = self.position.clone();
            trial.place(placed);
            plain::basics(&trial).map(|left| Candidates::from_fn(|digit| left.places(digit)))
        })
    }

    fn surviving(&self, guardians: Candidates) -> Candidates {
        guardians.iter().filter(|&guardian| self.scenario(guardian).is_some()).collect()
    }

    fn guardian_scenarios(&self, found: &Impossible) -> Proven {
        let survivors = self.surviving(found.guardians);
        require!(survivors == found.survivors, "the guardians that survive are {survivors}");
        Ok(self.position.candidates()
            - survivors.iter().filter_map(|guardian| self.scenario(guardian)).collect())
    }
}

impl Check for Tridagon {
    const TITLES: Titles = &[("Tridagon:", "tridagon")];

    fn proven(&self, verifier: &Verifier, _: &Finding) -> Proven {
        verifier.tridagon(self)
    }

    fn read(printed: &Printed, verifier: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        let Impossible { digits, cells, guardians, .. } = verifier.with_guardians(printed)?;
        Some(Evidence::Tridagon(Tridagon { digits, cells, guardians }))
    }
}

impl Check for Impossible {
    const TITLES: Titles = &[
        ("Tridagon scenarios:", "tridagon_scenarios"),
        ("Cyclic tridagon:", "cyclic_tridagon"),
        ("Impossible pattern ", "impossible_pattern"),
    ];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::TridagonScenarios(_) => verifier.tridagon_scenarios(self),
            Evidence::CyclicTridagon(_) => verifier.cyclic_tridagon(self),
            Evidence::ImpossiblePattern(_) => verifier.listed_pattern(self),
            _ => verifier.impossible(self),
        }
    }

    fn read(printed: &Printed, verifier: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        let (found, name) = (verifier.with_guardians(printed)?, printed.named().0);
        let named = Self { name: Some(name.into()), ..found };
        Some(match printed.pattern {
            "tridagon_scenarios" => Evidence::TridagonScenarios(found),
            "cyclic_tridagon" => Evidence::CyclicTridagon(found),
            _ if IMPOSSIBLE_PATTERNS.iter().any(|listed| listed.name == name) => {
                Evidence::ImpossiblePattern(named)
            }
            _ => Evidence::FileImpossible(named),
        })
    }
}
