//! Turns a floating-point guess into two integer proofs, and checks them.
//!
//! Elimination says which numbers may be chosen freely. Those are rounded from the guess and the
//! rest follow exactly. The guess lies well inside the inequalities, so rounding rarely breaks one.

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use num_integer::Integer;

use super::cone::Cone;
use super::echelon::Echelon;
use super::interior::Guess;

/// The least common multiple of the pivots. Small enough that no sum below overflows.
fn common_multiple(pivots: impl Iterator<Item = i16>) -> Option<i64> {
    let mut pivots = pivots.map(i64::from).filter(|&pivot| pivot != 1);
    pivots.try_fold(1, |common: i64, pivot| {
        Some(common.lcm(&pivot)).filter(|common| (1..1 << 12).contains(common))
    })
}

/// Whether a direction in integers meets every equation, is positive on the echelon's columns and
/// is zero on the others.
#[simd]
pub fn raises<S: Simd>(_: S, cone: &Cone, echelon: &Echelon, guess: &Guess) -> bool {
    let Some(common) = common_multiple(echelon.pivots.iter().map(|&(row, column)| echelon.row(row)[column]))
    else {
        return false;
    };
    let guessed = || echelon.columns.iter().map(|&column| guess.direction[column]);
    let scale = f64::from(1 << 24) / guessed().fold(0.0, f64::max);
    let mut free: Vec<i32> = guessed().map(|value| (value * scale).clamp(0.0, 2e7) as i32).collect();
    echelon.pivots.iter().for_each(|&(_, column)| free[column] = 0);
    let mut direction: Vec<i64> = free.iter().map(|&value| i64::from(value) * common).collect();
    for &(row, column) in &echelon.pivots {
        let entries = echelon.row(row);
        let rest: i64 =
            entries.iter().zip(&free).map(|(&entry, &value)| i64::from(entry) * i64::from(value)).sum();
        let pivot = i64::from(entries[column]);
        direction[column] = -rest * if pivot == common { 1 } else { common / pivot };
    }
    let mut sums = vec![0_i128; cone.equations + 1];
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
