//! Paths, which Python keeps as the JSON that `trawl solve` gives.

use pyo3::prelude::*;
use serde_json::Value;
use trawl_engine::braids;
use trawl_render::answer::Answer;
use trawl_render::post::Post;

use crate::errors::value_error;
use crate::position::Position;

/// As BBCode for the forum. `start` is where its steps begin.
#[pyfunction]
pub fn post(start: &Position, answer: &str, name: Option<&str>) -> PyResult<String> {
    let (post, mut answer) =
        (Post::new(name, start.givens.as_ref()), serde_json::from_str::<Value>(answer).map_err(value_error)?);
    if answer.get("scale").is_some() {
        let steps: Vec<braids::Step> = serde_json::from_value(answer["steps"].take()).map_err(value_error)?;
        return Ok(post.of_scale(&start.marks, &steps));
    }
    Ok(serde_json::from_value::<Answer>(answer).map_err(value_error)?.post(post, None))
}

/// As a page that steps through it.
#[pyfunction]
pub fn page(start: &Position, answer: &str, title: String, solution: &str) -> PyResult<String> {
    let answer: Answer = serde_json::from_str(answer).map_err(value_error)?;
    answer.page(title, start.givens.as_ref(), &solution.parse().map_err(value_error)?).map_err(value_error)
}
