//! Each puzzle with its singles filled in, or with as many clues as keep it hard.

use anyhow::Result;
use trawl_engine::Control;
use trawl_engine::solve::max_expands;
use trawl_work::Observer;

use crate::forms::expansion;
use crate::{List, Many};

pub struct Request {
    pub list: List,
    /// Whether to give the max-expands.
    pub max: Option<Many>,
}

pub fn run(Request { list, max }: &Request, control: &Control, observer: &Observer) -> Result<()> {
    match max {
        Some(many) => list.many_each(many, max_expands, control, observer),
        None => list.one_each(&expansion, control, observer),
    }
}
