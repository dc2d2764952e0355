"""Puzzles for the tests, with their makers."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "datasets/examples.csv"
FRAMES = ROOT / "examples/frames.toml"

FATA_MORGANA = "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........"  # tarek
EASTER_MONSTER = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1"  # JPF
ELEV_1 = "12.3.....4.5...6...7.....2.6..1..3....453.........8..9...45.1.........8......2..7"  # eleven
# From champagne's thread on exotic patterns.
JELLYFISH = "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8"
MANY_SOLUTIONS = "895.....7..79...6...65..3.....34.6.9.....81...2.....4..7...5.....8......9..6....5"


def bundled(name, count):
    """The first puzzles of a list in datasets/."""
    lines = (ROOT / "datasets" / name).read_text(encoding="utf-8").splitlines()
    return [line[:81] for line in lines if not line.startswith("#")][:count]
