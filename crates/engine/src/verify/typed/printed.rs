//! Findings as `show` and `export` print them, read back into evidence.
//!
//! The text says where a pattern lies. What follows from that, such as its guardians or the cases
//! that survive, is worked out again and not read.

use super::Layout;
use super::words::{Word, after, leading_cells, words};
use crate::grid::{Candidate, Cells, Digit, Digits, House, Morph};
use crate::patterns::{AbiLoop, Evidence, Link, Loop, PairScenarios, with_patterns};
use crate::verify::{Check, Rejection, Verifier};

#[derive(Clone, Debug)]
pub struct Printed {
    pub(in crate::verify) pattern: &'static str,
    /// Without its beginning.
    pub(in crate::verify) title: String,
    /// The lines under it, joined.
    pub(in crate::verify) body: String,
    read: fn(&Self, &Verifier, &[Evidence]) -> Option<Evidence>,
}

impl Printed {
    pub(in crate::verify) fn titled(line: &str) -> Option<Self> {
        macro_rules! first_that_fits {
            ($($variant:ident)*) => { None$(.or_else(|| Self::titled_as(Evidence::$variant, line)))* };
        }
        with_patterns!(first_that_fits)
    }

    /// The variant only names the type of its evidence.
    fn titled_as<T: Check>(_variant: fn(T) -> Evidence, line: &str) -> Option<Self> {
        T::TITLES.iter().find_map(|&(start, pattern)| {
            Some(Self {
                pattern,
                title: line.strip_prefix(start)?.into(),
                body: String::new(),
                read: T::read,
            })
        })
    }

    /// What stands in the body between two texts.
    pub(in crate::verify) fn between(&self, start: &str, end: &str) -> Option<&str> {
        Some(self.body.split_once(start)?.1.split_once(end)?.0.trim())
    }

    /// Such as `(25b1) r3c13 (39r3) r3c79`: the links, the pairs, and any digits that have no house.
    pub(in crate::verify) fn chain(&self) -> Option<(Vec<Link>, Vec<Cells>, Vec<Digits>)> {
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

    pub(in crate::verify) fn ring(&self) -> Option<Loop> {
        let (links, pairs, _) = self.chain()?;
        Some(Loop { pivots: leading_cells(after(&words(&self.title), "pivots")), pairs, links })
    }

    /// Such as `r2c13 can be 38 83`, for each pair.
    pub(in crate::verify) fn fillings(&self) -> Option<Vec<PairScenarios>> {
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

    pub(in crate::verify) fn morph(&self) -> Option<Morph> {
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
    pub(in crate::verify) fn named(&self) -> (&str, &str) {
        self.title.split_once(':').unwrap_or(("", &self.title))
    }

    /// Such as `567 in r1c2 r2c3`.
    pub(in crate::verify) fn digits_in_cells(&self) -> Option<(Digits, Cells)> {
        let words = words(self.named().1);
        Some((words.first()?.digits()?, leading_cells(after(&words, "in"))))
    }
}

impl Verifier {
    /// The evidence that the text may stand for, of which there is one at least. `earlier` are the
    /// findings above it: older posts do not repeat the exocet of an abi loop, nor the ring of its scenarios.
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
            _ => Vec::from_iter((printed.read)(printed, self, earlier)),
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
        // A pair is `{1,3}`, or in older posts `13`.
        let joined = |piece: &str| if piece.ends_with('}') { piece.replace(',', "") } else { piece.into() };
        let title = words(&printed.title.split_inclusive(['{', '}']).map(joined).collect::<String>());
        let base = leading_cells(after(&title, "base"));
        let pairs = after(&title, "not").iter().filter(|word| !word.is(&["or"]));
        let ruled_out: Vec<Digits> = pairs.map_while(Word::digits).collect();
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
}
