//! The yardstick for speed: the `sudoku` crate merely proving each puzzle of a file unique.
//! With `--generate COUNT` it prints so many of the crate's own puzzles, with no symmetry, and with
//! `--generate-rotational COUNT` with the half-turn shape.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use sudoku::{Sudoku, Symmetry};

fn generate(count: usize, symmetry: Symmetry) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    for _ in 0..count {
        writeln!(output, "{}", Sudoku::generate_with_symmetry(symmetry).to_str_line())?;
    }
    output.flush()
}

fn main() -> ExitCode {
    let Some(path) = std::env::args().nth(1) else {
        eprintln!("usage: baseline FILE | --generate COUNT | --generate-rotational COUNT");
        return ExitCode::from(2);
    };
    let symmetry = match path.as_str() {
        "--generate" => Some(Symmetry::None),
        "--generate-rotational" => Some(Symmetry::HalfRotation),
        _ => None,
    };
    if let (Some(symmetry), Some(Ok(count))) = (symmetry, std::env::args().nth(2).map(|count| count.parse()))
    {
        return if generate(count, symmetry).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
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
