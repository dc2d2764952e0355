#!/usr/bin/env python3
"""Writes the report on ratings: python3 scripts/report_ratings.py DATA > reports/ratings.md

DATA holds hardest/eleven-26370.txt, hardest/te3-mith-1000.txt, labelled/symmetric.txt and
rated/coloin-443-bxb.txt.
It needs pyarrow, and `trawl` on the PATH or in $TRAWL.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow.parquet  # type: ignore[import-untyped]

Row = dict[str, Any]

SEED = 1
SAMPLE = 200
GROUP = 40
FLAGS = ["exocet", "junior_exocet", "double_exocet", "domino_loop", "rank0", "multi_fish", "tridagon"]
BARE = 600
BY_BXB = [*FLAGS, "any_pattern"]
JELLYFISH = [
    "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8",
    "1.......2.3..4..5...67.81....12.34.............28.46....74.63...1..8..7.9.......4",
    "..........12..3..4.94..1..7....6..2....9..7...29..7..1....5.8.....3...4..31..4..2",
    "...........47.32...125.937..97...14...........65...93..391.742...12.85...........",
    "..1...2...3.4.5.6.6.......4.5.6.2.7...........2.7.3.4.8.......9.6.2.7.3...3...6..",
]


def trawl(puzzles: Iterable[str], *arguments: str) -> str:
    command = [os.environ.get("TRAWL", "trawl"), *arguments]
    return subprocess.run(
        command, input="\n".join(puzzles), stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def rate(puzzles: Iterable[str], *options: str) -> list[float]:
    ratings = [float(line) for line in trawl(puzzles, "rate", "--format=%r", *options).split()]
    if not all(0 < rating < 20 for rating in ratings):
        sys.exit("a puzzle was not rated")
    return ratings


def scan(puzzles: Iterable[str], *options: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.parquet")
        trawl(puzzles, "scan", "-o", str(table), *options)
        rows: list[Row] = pyarrow.parquet.read_table(table).to_pylist()
        return rows


def choose(rows: Sequence[Row], count: int) -> list[Row]:
    return random.Random(SEED).sample(rows, min(count, len(rows)))


def without_pattern(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not any(row[flag] for flag in FLAGS)]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def fall(name: str, rows: Sequence[Row], family: str) -> list[object]:
    puzzles = [row["puzzle"] for row in rows]
    plain, exotic = rate(puzzles), rate(puzzles, "--enable", family)
    falls = [round(before - after, 1) for before, after in zip(plain, exotic, strict=True)]
    return [
        name,
        len(rows),
        f"`{family}`",
        f"{statistics.median(plain):.2f}",
        f"{statistics.median(exotic):.2f}",
        f"{statistics.mean(falls):.2f}",
        max(falls),
        sum(fall >= 1 for fall in falls),
        sum(fall == 0 for fall in falls),
        sum(fall < 0 for fall in falls),
        sum(rating < 9.5 for rating in exotic),
    ]


def falls(eleven: Sequence[Row], data: Path) -> None:
    def having(flag: str, *but: str) -> list[Row]:
        return choose([row for row in eleven if row[flag] and not any(row[other] for other in but)], GROUP)

    bare = choose(without_pattern(eleven), GROUP)
    symmetric = scan((data / "labelled/symmetric.txt").read_text().splitlines())
    tridagons = choose(scan((data / "hardest/te3-mith-1000.txt").read_text().splitlines()), 10)
    groups = [
        ("any", choose(eleven, SAMPLE), "exotic"),
        ("junior exocet, not double", having("junior_exocet", "double_exocet"), "exocet"),
        ("double exocet", having("double_exocet"), "exocet"),
        ("V loop", having("v_loop"), "loop"),
        ("multi-fish", having("multi_fish"), "rank0"),
        ("no exocet, loop or rank 0", bare, "exotic"),
        ("symmetry (sudokuwiki's)", symmetric, "symmetry"),
        ("tridagon (mith's)", tridagons, "tridagon"),
    ]
    print(
        "## How far ratings fall\n\n"
        f"The first row is a sample of {SAMPLE} of eleven's {len(eleven):,} puzzles. The next five are samples of "
        "those with a flag. The last two are from the examples on sudokuwiki's page on Gurth's theorem and from "
        "1,000 of mith's puzzles of depth 3. Each is rated without and with `--enable`, the patterns at their "
        "[default ratings](../docs/rating.md#patterns-as-techniques). A puzzle that needs a pattern can't fall "
        "below that pattern's rating, which is our choice. One that ends below 9.5 needs no nested chain.\n"
    )
    header = ["Puzzles with", "n", "Enabled", "Median ER", "With it", "Mean fall", "Most"]
    table([*header, "Fall 1.0 or more", "Same", "Rise", "End below 9.5"], (fall(*group) for group in groups))


def uncovered(sample: Sequence[Row], limits: Sequence[str]) -> None:
    rows: list[list[object]] = []
    for limit in [None, *limits]:
        later = scan([row["puzzle"] for row in sample], "--after", limit) if limit else sample
        pairs = list(zip(sample, later, strict=True))
        candidates = statistics.mean(row["candidates"] for row in later)
        cells: list[object] = [limit or "basics", f"{candidates:.1f}"]
        for flag in FLAGS:
            gained = sum(new[flag] and not old[flag] for old, new in pairs)
            lost = sum(old[flag] and not new[flag] for old, new in pairs)
            change = f" (+{gained}, -{lost})" if gained or lost else ""
            cells.append(f"{sum(row[flag] for row in later)}{change}")
        rows.append([*cells, len(without_pattern(later))])
    table(["After", "Mean candidates", *(f"`{flag}`" for flag in FLAGS), "None of these"], rows)


def after(eleven: Sequence[Row]) -> None:
    print(
        "## What chains uncover\n\n"
        f"The same {SAMPLE} puzzles, scanned with `--after`. A cell gives the puzzles with the flag. Brackets "
        "give how many have gained (+) or lost (-) it since basics, where any has.\n"
    )
    uncovered(choose(eleven, SAMPLE), ["8.4", "9.4", "10.0", "10.5"])
    bare = without_pattern(eleven)
    print(f"A sample of {BARE} of the {len(bare):,} in eleven's list that have none of these after basics:\n")
    uncovered(choose(bare, BARE), ["9.4", "10.5"])


def jellyfish() -> None:
    print(
        "## The five jellyfish puzzles\n\n"
        "champagne's thread of 2012 reports that these rate 5.2, and 8.3 to 8.5 with fish switched off.\n"
    )
    lines = [
        trawl(JELLYFISH, "rate", "--format=%r (%R)", *more).splitlines() for more in ([], ["--disable=fish"])
    ]
    table(
        ["Puzzle", "ER", "With `--disable fish`"],
        zip((f"`{line}`" for line in JELLYFISH), *lines, strict=True),
    )


def er_against_bxb(eleven: Path) -> None:
    [pair] = json.loads(trawl([], "compare", str(eleven), "er", "bxb", "--format=json"))["pairs"]
    both = pair["all"]
    counts = {(cell["first"], int(cell["second"])): cell["n"] for cell in both["cross"]}
    ers, bxbs = (sorted({key[side] for key in counts}) for side in (0, 1))
    print(
        "## ER against BxB\n\n"
        f"All {both['n']:,} of eleven's puzzles, by the ER that his list gives and by [BxB](../docs/scales.md#berthiers-scales). "
        f"Spearman's rank correlation is {both['spearman']:.2f}, and Kendall's {both['kendall']:.2f}. The list "
        f"begins at ER {ers[0]}, so this says how the two agree among the hardest puzzles only.\n"
    )
    rows = ([er, *(f"{counts[er, bxb]:,}" if (er, bxb) in counts else "" for bxb in bxbs)] for er in ers)
    table(["ER", *(f"BxB {bxb}" for bxb in bxbs)], rows)
    print("The same for the puzzles with each flag that occurs:\n")
    table(
        ["Puzzles with", "n", "Spearman", "Mean ER", "Mean BxB", "Mean ER without", "Mean BxB without"],
        (
            [
                f"`{flag['name']}`",
                f"{flag['with']['n']:,}",
                f"{flag['with']['spearman']:.2f}",
                *(
                    f"{flag[side][mean]:.2f}"
                    for side in ("with", "without")
                    for mean in ("mean_first", "mean_second")
                ),
            ]
            for flag in pair["patterns"]
            if flag["name"] in BY_BXB and flag["with"]["n"]
        ),
    )


def flags_by_bxb(scanned: Path) -> None:
    arguments = ["--by=bxb", "--flags=" + ",".join(BY_BXB), "--format=json"]
    groups = json.loads(trawl([], "stats", str(scanned), *arguments))["groups"]
    table(
        ["BxB", "n", *(f"`{flag}`" for flag in BY_BXB)],
        (
            [
                group["value"],
                f"{group['rows']:,}",
                *(f"{flag['count']:,} ({flag['share']:.1%})" for flag in group["flags"]),
            ]
            for group in groups
        ),
    )


def braids(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        eleven, coloin = Path(folder, "eleven.parquet"), Path(folder, "coloin.parquet")
        for name, scanned in [("hardest/eleven-26370.txt", eleven), ("rated/coloin-443-bxb.txt", coloin)]:
            trawl([], "scan", str(data / name), "--with=braids", "-o", str(scanned))
        er_against_bxb(eleven)
        print(
            "## Patterns at each BxB\n\n"
            "How many puzzles of each BxB have each flag. Many in one list are close relatives, so a share "
            "describes the list and not all puzzles of that BxB. First eleven's:\n"
        )
        flags_by_bxb(eleven)
        print("Then the puzzles of BxB 7 and more by coloin and others:\n")
        flags_by_bxb(coloin)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    print(
        "# Do chain raters overrate puzzles with a pattern?\n\n"
        "Made by `python3 scripts/report_ratings.py DATA > reports/ratings.md`, where `DATA` holds the public "
        f"collections. Every sample is drawn by Python's `random.Random({SEED}).sample`, and every rating is "
        "ours unless it says otherwise.\n"
    )
    eleven = scan((data / "hardest/eleven-26370.txt").read_text().splitlines())
    falls(eleven, data)
    after(eleven)
    braids(data)
    jellyfish()


if __name__ == "__main__":
    main()
