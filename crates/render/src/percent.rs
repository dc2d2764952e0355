//! Shares as people read them.

/// To a tenth of a percent, or further if that would pass some for none, or most for all.
pub fn percent(share: f64) -> String {
    let from_end = 100.0 * share.min(1.0 - share);
    let places = if from_end > 0.0 { (-from_end.log10() - 1e-9).ceil().max(1.0) as usize } else { 1 };
    format!("{:.places$}%", 100.0 * share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_is_not_rounded_to_never() {
        let shares = [0.0, 1.0 / 3e6, 5.0 / 48766.0, 0.001, 0.698, 0.99999, 1.0];
        assert_eq!(shares.map(percent), ["0.0%", "0.00003%", "0.01%", "0.1%", "69.8%", "99.999%", "100.0%"]);
    }
}
