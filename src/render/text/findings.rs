//! Each finding in words: a title, the argument, and the eliminations.

use std::fmt::Display;

use super::grids;
use super::xsudo::{self, eliminations, houses};
use crate::grid::{Digits, HouseKind, Houses, Position, write_order};
use crate::patterns::{
    Certificate, Evidence, Exocet, ExocetKind, Finding, Form, Link, Loop, MultiFish, Symmetry, SymmetryClass,
    Target,
};

/// The title, then the rest indented. Every line has its line end.
pub(crate) fn finding(position: &Position, finding: &Finding) -> String {
    let mut lines = argument(position, &finding.evidence);
    match finding.evidence.certificate() {
        Some(certificate) => lines.extend(xsudo::block(certificate, &finding.eliminations)),
        None if finding.eliminations.is_empty() => lines.push("=> no elimination".into()),
        None => lines.push(format!("=> {}", eliminations(&finding.eliminations))),
    }
    lines.iter().fold(title(finding) + "\n", |text, line| text + "  " + line + "\n")
}

fn spaced<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn layout(exocet: &Exocet) -> String {
    let target = |target: Target| match target.locked {
        Some(locked) => format!("{} (twin, {locked} locked)", target.cells),
        None => target.cells.to_string(),
    };
    format!("base {} ({}), targets {}", exocet.base, exocet.digits, spaced(exocet.targets.map(target)))
}

fn size(certificate: &Certificate) -> String {
    let purity = match (certificate.pure, certificate.weights.is_empty()) {
        (true, _) => "pure",
        (false, true) => "not pure: truths overlap",
        (false, false) => "not pure: sets count more than once",
    };
    format!(
        "{} {}truths, {purity}",
        certificate.truths.len(),
        if certificate.weights.is_empty() { "" } else { "different " }
    )
}

fn frame(name: &str, fish: &MultiFish) -> String {
    let form = match fish.form {
        Form::Rows => "rows",
        Form::Columns => "columns",
        Form::Rectangle => "a rectangle",
    };
    format!("{name} in {form}: {} in {} ({})", fish.digits, houses(fish.lines), size(&fish.certificate))
}

fn class(symmetry: &Symmetry) -> &'static str {
    match symmetry.class {
        SymmetryClass::HalfTurn => "half turn",
        SymmetryClass::QuarterTurn => "quarter turn",
        SymmetryClass::Diagonal => "diagonal mirror",
        SymmetryClass::Sticks => "sticks",
        SymmetryClass::Order3 => "order 3",
        SymmetryClass::Order6 => "order 6",
        SymmetryClass::Order9 => "order 9",
    }
}

/// One line that names the pattern and says where it is.
pub(crate) fn title(finding: &Finding) -> String {
    let band = |exocet: &Exocet| {
        if exocet.kind == ExocetKind::OneBand { "in one band" } else { "with a target outside the band" }
    };
    match &finding.evidence {
        Evidence::JuniorExocet(exocet) => format!("Junior exocet: {}", layout(exocet)),
        Evidence::TwinExocet(exocet) => format!("Twin exocet: {}", layout(exocet)),
        Evidence::Exocet(exocet) => format!("Exocet {}: {}", band(exocet), layout(exocet)),
        Evidence::ExocetProperty(exocet) => format!("Exocet property {}: {}", band(exocet), layout(exocet)),
        Evidence::DoubleExocet(double) => {
            format!("Double exocet: {}", double.exocets.each_ref().map(layout).join("; "))
        }
        Evidence::PartialExocet(partial) => format!("Partial exocet: {}", layout(&partial.exocet)),
        Evidence::ExtendedExocet(partial) => format!("Extended exocet: {}", layout(&partial.exocet)),
        Evidence::ComplementaryPairs(pairs) => {
            format!("Complementary pairs: {} and {} ({})", pairs.bases[0], pairs.bases[1], pairs.digits)
        }
        Evidence::AlmostComplementaryPairs(pairs) => format!(
            "Almost complementary pairs: {} and {} ({})",
            pairs.bases[0], pairs.bases[1], pairs.digits
        ),
        Evidence::AbiLoop(abi) => {
            format!("Abi loop: base {} is not {}", abi.exocet.base, spaced(&abi.ruled_out))
        }
        Evidence::ExocetScenarios(study) => format!("Exocet scenarios: {}", layout(&study.exocet)),
        Evidence::SkLoop(ring) => format!("SK loop: pivots {}", ring.pivots),
        Evidence::VLoop(ring) => format!("V loop: pivots {}", ring.pivots),
        Evidence::DominoLoop(ring) => format!("Domino loop: pivots {}", ring.pivots),
        Evidence::SixBoxLoop(ring) => format!("Six-box loop: pivots {}", ring.pivots),
        Evidence::VLoopScenarios(study) => format!("V loop scenarios: pivots {}", study.ring.pivots),
        Evidence::VirusChain(chain) => format!("Virus chain of {} pairs", chain.pairs.len()),
        Evidence::Fish(fish) => {
            frame(["X-wing", "Swordfish", "Jellyfish"][fish.lines.len().clamp(2, 4) - 2], fish)
        }
        Evidence::MultiFishLines(fish) | Evidence::MultiFishRectangle(fish) => frame("Multi-fish", fish),
        Evidence::Msls(certificate) => format!("MSLS ({})", size(certificate)),
        Evidence::Rank0(certificate) => format!("Rank-0 logic of no named shape ({})", size(certificate)),
        Evidence::Rank0Total(certificate) => format!("All that rank-0 logic removes ({})", size(certificate)),
        Evidence::Symmetry(symmetry) => format!("Symmetry of givens: {}", class(symmetry)),
        Evidence::Tridagon(tridagon) => {
            format!("Tridagon: {} in {}", tridagon.digits, spaced(tridagon.cells))
        }
    }
}

/// For each base digit, the houses that its S cells fit in.
fn covers(position: &Position, exocet: &Exocet) -> String {
    let band = ((exocet.base | exocet.target_cells()).houses() & HouseKind::Box.houses()).cells();
    let of_digit = exocet.digits.iter().map(|digit| {
        let holding = (exocet.cross_lines.cells() - band) & position.places(digit);
        let choices =
            holding.houses().iter().map(Houses::of).chain(holding.houses().pairs().map(Houses::from_iter));
        let cover = choices.into_iter().find(|cover| holding.is_subset(cover.cells()));
        format!("{digit} in {}", cover.map_or("none".into(), houses))
    });
    of_digit.collect::<Vec<_>>().join(", ")
}

fn ring(ring: &Loop) -> String {
    let link = |link: &Link| {
        format!(
            "({}{})",
            if link.digits.is_empty() { "none in ".into() } else { link.digits.to_string() },
            link.house
        )
    };
    spaced(ring.links.iter().zip(&ring.pairs).map(|(before, pair)| format!("{} {pair}", link(before))))
        + " loop"
}

/// Such as `(19)(28)(5)`.
fn cycles(relabelled: impl Fn(crate::grid::Digit) -> crate::grid::Digit) -> String {
    let (mut text, mut left) = (String::new(), Digits::ALL);
    while let Some(mut digit) = left.first() {
        text.push('(');
        while left.contains(digit) {
            left.remove(digit);
            text.push_str(&digit.to_string());
            digit = relabelled(digit);
        }
        text.push(')');
    }
    text
}

fn argument(position: &Position, evidence: &Evidence) -> Vec<String> {
    const COPY: &str = "so the targets hold the same two digits as the base.";
    match evidence {
        Evidence::JuniorExocet(exocet) | Evidence::TwinExocet(exocet) => vec![
            format!("Cross lines {}; their S cells hold {}.", houses(exocet.cross_lines), covers(position, exocet)),
            format!("A true base digit is needed three times and those give two at most, {COPY}"),
        ],
        Evidence::Exocet(_) | Evidence::ExocetProperty(_) => vec![format!("Every template of a base digit through the base meets a target, {COPY}")],
        Evidence::DoubleExocet(_) => vec!["The first targets see the second base, so each digit is in just one base and one of its targets.".into()],
        Evidence::PartialExocet(partial) => vec![format!("In the base, each of {} must be in a target; {} need not.", partial.passing, partial.exocet.digits - partial.passing)],
        Evidence::ExtendedExocet(partial) => vec![format!("Templates take {} from the base to a target, and basics take {}, {COPY}", partial.passing, partial.exocet.digits - partial.passing)],
        Evidence::ComplementaryPairs(_) => vec!["No digit can be in both, so the four cells hold all four digits.".into()],
        Evidence::AlmostComplementaryPairs(pairs) => vec![format!("Only {} can be in both.", pairs.digits - pairs.passing)],
        Evidence::AbiLoop(_) => vec!["Each of these pairs in the base forces a deadly rectangle, and the solution is unique.".into()],
        Evidence::ExocetScenarios(study) => vec![format!("Base pairs that survive basics: {}. What all of them remove:", spaced(&study.survivors))],
        Evidence::SkLoop(found) | Evidence::VLoop(found) | Evidence::DominoLoop(found) | Evidence::SixBoxLoop(found) => {
            vec![ring(found), "The ring's open cells need every link digit, so each leaves the rest of its house.".into()]
        }
        Evidence::VLoopScenarios(study) => {
            let cases = study.scenarios.iter().map(|cases| {
                format!("{} can be {}", cases.pair, spaced(cases.survivors.iter().map(|[one, other]| format!("{}{}", one.digit, other.digit))))
            });
            cases.chain(["What all fillings of some one pair remove, after the loop and basics:".into()]).collect()
        }
        Evidence::VirusChain(chain) => {
            let links = chain.links.iter().map(|link| format!("({}{})", link.digits, link.house)).chain([format!("({})", chain.ends[1])]);
            vec![
                format!("({}) {}", chain.ends[0], spaced(chain.pairs.iter().zip(links).map(|(pair, link)| format!("{pair} {link}")))),
                format!("If the first pair has neither of {0}, the last is {1}; if the last has neither of {1}, the first is {0}.", chain.ends[0], chain.ends[1]),
            ]
        }
        Evidence::Symmetry(symmetry) => {
            let morph = &symmetry.morph;
            let mut lines = vec![
                format!(
                    "{} rows 1-9 to {} and columns 1-9 to {}; relabel {}.",
                    if morph.transpose { "Transpose, then move" } else { "Move" },
                    write_order(morph.rows),
                    write_order(morph.columns),
                    cycles(|digit| morph.digit(digit)),
                ),
                "The only solution has this symmetry too, so a candidate that clashes with its own image is false.".into(),
                format!("Morphed so that it can be seen: {}", symmetry.seen),
            ];
            lines.extend(grids::givens(&symmetry.seen).lines().map(String::from));
            lines
        }
        Evidence::Tridagon(tridagon) => vec![format!("{} cannot fill these cells, so a guardian is true: {}", tridagon.digits, tridagon.guardians)],
        _ => Vec::new(),
    }
}
