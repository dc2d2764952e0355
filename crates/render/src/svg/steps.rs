//! What to point out for a solver's step.

use trawl_engine::figure::{Figure, Mark, Pen};
use trawl_engine::grid::{Candidates, Cells, HouseKind, Position};
use trawl_engine::techniques::{Chain, Group, Inference, Step};

/// A step, in the position where it is taken. Of its chains only number `case` is drawn.
pub(crate) fn step_figure(step: &Step, case: usize, position: &Position) -> Figure {
    let mut figure = match (&step.finding, step.chains.get(case)) {
        (Some(finding), _) => {
            let mut figure = Figure::default();
            finding.evidence.draw(finding, position, &mut figure);
            figure
        }
        (None, Some(case)) => chain(case),
        (None, None) if step.technique.group() == Group::Fish => fish(step, position),
        (None, None) => pattern(step, position),
    };
    figure.add(Mark::Placed(step.placements), format!("Placed: {}", step.placements));
    figure.remove(step.eliminations);
    figure
}

/// The base is the lines in which the digit has no place outside the fish.
fn fish(step: &Step, position: &Position) -> Figure {
    let places: Cells = step.candidates.iter().map(|each| position.places(each.digit)).collect();
    let is_base =
        |kind: &HouseKind| (step.houses.cells_of(*kind) & places).is_subset(step.candidates.cells());
    let kind = [HouseKind::Row, HouseKind::Column].into_iter().find(is_base).unwrap_or(HouseKind::Row);
    let mut figure = Figure::default();
    figure.fish(step.houses & kind.houses(), step.houses - kind.houses(), step.candidates);
    figure
}

fn pattern(step: &Step, position: &Position) -> Figure {
    let mut figure = Figure::default();
    let names: Vec<_> = step.houses.iter().map(|house| house.name()).collect();
    figure.add(Mark::Houses(step.houses, Pen::Shade), format!("In {}", names.join(", ")));
    let cells = step.cells - step.placements.cells();
    figure.add(Mark::Cells(cells, Pen::Solid), format!("The pattern's cells: {cells}"));
    let held = (step.candidates & position.candidates()) - step.placements;
    figure.add(Mark::Candidates(held, Pen::Solid), "The pattern's candidates");
    figure
}

fn chain(Chain { inferences, .. }: &Chain) -> Figure {
    // By whether the inference says false or true.
    let (mut nodes, mut arrows) = ([Candidates::default(); 2], [Vec::new(), Vec::new()]);
    for inference in inferences {
        let side = usize::from(inference.holds);
        nodes[side].insert(inference.candidate);
        // One that takes a nested step has dozens of premises.
        if inference.by.is_none() {
            let premises = inference.after.iter().filter_map(|&earlier| inferences.get(earlier));
            arrows[side].extend(premises.map(|premise| [premise.candidate, inference.candidate]));
        }
    }
    let mut figure = Figure::default();
    if let [first, .., last] = &inferences[..] {
        let mut frame = |Inference { candidate, holds, .. }: &Inference, pen, role| {
            let cell = [candidate.cell].into_iter().collect();
            figure.add(Mark::Cells(cell, pen), format!("{role}: {candidate} is {holds}"));
        };
        frame(first, Pen::Solid, "Assumed");
        if last.candidate.cell != first.candidate.cell {
            frame(last, Pen::Dashed, "It follows");
        }
    }
    let ([off, on], [to_off, to_on]) = (nodes, arrows);
    figure.add(Mark::Candidates(on - off, Pen::Solid), "True in the chain");
    figure.add(Mark::Candidates(off - on, Pen::Dashed), "False in the chain");
    figure.add(Mark::Candidates(on & off, Pen::Double), "True at one point and false at another");
    for (mut arrows, pen, meaning) in
        [(to_on, Pen::Solid, "Makes true"), (to_off, Pen::Dashed, "Makes false")]
    {
        arrows.sort_unstable();
        arrows.dedup();
        figure.add(Mark::Arrows(arrows, pen), meaning);
    }
    if inferences.iter().any(|inference| inference.by.is_some()) {
        figure.add(Mark::Note, "No arrow leads to what a nested step removes");
    }
    figure
}
