//! Mehrotra's interior-point method, looking for a direction and a certificate at once.
//!
//! It seeks z with Bz = 0 and s = B'y, neither negative, with just one of the two positive in each
//! column. Such a pair always exists (Goldman and Tucker). It need not converge: a full Newton step
//! splits 1 into a share for z and a share for s in each column, and long before the iterates
//! settle, those shares are near 0 and 1.

use fearless_simd::Simd;

use super::cholesky::Cholesky;
use super::cone::Cone;

/// A guess is made once no share is nearer than this to a half.
const CLEAR: f64 = 0.2;
/// How much of the way to the boundary a step goes.
const STEP: f64 = 0.9;
/// A start nearer to the boundary than this takes more steps, not fewer.
const LEAST_START: f64 = 0.02;

/// Which columns a direction can raise, with both proofs in floating point.
pub struct Guess {
    pub raised: Vec<bool>,
    pub direction: Vec<f64>,
    pub multipliers: Vec<f64>,
}

pub struct Interior<'a> {
    cone: &'a Cone,
    cholesky: Cholesky,
    z: Vec<f64>,
    s: Vec<f64>,
    /// z / s.
    ratio: Vec<f64>,
    /// Where a full Newton step takes z, over z.
    share: Vec<f64>,
    /// Where it takes y.
    full_y: Vec<f64>,
}

impl<'a> Interior<'a> {
    /// Starts from a rough direction, if there is one.
    pub fn new(cone: &'a Cone, start: Option<&[f64]>) -> Self {
        let cholesky = Cholesky::new(cone);
        let (ones, zeros) = (vec![1.0; cone.columns.len()], vec![0.0; cholesky.size()]);
        let z =
            start.map_or_else(|| ones.clone(), |start| start.iter().map(|z| z.max(LEAST_START)).collect());
        Self {
            cone,
            cholesky,
            s: z.iter().map(|z| z.recip()).collect(),
            z,
            ratio: ones.clone(),
            share: ones,
            full_y: zeros,
        }
    }

    /// Takes the full Newton step on paper, and guesses if that is clear enough.
    #[inline(always)]
    pub fn predict<S: Simd>(&mut self, simd: S) -> Option<Guess> {
        for ((ratio, z), s) in self.ratio.iter_mut().zip(&self.z).zip(&self.s) {
            *ratio = z / s;
        }
        self.cholesky.factor(simd, self.cone, &self.ratio);
        self.full_y.fill(0.0);
        for (column, &z) in self.cone.columns.iter().zip(&self.z) {
            column.add_to(&mut self.full_y, z);
        }
        self.cholesky.solve(simd, &mut self.full_y);
        for ((share, column), s) in self.share.iter_mut().zip(&self.cone.columns).zip(&self.s) {
            *share = 1.0 - column.dot(&self.full_y) / s;
        }
        let floor = if self.share.iter().all(|&share| share > 1e-3) {
            0.0
        } else if self.share.iter().all(|share| (share - 0.5).abs() > CLEAR) {
            0.5
        } else {
            return None;
        };
        Some(Guess {
            raised: self.share.iter().map(|&share| share > floor).collect(),
            direction: self.share.iter().zip(&self.z).map(|(share, z)| share * z).collect(),
            multipliers: self.full_y.clone(),
        })
    }

    /// Moves, after [`Self::predict`]: towards the full step, but kept away from the boundary.
    #[inline(always)]
    pub fn correct<S: Simd>(&mut self, simd: S) {
        let (mut gap, mut least, mut most) = (0.0, 0.0_f64, 1.0_f64);
        for ((&share, z), s) in self.share.iter().zip(&self.z).zip(&self.s) {
            gap += z * s;
            (least, most) = (least.min(share), most.max(share));
        }
        let reach = 1.0 / (1.0 - least).max(most);
        let centre = (1.0 - reach).powi(3) * gap / self.z.len() as f64;
        // What is asked of each column's two shares together, beyond the full step.
        let extra: Vec<f64> = self
            .share
            .iter()
            .zip(&self.z)
            .zip(&self.s)
            .map(|((share, z), s)| centre / (z * s) - reach * share * (1.0 - share))
            .collect();
        let mut more_y = vec![0.0; self.full_y.len()];
        for ((column, z), extra) in self.cone.columns.iter().zip(&self.z).zip(&extra) {
            column.add_to(&mut more_y, z * extra);
        }
        self.cholesky.solve(simd, &mut more_y);
        self.full_y.iter_mut().zip(&more_y).for_each(|(y, more)| *y += more);
        let (mut least_z, mut least_s) = (0.0_f64, 0.0_f64);
        let columns = self.cone.columns.iter().zip(&self.s);
        let of_s: Vec<f64> = columns.map(|(column, s)| column.dot(&self.full_y) / s).collect();
        for (of_s, extra) in of_s.iter().zip(&extra) {
            (least_z, least_s) = (least_z.min(1.0 + extra - of_s), least_s.min(*of_s));
        }
        let (step_z, step_s) = (STEP / (1.0 - least_z), STEP / (1.0 - least_s));
        for (((z, s), of_s), extra) in self.z.iter_mut().zip(&mut self.s).zip(&of_s).zip(&extra) {
            *z *= 1.0 + step_z * (extra - of_s);
            *s *= 1.0 + step_s * (of_s - 1.0);
        }
    }
}
