//! The steps of a path, as they are shown and written.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::grid::{Candidate, Candidates, Cells, Constraint, Digits, NotationError};
use crate::techniques::Locked;

/// Patterns are looked for at this level.
pub(super) const LOOKING: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "technique", rename_all = "lowercase")]
pub enum Step {
    Single(Single),
    /// Cells that the digits cannot fill. One of their other candidates is true, which is a relation.
    Pattern {
        relation: usize,
        /// `tridagon`, `cyclic tridagon`, its name among the 630 or in a file, or one that follows from its shape.
        name: String,
        digits: Digits,
        cells: Cells,
        /// The digits that its cells lack.
        missing: Candidates,
        guardians: Candidates,
    },
    /// The first and the last of the candidates are guardians, and both are true or both false, for each two
    /// neighbours are all of a variable. So the relation holds without the first.
    Split {
        relation: usize,
        /// The relation that it comes from.
        of: usize,
        candidates: Vec<Candidate>,
        variables: Vec<Constraint>,
        guardians: Candidates,
    },
    /// All the guardians of a relation are in one cell, which loses its other candidates.
    Guardians {
        relation: usize,
        guardians: Candidates,
        eliminations: Candidates,
    },
    #[serde(untagged)]
    Locked(Locked),
    #[serde(untagged)]
    Chain(Chain),
}

impl Step {
    /// What it counts towards a rating or a level.
    pub fn length(&self) -> usize {
        match self {
            Self::Single(_) | Self::Guardians { .. } => 0,
            Self::Pattern { .. } => LOOKING,
            Self::Split { variables, .. } => variables.len(),
            Self::Locked(locked) => locked.base.len(),
            Self::Chain(chain) => chain.length,
        }
    }

    /// What it removes, if it is not a single.
    pub fn eliminations(&self) -> Candidates {
        match self {
            Self::Single(_) | Self::Pattern { .. } | Self::Split { .. } => Candidates::default(),
            Self::Guardians { eliminations, .. } | Self::Locked(Locked { eliminations, .. }) => *eliminations,
            Self::Chain(chain) => Candidates::from_iter([chain.target]),
        }
    }

    /// The number of the relation that it rests on.
    pub(super) fn rests_on(&mut self) -> Option<&mut usize> {
        match self {
            Self::Split { of: relation, .. } | Self::Guardians { relation, .. } => Some(relation),
            Self::Chain(Chain { links, empty, .. }) => {
                links.iter_mut().map(|link| &mut link.variable).chain([empty]).find_map(|variable| {
                    match variable {
                        Variable::Relation(number) => Some(number),
                        Variable::Plain(_) => None,
                    }
                })
            }
            _ => None,
        }
    }
}

/// The last candidate of a variable.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Single {
    pub variable: Constraint,
    pub candidate: Candidate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chain {
    #[serde(rename = "technique", serialize_with = "as_text", deserialize_with = "of_text")]
    pub rules: Rules,
    #[serde(skip_serializing)]
    pub length: usize,
    /// The candidate that is assumed, and so removed.
    pub target: Candidate,
    #[serde(rename = "singles")]
    pub links: Vec<Link>,
    /// The variable that is left with no candidate, and in a whip its left one.
    pub empty: Variable,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<Candidate>,
}

/// A kind of chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub whip: bool,
    pub groups: bool,
    /// Whether a relation stands for one of its variables.
    pub relation: bool,
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (or, g) = (if self.relation { "or-" } else { "" }, if self.groups { "g-" } else { "" });
        write!(f, "{or}{g}{}", if self.whip { "whip" } else { "braid" })
    }
}

impl FromStr for Rules {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let rules = Self {
            whip: text.ends_with("whip"),
            groups: text.contains("g-"),
            relation: text.contains("or-"),
        };
        (rules.to_string() == text)
            .then_some(rules)
            .ok_or_else(|| NotationError::new(text, "a kind of chain"))
    }
}

/// A variable of a chain, with all that is left of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub variable: Variable,
    #[serde(flatten)]
    pub right: Right,
    /// In a whip, one of its candidates that is linked to the right object before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<Candidate>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Right {
    Candidate(Candidate),
    Group(Vec<Candidate>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Plain(Constraint),
    /// By its number.
    Relation(usize),
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(constraint) => constraint.fmt(f),
            Self::Relation(number) => write!(f, "#{number}"),
        }
    }
}

impl Serialize for Variable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        as_text(self, serializer)
    }
}

impl FromStr for Variable {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let relation = text.strip_prefix('#').and_then(|number| number.parse().ok());
        relation.map_or_else(|| text.parse().map(Self::Plain), |number| Ok(Self::Relation(number)))
    }
}

impl<'de> Deserialize<'de> for Variable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        of_text(deserializer)
    }
}

fn of_text<'de, T: FromStr<Err = NotationError>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

fn as_text<S: Serializer>(value: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}
