"""These tests run the binary that TRAWL names, or else the one that `cargo test` has built."""

import os
import random
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Fata Morgana by tarek and Easter Monster by JPF.
PUZZLES = [
    "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
]


@pytest.fixture(scope="session")
def trawl():
    built = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "trawl"
    return str(Path(os.environ.get("TRAWL", built)).resolve(strict=True))


@pytest.fixture
def write_list(tmp_path, monkeypatch):
    """Writes list.csv in an empty working folder: a damaged line, then so many relabelled puzzles."""
    monkeypatch.chdir(tmp_path)

    def write(count):
        rng = random.Random(1)
        lines = ["puzzle,er,note", "1.2E+80,,damaged"]
        for index in range(count):
            labels = str.maketrans("123456789", "".join(rng.sample("123456789", 9)))
            lines.append(f"{PUZZLES[index % 2].translate(labels)},11.2,n{index}")
        Path("list.csv").write_text("\n".join(lines))

    return write
