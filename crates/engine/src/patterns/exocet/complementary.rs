//! Complementary pairs, champagne's complementary AAHS.
//!
//! Two bases have the same four digits and no digit can be in both, so they hold all four, and a
//! cell that sees the four cells holds none of them.

use std::ops::ControlFlow;

use super::base::{Base, in_one_chute};
use crate::grid::Candidates;
use crate::patterns::context::Context;
use crate::patterns::evidence::ComplementaryPairs;
use crate::patterns::finding::Evidence;
use crate::patterns::sink::Sink;

pub(super) fn detect(context: &Context<'_>, bases: &[Base], sink: &mut Sink<'_>) -> ControlFlow<()> {
    let position = context.position();
    let mut later = [0_u16; 512];
    bases.iter().for_each(|base| later[usize::from(base.digits.0)] += 1);
    for (index, one) in bases.iter().enumerate().filter(|(_, base)| base.digits.len() == 4) {
        let digits = one.digits;
        later[usize::from(digits.0)] -= 1;
        for other in bases[index + 1..]
            .iter()
            .filter(|other| other.digits == digits)
            .take(later[usize::from(digits.0)].into())
        {
            let cells = one.cells | other.cells;
            if one.cells.meets(other.cells) || !in_one_chute(cells) {
                continue;
            }
            let seeing = cells.common_peers() & position.open();
            if !position.digits_in(seeing).meets(digits) {
                continue;
            }
            let eliminations = position.candidates_among(digits, seeing);
            let apart = |digit| {
                !context.templates().through(digit, one.cells).any(|template| template.meets(other.cells))
            };
            let pairs =
                ComplementaryPairs { bases: [one.cells, other.cells], digits, passing: digits.filter(apart) };
            match pairs.passing.len() {
                4 => sink.put(Evidence::ComplementaryPairs(pairs), eliminations)?,
                3 => sink.put(Evidence::AlmostComplementaryPairs(pairs), Candidates::default())?,
                _ => {}
            }
        }
    }
    ControlFlow::Continue(())
}
