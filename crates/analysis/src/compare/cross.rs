//! Cross tables: how many puzzles have each pair of ratings.

use serde::Serialize;

use super::agreement::Cell;
use super::pair::Pair;

/// Two ratings, and how many puzzles have just these.
#[derive(Serialize)]
pub(super) struct Tally {
    pub first: f64,
    pub second: f64,
    pub n: u64,
}

/// Each pair of values once, in order.
pub(super) fn tallies(cells: &[Cell]) -> Vec<Tally> {
    let mut cells = cells.to_vec();
    cells.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1)));
    let tally = |same: &[Cell]| Tally {
        first: same[0].0,
        second: same[0].1,
        n: same.iter().map(|cell| cell.2).sum(),
    };
    cells.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)).map(tally).collect()
}

/// One side of a cross table: the values that occur, in bands if they are too many.
pub(super) struct Axis {
    pub name: String,
    pub labels: Vec<String>,
    /// The greatest value under each label.
    ends: Vec<f64>,
}

fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}

impl Axis {
    /// `values` are distinct and in order.
    fn new(name: &str, values: &[f64], most: usize) -> Self {
        let mut bands: Vec<&[f64]> = values.chunks(1).collect();
        let mut widths = (-3..).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
        while bands.len() > most
            && let Some(width) = widths.next()
        {
            // 11.2 / 0.1 falls just short of 112.
            let band = |value: &f64| (value / width + 1e-7).floor();
            bands = values.chunk_by(|one, other| band(one) == band(other)).collect();
        }
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let text = |value: f64| if is_whole { value.to_string() } else { format!("{value:?}") };
        let label = |band: &&[f64]| match **band {
            [low, .., high] => format!("{}{}{}", text(low), if low < 0.0 { " to " } else { "-" }, text(high)),
            _ => text(band[0]),
        };
        let ends = bands.iter().map(|band| band[band.len() - 1]).collect();
        Self { name: name.into(), labels: bands.iter().map(label).collect(), ends }
    }

    fn place(&self, value: f64) -> usize {
        self.ends.partition_point(|&end| end < value)
    }
}

/// The sides that all cross tables of a pair share.
pub(super) struct Axes {
    pub down: Axis,
    pub across: Axis,
    /// Whether the first source runs across, as it does if it has fewer values.
    is_turned: bool,
}

impl Axes {
    /// With at most so many rows and columns.
    pub fn new(pair: &Pair, rows: usize, columns: usize) -> Self {
        let tallies = || pair.all.cross.iter().flatten();
        let (firsts, seconds) =
            (|| tallies().map(|tally| tally.first), || tallies().map(|tally| tally.second));
        if pair.same_scale {
            // The same values on both sides put agreement on the diagonal.
            let values = distinct(firsts().chain(seconds()));
            let [down, across] = [&pair.first, &pair.second].map(|name| Axis::new(name, &values, columns));
            return Self { down, across, is_turned: false };
        }
        let mut sides = [(&pair.first, distinct(firsts())), (&pair.second, distinct(seconds()))];
        let is_turned = sides[0].1.len() < sides[1].1.len();
        sides.rotate_left(usize::from(is_turned));
        let [down, across] = sides;
        Self {
            down: Axis::new(down.0, &down.1, rows),
            across: Axis::new(across.0, &across.1, columns),
            is_turned,
        }
    }

    /// The counts, row by row, of some or all of the pair's tallies.
    pub fn counts(&self, tallies: &[Tally]) -> Vec<Vec<u64>> {
        let mut counts = vec![vec![0; self.across.labels.len()]; self.down.labels.len()];
        for &Tally { first, second, n } in tallies {
            let (down, across) = if self.is_turned { (second, first) } else { (first, second) };
            counts[self.down.place(down)][self.across.place(across)] += n;
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_values_go_into_round_bands() {
        let ratings: Vec<f64> = (103..=119).map(|tenths| f64::from(tenths) / 10.0).collect();
        assert_eq!(Axis::new("", &ratings, 17).labels[6..9], ["10.9", "11.0", "11.1"]);
        let axis = Axis::new("", &ratings, 4);
        assert_eq!(axis.labels, ["10.3-10.4", "10.5-10.9", "11.0-11.4", "11.5-11.9"]);
        assert_eq!([10.3, 10.9, 11.0, 11.9].map(|value| axis.place(value)), [0, 1, 2, 3]);
        assert_eq!(Axis::new("", &[-3.0, -1.0, 2.0, 4.0], 2).labels, ["-3 to -1", "2-4"]);
    }
}
