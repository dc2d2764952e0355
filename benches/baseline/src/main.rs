//! The yardstick for speed: the `sudoku` crate merely proving each puzzle of a file unique.

use std::process::ExitCode;

use sudoku::Sudoku;

fn main() -> ExitCode {
    let Some(path) = std::env::args().nth(1) else {
        eprintln!("usage: baseline FILE");
        return ExitCode::from(2);
    };
    let text = match std::fs::read_to_string(&path) {
        Ok(text) => text,
        Err(error) => {
            eprintln!("baseline: cannot read {path}: {error}");
            return ExitCode::FAILURE;
        }
    };
    let (mut puzzles, mut unique) = (0, 0);
    for puzzle in text.lines().filter_map(|line| Sudoku::from_str_line(line.get(..81)?).ok()) {
        puzzles += 1;
        unique += usize::from(puzzle.is_uniquely_solvable());
    }
    println!("{puzzles} puzzles, {unique} unique");
    ExitCode::SUCCESS
}
