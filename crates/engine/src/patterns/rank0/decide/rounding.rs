//! Turns a floating-point guess into two integer proofs, and checks them.
//!
//! Elimination says which numbers may be chosen freely. Those are rounded from the guess and the
//! rest follow exactly. The guess lies well inside the inequalities, so rounding rarely breaks one.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cone::Cone;
use super::echelon::{Echelon, LANES};
use super::interior::Guess;

/// Whether a direction in integers, near the one guessed, meets every equation, is positive on the
/// echelon's columns and is zero on the others.
#[simd]
pub fn raises<S: Simd>(_: S, cone: &Cone, echelon: &Echelon, guessed: &[f64]) -> bool {
    let guessed = || echelon.columns.iter().map(|&column| guessed[column]);
    // With multiples of this for the free numbers, every division by a pivot is exact.
    let common: f64 =
        echelon.pivots.iter().map(|&(row, column)| f64::from(echelon.row(row)[column]).abs()).product();
    let scale = f64::from(1 << 29) / guessed().fold(0.0, f64::max) / common;
    let mut direction: Vec<i32> =
        guessed().map(|value| ((value * scale) as i32).wrapping_mul(common as i32)).collect();
    echelon.pivots.iter().for_each(|&(_, column)| direction[column] = 0);
    // Whole vectors, as in the rows.
    direction.resize(direction.len().next_multiple_of(LANES), 0);
    for &(row, column) in echelon.pivots.iter().rev() {
        let (terms, pivot) = (echelon.row(row).iter().zip(&direction), echelon.row(row)[column]);
        direction[column] = if pivot.unsigned_abs() == 1 {
            let rest =
                terms.fold(0_i32, |sum, (&entry, &value)| sum.wrapping_add(value.wrapping_mul(entry.into())));
            rest.wrapping_mul((-pivot).into())
        } else {
            let rest: i64 = terms.map(|(&entry, &value)| i64::from(entry) * i64::from(value)).sum();
            (-rest / i64::from(pivot)) as i32
        };
    }
    direction.truncate(echelon.columns.len());
    let mut sums = [0_i64; 256];
    for (&column, &value) in echelon.columns.iter().zip(&direction) {
        cone.columns[column].add_to(&mut sums, value.into());
    }
    direction.iter().all(|&value| value > 0) && sums[..cone.equations].iter().all(|&sum| sum == 0)
}

/// Small integer multipliers whose sum is zero on the raised columns and positive on the others.
/// `raised` is the traced elimination over the raised columns: each row that vanished there is a
/// sum of equations that is zero on them all, and is the only one to use its own equation.
pub fn multipliers(cone: &Cone, raised: &Echelon, guess: &Guess) -> Option<Vec<i64>> {
    let shares: Vec<f64> = raised
        .vanished
        .iter()
        .map(|&row| guess.multipliers[row] / f64::from(raised.trace(row)[row]))
        .collect();
    let largest = shares.iter().fold(0.0, |largest: f64, share| largest.max(share.abs()));
    let sizes = (1..4).chain((2..32).map(|power| 1_u32 << power));
    sizes.map(|size| f64::from(size) / largest).find_map(|scale| {
        let mut multipliers = vec![0; cone.equations + 1];
        for (&row, share) in raised.vanished.iter().zip(&shares) {
            let times = (share * scale).round().clamp(-3e9, 3e9) as i64;
            multipliers
                .iter_mut()
                .zip(raised.trace(row))
                .for_each(|(sum, &entry)| *sum += times * i64::from(entry));
        }
        let mut columns = cone.columns.iter().zip(&guess.raised);
        let holds = columns.all(|(column, &raised)| column.dot(&multipliers).signum() == i64::from(!raised));
        holds.then(|| multipliers[..cone.equations].to_vec())
    })
}
