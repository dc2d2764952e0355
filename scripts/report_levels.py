#!/usr/bin/env python3
"""Writes reports/levels.md and datasets/impossible.toml: which impossible patterns bring a level within 8?"""

import argparse
import json
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mining_impossible import chutes
from mining_runs import NO_DETECTOR, Json, Trawl, entry
from report_frequencies import markdown, part

ROOT = Path(__file__).resolve().parent.parent
# So many of a pattern's cells may lack a digit. More bring almost nothing.
MISSING = 2
LEVEL = "--scale=impossible-level"
SHOWN, DRAWN = 12, 6

HEAD = """\
# Impossible patterns that bring puzzles of mith's within level 8, the most useful first. reports/levels.md says how they
# were found. Those named el... are among eleven's 630; what is new is that their cells may lack a digit.

"""

REPORT = """\
# Past the 630

Denis Berthier's [level with eleven's 630 impossible patterns](../docs/scales.md#levels) leaves 9.5% of mith's 158,276 puzzles over 8.
Which further patterns bring such puzzles within 8?

[datasets/impossible.toml](../datasets/impossible.toml) has {kept}, which were mined from a sample of 1,000 of mith's. {narrow} are among the 630, but
may now have up to {missing} cells that lack one of the three digits. The other {wide} lie in three bands, and may lack digits too.
On puzzles that had no part in the choice:

{results}

    trawl rate --scale impossible-level --patterns datasets/impossible.toml puzzles.txt

## How many are left

Each row counts the puzzles that are over 8. Tridagons and the 630 are always used. The patterns were chosen on the first
column, which therefore flatters them. `--all-impossible N` uses every minimal pattern of three digits of which at most N cells
lack a digit, so it shows about how far any list of such patterns can go.

{methods}

The rows with `--groups` are on another scale, and cannot be set against Berthier's 9.5%.

## The patterns

These are the first {shown} of the file. The last two columns count the puzzles over 8 that a pattern brings within 8 when it alone is added to the 630.
The order is that of the first of them, so the second is a test of it.

{ranking}

![The first {drawn} patterns](levels.svg)

## Method

`trawl` leaves {chosen_on} of the 1,000 over 8, where Berthier has 97; [the manual](../docs/rating.md#why-some-values-are-lower) says why. Each of them was
solved with `--all-impossible` 0 to {missing}. The paths that reach the solution use {mined} patterns that lie in three bands or lack a digit.
Each of those was then tried alone on all {chosen_on}. The file has those that bring a puzzle within 8, alone or together with the ones before them.

The fresh puzzles are {sizes}. Of each list one puzzle of every [kin group](../docs/table.md#kin-groups) was taken, unless the
group has one of the 1,000, or its solution is a morph of one of theirs. Such lists are grown from earlier finds, so they
may still be more distant relatives of the 1,000. A share of 5% in 500 independent puzzles has a margin of about 2 points.

All three lists are in `denis-berthier/Sudoku-classif` on GitHub. Monard's are Hendrik Monard's puzzles of depth 3.

    scripts/report_levels.py mith-158276-TE3/Sample1000/puzzles.txt \\
        --fresh "mith's other sample" mith-158276-TE3/Sample500/puzzles.txt \\
        --fresh "Monard's list" Monhard-until-2023-08-15-TE23/TE3/puzzles-expands.txt
"""


@dataclass
class Pattern:
    shape: Json
    # The puzzles whose paths used it, and those that it alone brings within 8.
    used: int
    brings: set[str]

    @property
    def name(self) -> str:
        return str(self.shape["name"])


def puzzles_of(path: Path) -> list[str]:
    return [line[:81] for line in path.read_text(encoding="utf-8").splitlines()]


def over_8(trawl: Trawl, puzzles: Sequence[str], *options: str | Path) -> list[str]:
    levels = trawl.run("txt", "rate", trawl.listing(puzzles), LEVEL, *options).read_text().split()
    return [puzzle for puzzle, level in zip(puzzles, levels, strict=True) if level == "null"]


def left_by(trawl: Trawl, puzzles: Sequence[str], patterns: Sequence[Pattern], *options: str) -> list[str]:
    return over_8(trawl, puzzles, "--patterns", trawl.patterns(each.shape for each in patterns), *options)


def mine(trawl: Trawl, puzzles: Sequence[str]) -> list[Pattern]:
    """The patterns that the usual level lacks, and that are on a path that solves one of the puzzles."""
    shapes: dict[str, Json] = {}
    used = set()
    for missing in range(MISSING + 1):
        options = [LEVEL, f"--all-impossible={missing}"]
        lines = trawl.run("json", "solve", trawl.listing(puzzles), *options).read_bytes().splitlines()
        for answer in (answer for answer in map(json.loads, lines) if answer["solved"]):
            for step in (step for step in answer["steps"] if step["technique"] == "pattern"):
                if step["missing"] or step["name"].startswith("impossible"):
                    name = step["name"].lower()
                    shape = {"name": name, "kind": "impossible", "digits": 3, "max_missing": MISSING}
                    shapes.setdefault(name, shape | {"houses": [], "cells": step["cells"]})
                    used.add((name, answer["puzzle"]))
    counts = Counter(name for name, _ in used)
    patterns = [Pattern(shape, counts[name], set()) for name, shape in shapes.items()]
    for pattern in patterns:
        pattern.brings = set(puzzles) - set(left_by(trawl, puzzles, [pattern]))
    return sorted(patterns, key=lambda each: (-len(each.brings), -each.used, each.name))


def useful(trawl: Trawl, puzzles: Sequence[str], ranked: Sequence[Pattern]) -> list[Pattern]:
    """Those that bring a puzzle within 8 by themselves, or one more with those before them."""
    kept = [pattern for pattern in ranked if pattern.brings]
    left = left_by(trawl, puzzles, kept)
    for pattern in ranked[len(kept) :]:
        if len(fewer := left_by(trawl, left, [*kept, pattern])) < len(left):
            kept, left = [*kept, pattern], fewer
    return kept


def strangers(trawl: Trawl, puzzles: Sequence[str], known: Sequence[str]) -> list[str]:
    """One puzzle of each kin group that has none of the known ones, unless it shares a solution with one."""

    def grids(puzzles: Sequence[str]) -> list[str]:
        solutions = [row["solution"] for row in trawl.scan(trawl.listing(puzzles), *NO_DETECTOR)]
        return trawl.run("txt", "canonical", trawl.listing(solutions)).read_text().split()

    apart, taken = trawl.apart(puzzles, known), set(grids(known))
    return [puzzle for puzzle, grid in zip(apart, grids(apart), strict=True) if grid not in taken]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chosen_on", type=Path, help="mith's sample of 1,000")
    parser.add_argument("--fresh", nargs=2, action="append", required=True, metavar=("NAME", "LIST"))
    parser.add_argument("--trawl", default="trawl")
    parser.add_argument("--work", type=Path, help="a folder that keeps results for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trawl = Trawl(args.trawl, args.work or Path(folder), os.cpu_count() or 1)
        sample = puzzles_of(args.chosen_on)
        lists = {name: strangers(trawl, puzzles_of(Path(path)), sample) for name, path in args.fresh}
        write(trawl, sample, lists)


def write(trawl: Trawl, sample: list[str], fresh: dict[str, list[str]]) -> None:
    chosen_on = over_8(trawl, sample)
    ranked = mine(trawl, chosen_on)
    kept = useful(trawl, chosen_on, ranked)
    lists = {"the 1,000": sample, **fresh}
    over = {name: over_8(trawl, puzzles) for name, puzzles in lists.items()}
    unseen = [puzzle for name in fresh for puzzle in over[name]]

    def row(title: str, *options: str | Path) -> list[str]:
        """More steps may lose a level as well as gain one, so every puzzle is rated."""
        return [title, *(part(len(over_8(trawl, each, *options)), len(each)) for each in lists.values())]

    def of(count: int) -> list[str | Path]:
        return ["--patterns", trawl.patterns(pattern.shape for pattern in kept[:count])]

    methods = [
        row("the 630"),
        row("and cyclic tridagons", "--cyclic"),
        *(row(f"and the first {count} of the file", *of(count)) for count in (1, 3, 10)),
        row(f"and all {len(kept)} of the file", *of(len(kept))),
        *(row(f"and `--all-impossible {most}`", f"--all-impossible={most}") for most in range(MISSING + 1)),
        row("the 630, with `--groups`", "--groups"),
        row("and the file, with `--groups`", "--groups", *of(len(kept))),
        row(f"and `--all-impossible {MISSING}`, with `--groups`", "--groups", f"--all-impossible={MISSING}"),
    ]
    ranking = [
        [
            f"`{pattern.name}`",
            str(len(pattern.shape["cells"])),
            str(chutes(pattern.shape)),
            str(len(pattern.brings)),
            str(len(unseen) - len(left_by(trawl, unseen, [pattern]))),
        ]
        for pattern in kept[:SHOWN]
    ]
    about = "Brings {} of the {} puzzles that it was mined from within level 8"
    entries = [entry(each.shape, about=about.format(len(each.brings), len(chosen_on))) for each in kept]
    (ROOT / "datasets/impossible.toml").write_text(HEAD + "\n".join(entries), encoding="utf-8")
    picture = trawl.run("svg", "patterns", trawl.patterns(pattern.shape for pattern in kept[:DRAWN]))
    shutil.copyfile(picture, ROOT / "reports/levels.svg")
    sizes = " and ".join(f"{len(puzzles):,} of {name}" for name, puzzles in fresh.items())
    left = [part(len(over_8(trawl, each, *of(len(kept)))), len(each)) for each in fresh.values()]
    results = [
        f"- Of {name}, the 630 leave {part(len(over[name]), len(fresh[name]))} over 8, and with the file {own} are left."
        for name, own in zip(fresh, left, strict=True)
    ]
    wide = sum(chutes(pattern.shape) == 3 for pattern in kept)
    header = ["pattern", "cells", "bands", f"of the {len(chosen_on)}", f"of {len(unseen)} fresh ones"]
    text = REPORT.format(
        chosen_on=len(chosen_on),
        mined=len(ranked),
        kept=len(kept),
        wide=wide,
        narrow=len(kept) - wide,
        missing=MISSING,
        results="\n".join(results),
        sizes=sizes,
        methods=markdown(["relations", *lists], methods),
        shown=len(ranking),
        ranking=markdown(header, ranking),
        drawn=DRAWN,
    )
    (ROOT / "reports/levels.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
