//! What `solve` says of a puzzle, as JSON, as text, as a post or as a page.

use serde::{Deserialize, Serialize};
use trawl_engine::grid::{Cells, Position, Puzzle};
use trawl_engine::rate::{Advice, Choices, Path, dead_end};
use trawl_engine::solve::NotUnique;
use trawl_engine::techniques::Technique;

use super::path;
use super::player::Subject;
use super::post::Post;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Answer {
    Path {
        position: Position,
        #[serde(flatten)]
        path: Path,
    },
    Choices(Choices),
    #[serde(skip_deserializing)]
    Refused {
        message: String,
        solutions: Vec<Puzzle>,
        /// Where the solutions differ.
        #[serde(skip)]
        differ: Cells,
        #[serde(skip)]
        position: Position,
    },
}

impl Answer {
    /// Why no step is made in a position.
    pub fn refusal(position: Position, cause: &NotUnique) -> Self {
        let none = |why: String| (format!("There is no solution: {why}."), Vec::new(), Cells::none());
        let (message, solutions, differ) = match cause {
            NotUnique::Contradictory(clash) => none(clash.to_string()),
            NotUnique::NoSolution => none(dead_end(&position)),
            NotUnique::MultipleSolutions(two) => {
                let differ = Cells::ALL.filter(|cell| two[0].get(cell) != two[1].get(cell));
                (format!("There are several solutions. These two differ in {differ}:"), two.to_vec(), differ)
            }
        };
        Self::Refused { message, solutions, differ, position }
    }

    /// `asked` is the one technique whose steps were sought, if any.
    pub fn text(&self, givens: Option<&Puzzle>, asked: Option<Technique>, advice: Option<Advice>) -> String {
        match self {
            Self::Path { position, path } => path::path(position, givens, path, advice),
            Self::Choices(choices @ Choices { position, steps, .. }) => match (steps.is_empty(), asked) {
                _ if position.open().is_empty() => format!("{}.\n", path::NOTHING_TO_SOLVE),
                (true, Some(technique)) => format!("{technique} applies nowhere on the path.\n"),
                (true, None) => "No enabled technique applies.\n".into(),
                (false, _) => path::choices(choices, givens, advice.as_ref()),
            },
            Self::Refused { message, solutions, .. } => {
                solutions.iter().fold(format!("{message}\n"), |text, solution| format!("{text}{solution}\n"))
            }
        }
    }

    pub fn post(&self, post: Post<'_>, asked: Option<Technique>) -> String {
        match self {
            Self::Path { position, path } => post.path(position, path),
            Self::Choices(choices) if !choices.steps.is_empty() => post.choices(choices),
            _ => post.saying(&self.text(None, asked, None)),
        }
    }

    /// The page checks its reader's digits against `solution`, which a refusal does not use.
    pub fn page(&self, title: String, givens: Option<&Puzzle>, solution: &Puzzle) -> askama::Result<String> {
        let subject = |position| Subject { title, givens, position };
        match self {
            Self::Path { position, path } => subject(position).path(solution, path),
            Self::Choices(Choices { position, after, steps }) => {
                subject(position).choices(solution, *after, steps)
            }
            Self::Refused { message, solutions, differ, position } => {
                subject(position).refusal(message, solutions, *differ)
            }
        }
    }
}
