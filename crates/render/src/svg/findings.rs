//! What to point out for each pattern.

use trawl_engine::grid::{
    Candidates, Cell, Cells, Constraint, Digit, Digits, House, HouseKind, Houses, Morph, Position,
};
use trawl_engine::patterns::{
    Certificate, Evidence, Finding, Frame, Impossible, Link, Loop, Symmetry, SymmetryClass, Tridagon,
};

use super::figure::{Figure, Inset, Mark, Pen};
use crate::evidence::{cycle, digit_cycles, fish_cover, spaced};

impl Figure {
    /// A finding, in the position where it was made.
    pub fn of_finding(finding: &Finding, position: &Position) -> Self {
        let mut figure = evidence(&finding.evidence, position);
        if finding.eliminations.is_empty() {
            figure.add(Mark::Note, "Nothing is removed");
        }
        figure.remove(finding.eliminations);
        figure
    }

    /// Truths and links, whether or not they hold.
    pub fn of_certificate(certificate: &Certificate, position: &Position) -> Self {
        let mut sketch = Sketch { figure: Self::default(), position };
        sketch.certificate(certificate);
        sketch.figure
    }

    /// `held` are the digit's candidates in the base.
    pub(super) fn fish(&mut self, base: Houses, cover: Houses, held: Candidates) {
        for (houses, name, pen, meaning) in [
            (base, "base", Pen::Solid, "Base, each line of which needs the digit"),
            (cover, "cover", Pen::Dashed, "Cover, in which all of those lie"),
        ] {
            self.add(Mark::Houses(houses, pen), format!("{meaning}: {}", spaced(houses)));
            houses.iter().for_each(|house| self.label_house(house, name.into(), pen));
        }
        self.add(Mark::Candidates(held, Pen::Solid), "The digit in the base");
    }
}

/// The pattern without its eliminations.
pub(super) fn evidence(evidence: &Evidence, position: &Position) -> Figure {
    let mut sketch = Sketch { figure: Figure::default(), position };
    sketch.evidence(evidence);
    sketch.figure
}

pub(super) struct Sketch<'a> {
    pub figure: Figure,
    pub position: &'a Position,
}

impl Sketch<'_> {
    fn evidence(&mut self, evidence: &Evidence) {
        match evidence {
            Evidence::JuniorExocet(exocet)
            | Evidence::TwinExocet(exocet)
            | Evidence::Exocet(exocet)
            | Evidence::ExocetProperty(exocet) => self.proven_exocets(&[*exocet]),
            Evidence::ShortExocet(exocet)
            | Evidence::WideExocet(exocet)
            | Evidence::GroupedExocet(exocet) => {
                self.exocets(std::slice::from_ref(exocet), Cells::none());
            }
            Evidence::DoubleExocet(double) => self.proven_exocets(&double.exocets),
            Evidence::PartialExocet(partial) | Evidence::ExtendedExocet(partial) => {
                self.exocets(&[(&partial.exocet).into()], Cells::none());
                let rest = partial.exocet.digits - partial.passing;
                let by_basics = matches!(evidence, Evidence::ExtendedExocet(_));
                let others = if by_basics { "and basics for" } else { "but not for" };
                self.note(format!("Templates show it for {}, {others} {rest}", partial.passing));
            }
            Evidence::ComplementaryPairs(pairs) | Evidence::AlmostComplementaryPairs(pairs) => {
                self.complementary(pairs);
            }
            Evidence::AbiLoop(abi) => self.abi_loop(abi),
            Evidence::ExocetScenarios(study) | Evidence::ShortExocetScenarios(study) => self.scenarios(study),
            Evidence::SkLoop(ring)
            | Evidence::VLoop(ring)
            | Evidence::DominoLoop(ring)
            | Evidence::SixBoxLoop(ring) => self.ring(ring),
            Evidence::VLoopScenarios(study) => {
                self.ring(&study.ring);
                let counts = study.scenarios.iter().filter_map(|each| {
                    let index = study.ring.pairs.iter().position(|&pair| pair == each.pair)?;
                    Some(format!("{}:{}", letter(index), each.survivors.len()))
                });
                self.note(format!("Ways to fill each pair that survive: {}", spaced(counts)));
            }
            Evidence::VirusChain(chain) => self.chain(&chain.pairs, &chain.links, chain.ends),
            Evidence::Fish(fish) => {
                let held = self.position.candidates_among(fish.digits, fish.lines.cells());
                self.figure.fish(fish.lines, fish_cover(fish), held);
            }
            Evidence::MultiFishLines(fish) | Evidence::MultiFishRectangle(fish) => {
                self.certificate(&fish.certificate);
            }
            Evidence::Msls(certificate) | Evidence::Rank0(certificate) => self.certificate(certificate),
            Evidence::Rank0Total(_) => self.note("Only the eliminations are drawn".into()),
            Evidence::Symmetry(symmetry) => self.symmetry(symmetry),
            Evidence::Tridagon(tridagon) => self.tridagon(tridagon),
            Evidence::TridagonScenarios(found)
            | Evidence::ImpossiblePattern(found)
            | Evidence::CyclicTridagon(found)
            | Evidence::FileImpossible(found) => self.impossible(found),
            Evidence::Floors(frame) => {
                self.frame(frame);
                self.note(format!("This frame removes {}; the floors remove all", frame.tight_for));
            }
            Evidence::FileFrame(named) => self.frame(&named.frame),
        }
    }

    pub fn note(&mut self, words: String) {
        self.figure.add(Mark::Note, words);
    }

    pub fn cells(&mut self, cells: Cells, label: &str, pen: Pen, meaning: String) {
        self.figure.add(Mark::Cells(cells, pen), meaning);
        self.figure.label_cells(cells, label, pen);
    }

    fn ring(&mut self, ring: &Loop) {
        self.figure.add(Mark::Track { cells: track(ring), around: ring.pivots }, "The loop");
        self.figure.add(Mark::Cells(ring.pivots, Pen::Shade), format!("Pivots {}", ring.pivots));
        self.pairs(&ring.pairs);
        let before = ring.pairs.iter().cycle().skip(ring.pairs.len().saturating_sub(1));
        self.links(&ring.links, before.zip(&ring.pairs).map(|(&before, &after)| before | after));
    }

    fn chain(&mut self, pairs: &[Cells], links: &[Link], ends: [Digits; 2]) {
        self.pairs(pairs);
        self.links(links, pairs.windows(2).map(|two| two[0] | two[1]));
        let loose = [pairs.first(), pairs.last()].into_iter().flatten().zip(ends);
        let loose = loose.map(|(&pair, digits)| self.position.candidates_among(digits, pair)).collect();
        let last = letter(pairs.len().saturating_sub(1));
        let meaning = format!("Ends: if A holds neither of {}, {last} holds both of {}", ends[0], ends[1]);
        self.figure.add(Mark::Candidates(loose, Pen::Double), meaning);
    }

    fn pairs(&mut self, pairs: &[Cells]) {
        let meaning = format!("Pairs of cells, in the order A to {}", letter(pairs.len().saturating_sub(1)));
        self.figure.add(Mark::Cells(pairs.iter().copied().collect(), Pen::Solid), meaning);
        for (index, &pair) in pairs.iter().enumerate() {
            self.figure.label_cells(pair, &letter(index), Pen::Solid);
        }
    }

    /// `joined` gives the cells of the two pairs that each link joins.
    fn links(&mut self, links: &[Link], joined: impl Iterator<Item = Cells>) {
        let links: Vec<_> = links.iter().zip(joined).filter(|(link, _)| !link.digits.is_empty()).collect();
        for (in_box, pen, name) in [(false, Pen::Solid, "rows and columns"), (true, Pen::Dashed, "boxes")] {
            let (mut held, mut names) = (Candidates::default(), Vec::new());
            for (link, cells) in
                links.iter().filter(|(link, _)| (link.house.kind() == HouseKind::Box) == in_box)
            {
                held |= self.position.candidates_among(link.digits, *cells);
                names.push(format!("{}{}", link.digits, link.house));
                self.figure.label_house(link.house, format!("{}{}", link.digits, link.house), pen);
            }
            self.figure.add(Mark::Candidates(held, pen), format!("Links in {name}: {}", spaced(names)));
        }
    }

    fn certificate(&mut self, certificate: &Certificate) {
        self.sets(&certificate.truths, Pen::Solid, "Truths");
        self.sets(&certificate.links, Pen::Dashed, "Links");
        let (mut once, mut twice) = (Candidates::default(), Candidates::default());
        for truth in &certificate.truths {
            let held = truth.candidates() & self.position.candidates();
            twice |= once & held;
            once |= held;
        }
        self.figure.add(Mark::Candidates(once - twice, Pen::Solid), "Candidates of the truths");
        self.figure.add(Mark::Candidates(twice, Pen::Double), "Candidates in more than one truth");
        if !certificate.weights.is_empty() {
            let weights = certificate.weights.iter().map(|(set, weight)| format!("{set}×{weight}"));
            self.note(format!("Counted more than once: {}", spaced(weights)));
        }
    }

    /// As in XSudo, truths are written in capitals.
    fn sets(&mut self, sets: &[Constraint], pen: Pen, name: &str) {
        let (mut houses, mut names) = (Houses::none(), Vec::new());
        for house in House::all() {
            let digits: Digits =
                Digit::all().filter(|&digit| sets.contains(&Constraint::House(house, digit))).collect();
            if !digits.is_empty() {
                let text = format!("{digits}{house}");
                let text = if pen == Pen::Solid { text.to_uppercase() } else { text };
                houses.insert(house);
                self.figure.label_house(house, text.clone(), pen);
                names.push(text);
            }
        }
        self.figure.add(Mark::Houses(houses, pen), format!("{name} in houses: {}", spaced(names)));
        let cells = Cells::ALL.filter(|cell| sets.contains(&Constraint::Cell(cell)));
        self.figure.add(Mark::Cells(cells, pen), format!("{name} in cells: {cells}"));
    }

    fn symmetry(&mut self, symmetry: &Symmetry) {
        let Symmetry { morph, view, seen, class, .. } = symmetry;
        let fixed = Cells::ALL.filter(|cell| morph.cell(cell) == cell);
        let givens = Cell::all().filter(|&cell| seen.get(view.cell(cell)).is_some());
        let example = givens.rev().map(|cell| cycle(cell, |cell| morph.cell(cell))).max_by_key(Vec::len);
        let example = example.unwrap_or_default();
        let draw = |view: &Morph| {
            let mut figure = Figure::default();
            let meaning = format!("Cells that stay in place: {fixed}");
            figure.add(Mark::Cells(fixed.iter().map(|cell| view.cell(cell)).collect(), Pen::Double), meaning);
            let cells = example.iter().map(|&cell| view.cell(cell));
            figure.add(
                Mark::Cells(cells.clone().collect(), Pen::Solid),
                "A given (A) and its images, in order",
            );
            for (index, cell) in cells.enumerate() {
                figure.label_cells(Cells::of(cell), &letter(index), Pen::Solid);
            }
            figure
        };
        self.figure = draw(&Morph::IDENTITY);
        self.note(format!("Each digit becomes the next in its bracket: {}", spaced(digit_cycles(morph))));
        let looks = match class {
            SymmetryClass::HalfTurn => "a half turn",
            SymmetryClass::QuarterTurn => "a quarter turn",
            SymmetryClass::Diagonal => "a mirror on the diagonal",
            SymmetryClass::Sticks => "sticks",
            SymmetryClass::Order3 => "a shift of order 3",
            SymmetryClass::Order6 => "a morph of order 6",
            SymmetryClass::Order9 => "a shift of order 9",
        };
        self.note(format!("The symmetry is {looks}"));
        if *view == Morph::IDENTITY {
            return;
        }
        let caption = "The givens, with rows and columns so ordered that the symmetry can be seen";
        self.figure.inset = Some(Box::new(Inset { givens: *seen, view: *view, figure: draw(view), caption }));
    }

    fn frame(&mut self, frame: &Frame) {
        self.figure.outline(frame.outline(), &frame.digits.to_string());
        let held = self.position.candidates_among(frame.digits, frame.houses.cells() | frame.cells);
        self.figure.add(Mark::Candidates(held, Pen::Solid), "Candidates of the truths");
    }

    fn impossible(&mut self, found: &Impossible) {
        let Impossible { digits, cells, guardians, survivors, .. } = *found;
        self.figure
            .add(Mark::Cells(cells, Pen::Solid), format!("{} cells that {digits} cannot fill", cells.len()));
        let held = self.position.candidates_among(digits, cells);
        self.figure.add(Mark::Candidates(held, Pen::Solid), format!("The digits {digits} in them"));
        let meaning = format!("Guardians that survive basics, one of them true: {survivors}");
        self.figure.add(Mark::Candidates(survivors, Pen::Double), meaning);
        self.figure.add(
            Mark::Candidates(guardians - survivors, Pen::Dashed),
            "Guardians that lead to a contradiction",
        );
    }

    fn tridagon(&mut self, tridagon: &Tridagon) {
        let Tridagon { digits, cells, guardians, .. } = *tridagon;
        self.figure.add(Mark::Cells(cells, Pen::Solid), format!("Twelve cells that {digits} cannot fill"));
        let held = self.position.candidates_among(digits, cells);
        self.figure.add(Mark::Candidates(held, Pen::Solid), format!("The digits {digits} in them"));
        self.figure.add(
            Mark::Candidates(guardians, Pen::Double),
            format!("Guardians, one of them true: {guardians}"),
        );
    }
}

/// The cells of a ring in order, and the first again. Each pair is left by the cell that is nearest the next in its line.
fn track(ring: &Loop) -> Vec<Cell> {
    let count = ring.pairs.len();
    let in_order = |(index, pair): (usize, &Cells)| {
        // A box link comes before each even pair, and a line link after it.
        let leaves_by_line = index % 2 == 0;
        let partner = ring.pairs[(index + if leaves_by_line { 1 } else { count - 1 }) % count].first();
        let distance = |cell: &Cell| {
            partner.map(|other| cell.row().abs_diff(other.row()) + cell.column().abs_diff(other.column()))
        };
        let mut cells: Vec<Cell> = pair.iter().collect();
        cells.sort_by_key(distance);
        if leaves_by_line {
            cells.reverse();
        }
        cells
    };
    let mut cells: Vec<Cell> = ring.pairs.iter().enumerate().flat_map(in_order).collect();
    cells.extend(cells.first().copied());
    cells
}

fn letter(index: usize) -> String {
    char::from(b'A' + (index % 26) as u8).to_string()
}

#[cfg(test)]
mod tests {
    use trawl_engine::grid::Puzzle;

    use super::super::Picture;
    use super::*;

    /// No example puzzle has a certificate with weights. The drawing does not ask whether it holds.
    #[test]
    fn a_general_certificate_states_its_weights() {
        let sets = |text| Constraint::parse_list(text).unwrap();
        let weights = sets("1R1").into_iter().map(|set| (set, 2)).collect();
        let certificate =
            Certificate { truths: sets("1R1 r1c1"), links: sets("1B1 2R1"), weights, pure: false };
        let finding = Finding { evidence: Evidence::Rank0(certificate), eliminations: Candidates::default() };
        let position = Position::new(&Puzzle::EMPTY);
        let svg = Picture::new(None, &position).figure(Figure::of_finding(&finding, &position)).to_string();
        for words in
            ["Truths in houses: 1R1", "Links in houses: 2r1 1b1", "more than one truth", "once: 1R1×2"]
        {
            assert!(svg.contains(words), "{words}");
        }
    }
}
