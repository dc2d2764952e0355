//! What to point out for exocets, and for what builds on them.

use trawl_engine::grid::{Candidates, Cell, Cells, Digits, House, Houses};
use trawl_engine::patterns::{AbiLoop, ComplementaryPairs, Exocet, ExocetScenarios, Rectangle, WiderExocet};
use trawl_engine::techniques::listed;

use super::figure::{Mark, Pen};
use super::findings::Sketch;
use crate::evidence::spaced;
use crate::exocet::{companions, cover, s_cells};

impl Sketch<'_> {
    /// The bases and targets, with the base digits in them and in `s_cells`.
    pub fn exocets(&mut self, exocets: &[WiderExocet], s_cells: Cells) {
        let (mut held, mut locked) = (Candidates::default(), Candidates::default());
        for (index, exocet) in exocets.iter().enumerate() {
            let number = if exocets.len() > 1 { (index + 1).to_string() } else { String::new() };
            let (base, target) = (format!("B{number}"), format!("T{number}"));
            self.cells(
                exocet.base,
                &base,
                Pen::Solid,
                format!("{base}: base {} ({})", exocet.base, exocet.digits),
            );
            let noun = if exocet.targets.len() == 1 { "target" } else { "targets" };
            let names = listed(exocet.targets.iter().map(|each| each.cells), "and");
            self.cells(exocet.target_cells(), &target, Pen::Dashed, format!("{target}: {noun} {names}"));
            held |=
                self.position.candidates_among(exocet.digits, exocet.base | exocet.target_cells() | s_cells);
            locked |= exocet
                .targets
                .iter()
                .map(|each| self.position.candidates_among(each.locked, each.cells))
                .collect();
        }
        let place = if s_cells.is_empty() { "base and targets" } else { "base, targets and cover houses" };
        self.figure.add(Mark::Candidates(held, Pen::Solid), format!("Base digits in the {place}"));
        self.figure.add(Mark::Candidates(locked, Pen::Dashed), "Digits locked in a target of several cells");
    }

    /// With the cross lines and cover houses of those that have a junior's layout.
    pub fn proven_exocets(&mut self, exocets: &[Exocet]) {
        let wider: Vec<WiderExocet> = exocets.iter().map(Into::into).collect();
        self.exocets(&wider, exocets.iter().map(s_cells).collect());
        let lines: Houses = exocets.iter().map(|exocet| exocet.cross_lines).collect();
        let meaning = format!("Cross lines {}: each needs a true base digit once", spaced(lines));
        self.figure.add(Mark::Houses(lines, Pen::Shade), meaning);
        let (mut covers, mut names) = (Houses::none(), Vec::new());
        for house in House::all() {
            let covered = |exocet: &Exocet| {
                exocet.digits.filter(|digit| cover(self.position, exocet, digit).contains(house))
            };
            let digits: Digits = exocets.iter().map(covered).collect();
            if !digits.is_empty() {
                covers.insert(house);
                names.push(format!("{digits}{house}"));
                self.figure.label_house(house, format!("{digits}{house}"), Pen::Dashed);
            }
        }
        let meaning = format!("Cover houses, two at most for each base digit: {}", spaced(names));
        self.figure.add(Mark::Houses(covers, Pen::Dashed), meaning);
        let empty: Cells = exocets.iter().map(companions).collect();
        self.cells(empty, "/", Pen::Shade, "/: can hold no base digit".into());
    }

    pub fn abi_loop(&mut self, abi: &AbiLoop) {
        self.exocets(&[(&abi.exocet).into()], Cells::none());
        let mut held = Candidates::default();
        for &pair in &abi.ruled_out {
            let own: Vec<&Rectangle> =
                abi.rectangles.iter().flatten().filter(|each| each.digits == pair).collect();
            held |= own.iter().map(|each| self.position.candidates_among(pair, each.cells)).collect();
            let corners =
                |each: &&Rectangle| each.cells.first().zip(each.cells.iter().last()).map(<[Cell; 2]>::from);
            let names = listed(own.iter().map(|each| each.cells), "or");
            let mark = if own.is_empty() {
                Mark::Note
            } else {
                Mark::Rectangles(own.iter().filter_map(corners).collect())
            };
            self.figure.add(mark, format!("{pair} in the base forces a deadly rectangle {names}"));
        }
        let own = Candidates::product(Digits::ALL, abi.exocet.base | abi.exocet.target_cells());
        self.figure.add(Mark::Candidates(held - own, Pen::Double), "The pairs' digits in the other corners");
    }

    pub fn scenarios(&mut self, ExocetScenarios { exocet, survivors, orders, ruled_out }: &ExocetScenarios) {
        self.exocets(&[exocet.into()], Cells::none());
        if !ruled_out.is_empty() {
            self.note(format!("The abi loop rules out {}", listed(ruled_out, "and")));
        }
        let [first, second] = exocet.targets.map(|target| target.cells);
        self.note(match orders {
            Some(orders) => {
                let cases = spaced(orders.iter().map(|[one, other]| format!("{one}/{other}")));
                format!("Cases that survive, as {first}/{second}: {cases}")
            }
            None => format!("Base pairs that survive: {}", spaced(survivors)),
        });
    }

    pub fn complementary(&mut self, pairs: &ComplementaryPairs) {
        for (base, label, pen) in [(pairs.bases[0], "B1", Pen::Solid), (pairs.bases[1], "B2", Pen::Dashed)] {
            self.cells(base, label, pen, format!("{label}: base {base} ({})", pairs.digits));
        }
        let apart = self.position.candidates_among(pairs.passing, pairs.bases[0] | pairs.bases[1]);
        let meaning = format!("Digits that cannot be in both bases: {}", pairs.passing);
        self.figure.add(Mark::Candidates(apart, Pen::Solid), meaning);
    }
}
