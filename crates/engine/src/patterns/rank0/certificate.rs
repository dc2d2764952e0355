//! Truths and links, the evidence of all rank-0 logic.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::figure::{Figure, Mark, Pen};
use crate::grid::{Candidates, Cells, Constraint, Digit, Digits, House, Houses, Position};
use crate::patterns::{Evidence, Finding, Pattern};
use crate::words::spaced;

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

    pub(super) fn summary(&self) -> String {
        let purity = match (self.pure, self.weights.is_empty()) {
            (true, _) => "pure",
            (false, true) => "not pure: truths overlap",
            (false, false) => "not pure: sets count more than once",
        };
        format!(
            "{} {}truths, {purity}",
            self.truths.len(),
            if self.weights.is_empty() { "" } else { "different " }
        )
    }

    /// Truths and links, whether or not they hold.
    pub fn draw_logic(&self, position: &Position, figure: &mut Figure) {
        draw_sets(figure, &self.truths, Pen::Solid, "Truths");
        draw_sets(figure, &self.links, Pen::Dashed, "Links");
        let (mut once, mut twice) = (Candidates::default(), Candidates::default());
        for truth in &self.truths {
            let held = truth.candidates() & position.candidates();
            twice |= once & held;
            once |= held;
        }
        figure.add(Mark::Candidates(once - twice, Pen::Solid), "Candidates of the truths");
        figure.add(Mark::Candidates(twice, Pen::Double), "Candidates in more than one truth");
        if !self.weights.is_empty() {
            let weights = self.weights.iter().map(|(set, weight)| format!("{set}×{weight}"));
            figure.note(format!("Counted more than once: {}", spaced(weights)));
        }
    }
}

const RANK_0: &str = "Each truth and each link holds one true candidate. There are as many links as truths, \
                      and the links cover the truths, so a candidate in more links than truths is false.";

impl Pattern for Certificate {
    fn title(&self, finding: &Finding) -> String {
        format!("{} ({})", finding.heading(), self.summary())
    }

    fn argument(&self, _: &Finding, _: &Position) -> Vec<String> {
        vec![RANK_0.into()]
    }

    fn reason(&self) -> String {
        format!(
            "{} truths lie within as many links, so a candidate in more links than truths is false.",
            self.truths.len()
        )
    }

    fn draw(&self, finding: &Finding, position: &Position, figure: &mut Figure) {
        match finding.evidence {
            Evidence::Rank0Total(_) => figure.note("Only the eliminations are drawn"),
            _ => self.draw_logic(position, figure),
        }
    }

    fn certificate(&self) -> Option<&Certificate> {
        Some(self)
    }
}

/// As in XSudo, truths are written in capitals.
fn draw_sets(figure: &mut Figure, sets: &[Constraint], pen: Pen, name: &str) {
    let (mut houses, mut names) = (Houses::none(), Vec::new());
    for house in House::all() {
        let digits: Digits =
            Digit::all().filter(|&digit| sets.contains(&Constraint::House(house, digit))).collect();
        if !digits.is_empty() {
            let text = format!("{digits}{house}");
            let text = if pen == Pen::Solid { text.to_uppercase() } else { text };
            houses.insert(house);
            figure.label_house(house, text.clone(), pen);
            names.push(text);
        }
    }
    figure.add(Mark::Houses(houses, pen), format!("{name} in houses: {}", spaced(names)));
    let cells = Cells::ALL.filter(|cell| sets.contains(&Constraint::Cell(cell)));
    figure.add(Mark::Cells(cells, pen), format!("{name} in cells: {cells}"));
}
