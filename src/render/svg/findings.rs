//! What to point out for each pattern.

use super::figure::{Figure, Inset, Mark, Pen};
use crate::grid::{
    Candidates, Cell, Cells, Constraint, Digit, Digits, House, HouseKind, Houses, Morph, Position,
};
use crate::patterns::{
    Certificate, ComplementaryPairs, Evidence, Exocet, Finding, Link, Loop, Symmetry, SymmetryClass, Tridagon,
};
use crate::render::evidence::{cycle, digit_cycles, s_cells_of, spaced};

pub(super) fn figure(finding: &Finding, position: &Position) -> Figure {
    let mut figure = evidence(&finding.evidence, position);
    if finding.eliminations.is_empty() {
        figure.add(Mark::Note, "Nothing is removed");
    }
    figure.remove(finding.eliminations);
    figure
}

/// The pattern without its eliminations.
pub(super) fn evidence(evidence: &Evidence, position: &Position) -> Figure {
    let mut sketch = Sketch { figure: Figure::default(), position };
    sketch.evidence(evidence);
    sketch.figure
}

struct Sketch<'a> {
    figure: Figure,
    position: &'a Position,
}

impl Sketch<'_> {
    fn evidence(&mut self, evidence: &Evidence) {
        match evidence {
            Evidence::JuniorExocet(exocet)
            | Evidence::TwinExocet(exocet)
            | Evidence::Exocet(exocet)
            | Evidence::ExocetProperty(exocet) => self.exocets(&[*exocet]),
            Evidence::DoubleExocet(double) => self.exocets(&double.exocets),
            Evidence::PartialExocet(partial) | Evidence::ExtendedExocet(partial) => {
                self.exocets(&[partial.exocet]);
                let rest = partial.exocet.digits - partial.passing;
                let by_basics = matches!(evidence, Evidence::ExtendedExocet(_));
                let others = if by_basics { "and basics for" } else { "but not for" };
                self.note(format!("Templates show it for {}, {others} {rest}", partial.passing));
            }
            Evidence::ComplementaryPairs(pairs) | Evidence::AlmostComplementaryPairs(pairs) => {
                self.complementary(pairs);
            }
            Evidence::AbiLoop(abi) => {
                self.exocets(&[abi.exocet]);
                self.note(format!("Base pairs that force a deadly rectangle: {}", spaced(&abi.ruled_out)));
            }
            Evidence::ExocetScenarios(study) => {
                self.exocets(&[study.exocet]);
                self.note(format!("Base pairs that survive: {}", spaced(&study.survivors)));
            }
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
            Evidence::Fish(fish) | Evidence::MultiFishLines(fish) | Evidence::MultiFishRectangle(fish) => {
                self.certificate(&fish.certificate);
            }
            Evidence::Msls(certificate) | Evidence::Rank0(certificate) => self.certificate(certificate),
            Evidence::Rank0Total(_) => self.note("Only the eliminations are drawn".into()),
            Evidence::Symmetry(symmetry) => self.symmetry(symmetry),
            Evidence::Tridagon(tridagon) => self.tridagon(tridagon),
        }
    }

    fn note(&mut self, words: String) {
        self.figure.add(Mark::Note, words);
    }

    fn cells(&mut self, cells: Cells, label: &str, pen: Pen, meaning: String) {
        self.figure.add(Mark::Cells(cells, pen), meaning);
        self.figure.label_cells(cells, label, pen);
    }

    fn exocets(&mut self, exocets: &[Exocet]) {
        let (mut lines, mut s_cells, mut locked) = (Houses::none(), Cells::none(), Candidates::default());
        for (index, exocet) in exocets.iter().enumerate() {
            let number = if exocets.len() > 1 { (index + 1).to_string() } else { String::new() };
            let (base, target) = (format!("B{number}"), format!("T{number}"));
            let meaning = format!("{base}: base {} ({})", exocet.base, exocet.digits);
            self.cells(exocet.base, &base, Pen::Solid, meaning);
            let [one, other] = exocet.targets.map(|target| match target.locked {
                Some(digit) => {
                    locked |= self.position.candidates_among(Digits::of(digit), target.cells);
                    format!("the twin {}", target.cells)
                }
                None => target.cells.to_string(),
            });
            self.cells(
                exocet.target_cells(),
                &target,
                Pen::Dashed,
                format!("{target}: targets {one} and {other}"),
            );
            lines |= exocet.cross_lines;
            s_cells |= s_cells_of(exocet);
        }
        let digits: Digits = exocets.iter().map(|exocet| exocet.digits).collect();
        let own: Cells = exocets.iter().map(|exocet| exocet.base | exocet.target_cells()).collect();
        self.figure.add(Mark::Houses(lines, Pen::Shade), format!("Cross lines {}", spaced(lines)));
        let place = if s_cells.is_empty() { "base and targets" } else { "base, targets and S cells" };
        let held = self.position.candidates_among(digits, own | s_cells);
        self.figure.add(Mark::Candidates(held, Pen::Solid), format!("Base digits in the {place}"));
        self.figure.add(Mark::Candidates(locked, Pen::Dashed), "The digit locked in a twin");
    }

    fn complementary(&mut self, pairs: &ComplementaryPairs) {
        for (base, label, pen) in [(pairs.bases[0], "B1", Pen::Solid), (pairs.bases[1], "B2", Pen::Dashed)] {
            self.cells(base, label, pen, format!("{label}: base {base} ({})", pairs.digits));
        }
        let apart = self.position.candidates_among(pairs.passing, pairs.bases[0] | pairs.bases[1]);
        let meaning = format!("Digits that cannot be in both bases: {}", pairs.passing);
        self.figure.add(Mark::Candidates(apart, Pen::Solid), meaning);
    }

    fn ring(&mut self, ring: &Loop) {
        // Each box link lies at a pivot, and the pivots follow one another along rows and columns.
        let boxes = ring.links.iter().step_by(2).chain(ring.links.first());
        let corners = boxes.filter_map(|link| (ring.pivots & link.house.cells()).first()).collect();
        self.figure.add(Mark::Track(corners), "The loop");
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

fn letter(index: usize) -> String {
    char::from(b'A' + (index % 26) as u8).to_string()
}

#[cfg(test)]
mod tests {
    use super::super::Board;
    use super::*;
    use crate::grid::Puzzle;

    /// No example puzzle has a certificate with weights. The drawing does not ask whether it holds.
    #[test]
    fn a_general_certificate_states_its_weights() {
        let sets = |text| Constraint::parse_list(text).unwrap();
        let weights = sets("1R1").into_iter().map(|set| (set, 2)).collect();
        let certificate =
            Certificate { truths: sets("1R1 r1c1"), links: sets("1B1 2R1"), weights, pure: false };
        let finding = Finding { evidence: Evidence::Rank0(certificate), eliminations: Candidates::default() };
        let svg = Board::new(None, &Position::new(&Puzzle::EMPTY)).finding(&finding).to_string();
        for words in
            ["Truths in houses: 1R1", "Links in houses: 2r1 1b1", "more than one truth", "once: 1R1×2"]
        {
            assert!(svg.contains(words), "{words}");
        }
    }
}
