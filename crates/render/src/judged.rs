//! What `verify` draws of a statement, whether or not it holds.

use trawl_engine::grid::Candidates;
use trawl_engine::patterns::Certificate;
use trawl_engine::verify::judge::Verdict;
use trawl_engine::verify::typed::{Argument, Statement};
use trawl_engine::verify::{Rejection, Verifier};

use super::pictures::Illustration;
use super::svg::{Figure, Mark, Pen};
use super::text;

impl Illustration {
    pub fn of_statement(
        verifier: &Verifier,
        statement: &Statement,
        verdict: &Result<Verdict, Rejection>,
    ) -> Self {
        let position = verifier.position();
        if let Ok(holds @ (Verdict::Finding(finding) | Verdict::OtherExocet(finding))) = verdict {
            return Self { title: text::subject(holds), ..Self::of_finding(finding, position) };
        }
        let mut figure = attempt(verifier, &statement.argument);
        match verdict {
            Ok(holds) => {
                figure.remove(holds.eliminations());
                let proof = text::verdict(position, holds, true)
                    .lines()
                    .skip(1)
                    .map(|line| line.trim().into())
                    .collect();
                Self { title: text::subject(holds), pattern: "rank0", proof, figure }
            }
            Err(reason) => {
                let claimed = statement.claims.removed & position.candidates();
                figure.add(Mark::Candidates(claimed, Pen::Shade), "Said to be removed");
                figure.add(Mark::Note, format!("Rejected: {reason}"));
                Self {
                    title: "Rejected".into(),
                    pattern: "rejected",
                    proof: vec![reason.to_string()],
                    figure,
                }
            }
        }
    }
}

/// The sets or the cells as they were written.
fn attempt(verifier: &Verifier, argument: &Argument) -> Figure {
    let mut figure = Figure::default();
    match argument {
        Argument::Logic { truths, links } => {
            let (truths, links) = (verifier.live(truths), verifier.live(links));
            let weights = truths.iter().chain(&links).copied().filter(|&(_, times)| times > 1).collect();
            let [uncovered, _]: [Candidates; 2] = verifier.imbalance(&truths, &links);
            let [truths, links] = [truths, links].map(|sets| sets.into_iter().map(|(set, _)| set).collect());
            Certificate { truths, links, weights, pure: false }.draw_logic(verifier.position(), &mut figure);
            figure.add(Mark::Candidates(uncovered, Pen::Dashed), "In more truths than links");
        }
        Argument::Exocets(layouts) => {
            for layout in layouts {
                figure.add(Mark::Cells(layout.base, Pen::Solid), format!("Base {}", layout.base));
                figure.add(Mark::Cells(layout.targets, Pen::Dashed), format!("Targets {}", layout.targets));
            }
        }
        Argument::Printed(_) => {}
    }
    figure
}
