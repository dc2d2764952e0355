//! A quick guess at how hard a puzzle is, to pick those that are worth rating.

use fearless_simd::{Level, dispatch};

use super::Unique;
use super::bands::BAND;
use super::singles::{Board, PLACED, assume, board, settle};
use super::trial::{exhaust, refute, trials, word_and_bit};
use crate::Control;

/// One wrong candidate in so many is assumed. All of them would foretell the rating hardly better.
const SAMPLE: usize = 6;

/// How well a puzzle resists trial and error, from 0 to 2,000. It may differ a little between morphs.
///
/// Up to depth 1, it is the share of the wrong candidates that singles do not refute, in thousandths.
/// A deeper puzzle gets 1,000, and is taken as far as depth 1 goes. Then a wrong candidate is assumed,
/// and the share of all candidates that singles still do not refute is added, as the mean of a sample.
pub fn resistance(unique: &Unique) -> u16 {
    resistance_at(crate::simd::level(), unique)
}

fn resistance_at(level: Level, unique: &Unique) -> u16 {
    const SOUND: &str = "nothing that depth 1 has left leads singles to a contradiction";
    let (mut start, solution) = (board(unique.puzzle()), board(unique.solution()));
    settle(&mut start).expect(SOUND);
    let mut left = start;
    exhaust(level, &mut left, 1, &solution, &Control::default()).expect(SOUND);
    if left[PLACED..] == [BAND; 3] {
        return unrefuted(level, start, &solution) as u16;
    }
    let after = |&trial: &u32| {
        let (mut assumed, (word, bit)) = (left, word_and_bit(trial));
        assume(&mut assumed, word, bit);
        settle(&mut assumed).expect(SOUND);
        unrefuted(level, assumed, &[0; 30])
    };
    let wrong = trials(&left, &solution);
    (1000 + wrong.iter().step_by(SAMPLE).map(after).sum::<usize>() / wrong.len().div_ceil(SAMPLE)) as u16
}

/// Of the open candidates that are not `spared`, in thousandths.
fn unrefuted(level: Level, mut board: Board, spared: &Board) -> usize {
    let trials = trials(&board, spared);
    let count = trials.len();
    let refuted = dispatch!(level, simd => refute(simd, &mut board, trials, |_, _, _| false));
    1000 * (count - refuted) / count.max(1)
}

#[cfg(test)]
mod tests {
    use super::super::trial::tests::{HARD, plain};
    use super::*;
    use crate::grid::{Candidate, Morph, Position};
    use crate::solve::unique;

    fn assumed(position: &Position, candidate: Candidate) -> Option<Position> {
        let mut position = position.clone();
        position.place(candidate);
        plain(position, 0)
    }

    fn plain_resistance(unique: &Unique) -> usize {
        let wrong = |position: &Position| {
            let all = position.candidates();
            Vec::from_iter(all.iter().filter(|own| unique.solution().get(own.cell) != Some(own.digit)))
        };
        let share = |position: &Position, candidates: Vec<Candidate>| {
            let safe = candidates.iter().filter(|&&candidate| assumed(position, candidate).is_some());
            1000 * safe.count() / candidates.len().max(1)
        };
        let [start, left] = [0, 1].map(|depth| plain(Position::new(unique.puzzle()), depth).unwrap());
        if left.open().is_empty() {
            return share(&start, wrong(&start));
        }
        let mut wrong = wrong(&left);
        wrong.sort_by_key(|own| (left.digits(own.cell).len().min(4), own.digit, own.cell));
        let positions = wrong.iter().step_by(SAMPLE).map(|&candidate| assumed(&left, candidate).unwrap());
        let shares = Vec::from_iter(positions.map(|own| share(&own, own.candidates().iter().collect())));
        1000 + shares.iter().sum::<usize>() / shares.len()
    }

    #[test]
    fn it_is_that_of_the_definition_with_any_vector() {
        let mut random = fastrand::Rng::with_seed(3);
        let hard = (0..3).map(|seed| unique(&Morph::random(seed).puzzle(&HARD.parse().unwrap())).unwrap());
        let mut kinds = [0; 3];
        for puzzle in (0..20).map(|_| crate::testing::puzzle(&mut random)).chain(hard) {
            let expected = plain_resistance(&puzzle);
            kinds[expected.div_ceil(1000)] += 1;
            for level in [Level::new(), Level::baseline()] {
                assert_eq!(usize::from(resistance_at(level, &puzzle)), expected, "{}", puzzle.puzzle());
            }
        }
        assert!(!kinds.contains(&0), "{kinds:?}");
    }
}
