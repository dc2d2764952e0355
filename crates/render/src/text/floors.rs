//! Floors and their potential.

use trawl_engine::grid::{Candidates, Position};
use trawl_engine::solve::Floors;

use super::eliminations;
use super::grids::floor_grid;

/// The floor grid, the number of combinations, the potential and the own potential.
pub fn floors(position: &Position, (floors, own): &(Floors, Candidates)) -> String {
    let Floors { digits, combinations, potential, .. } = floors;
    let [potential, own] = [potential, own].map(|removed| match removed.len() {
        0 => "0".into(),
        count => format!("{count} --> {}", eliminations(removed)),
    });
    let grid = floor_grid(position, *digits);
    format!(
        "Floors {digits}\n{grid}\nCombinations: {combinations}\nPotential: {potential}\nOwn potential: {own}\n"
    )
}

/// A line for each set that has a potential. Each comes with its own potential.
pub fn ranking(ranked: &[(Floors, Candidates)]) -> String {
    let (some, none): (Vec<_>, Vec<_>) = ranked.iter().partition(|(floors, _)| !floors.potential.is_empty());
    let line = |(floors, own): &(Floors, Candidates)| {
        format!(
            "{:<6} {:>9} {:>12} {:>5}\n",
            floors.digits,
            floors.potential.len(),
            floors.combinations,
            own.len()
        )
    };
    let lines: String = some.into_iter().map(line).collect();
    format!(
        "Floors Potential Combinations   Own\n{lines}\n{} of the {} sets have no potential.\n",
        none.len(),
        ranked.len()
    )
}
