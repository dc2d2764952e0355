//! Fish and multi-fish: rank-0 logic whose truths lie in lines.

use serde::{Deserialize, Serialize};

use crate::figure::Figure;
use crate::grid::{Constraint, Digits, HouseKind, Houses, Position};
use crate::patterns::{Certificate, Evidence, Finding, Pattern};
use crate::words::houses;

/// A fish or a multi-fish: a certificate whose truths are some digits in some lines, and cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MultiFish {
    /// How its lines lie.
    pub form: Form,
    pub digits: Digits,
    /// The rows, the columns, or two of each.
    pub lines: Houses,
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

    /// The houses of a fish's links.
    fn cover(&self) -> Houses {
        let house =
            |link: &Constraint| if let Constraint::House(house, _) = *link { Some(house) } else { None };
        self.certificate.links.iter().filter_map(house).collect()
    }
}

impl Pattern for MultiFish {
    fn title(&self, finding: &Finding) -> String {
        let name = match finding.evidence {
            Evidence::Fish(_) => ["X-wing", "Swordfish", "Jellyfish"][self.lines.len().clamp(2, 4) - 2],
            _ => finding.heading(),
        };
        let form = match self.form {
            Form::Rows => "rows",
            Form::Columns => "columns",
            Form::Rectangle => "a rectangle",
        };
        format!(
            "{name} in {form}: {} in {} ({})",
            self.digits,
            houses(self.lines),
            self.certificate.summary()
        )
    }

    fn argument(&self, finding: &Finding, position: &Position) -> Vec<String> {
        let Evidence::Fish(_) = finding.evidence else { return self.certificate.argument(finding, position) };
        let (digit, base, cover) = (self.digits, houses(self.lines), houses(self.cover()));
        vec![format!(
            "Each line of the base {base} needs a {digit}, and has it only in the cover {cover}. \
         The cover has as many lines as the base, so its other cells hold no {digit}."
        )]
    }

    fn reason(&self) -> String {
        self.certificate.reason()
    }

    fn draw(&self, finding: &Finding, position: &Position, figure: &mut Figure) {
        let Evidence::Fish(_) = finding.evidence else {
            return self.certificate.draw_logic(position, figure);
        };
        figure.fish(self.lines, self.cover(), position.candidates_among(self.digits, self.lines.cells()));
    }

    fn certificate(&self) -> Option<&Certificate> {
        Some(&self.certificate)
    }
}
