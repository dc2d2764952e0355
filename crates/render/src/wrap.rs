//! Breaking text into lines.

/// Lines of at most `width` characters, broken between words where that can be done.
pub(super) fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in text.split_whitespace() {
        for piece in word.chars().collect::<Vec<_>>().chunks(width) {
            match lines.last_mut().filter(|line| line.len() + piece.len() < width) {
                Some(line) => line.extend([' '].iter().chain(piece)),
                None => lines.push(piece.to_vec()),
            }
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_longer_than_a_line_is_cut() {
        assert_eq!(wrap("ab cd ééééééé f", 5), ["ab cd", "ééééé", "éé f"]);
    }
}
