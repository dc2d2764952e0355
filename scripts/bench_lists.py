"""Samples of the public lists, as fresh morphs, so that no program gains from how a list was sorted."""

import math
import random
import re
import sys
from pathlib import Path

PUZZLE = re.compile(r"(?<![\d.])[\d.]{81}(?![\d.])")


def line_order(chance: random.Random) -> list[int]:
    return [3 * chute + line for chute in chance.sample(range(3), 3) for line in chance.sample(range(3), 3)]


def morph(puzzle: str, chance: random.Random) -> str:
    rows, columns = line_order(chance), line_order(chance)
    down, across = chance.choice([(9, 1), (1, 9)])
    relabel = str.maketrans("123456789", "".join(chance.sample("123456789", 9)))
    return "".join(puzzle[down * row + across * column] for row in rows for column in columns).translate(
        relabel
    )


def read(file: Path) -> list[str]:
    """The first puzzle of each line."""
    found = map(PUZZLE.search, file.read_text(encoding="utf-8", errors="replace").splitlines())
    return [match[0].replace("0", ".") for match in found if match] or sys.exit(
        f"{file}: no line has a puzzle of 81 cells"
    )


def write(file: Path, puzzles: list[str]) -> None:
    file.write_text("".join(puzzle + "\n" for puzzle in puzzles))


def find(data: Path, source: str) -> list[Path]:
    """The lists of a row, or nothing if one of them is missing."""
    names = source.split(" + ")
    files = [file for name in names if (file := min(data.rglob(f"{name}.txt"), default=None))]
    return files if len(files) == len(names) else []


def sample(lists: list[list[str]], count: int, seed: int) -> list[str]:
    """As many morphs from each list."""
    chance = random.Random(seed)
    each = min(math.ceil(count / len(lists)), *map(len, lists))
    return [morph(puzzle, chance) for puzzles in lists for puzzle in chance.sample(puzzles, each)]
