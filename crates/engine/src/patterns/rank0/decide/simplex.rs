//! The slow, plain twin of the interior-point method: exact pivoting in big integers.
//!
//! It looks for a direction with every column at least 1. A row in which no entry is negative
//! forbids that: its columns must all be zero, and are frozen there. Always taking the lowest index
//! (Bland's rule) makes it end.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::cone::Cone;

/// A sum of equations: its entry in each column, then its multiple of each equation.
type Row = Vec<BigInt>;

/// Multipliers of the equations whose sum is positive on every column that must be zero, and zero
/// on all the others.
pub fn multipliers(cone: &Cone) -> Vec<i64> {
    let width = cone.columns.len();
    let mut rows: Vec<Row> = vec![vec![BigInt::ZERO; width + cone.equations + 1]; cone.equations + 1];
    for (index, column) in cone.columns.iter().enumerate() {
        column.plus.iter().for_each(|&row| rows[usize::from(row)][index] += 1);
        column.minus.iter().for_each(|&row| rows[usize::from(row)][index] -= 1);
    }
    rows.pop();
    rows.iter_mut().enumerate().for_each(|(index, row)| row[width + index] += 1);

    let mut basis = Vec::new();
    for row in 0..rows.len() {
        if let Some(column) = (0..width).find(|&column| !rows[row][column].is_zero()) {
            pivot(&mut rows, row, column);
            basis.push((column, row));
        }
    }
    let mut total: Row = vec![BigInt::ZERO; width + cone.equations];
    loop {
        let free: Vec<usize> = (0..width).filter(|&column| total[column].is_zero()).collect();
        // With the other free columns at 1, the row's own column falls short of 1.
        let falls_short = |&(column, row): &(usize, usize)| {
            total[column].is_zero()
                && free.iter().map(|&column| &rows[row][column]).sum::<BigInt>().is_positive()
        };
        let Some(short) = basis.iter_mut().filter(|entry| falls_short(entry)).min() else { break };
        let row = short.1;
        if let Some(&column) = free.iter().find(|&&column| rows[row][column].is_negative()) {
            pivot(&mut rows, row, column);
            short.0 = column;
        } else {
            // Enough of the earlier total keeps the columns frozen before positive.
            let frozen = (0..width).filter(|&column| !total[column].is_zero());
            let times =
                frozen.map(|column| -&rows[row][column] / &total[column]).fold(BigInt::ZERO, Ord::max) + 1;
            total.iter_mut().zip(&rows[row]).for_each(|(sum, entry)| *sum = &*sum * &times + entry);
            divide_out(&mut total);
        }
    }
    let small = |weight: &BigInt| weight.to_i64().filter(|weight| weight.unsigned_abs() < 1 << 60);
    total[width..]
        .iter()
        .map(|weight| small(weight).expect("a rank-0 certificate needs weights past 60 bits"))
        .collect()
}

fn pivot(rows: &mut [Row], row: usize, column: usize) {
    let sign = rows[row][column].signum();
    let source: Row = rows[row].iter().map(|entry| entry * &sign).collect();
    for target in rows.iter_mut().filter(|target| !target[column].is_zero()) {
        let factor = target[column].clone();
        target.iter_mut().zip(&source).for_each(|(to, from)| *to = &*to * &source[column] - from * &factor);
        divide_out(target);
    }
    rows[row] = source;
}

fn divide_out(row: &mut Row) {
    let common = row.iter().try_fold(BigInt::ZERO, |common, entry| {
        Some(common.gcd(entry)).filter(|common| *common != BigInt::ONE)
    });
    if let Some(common) = common.filter(|common| !common.is_zero()) {
        row.iter_mut().for_each(|entry| *entry /= &common);
    }
}
