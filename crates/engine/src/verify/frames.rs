//! Checks frames and floors by backtracking over their truths.

use super::typed::Printed;
use super::{Check, Proven, Rejection, Titles, Verifier};
use crate::grid::{Candidate, Candidates, Cells, Digits, Houses, Outline};
use crate::patterns::{Evidence, Finding, Frame, NamedFrame};

/// Evidence may ask for any amount of work. No finding of ours comes near this.
const MOST_STEPS: u64 = 200_000_000;

/// One of these digits is true in one of these cells.
type Truth = (Digits, Cells);

/// Whether a candidate can be taken from every truth, none of them in conflict. Only `free` ones may be.
pub(super) fn can_fill(
    truths: &[Truth],
    free: Candidates,
    taken: Candidate,
    steps: &mut u64,
) -> Result<bool, Rejection> {
    *steps += 1;
    require!(*steps <= MOST_STEPS, "it takes too long to check");
    let mut free = free - Candidates::product(Digits::ALL, Cells::of(taken.cell));
    free[taken.digit] -= taken.cell.peers();
    let is_met = |&(digits, cells): &Truth| digits.contains(taken.digit) && cells.contains(taken.cell);
    let truths: Vec<Truth> = truths.iter().copied().filter(|truth| !is_met(truth)).collect();
    let size =
        |&(digits, cells): &Truth| digits.iter().map(|digit| (free[digit] & cells).len()).sum::<usize>();
    let Some((digits, cells)) = truths.iter().copied().min_by_key(size) else { return Ok(true) };
    for choice in (free & Candidates::product(digits, cells)).iter() {
        if can_fill(&truths, free, choice, steps)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Verifier {
    /// The open cells that hold only these digits.
    fn cells_of(&self, digits: Digits) -> Cells {
        self.position.open().filter(|cell| self.position.digits(cell).is_subset(digits))
    }

    /// Whether every filling is in conflict with the candidate: whether there is none once it is taken.
    fn removes(
        &self,
        (digits, houses, cells): (Digits, Houses, Cells),
        candidate: Candidate,
        steps: &mut u64,
    ) -> Result<bool, Rejection> {
        let mut truths: Vec<Truth> = cells.iter().map(|cell| (digits, Cells::of(cell))).collect();
        for house in houses {
            let unplaced = digits - self.position.digits_in(house.cells() - self.position.open());
            truths.extend(unplaced.iter().map(|digit| (Digits::of(digit), house.cells())));
        }
        let candidates = self.position.candidates();
        Ok(candidates.contains(candidate) && !can_fill(&truths, candidates, candidate, steps)?)
    }

    /// Whether the floors of these digits remove the candidate.
    fn floors_remove(
        &self,
        digits: Digits,
        candidate: Candidate,
        steps: &mut u64,
    ) -> Result<bool, Rejection> {
        self.removes((digits, Houses::ALL, self.cells_of(digits)), candidate, steps)
    }

    fn needs_all(&self, digits: Digits, candidate: Candidate, steps: &mut u64) -> Result<(), Rejection> {
        for fewer in digits.iter().map(|digit| digits.without(digit)) {
            require!(
                !self.floors_remove(fewer, candidate, steps)?,
                "the floors {fewer} remove {candidate} by themselves"
            );
        }
        Ok(())
    }

    /// That a frame is tight for a candidate of its digits' own potential.
    fn tight(&self, frame: &Frame, steps: &mut u64) -> Result<(), Rejection> {
        let Frame { digits, houses, cells, tight_for } = *frame;
        require!((1..=5).contains(&digits.len()), "a frame has one to five digits");
        let others = cells - self.cells_of(digits);
        require!(others.is_empty(), "{others} should be open and hold only {digits}");
        require!(
            self.removes((digits, houses, cells), tight_for, steps)?,
            "the frame does not remove {tight_for}"
        );
        for house in houses {
            let is_needed = !self.removes((digits, houses.without(house), cells), tight_for, steps)?;
            require!(is_needed, "the frame removes {tight_for} without {}", house.name());
        }
        for cell in cells {
            let is_needed = !self.removes((digits, houses, cells.without(cell)), tight_for, steps)?;
            require!(is_needed, "the frame removes {tight_for} without {cell}");
        }
        self.needs_all(digits, tight_for, steps)
    }

    /// Those of the `claimed` candidates that the frame removes.
    pub(super) fn frame(&self, frame: &Frame, claimed: &Candidates) -> Proven {
        let (mut proven, steps) = (Candidates::default(), &mut 0);
        self.tight(frame, steps)?;
        require!(claimed.contains(frame.tight_for), "{} is not among the eliminations", frame.tight_for);
        for candidate in claimed.iter() {
            if self.removes((frame.digits, frame.houses, frame.cells), candidate, steps)? {
                proven.insert(candidate);
            }
        }
        Ok(proven)
    }

    /// Those of the `claimed` candidates that are in the own potential of the frame's digits.
    fn floors(&self, frame: &Frame, claimed: &Candidates) -> Proven {
        let (mut proven, steps) = (Candidates::default(), &mut 0);
        self.tight(frame, steps)?;
        require!(claimed.contains(frame.tight_for), "{} is not among the eliminations", frame.tight_for);
        for candidate in claimed.iter() {
            if self.floors_remove(frame.digits, candidate, steps)? {
                self.needs_all(frame.digits, candidate, steps)?;
                proven.insert(candidate);
            }
        }
        Ok(proven)
    }
}

impl Check for Frame {
    const TITLES: Titles = &[("Floors ", "floors")];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        verifier.floors(self, &finding.eliminations)
    }

    fn read(printed: &Printed, _: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        written_frame(printed.between("A tight frame:", ".")?, printed.between("rules out", ".")?)
            .map(Evidence::Floors)
    }
}

impl Check for NamedFrame {
    const TITLES: Titles = &[("Frame ", "file_frame")];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        verifier.frame(&self.frame, &finding.eliminations)
    }

    fn read(printed: &Printed, _: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        let (name, text) = printed.named();
        let frame = written_frame(text, printed.between("For", "it needs")?)?;
        Some(Evidence::FileFrame(Self { name: name.into(), frame }))
    }
}

/// Such as `136 in C258 r5c46`.
fn written_frame(text: &str, tight_for: &str) -> Option<Frame> {
    let (digits, parts) = text.trim().split_once(" in ")?;
    let mut outline = Outline::default();
    for part in parts.split_whitespace() {
        match part.parse() {
            Ok(cells) => outline.cells |= cells,
            Err(_) => outline.houses |= Houses::parse_list(part).ok()?,
        }
    }
    Some(Frame::new(digits.parse().ok()?, outline, tight_for.parse().ok()?))
}
