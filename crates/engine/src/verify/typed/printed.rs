//! Findings as `show` and `export` print them, read back into evidence.
//!
//! The text says where a pattern lies. What follows from that, such as its guardians or the cases
//! that survive, is worked out again and not read.

use super::Layout;
use super::words::{Word, after, leading_cells, words};
use crate::grid::{Candidate, Cells, Digit, Digits, House, Houses, Morph, Outline};
use crate::patterns::{
    AbiLoop, ComplementaryPairs, Evidence, Frame, IMPOSSIBLE_PATTERNS, Impossible, Link, Loop, LoopScenarios,
    NamedFrame, PairScenarios, Symmetry, SymmetryClass, Tridagon, VirusChain,
};
use crate::verify::{Rejection, Verifier};

/// How each title begins, and its pattern. Rank-0 logic is read from its truths and links.
const TITLES: &[(&str, &str)] = &[
    ("Junior exocet:", "junior_exocet"),
    ("Twin exocet:", "twin_exocet"),
    ("Exocet in one band:", "exocet"),
    ("Exocet with a target outside the band:", "exocet"),
    ("Exocet property ", "exocet_property"),
    ("Double exocet:", "double_exocet"),
    ("Partial exocet:", "partial_exocet"),
    ("Extended exocet:", "extended_exocet"),
    ("Short exocet:", "short_exocet"),
    ("Wide exocet:", "wide_exocet"),
    ("Grouped exocet:", "grouped_exocet"),
    ("Complementary pairs:", "complementary_pairs"),
    ("Almost complementary pairs:", "almost_complementary_pairs"),
    ("Abi loop:", "abi_loop"),
    ("Exocet scenarios:", "exocet_scenarios"),
    ("Short exocet scenarios:", "short_exocet_scenarios"),
    ("SK loop:", "sk_loop"),
    ("V loop:", "v_loop"),
    ("Domino loop:", "domino_loop"),
    ("Six-box loop:", "six_box_loop"),
    ("V loop scenarios:", "v_loop_scenarios"),
    ("Virus chain of ", "virus_chain"),
    ("Symmetry of givens:", "symmetry"),
    ("Tridagon:", "tridagon"),
    ("Tridagon scenarios:", "tridagon_scenarios"),
    ("Cyclic tridagon:", "cyclic_tridagon"),
    ("Impossible pattern ", "impossible_pattern"),
    ("Floors ", "floors"),
    ("Frame ", "file_frame"),
];

#[derive(Clone, Debug)]
pub struct Printed {
    pattern: &'static str,
    /// Without its beginning.
    title: String,
    /// The lines under it, joined.
    pub(super) body: String,
}

impl Printed {
    pub(super) fn titled(line: &str) -> Option<Self> {
        let begun = |&(start, pattern): &(&str, _)| {
            Some(Self { pattern, title: line.strip_prefix(start)?.into(), body: String::new() })
        };
        TITLES.iter().find_map(begun)
    }

    /// What stands in the body between two texts.
    fn between(&self, start: &str, end: &str) -> Option<&str> {
        Some(self.body.split_once(start)?.1.split_once(end)?.0.trim())
    }

    /// Such as `(25b1) r3c13 (39r3) r3c79`: the links, the pairs, and any digits that have no house.
    fn chain(&self) -> Option<(Vec<Link>, Vec<Cells>, Vec<Digits>)> {
        let (mut links, mut pairs, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        let text = self.body[self.body.find('(')?..].replace("none in ", "");
        for word in text.split_whitespace() {
            match (word.strip_prefix('(').and_then(|word| word.strip_suffix(')')), word.parse()) {
                (Some(link), _) => {
                    match link.split_at(link.find(|c: char| !c.is_ascii_digit()).unwrap_or(link.len())) {
                        (digits, "") => ends.push(digits.parse().ok()?),
                        (digits, house) => links
                            .push(Link { house: house.parse::<House>().ok()?, digits: digits.parse().ok()? }),
                    }
                }
                // Two cells of a box that share no line are two words.
                (None, Ok(cells)) => match pairs.last_mut().filter(|last: &&mut Cells| last.len() == 1) {
                    Some(last) => *last |= cells,
                    None => pairs.push(cells),
                },
                (None, Err(_)) => break,
            }
        }
        Some((links, pairs, ends))
    }

    fn ring(&self) -> Option<Loop> {
        let (links, pairs, _) = self.chain()?;
        Some(Loop { pivots: leading_cells(after(&words(&self.title), "pivots")), pairs, links })
    }

    /// Such as `r2c13 can be 38 83`, for each pair.
    fn fillings(&self) -> Option<Vec<PairScenarios>> {
        let words: Vec<&str> = self.body.split_whitespace().collect();
        let of_pair = |place: usize| {
            let pair: Cells = words[place].parse().ok()?;
            let [first, second] = pair.pairs().next()?;
            let filling = |word: &&str| {
                let (one, other) = word.split_at_checked(1)?;
                Some([
                    Candidate { cell: first, digit: one.parse().ok()? },
                    Candidate { cell: second, digit: other.parse().ok()? },
                ])
            };
            Some(PairScenarios { pair, survivors: words[place + 3..].iter().map_while(filling).collect() })
        };
        (0..words.len())
            .filter(|&place| words[place + 1..].starts_with(&["can", "be"]))
            .map(of_pair)
            .collect()
    }

    fn morph(&self) -> Option<Morph> {
        let mut digits: Vec<u8> = (b'1'..=b'9').collect();
        for cycle in self.between("relabel", ".")?.split(['(', ')']).map(str::as_bytes) {
            for (from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                digits[Digit::new(from.wrapping_sub(b'0'))?.index()] = to;
            }
        }
        let written = serde_json::json!({
            "transpose": self.body.contains("Transpose"),
            "rows": self.between("rows 1-9 to", "and")?,
            "columns": self.between("columns 1-9 to", ";")?,
            "digits": String::from_utf8(digits).ok()?,
        });
        serde_json::from_value(written).ok()
    }

    /// The name before the title's colon, and what follows it.
    fn named(&self) -> (&str, &str) {
        self.title.split_once(':').unwrap_or(("", &self.title))
    }

    /// Such as `567 in r1c2 r2c3`.
    fn digits_in_cells(&self) -> Option<(Digits, Cells)> {
        let words = words(self.named().1);
        Some((words.first()?.digits()?, leading_cells(after(&words, "in"))))
    }
}

/// Such as `136 in C258 r5c46`.
fn frame(text: &str, tight_for: &str) -> Option<Frame> {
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

impl Verifier {
    /// The evidence that the text may stand for, of which there is one at least. `earlier` are the
    /// findings above it: the first release did not repeat the exocet of an abi loop, nor the ring of its scenarios.
    pub(in crate::verify) fn readings(
        &self,
        printed: &Printed,
        earlier: &[Evidence],
    ) -> Result<Vec<Evidence>, Rejection> {
        let layouts = Layout::all_in(&printed.title);
        let mut readings = match (printed.pattern, &layouts[..]) {
            ("double_exocet", _) => self.double_readings(&layouts)?,
            ("exocet_scenarios" | "short_exocet_scenarios", [layout]) => self.scenario_readings(layout)?,
            ("abi_loop", _) => self.abi_readings(printed, earlier)?,
            (_, [layout]) => {
                self.partings(layout)?.iter().flat_map(|each| self.exocet_readings(each)).collect()
            }
            _ => self.other_readings(printed, earlier).unwrap_or_default(),
        };
        readings.retain(|evidence| {
            evidence.pattern() == printed.pattern || evidence.pattern() == "file_impossible"
        });
        require!(
            !readings.is_empty(),
            "the text does not say where the {} lies, as `show` would",
            printed.pattern
        );
        Ok(readings)
    }

    fn abi_readings(&self, printed: &Printed, earlier: &[Evidence]) -> Result<Vec<Evidence>, Rejection> {
        let title = words(&printed.title);
        let base = leading_cells(after(&title, "base"));
        let ruled_out: Vec<Digits> = after(&title, "not").iter().map_while(Word::digits).collect();
        let above = earlier.iter().filter_map(|evidence| match evidence {
            Evidence::JuniorExocet(exocet) | Evidence::TwinExocet(exocet) | Evidence::Exocet(exocet) => {
                Some(*exocet)
            }
            _ => None,
        });
        let exocets = match Layout::all_in(printed.between("The exocet has", ".").unwrap_or_default()).first()
        {
            Some(layout) => self.exocets(layout)?,
            None => above.collect(),
        };
        let abi =
            |exocet| Evidence::AbiLoop(AbiLoop { exocet, ruled_out: ruled_out.clone(), rectangles: None });
        Ok(exocets.into_iter().filter(|exocet| exocet.base == base).map(abi).collect())
    }

    fn other_readings(&self, printed: &Printed, earlier: &[Evidence]) -> Option<Vec<Evidence>> {
        let reading = match printed.pattern {
            "complementary_pairs" | "almost_complementary_pairs" => {
                let title = words(&printed.title);
                let bases = [leading_cells(&title), leading_cells(after(&title, "and"))];
                let digits = title.last()?.digits()?;
                let pairs = ComplementaryPairs { bases, digits, passing: self.apart(bases, digits) };
                return Some(vec![
                    Evidence::ComplementaryPairs(pairs),
                    Evidence::AlmostComplementaryPairs(pairs),
                ]);
            }
            "sk_loop" => Evidence::SkLoop(printed.ring()?),
            "v_loop" => Evidence::VLoop(printed.ring()?),
            "domino_loop" => Evidence::DominoLoop(printed.ring()?),
            "six_box_loop" => Evidence::SixBoxLoop(printed.ring()?),
            "v_loop_scenarios" => {
                let above = earlier.iter().rev().find_map(|evidence| match evidence {
                    Evidence::SkLoop(ring) | Evidence::VLoop(ring) => Some(ring.clone()),
                    _ => None,
                });
                Evidence::VLoopScenarios(LoopScenarios {
                    ring: printed.ring().or(above)?,
                    scenarios: printed.fillings()?,
                })
            }
            "virus_chain" => {
                let (links, pairs, ends) = printed.chain()?;
                Evidence::VirusChain(VirusChain { pairs, links, ends: ends.try_into().ok()? })
            }
            "symmetry" => {
                let class: SymmetryClass = serde_json::from_value(
                    printed.title.trim().replace(" mirror", "").replace(' ', "_").into(),
                )
                .ok()?;
                let seen = self.givens.unwrap_or_else(|| self.position.placed());
                Evidence::Symmetry(Symmetry { class, morph: printed.morph()?, view: Morph::IDENTITY, seen })
            }
            "tridagon" => {
                let Impossible { digits, cells, guardians, .. } = self.with_guardians(printed)?;
                Evidence::Tridagon(Tridagon { digits, cells, guardians })
            }
            "tridagon_scenarios" => Evidence::TridagonScenarios(self.with_guardians(printed)?),
            "cyclic_tridagon" => Evidence::CyclicTridagon(self.with_guardians(printed)?),
            "impossible_pattern" => {
                let name = printed.named().0;
                let found = Impossible { name: Some(name.into()), ..self.with_guardians(printed)? };
                match IMPOSSIBLE_PATTERNS.iter().any(|listed| listed.name == name) {
                    true => Evidence::ImpossiblePattern(found),
                    false => Evidence::FileImpossible(found),
                }
            }
            "floors" => Evidence::Floors(frame(
                printed.between("A tight frame:", ".")?,
                printed.between("rules out", ".")?,
            )?),
            "file_frame" => {
                let (name, text) = printed.named();
                Evidence::FileFrame(NamedFrame {
                    name: name.into(),
                    frame: frame(text, printed.between("For", "it needs")?)?,
                })
            }
            _ => return None,
        };
        Some(vec![reading])
    }

    fn with_guardians(&self, printed: &Printed) -> Option<Impossible> {
        let (digits, cells) = printed.digits_in_cells()?;
        let guardians = self.position.candidates_among(!digits, cells);
        let survivors = self.surviving(guardians);
        Some(Impossible { name: None, digits, cells, guardians, survivors })
    }
}
