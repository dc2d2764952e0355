//! What a chain's length adds to its rating.

/// The number of 4, 6, 8, 12, 16, 24, ... that the node count less two exceeds.
#[inline]
pub(super) fn tenths(nodes: u32) -> usize {
    match nodes.saturating_sub(3) {
        ..4 => 0,
        below => {
            let top = below.ilog2();
            (2 * top + (below >> (top - 1) & 1) - 3) as usize
        }
    }
}

/// The rating as Sudoku Explainer sums it. Its rounding errors decide between equal ratings.
pub(super) fn summed(base: f64, nodes: u32) -> f64 {
    base + (0..tenths(nodes)).fold(0.0, |sum, _| sum + 0.1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_threshold_adds_a_tenth() {
        let thresholds = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
        for nodes in 2..1500 {
            let exceeded = thresholds.iter().filter(|&&threshold| nodes - 2 > threshold).count();
            assert_eq!(super::tenths(nodes), exceeded, "{nodes}");
        }
    }
}
