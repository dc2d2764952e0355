//! A path that attains one of Berthier's ratings or levels.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::{Serialize, Serializer};
use trawl_engine::Control;
use trawl_engine::braids::{Limits, SCALES, Scale, Step, Unrated};
use trawl_engine::grid::{Position, Puzzle};
use trawl_engine::rate::Start;
use trawl_engine::solve::te_depth_of;
use trawl_render::path::from_marks;
use trawl_render::post::Post;

#[derive(Serialize)]
pub(super) struct Answer {
    position: Position,
    /// The key under which the rating stands.
    scale: String,
    #[serde(flatten)]
    rating: BTreeMap<String, Option<usize>>,
    solved: bool,
    timed_out: bool,
    #[serde(serialize_with = "with_lengths")]
    steps: Vec<Step>,
    /// Why the steps end before the scale's have run out.
    #[serde(skip)]
    pub cut_short: Option<Unrated>,
    #[serde(skip)]
    ending: String,
}

impl Answer {
    /// With `next`, only the first step is kept. A level that is over 8 has the steps that lead up to that.
    pub fn new(scale: &Scale, start: &Start, next: bool, control: &Control) -> Result<Self> {
        let (position, solution) = (start.position().clone(), start.solution());
        let mut path =
            scale.path(&position, solution, Limits { control: control.clone(), ..Limits::default() });
        if let (Ok(None), Some(chains)) = (path.rating, scale.chains()) {
            let depth = te_depth_of(&position, solution, control);
            let Some(own) = SCALES.get(depth.max(1) - 1).filter(|_| depth > 1) else {
                bail!("{chains} of any length do not solve it")
            };
            bail!(
                "{chains} alone do not solve it, for its depth of trial and error is {depth}; \
                 `trawl rate --scale braids` gives its {own}"
            );
        }
        let is_hint = next && !path.steps.is_empty();
        let ending = if is_hint { String::new() } else { trawl_render::braids::ending(scale, &path) };
        path.steps.truncate(if next { 1 } else { usize::MAX });
        let (rating, cut_short) = (path.rating.ok().flatten(), path.rating.err().filter(|_| !is_hint));
        Ok(Self {
            position,
            scale: scale.column(),
            rating: [(scale.column(), rating)].into(),
            solved: rating.is_some() && !next,
            timed_out: cut_short == Some(Unrated::OutOfTime),
            steps: path.steps,
            cut_short,
            ending,
        })
    }

    pub fn text(&self, givens: Option<&Puzzle>) -> String {
        let opening = from_marks(&self.position, givens).filter(|_| !self.steps.is_empty());
        opening.map(|marks| marks + "\n").unwrap_or_default()
            + &trawl_render::braids::steps(&self.steps)
            + &self.ending
    }

    pub fn post(&self, post: Post<'_>) -> String {
        post.of_scale(&self.position, &self.steps)
    }
}

fn with_lengths<S: Serializer>(steps: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Counted<'a> {
        #[serde(flatten)]
        step: &'a Step,
        length: usize,
    }
    serializer.collect_seq(steps.iter().map(|step| Counted { step, length: step.length() }))
}
