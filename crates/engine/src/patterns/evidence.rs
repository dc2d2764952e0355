//! The evidence of each pattern: plain data, enough to check a finding without any search.
//! The field names are those of the JSON output.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::grid::{
    Candidate, Candidates, Cell, Cells, Constraint, Digit, Digits, House, HouseKind, Houses, Morph, Outline,
    Puzzle,
};

/// Two base cells, and two targets that must hold the same two digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exocet {
    /// Which argument shows it.
    pub kind: ExocetKind,
    /// Two open cells that share a house.
    pub base: Cells,
    /// Their three or four candidates; two, in the scenarios of a short exocet.
    pub digits: Digits,
    /// Where the base's digits must turn up again.
    pub targets: [Target; 2],
    /// The three cross lines of a junior's layout. Empty for the other kinds.
    pub cross_lines: Houses,
}

/// The kinds of exocet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExocetKind {
    /// Shown by its S cells, with two plain targets.
    Junior,
    /// Shown by its S cells, with at least one twin.
    Twin,
    /// Shown by templates. Base and targets lie in one band or stack.
    OneBand,
    /// Shown by templates. A target lies outside the base's band or stack.
    OutOfBand,
    /// A junior's layout for which templates show only some digits. Not an exocet.
    Partial,
    /// A partial exocet whose other digits basics show.
    Extended,
}

/// One cell, or a twin: two cells that a non-base digit is locked in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// The cell or the two cells.
    pub cells: Cells,
    /// A twin's locked digit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked: Option<Digit>,
}

impl Exocet {
    /// The cells of both targets.
    pub fn target_cells(&self) -> Cells {
        self.targets[0].cells | self.targets[1].cells
    }
}

/// A short, wide or grouped exocet: a base of one or two cells, and as many targets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WiderExocet {
    /// One open cell, or two that share a house.
    pub base: Cells,
    /// Their candidates.
    pub digits: Digits,
    /// Where the base's digits must turn up again.
    pub targets: Vec<WiderTarget>,
}

/// Cells with room for one base digit: one cell, or a group of k + 1 with k other digits locked in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WiderTarget {
    /// One to three cells of one house.
    pub cells: Cells,
    /// The digits that have no other place in that house.
    #[serde(default)]
    pub locked: Digits,
}

impl WiderExocet {
    /// The cells of all targets.
    pub fn target_cells(&self) -> Cells {
        self.targets.iter().map(|target| target.cells).collect()
    }
}

impl WiderTarget {
    pub fn plain(cell: Cell) -> Self {
        Self { cells: Cells::of(cell), locked: Digits::none() }
    }
}

impl From<&Exocet> for WiderExocet {
    fn from(exocet: &Exocet) -> Self {
        let widen = |Target { cells, locked }| WiderTarget { cells, locked: Digits::from_iter(locked) };
        Self { base: exocet.base, digits: exocet.digits, targets: exocet.targets.map(widen).into() }
    }
}

/// Two exocets whose bases hold all four digits between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DoubleExocet {
    /// Both targets of the first see both base cells of the second.
    pub exocets: [Exocet; 2],
}

/// A partial or an extended exocet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartialExocet {
    /// The layout.
    #[serde(flatten)]
    pub exocet: Exocet,
    /// The base digits that pass the template test.
    pub passing: Digits,
}

/// Two bases with the same four digits, of which they cannot share three or any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComplementaryPairs {
    /// The two bases.
    pub bases: [Cells; 2],
    /// Their four digits.
    pub digits: Digits,
    /// The digits that have no template through both.
    pub passing: Digits,
}

/// Pairs of digits that would force a deadly rectangle if they filled an exocet's base.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AbiLoop {
    /// The exocet.
    pub exocet: Exocet,
    /// The pairs.
    pub ruled_out: Vec<Digits>,
    /// However a pair fills the base, it fills one of its rectangles too. The first release did not list them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rectangles: Option<Vec<Rectangle>>,
}

/// Four cells in two rows, two columns and two boxes, whose two digits could be swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rectangle {
    /// The two digits.
    pub digits: Digits,
    /// The corners. None is a given.
    pub cells: Cells,
}

/// An exocet's base pairs, each tried with basics in both orders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExocetScenarios {
    /// The exocet.
    pub exocet: Exocet,
    /// The pairs that lead to no contradiction.
    pub survivors: Vec<Digits>,
    /// The orders in which they do: the digit of the first target, and that of the second.
    /// The first release tried each pair without an order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orders: Option<Vec<[Digit; 2]>>,
    /// The pairs that are not tried, for the abi loop rules them out.
    #[serde(default)]
    pub ruled_out: Vec<Digits>,
}

/// Digits in the house that two neighbouring pairs share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The house.
    pub house: House,
    /// The digits.
    pub digits: Digits,
}

/// A ring of pairs of cells round four or six pivots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loop {
    /// The solved cells.
    pub pivots: Cells,
    /// Pair n lies between link n and the next, the last pair between the last link and the first.
    pub pairs: Vec<Cells>,
    /// Every other link is in a box, beginning with the first.
    pub links: Vec<Link>,
}

/// Each pair of a V loop, filled in every way and tried with basics.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopScenarios {
    /// The loop. Its own eliminations are made first.
    #[serde(rename = "loop")]
    pub ring: Loop,
    /// One study for each pair of the ring.
    pub scenarios: Vec<PairScenarios>,
}

/// The ways to fill one pair of cells that lead to no contradiction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairScenarios {
    /// The two cells.
    pub pair: Cells,
    /// A digit for each of them.
    pub survivors: Vec<[Candidate; 2]>,
}

/// An open chain of pairs: if the first holds neither digit of `ends[0]`, the last holds both of
/// `ends[1]`, and the other way round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VirusChain {
    /// Pairs of open cells with four candidates each.
    pub pairs: Vec<Cells>,
    /// Link n joins pair n to the next.
    pub links: Vec<Link>,
    /// The digits of the first and the last pair that are in no link.
    pub ends: [Digits; 2],
}

/// As many truths as links, every candidate lying in at least as many links as truths.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    /// The truths, each listed once.
    pub truths: Vec<Constraint>,
    /// The links, each listed once.
    pub links: Vec<Constraint>,
    /// How often a truth or a link counts, where that is more than once.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub weights: BTreeMap<Constraint, u64>,
    /// Whether no set counts twice and no candidate lies in two truths.
    pub pure: bool,
}

impl Certificate {
    /// How often one of its truths or links counts.
    pub fn weight(&self, set: Constraint) -> u64 {
        self.weights.get(&set).copied().unwrap_or(1)
    }
}

/// A fish or a multi-fish: a certificate whose truths are some digits in some lines, and cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MultiFish {
    /// How its lines lie.
    pub form: Form,
    /// The digits.
    pub digits: Digits,
    /// The rows, the columns, or two of each.
    pub lines: Houses,
    /// The truths and links.
    #[serde(flatten)]
    pub certificate: Certificate,
}

/// How the lines of a fish or a multi-fish lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// All are rows.
    Rows,
    /// All are columns.
    Columns,
    /// Two are rows and two are columns.
    Rectangle,
}

impl MultiFish {
    pub fn new(digits: Digits, lines: Houses, certificate: Certificate) -> Self {
        let form = match [HouseKind::Row, HouseKind::Column].map(|kind| lines.meets(kind.houses())) {
            [true, true] => Form::Rectangle,
            [true, false] => Form::Rows,
            [false, _] => Form::Columns,
        };
        Self { form, digits, lines, certificate }
    }
}

/// A morph that maps the givens onto themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symmetry {
    /// What it looks like once it is laid bare.
    pub class: SymmetryClass,
    /// The morph, with its relabelling.
    pub morph: Morph,
    /// The morph that lays it bare.
    pub view: Morph,
    /// The puzzle under `view`.
    pub seen: Puzzle,
}

/// The classes of symmetry. The first four remove candidates directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SymmetryClass {
    /// A turn by 180 degrees.
    HalfTurn,
    /// A turn by 90 degrees.
    QuarterTurn,
    /// A mirror on the diagonal.
    Diagonal,
    /// Two bands swapped, and two columns in each stack; or the same transposed.
    Sticks,
    /// Three steps give the identity.
    #[serde(rename = "order_3")]
    Order3,
    /// Six steps give the identity.
    #[serde(rename = "order_6")]
    Order6,
    /// Nine steps give the identity.
    #[serde(rename = "order_9")]
    Order9,
}

/// Twelve cells that three digits cannot fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tridagon {
    /// The three digits.
    pub digits: Digits,
    /// Three cells in each of four boxes.
    pub cells: Cells,
    /// Their other candidates, one of which is true.
    pub guardians: Candidates,
}

/// Digits in houses and cells, tight for a candidate that no fewer digits remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// The digits.
    pub digits: Digits,
    /// Each digit is true once in each of these.
    pub houses: Houses,
    /// Open cells that hold only those digits.
    pub cells: Cells,
    /// A candidate that it removes, and no longer does without any one house or cell.
    pub tight_for: Candidate,
}

impl Frame {
    pub fn new(digits: Digits, Outline { houses, cells }: Outline, tight_for: Candidate) -> Self {
        Self { digits, houses, cells, tight_for }
    }

    pub fn outline(&self) -> Outline {
        Outline { houses: self.houses, cells: self.cells }
    }
}

/// A frame of a pattern file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedFrame {
    /// Its name in the file.
    pub name: String,
    /// Where it lies.
    #[serde(flatten)]
    pub frame: Frame,
}

/// Cells that some digits cannot fill, with each of their other candidates tried by basics.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Impossible {
    /// Its name among eleven's 630, or in a pattern file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The digits.
    pub digits: Digits,
    /// The cells.
    pub cells: Cells,
    /// Their other candidates, one of which is true.
    pub guardians: Candidates,
    /// The guardians that lead to no contradiction.
    pub survivors: Candidates,
}
