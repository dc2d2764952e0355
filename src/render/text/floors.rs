//! Floors and their potential.

use super::grids::floor_grid;
use super::xsudo::eliminations;
use crate::grid::Position;
use crate::solve::Floors;

/// The floor grid, the number of combinations and the potential.
pub(crate) fn floors(position: &Position, floors: &Floors) -> String {
    let Floors { digits, combinations, potential, .. } = floors;
    let list = if potential.is_empty() { String::new() } else { format!(" --> {}", eliminations(potential)) };
    let grid = floor_grid(position, *digits);
    format!("Floors {digits}\n{grid}\nCombinations: {combinations}\nPotential: {}{list}\n", potential.len())
}

/// A line for each set that has a potential.
pub(crate) fn ranking(ranked: &[Floors]) -> String {
    let (some, none): (Vec<_>, Vec<_>) = ranked.iter().partition(|floors| !floors.potential.is_empty());
    let line = |floors: &&Floors| {
        format!("{:<6} {:>9} {:>12}\n", floors.digits, floors.potential.len(), floors.combinations)
    };
    let lines: String = some.iter().map(line).collect();
    format!(
        "Floors Potential Combinations\n{lines}\n{} of the {} sets have no potential.\n",
        none.len(),
        ranked.len()
    )
}
