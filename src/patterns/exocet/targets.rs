//! The general exocet: two cells that every template through the base must meet.

use super::base::{Base, in_one_chute};
use crate::grid::{Cells, Houses};
use crate::patterns::context::Context;
use crate::patterns::evidence::{Exocet, ExocetKind, Target};

/// Calls `found` with every base and pair of targets.
pub(super) fn each_exocet(context: &Context<'_>, bases: &[Base], mut found: impl FnMut(Exocet)) {
    let (position, templates) = (context.position(), context.templates());
    for base in bases {
        let allowed = position.open() - base.ends[0].peers() - base.ends[1].peers();
        // The targets hold the base's two digits in every solution, so in the one that is known.
        let [firsts, seconds] = base.ends.map(|end| allowed & context.solution_cells_like(end));
        for first in firsts {
            let mut partners = seconds;
            let through = base.digits.iter().flat_map(|digit| templates.of(digit));
            for &template in through {
                if template.meets(base.cells) & !template.contains(first) {
                    partners &= template;
                    if partners.is_empty() {
                        break;
                    }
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
