//! One pattern of a file: as it is written, and once it has been checked.

use serde::{Deserialize, Deserializer, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use crate::grid::{Cell, Cells, Houses, Outline};
use crate::solve::{Budget, Colouring, MOST_DIGITS, Placements, core};

const LONGEST_NAME: usize = 64;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    EnumMessage,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Digits in houses and cells, whose fillings all rule a candidate out
    #[default]
    Frame,
    /// Cells that so many digits cannot fill
    Impossible,
}

/// A pattern as files and tables' metadata have it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(default)]
    pub kind: Kind,
    pub digits: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_guardians: Option<usize>,
    /// So many of its cells may lack one of the digits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_missing: Option<usize>,
    #[serde(default, deserialize_with = "joined", skip_serializing_if = "String::is_empty")]
    pub houses: String,
    #[serde(default, deserialize_with = "joined", skip_serializing_if = "String::is_empty")]
    pub cells: String,
}

/// A text, or a list of texts such as findings have.
fn joined<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "houses and cells are texts in quotes, such as \"R147\" and \"r23c1\"")]
    enum Texts {
        One(String),
        Several(Vec<String>),
    }
    Ok(match Texts::deserialize(deserializer)? {
        Texts::One(text) => text,
        Texts::Several(texts) => texts.join("\n"),
    })
}

impl Written {
    pub fn new(name: &str, kind: Kind, digits: usize, outline: Outline) -> Self {
        let (houses, cells) = (outline.houses_text(), outline.cells.to_string());
        Self { name: name.into(), kind, digits, houses, cells, ..Self::default() }
    }
}

/// What is wrong with a pattern: the field, and the cause.
pub type Fault = (&'static str, String);

/// A pattern that makes sense. If it is an impossible one, that has been proved.
#[derive(Clone, Debug)]
pub struct Definition {
    /// With the name in lower case, and the houses and cells in plain notation.
    pub written: Written,
    pub outline: Outline,
    pub(super) placements: Placements,
    /// Whether each of its cells sees as many of the others as there are digits.
    pub(super) is_core: bool,
}

impl Definition {
    pub fn new(written: Written, budget: &mut Budget) -> Result<Self, Fault> {
        let Written { kind, digits, max_guardians, .. } = written;
        let name = column_name(&written.name).map_err(|cause| ("name", cause))?;
        let outline = Outline {
            houses: Houses::parse_list(&written.houses).map_err(|error| ("houses", error.to_string()))?,
            cells: cells(&written.cells).map_err(|cause| ("cells", cause))?,
        };
        let least = if kind == Kind::Frame { 1 } else { 2 };
        if !(least..=MOST_DIGITS).contains(&digits) {
            return Err((
                "digits",
                format!("`digits` is how many digits it has, from {least} to {MOST_DIGITS}"),
            ));
        } else if outline.is_empty() {
            return Err(("name", "it has neither `houses` nor `cells`".into()));
        } else if kind == Kind::Frame && max_guardians.is_some() {
            return Err((
                "max_guardians",
                "a frame has no guardians; is it of kind = \"impossible\"?".into(),
            ));
        } else if kind == Kind::Frame && written.max_missing.is_some() {
            return Err((
                "max_missing",
                "a frame's cells may always lack digits; is it of kind = \"impossible\"?".into(),
            ));
        } else if max_guardians == Some(0) {
            return Err((
                "max_guardians",
                "there is always a guardian; leave `max_guardians` out for any number".into(),
            ));
        } else if kind == Kind::Impossible {
            prove(outline, digits, budget)?;
        } else if matches!(Colouring::of(core(outline.cells, digits), digits, budget), Ok(None)) {
            return Err((
                "cells",
                "its digits cannot fill its cells, so no puzzle has this frame; is it of kind = \"impossible\"?".into(),
            ));
        }
        let plain = Written::new(&name, kind, digits, outline);
        Ok(Self {
            written: Written { name, houses: plain.houses, cells: plain.cells, ..written },
            outline,
            placements: Placements::new(outline),
            is_core: core(outline.cells, digits) == outline.cells,
        })
    }

    /// All that decides where it occurs.
    pub fn essence(&self) -> String {
        let Written { kind, digits, max_guardians, .. } = self.written;
        let missing =
            self.written.max_missing.filter(|&most| most > 0).map(|most| format!(" missing {most}"));
        serde_json::json!([kind, digits, max_guardians, self.outline.to_string()]).to_string()
            + &missing.unwrap_or_default()
    }
}

fn column_name(name: &str) -> Result<String, String> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && (1..=LONGEST_NAME).contains(&name.len()) {
        return Ok(name.to_ascii_lowercase());
    }
    Err(format!("a name becomes a column's, so it is 1 to {LONGEST_NAME} letters a to z, digits and `_`"))
}

/// From notation, from 81 characters, or from a drawn grid.
fn cells(text: &str) -> Result<Cells, String> {
    if text.trim().is_empty() || text.trim_start().starts_with(['r', 'R']) {
        return text.parse::<Cells>().map_err(|error| error.to_string());
    }
    let mark = |c: char| match c {
        'X' | 'x' | '#' | '1' => Ok(true),
        '.' | '0' => Ok(false),
        _ => Err(format!("{c:?} has no meaning here: write cells as r23c1, or draw them with X and .")),
    };
    // The forum's grids have rules such as `*-----*` and `.---.---.`.
    let is_rule = |line: &str| line.contains("--") && line.chars().all(|c| "-+*.:'| \t".contains(c));
    let row = |line: &str| -> Result<Vec<bool>, String> {
        line.chars().filter(|&c| !c.is_whitespace() && !"|+-".contains(c)).map(mark).collect()
    };
    let mut rows: Vec<Vec<bool>> =
        text.lines().filter(|line| !is_rule(line)).map(row).collect::<Result<_, _>>()?;
    rows.retain(|row| !row.is_empty());
    if rows.len() == 9
        && let Some(index) = rows.iter().position(|row| row.len() != 9)
    {
        return Err(format!("row {} of the drawing has {} cells, not 9", index + 1, rows[index].len()));
    }
    let marks = rows.concat();
    if marks.len() != 81 {
        return Err(format!("the drawing has {} cells, not 81", marks.len()));
    }
    Ok(Cell::all().filter(|cell| marks[cell.index()]).collect())
}

fn prove(outline: Outline, digits: usize, budget: &mut Budget) -> Result<(), Fault> {
    if !outline.houses.is_empty() {
        return Err(("houses", "an impossible pattern has cells only".into()));
    }
    let mut fill = |cells| {
        Colouring::of(cells, digits, budget)
            .map_err(|cause| ("cells", format!("no proof was found: {cause}")))
    };
    if fill(core(outline.cells, digits))?.is_none() {
        return Ok(());
    }
    let Some(filling) = fill(outline.cells)? else { return Ok(()) };
    let places = (1..).zip(filling.cells).filter(|(_, cells)| !cells.is_empty());
    let places: Vec<String> = places.map(|(digit, cells)| format!("{digit} in {cells}")).collect();
    Err(("cells", format!("it is not impossible, for {digits} digits fill it: {}", places.join("; "))))
}
