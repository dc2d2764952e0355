"""The part of report_mining.py on the length of the proofs that `trawl show` finds for the leading shapes."""

import math
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from mining_runs import Json, Trawl
from report_frequencies import markdown, part

# The most puzzles taken for a shape.
PUZZLES = 40


def first_proofs(trawl: Trawl, puzzles: Sequence[str], shape: Json) -> list[tuple[float, int]]:
    """The cases and the eliminations of each puzzle's first frame. A proof that is not whole has infinitely many cases."""
    options: list[str | Path] = ["--patterns", trawl.patterns([shape]), f"--pattern={shape['name']}"]
    text = trawl.run("txt", "show", trawl.listing(puzzles), *options).read_text(encoding="utf-8")
    frames = re.findall(r"^\+-[-+]*\n\n(Frame .*\n(?:  .*\n)+)", text, re.MULTILINE)
    if len(frames) != len(puzzles):
        raise SystemExit(f"{shape['name']}: {len(frames)} frames were read for {len(puzzles)} puzzles")

    def size(frame: str) -> tuple[float, int]:
        cases = re.search(r"Proof in (\d+)", frame)
        removed = re.findall(r"r(\d+)c(\d+)<>(\d+)", frame)
        return (
            int(cases[1]) if cases and "No proof" not in frame else math.inf,
            sum(math.prod(map(len, each)) for each in removed),
        )

    return list(map(size, frames))


def proofs(
    trawl: Trawl, samples: Mapping[str, tuple[Sequence[str], Sequence[Json]]], outline: Callable[[Json], str]
) -> str:
    """`samples` has each sample's puzzles, in their random order, and its leading shapes."""

    def cases(number: float) -> str:
        return "over 100" if math.isinf(number) else f"{number:g}"

    rows: list[list[str]] = []
    every: list[float] = []
    for name, (puzzles, shapes) in samples.items():
        has = trawl.has(puzzles, shapes)
        for index, shape in enumerate(shapes):
            own = [puzzle for puzzle, row in zip(puzzles, has, strict=True) if row[index]][:PUZZLES]
            counts, removed = zip(*first_proofs(trawl, own, shape), strict=True)
            every += counts
            rows.append(
                [f"`{outline(shape)}`", str(shape["digits"]), name, str(len(own))]
                + [f"{statistics.median(removed):g}", cases(statistics.median(counts))]
                + [str(sum(map(math.isinf, counts)))]
            )
    return f"""\
## How long the proofs are

`trawl show` [proves a frame by cases](../docs/more-patterns.md#the-proof-of-a-frame), each closed by singles or by a count. For each shape, this takes
the first {PUZZLES} puzzles of a sample that have it, and in each the first frame that `show` prints. The proof is of all that the frame removes. The
samples are eleven's of the first table, and the unnamed puzzles from which the twenty patterns were mined.

{markdown(["shape", "digits", "sample", "puzzles", "median eliminations", "median cases", "no whole proof"], rows)}

Over these {len(every):,} frames the median is {cases(statistics.median(every))} cases, and {part(sum(count <= 12 for count in every), len(every))} take at most 12. \
For {part(sum(map(math.isinf, every)), len(every))}, no proof of every elimination
was found within 100 cases. They count as the longest. The search is not exhaustive, so shorter proofs may exist."""
