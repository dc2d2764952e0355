//! The general exocet: two cells that every template through the base must meet.

use super::base::{Base, in_one_chute};
use crate::grid::{Cells, Digit, Houses};
use crate::patterns::context::Context;
use crate::patterns::{Exocet, ExocetKind, Target};
use crate::solve::Templates;

/// So many templates of each digit fit the bits of one number.
const SAMPLE: usize = 14;

/// For each cell, which of a sample of the templates pass through it. Few pairs of cells meet even
/// these, and asking takes one step.
fn sample(templates: &Templates) -> [u128; 81] {
    let mut through = [0; 81];
    for digit in Digit::all() {
        let all = templates.of(digit);
        for (index, template) in all.iter().step_by(all.len().div_ceil(SAMPLE).max(1)).enumerate() {
            let bit = 1 << (SAMPLE * digit.index() + index);
            for (band, mut cells) in template.bands().into_iter().enumerate() {
                for _ in 0..3 {
                    through[27 * band + cells.trailing_zeros() as usize] |= bit;
                    cells &= cells - 1;
                }
            }
        }
    }
    through
}

/// Calls `found` with every base and pair of targets.
pub(super) fn each_exocet(context: &Context<'_>, bases: &[Base], mut found: impl FnMut(Exocet)) {
    let (position, templates) = (context.position(), context.templates());
    let sampled = sample(templates);
    let of_solution: [[u128; 9]; 9] = std::array::from_fn(|digit| {
        let mut cells = context.solution()[Digit::from_index(digit)].iter();
        std::array::from_fn(|_| cells.next().map_or(0, |cell| sampled[cell.index()]))
    });
    for base in bases {
        let in_base = sampled[base.ends[0].index()] | sampled[base.ends[1].index()];
        let allowed = base.unseen(position);
        // The targets hold the base's two digits in every solution, so in the one that is known.
        let [firsts, seconds] = base.ends.map(|end| allowed & context.solution_cells_like(end));
        let like_second = &of_solution[context.true_digit(base.ends[1]).index()];
        for first in firsts {
            let missing = in_base & !sampled[first.index()];
            // Nine tests without a branch cost less than the few that are needed.
            if like_second.iter().fold(true, |none, through| none & (missing & !through != 0)) {
                continue;
            }
            let mut partners = seconds.filter(|second| missing & !sampled[second.index()] == 0);
            for digit in base.digits {
                if partners.is_empty() {
                    break;
                }
                for &template in templates.of(digit) {
                    let counts = template.meets(base.cells) & !template.contains(first);
                    partners &= std::hint::select_unpredictable(counts, template, partners);
                }
            }
            for second in partners {
                let one_band = in_one_chute(base.cells.with(first).with(second));
                found(Exocet {
                    kind: if one_band { ExocetKind::OneBand } else { ExocetKind::OutOfBand },
                    base: base.cells,
                    digits: base.digits,
                    targets: [first.min(second), first.max(second)]
                        .map(|cell| Target { cells: Cells::of(cell), locked: None }),
                    cross_lines: Houses::none(),
                });
            }
        }
    }
}
