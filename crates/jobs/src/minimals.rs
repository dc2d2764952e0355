//! The minimals of each puzzle.

use anyhow::Result;
use trawl_engine::Control;
use trawl_engine::solve::minimals;
use trawl_work::Observer;

use crate::{List, Many};

pub struct Request {
    pub list: List,
    pub many: Many,
}

pub fn run(Request { list, many }: &Request, control: &Control, observer: &Observer) -> Result<()> {
    list.many_each(many, minimals, control, observer)
}
