//! A page of charts, tables and drawn examples.

use anyhow::Result;
use trawl_analysis::report::{self, Options};
use trawl_store::output::{Destination, Format, Output};
use trawl_work::Observer;

use crate::About;

pub struct Request {
    pub about: About,
    pub options: Options,
    pub output: Destination,
}

pub fn run(request: &Request, observer: &Observer) -> Result<()> {
    let tables = request.about.open(observer)?;
    let output = Output::new(&request.output, &[Format::Html], &tables.paths())?;
    output.fill(|draft| report::write(&tables, &request.options, draft))
}
