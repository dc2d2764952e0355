//! A path of braids that attains the B rating.

use anyhow::{Context, Result, bail};
use serde::Serialize;
use trawl_engine::Control;
use trawl_engine::braids::{self, Limits, Path, SCALES};
use trawl_engine::grid::Position;
use trawl_engine::rate::Start;
use trawl_engine::solve::te_depth_of;

#[derive(Serialize)]
pub(super) struct Answer {
    position: Position,
    #[serde(flatten)]
    path: Path,
    #[serde(skip)]
    ending: String,
}

impl Answer {
    /// With `next`, only the first step is kept.
    pub fn new(start: &Start, next: bool, control: &Control) -> Result<Self> {
        let (position, solution) = (start.position().clone(), start.solution());
        let depth = te_depth_of(&position, solution, control);
        if depth > 1 {
            let hint =
                SCALES.get(depth - 1).map(|scale| format!("; `trawl rate --scale braids` gives its {scale}"));
            bail!(
                "braids alone do not solve it, for its depth of trial and error is {depth}{}",
                hint.unwrap_or_default()
            );
        }
        let mut path =
            braids::path(&position, solution, Limits { control: control.clone(), ..Limits::default() })
                .context("no path")?;
        let ending = match path.steps.len() {
            0 => "There is nothing to solve.\n".into(),
            _ if next => String::new(),
            1 => format!("\nSolved in 1 step. The B rating is {}.\n{solution}\n", path.b_rating),
            count => format!("\nSolved in {count} steps. The B rating is {}.\n{solution}\n", path.b_rating),
        };
        path.steps.truncate(if next { 1 } else { usize::MAX });
        Ok(Self { position, path, ending })
    }

    pub fn text(&self) -> String {
        trawl_render::braids::steps(&self.path.steps) + &self.ending
    }
}
