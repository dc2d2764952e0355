//! Rating by braids no further than a condition needs.
//!
//! Lengths are tried from the shortest up, and the long ones cost most. For `bxb >= 7` all lengths
//! from 7 on give one answer, so it is certain once length 6 has failed. The condition is not taken
//! apart to learn that: it is tested on each row with every length in turn.

use trawl_engine::braids::{BraidRating, LONGEST};

/// Stands for every length past the last one tried.
pub(super) const LONGER: usize = LONGEST + 1;

/// For puzzles of these depths, the longest braids that can make a difference to the answer.
///
/// `answers` says what the condition would be for each of them with these ratings. Where it is
/// `None`, it hangs on columns that are still to come, and the exact rating is needed.
pub(super) fn longest_needed(
    depths: &[usize],
    mut answers: impl FnMut(&[BraidRating]) -> Vec<Option<bool>>,
) -> Vec<usize> {
    let mut with = |length| {
        answers(&depths.iter().map(|&depth| BraidRating { depth, length: Ok(length) }).collect::<Vec<_>>())
    };
    let (last, mut longest) = (with(LONGER), vec![LONGEST; depths.len()]);
    for length in (1..=LONGEST).rev() {
        for ((longest, last), answer) in longest.iter_mut().zip(&last).zip(with(length)) {
            if *longest == length && answer.is_some() && answer == *last {
                *longest -= 1;
            }
        }
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_past_the_last_change_of_the_answer_are_not_needed() {
        let needed = |test: fn(usize) -> Option<bool>| {
            let answer = |rating: &BraidRating| rating.on_scales()[1].map_or(Some(false), test);
            longest_needed(&[1, 2, 3], |ratings| ratings.iter().map(answer).collect())
        };
        assert_eq!(needed(|bxb| Some(bxb >= 7)), [0, 6, 0]);
        assert_eq!(needed(|bxb| Some(bxb == 3 || bxb == 9)), [0, 9, 0]);
        assert_eq!(needed(|bxb| Some(bxb == LONGEST)), [0, LONGEST, 0]);
        assert_eq!(needed(|bxb| (bxb < 7).then_some(false)), [0, LONGEST, 0]);
    }
}
