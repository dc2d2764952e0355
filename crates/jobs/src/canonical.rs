//! Each puzzle in the form that all its morphs share.

use anyhow::Result;
use trawl_engine::Control;
use trawl_work::Observer;

use crate::{Canonical, List};

pub struct Request {
    pub list: List,
    pub form: Canonical,
    /// Whether to take the morph whose solution is least.
    pub solution: bool,
}

pub fn run(request: &Request, control: &Control, observer: &Observer) -> Result<()> {
    let Request { ref list, form, solution } = *request;
    list.one_each(
        &|record| if solution { form.by_solution(record) } else { form.of(record) },
        control,
        observer,
    )
}
