//! Each finding in words: a title, the argument, and the eliminations.

use trawl_engine::grid::{House, Morph, Position, write_order};
use trawl_engine::patterns::{
    Certificate, ComplementaryPairs, Evidence, Exocet, ExocetKind, Finding, Form, Frame, Impossible, Link,
    Loop, LoopScenarios, MultiFish, Symmetry, SymmetryClass, Tridagon, VirusChain,
};
use trawl_engine::techniques::listed;

use super::exocets::{self, layout, wider_layout};
use super::xsudo::{self, houses};
use super::{eliminations, grids, wrapped};
use crate::evidence::{digit_cycles, fish_cover, spaced};

/// The title, indented so far, then the rest indented further. Every line has its line end.
pub fn finding(position: &Position, finding: &Finding, indent: usize) -> String {
    let mut text = format!("{:indent$}{}\n", "", title(finding));
    for line in proof(position, finding) {
        match is_verbatim(&line) {
            true => text.extend(line.lines().map(|line| format!("{:indent$}  {line}\n", ""))),
            false => text += &wrapped(&line, indent + 2),
        }
    }
    text
}

/// Whether a part of a proof must keep its lines: a grid, or what XSudo reads back only whole.
pub fn is_verbatim(part: &str) -> bool {
    part.contains(" = {") || part.contains("-->") || part.contains('\n')
}

/// The parts under the title: the argument, then the eliminations.
pub fn proof(position: &Position, finding: &Finding) -> Vec<String> {
    let mut lines = argument(position, finding);
    match finding.evidence.certificate() {
        Some(certificate) => lines.extend(xsudo::block(certificate, &finding.eliminations)),
        None if finding.eliminations.is_empty() => lines.push("=> no elimination".into()),
        None => lines.push(format!("=> {}", eliminations(&finding.eliminations))),
    }
    lines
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

fn fish_title(name: &str, fish: &MultiFish) -> String {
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

fn guarded(Impossible { digits, cells, guardians, .. }: &Impossible) -> String {
    let count = guardians.len();
    format!("{digits} in {cells}, with {count} guardian{}", if count == 1 { "" } else { "s" })
}

/// Such as "11 truths, 136R147 r23c1".
fn truths(position: &Position, frame: &Frame) -> String {
    let unplaced = |house: House| frame.digits - position.digits_in(house.cells() - position.open());
    let count = frame.cells.len() + frame.houses.iter().map(|house| unplaced(house).len()).sum::<usize>();
    let houses = frame.houses.iter().map(|house| format!("{}{house}", unplaced(house)).to_uppercase());
    format!("{count} truths {{{}}}", format!("{} {}", spaced(houses), frame.cells).trim())
}

/// One line that names the pattern and says where it is.
pub fn title(finding: &Finding) -> String {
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
        Evidence::ShortExocet(exocet) => format!("Short exocet: {}", wider_layout(exocet)),
        Evidence::WideExocet(exocet) => format!("Wide exocet: {}", wider_layout(exocet)),
        Evidence::GroupedExocet(exocet) => format!("Grouped exocet: {}", wider_layout(exocet)),
        Evidence::ShortExocetScenarios(study) => format!("Short exocet scenarios: {}", layout(&study.exocet)),
        Evidence::SkLoop(ring) => format!("SK loop: pivots {}", ring.pivots),
        Evidence::VLoop(ring) => format!("V loop: pivots {}", ring.pivots),
        Evidence::DominoLoop(ring) => format!("Domino loop: pivots {}", ring.pivots),
        Evidence::SixBoxLoop(ring) => format!("Six-box loop: pivots {}", ring.pivots),
        Evidence::VLoopScenarios(study) => format!("V loop scenarios: pivots {}", study.ring.pivots),
        Evidence::VirusChain(chain) => format!("Virus chain of {} pairs", chain.pairs.len()),
        Evidence::Fish(fish) => {
            fish_title(["X-wing", "Swordfish", "Jellyfish"][fish.lines.len().clamp(2, 4) - 2], fish)
        }
        Evidence::MultiFishLines(fish) | Evidence::MultiFishRectangle(fish) => fish_title("Multi-fish", fish),
        Evidence::Msls(certificate) => format!("MSLS ({})", size(certificate)),
        Evidence::Rank0(certificate) => format!("Rank-0 logic of no named shape ({})", size(certificate)),
        Evidence::Rank0Total(certificate) => format!("All that rank-0 logic removes ({})", size(certificate)),
        Evidence::Symmetry(symmetry) => format!("Symmetry of givens: {}", class(symmetry)),
        Evidence::Tridagon(tridagon) => {
            format!("Tridagon: {} in {}", tridagon.digits, spaced(tridagon.cells))
        }
        Evidence::TridagonScenarios(found) => format!("Tridagon scenarios: {}", guarded(found)),
        Evidence::Floors(frame) => {
            format!("Floors {}: an own potential of {}", frame.digits, finding.eliminations.len())
        }
        Evidence::ImpossiblePattern(found) | Evidence::FileImpossible(found) => {
            format!("Impossible pattern {}: {}", found.name.as_deref().unwrap_or_default(), guarded(found))
        }
        Evidence::CyclicTridagon(found) => format!("Cyclic tridagon: {}", guarded(found)),
        Evidence::FileFrame(named) => {
            format!("Frame {}: {} in {}", named.name, named.frame.digits, named.frame.outline())
        }
    }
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
    let opening =
        "After the loop's eliminations each pair is filled in every way. These ways survive basics:";
    let closing = "All the ways of some one pair remove:";
    [ring(&study.ring), opening.into()].into_iter().chain(cases).chain([closing.into()]).collect()
}

fn counting(found: &Loop) -> Vec<String> {
    let count: usize = found.links.iter().map(|link| link.digits.len()).sum();
    vec![
        ring(found),
        "Each pair of cells has only digits of the links on its two sides, and a link's digit is true once at most in its house."
            .into(),
        format!(
            "The links offer {count} digits to {count} open cells. So the ring uses them all, and each leaves the rest of its house."
        ),
    ]
}

fn complementary(ComplementaryPairs { digits, passing, .. }: &ComplementaryPairs) -> Vec<String> {
    let apart =
        format!("For each of {}, no way to place all nine puts it in both bases.", listed(*passing, "and"));
    let conclusion = match (*digits - *passing).single() {
        Some(shared) => format!("Only {shared} can be in both."),
        None => "So the four cells hold all four digits, and a cell that sees them all holds none.".into(),
    };
    vec![apart, conclusion]
}

fn fish(fish: &MultiFish) -> String {
    let (digit, base, cover) = (fish.digits, houses(fish.lines), houses(fish_cover(fish)));
    format!(
        "Each line of the base {base} needs a {digit}, and has it only in the cover {cover}. \
         The cover has as many lines as the base, so its other cells hold no {digit}."
    )
}

const RANK_0: &str = "Each truth and each link holds one true candidate. There are as many links as truths, \
                      and the links cover the truths, so a candidate in more links than truths is false.";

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

fn symmetry(Symmetry { morph, view, seen, .. }: &Symmetry) -> Vec<String> {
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
    ];
    if *view != Morph::IDENTITY {
        lines.push(format!("Morphed so that it can be seen: {seen}"));
    }
    lines.push(grids::givens(seen));
    lines
}

fn argument(position: &Position, Finding { evidence, eliminations: removed }: &Finding) -> Vec<String> {
    match evidence {
        Evidence::JuniorExocet(exocet) | Evidence::TwinExocet(exocet) => exocets::junior(position, exocet),
        Evidence::Exocet(exocet) | Evidence::ExocetProperty(exocet) => {
            exocets::general(position, &exocet.into())
        }
        Evidence::ShortExocet(exocet) | Evidence::WideExocet(exocet) | Evidence::GroupedExocet(exocet) => {
            exocets::wider(position, exocet, *removed)
        }
        Evidence::DoubleExocet(double) => exocets::double(position, double, *removed),
        Evidence::PartialExocet(partial) | Evidence::ExtendedExocet(partial) => {
            exocets::partial(position, partial)
        }
        Evidence::ComplementaryPairs(pairs) | Evidence::AlmostComplementaryPairs(pairs) => {
            complementary(pairs)
        }
        Evidence::AbiLoop(abi) => exocets::abi_loop(abi, *removed),
        Evidence::ExocetScenarios(study) | Evidence::ShortExocetScenarios(study) => exocets::scenarios(study),
        Evidence::SkLoop(found)
        | Evidence::VLoop(found)
        | Evidence::DominoLoop(found)
        | Evidence::SixBoxLoop(found) => counting(found),
        Evidence::VLoopScenarios(study) => scenarios(study),
        Evidence::VirusChain(chain) => virus_chain(chain),
        Evidence::Symmetry(found) => symmetry(found),
        Evidence::Tridagon(Tridagon { digits, guardians, .. }) => {
            vec![format!("{digits} cannot fill these cells, so a guardian is true: {guardians}")]
        }
        Evidence::TridagonScenarios(found)
        | Evidence::ImpossiblePattern(found)
        | Evidence::CyclicTridagon(found)
        | Evidence::FileImpossible(found) => vec![
            format!("{} cannot fill these cells, so a guardian is true: {}", found.digits, found.guardians),
            format!("Guardians that survive basics: {}. What all of them remove:", found.survivors),
        ],
        Evidence::Floors(frame) => vec![
            format!("A tight frame: {} in {}.", frame.digits, frame.outline()),
            format!("Every way to fill its {} rules out {}.", truths(position, frame), frame.tight_for),
            format!("What the floors {} remove, and those of fewer digits do not:", frame.digits),
        ],
        Evidence::FileFrame(named) => vec![
            format!("Every way to fill its {} rules these out.", truths(position, &named.frame)),
            format!("For {} it needs every house, cell and digit.", named.frame.tight_for),
        ],
        Evidence::Fish(found) => vec![fish(found)],
        Evidence::MultiFishLines(_)
        | Evidence::MultiFishRectangle(_)
        | Evidence::Msls(_)
        | Evidence::Rank0(_)
        | Evidence::Rank0Total(_) => vec![RANK_0.into()],
    }
}
