//! `trawl canonical`

use anyhow::Result;

use super::canonical_forms::FormArgs;
use super::lists::ListArgs;

/// Print each puzzle in a standard form, which all its morphs share
///
/// A morph of a puzzle is the same puzzle in disguise, with its digits relabelled and its rows and
/// columns reordered or transposed. The standard form is the minlex: the morph that comes first when
/// all are sorted as strings.
#[derive(clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    form: FormArgs,

    /// Print the morph whose solution sorts first, so that puzzles with the same solution lie on one grid
    #[arg(long)]
    solution: bool,
}

const EXAMPLES: &str = "\
Examples:
  trawl canonical puzzles.txt
  trawl canonical puzzles.txt --expanded -o expanded.txt
  trawl minimals puzzles.txt | trawl canonical --solution";

pub(super) fn run(Args { list, form, solution }: Args) -> Result<()> {
    let form = form.get();
    list.one_each(|record| if solution { form.by_solution(record) } else { form.of(record) })
}
