//! Each finding in words: a title, the argument, and the eliminations.

use super::grids;
use super::xsudo::{self, eliminations, houses};
use crate::grid::{Houses, Position, write_order};
use crate::patterns::{
    Certificate, Evidence, Exocet, ExocetKind, Finding, Form, Link, Loop, LoopScenarios, MultiFish,
    PartialExocet, Symmetry, SymmetryClass, Target, Tridagon, VirusChain,
};
use crate::render::evidence::{digit_cycles, s_cells_of, spaced};

/// The title, then the rest indented. Every line has its line end.
pub(crate) fn finding(position: &Position, finding: &Finding) -> String {
    proof(position, finding).iter().fold(title(finding) + "\n", |text, line| text + "  " + line + "\n")
}

/// The lines under the title: the argument, then the eliminations.
pub(crate) fn proof(position: &Position, finding: &Finding) -> Vec<String> {
    let mut lines = argument(position, &finding.evidence);
    match finding.evidence.certificate() {
        Some(certificate) => lines.extend(xsudo::block(certificate, &finding.eliminations)),
        None if finding.eliminations.is_empty() => lines.push("=> no elimination".into()),
        None => lines.push(format!("=> {}", eliminations(&finding.eliminations))),
    }
    lines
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
    let of_digit = exocet.digits.iter().map(|digit| {
        let holding = s_cells_of(exocet) & position.places(digit);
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

fn scenarios(study: &LoopScenarios) -> Vec<String> {
    let cases = study.scenarios.iter().map(|cases| {
        let fillings = cases.survivors.iter().map(|[one, other]| format!("{}{}", one.digit, other.digit));
        format!("{} can be {}", cases.pair, spaced(fillings))
    });
    cases.chain(["What all fillings of some one pair remove, after the loop and basics:".into()]).collect()
}

fn virus_chain(chain: &VirusChain) -> Vec<String> {
    let [first, last] = chain.ends;
    let links = chain.links.iter().map(|link| format!("({}{})", link.digits, link.house));
    let pairs = chain.pairs.iter().zip(links.chain([format!("({last})")]));
    vec![
        format!("({first}) {}", spaced(pairs.map(|(pair, link)| format!("{pair} {link}")))),
        format!(
            "If the first pair has neither of {first}, the last is {last}; \
             if the last has neither of {last}, the first is {first}."
        ),
    ]
}

fn symmetry(Symmetry { morph, seen, .. }: &Symmetry) -> Vec<String> {
    let mut lines = vec![
        format!(
            "{} rows 1-9 to {} and columns 1-9 to {}; relabel {}.",
            if morph.transpose { "Transpose, then move" } else { "Move" },
            write_order(morph.rows),
            write_order(morph.columns),
            digit_cycles(morph).collect::<String>(),
        ),
        "The only solution has this symmetry too, \
         so a candidate that clashes with its own image is false."
            .into(),
        format!("Morphed so that it can be seen: {seen}"),
    ];
    lines.extend(grids::givens(seen).lines().map(String::from));
    lines
}

fn argument(position: &Position, evidence: &Evidence) -> Vec<String> {
    const COPY: &str = "so the targets hold the same two digits as the base.";
    const DOUBLE: &str =
        "The first targets see the second base, so each digit is in just one base and one of its targets.";
    const APART: &str = "No digit can be in both, so the four cells hold all four digits.";
    const ABI: &str =
        "Each of these pairs in the base forces a deadly rectangle, and the solution is unique.";
    const RING: &str = "The ring's open cells need every link digit, so each leaves the rest of its house.";
    match evidence {
        Evidence::JuniorExocet(exocet) | Evidence::TwinExocet(exocet) => {
            let (lines, covers) = (houses(exocet.cross_lines), covers(position, exocet));
            vec![
                format!("Cross lines {lines}; their S cells hold {covers}."),
                format!("A true base digit is needed three times and those give two at most, {COPY}"),
            ]
        }
        Evidence::Exocet(_) | Evidence::ExocetProperty(_) => {
            vec![format!("Every template of a base digit through the base meets a target, {COPY}")]
        }
        Evidence::DoubleExocet(_) => vec![DOUBLE.into()],
        Evidence::PartialExocet(PartialExocet { exocet, passing, .. }) => {
            let rest = exocet.digits - *passing;
            vec![format!("In the base, each of {passing} must be in a target; {rest} need not.")]
        }
        Evidence::ExtendedExocet(PartialExocet { exocet, passing, .. }) => {
            let rest = exocet.digits - *passing;
            vec![format!(
                "Templates take {passing} from the base to a target, and basics take {rest}, {COPY}"
            )]
        }
        Evidence::ComplementaryPairs(_) => vec![APART.into()],
        Evidence::AlmostComplementaryPairs(pairs) => {
            vec![format!("Only {} can be in both.", pairs.digits - pairs.passing)]
        }
        Evidence::AbiLoop(_) => vec![ABI.into()],
        Evidence::ExocetScenarios(study) => {
            let survivors = spaced(&study.survivors);
            vec![format!("Base pairs that survive basics: {survivors}. What all of them remove:")]
        }
        Evidence::SkLoop(found)
        | Evidence::VLoop(found)
        | Evidence::DominoLoop(found)
        | Evidence::SixBoxLoop(found) => vec![ring(found), RING.into()],
        Evidence::VLoopScenarios(study) => scenarios(study),
        Evidence::VirusChain(chain) => virus_chain(chain),
        Evidence::Symmetry(found) => symmetry(found),
        Evidence::Tridagon(Tridagon { digits, guardians, .. }) => {
            vec![format!("{digits} cannot fill these cells, so a guardian is true: {guardians}")]
        }
        // Their truths and links are the whole argument.
        Evidence::Fish(_)
        | Evidence::MultiFishLines(_)
        | Evidence::MultiFishRectangle(_)
        | Evidence::Msls(_)
        | Evidence::Rank0(_)
        | Evidence::Rank0Total(_) => Vec::new(),
    }
}
