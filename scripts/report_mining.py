"""Writes reports/mining.md, its pictures and datasets/mined.toml: python3 scripts/report_mining.py DATA

DATA holds the lists of hardest/ and rated/controlled-bias.txt. Only counts and shapes are written, never a
puzzle of theirs. What trawl has worked out is kept in --work, and a later run with the same version uses it again.
"""

import argparse
import os
import random
import shutil
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mining_impossible import impossible
from mining_proofs import proofs
from mining_runs import NO_DETECTOR, Json, Trawl, entry
from mining_shapes import explanations
from report_frequencies import markdown, part, percent

ROOT = Path(__file__).resolve().parent.parent
SEED = 1
ELEVEN, FORUM, MITH = "eleven-26370", "forum-1905-11plus", "te3-mith-1000"
# So many patterns that mark hard puzzles go into the pattern file, and after them so many that do not.
MARKERS, OTHERS = 20, 3


def choose(puzzles: Sequence[str], count: int) -> list[str]:
    return list(puzzles) if len(puzzles) <= count else random.Random(SEED).sample(puzzles, count)


def outline(shape: Json) -> str:
    """Such as `R147 r23c1`, from a name that spells it out."""
    words = shape["name"].split("_")[1:]
    if words[0].endswith("cells") or not shape["houses"]:
        return " ".join([*map(str.upper, shape["houses"]), f"{len(shape['cells'])} cells"])
    return " ".join(word if word[0] == "r" and "c" in word else word.upper() for word in words)


def ratio(shape: Json) -> str:
    own, (low, high) = shape["held_out"]["ratio"], shape["held_out"]["ratio_interval"]

    def short(value: float) -> str:
        return f"{value:,.{(value < 0.995) + (value < 9.95)}f}"

    return f"at least {short(low)}" if high is None else f"{short(own)} ({short(low)} to {short(high)})"


def find(mined: Json, name: str) -> Json:
    """A shape that the text speaks of."""
    shapes: list[Json] = [shape for shape in mined["shapes"] if shape["name"] == name]
    if not shapes:
        raise SystemExit(f"the text speaks of {name}, which is not listed; try a larger --sample")
    return shapes[0]


def share(mined: Json, shape: Json) -> str:
    return percent(shape["puzzles"] / mined["puzzles"])


def nearest(shape: Json) -> str:
    own = shape["nearest"]
    return f"{'=' if own['how'] == 'same' else '~'} {own['pattern']}" if own else "-"


def leading(mined: Json) -> list[Json]:
    return [shape for shape in mined["shapes"] if shape["commoner"]]


def listed(mined: Json, markers: int, others: int) -> str:
    """The table of the first shapes that lead, and of the first that do not."""
    rest = [shape for shape in mined["shapes"] if not shape["commoner"]]
    rows = [
        [
            f"{shape['rank']}. `{outline(shape)}`",
            str(shape["digits"]),
            share(mined, shape),
            percent(shape["adds"] / mined["puzzles"]),
            percent(shape["against"]["puzzles"] / mined["against"]["puzzles"]),
            f"**{ratio(shape)}**" if shape["commoner"] else ratio(shape),
            percent(shape["beyond_named"] / shape["puzzles"]),
            nearest(shape),
        ]
        for shape in leading(mined)[:markers] + rest[:others]
    ]
    lead = mined["leading"]
    return f"""\
{markdown(["shape", "digits", "share", "adds", "control", "ratio", "beyond named", "named"], rows)}

These are {mined["puzzles"]:,} puzzles in {mined["kin_groups"]:,} kin groups. The {lead["shapes"]} shapes that lead are in \
{percent(lead["puzzles"] / mined["puzzles"])} of them, and in {percent(lead["against"] / mined["against"]["puzzles"])} of the control."""


def guises(runs: Iterable[tuple[str, Json]]) -> str:
    """The common shapes that lead or are a named pattern, and that mostly remove only what named patterns do."""
    rows = [
        [f"`{outline(shape)}`", str(shape["digits"]), name, share(mined, shape)]
        + [percent(1 - shape["beyond_named"] / shape["puzzles"]), nearest(shape)]
        + [", ".join(f"`{outline(view)}`" for view in shape["views"]) or "-"]
        for name, mined in runs
        for shape in mined["shapes"]
        if 3 * shape["beyond_named"] < shape["puzzles"] and 10 * shape["puzzles"] >= mined["puzzles"]
        if shape["commoner"] or nearest(shape).startswith("=")
    ]
    return markdown(["shape", "digits", "list", "share", "nothing new in", "named", "views"], rows)


@dataclass
class Unnamed:
    """A list's puzzles without a named pattern."""

    name: str
    of: int
    rows: list[Json]
    floors: dict[str, Json]

    @property
    def puzzles(self) -> list[str]:
        return [row["puzzle"] for row in self.rows]

    def needing_five(self) -> list[str]:
        """Those in which five digits remove something that two do not, and three or four do not."""
        return [
            key for key, row in self.floors.items() if row["floors_5"] > row["floors_4"] == row["floors_2"]
        ]


def unnamed(trawl: Trawl, name: str, rows: Sequence[Json]) -> Unnamed:
    own = [row for row in rows if not row["any_pattern"]]
    floors = trawl.scan(trawl.listing(row["puzzle"] for row in own), *NO_DETECTOR, "--with", "floors-5")
    return Unnamed(name, len(rows), own, {row["puzzle"]: row for row in floors})


def least_digits(lists: Sequence[Unnamed]) -> str:
    def row(own: Unnamed) -> list[str]:
        least = Counter(
            next((n for n in range(1, 6) if row[f"floors_{n}"]), 6) for row in own.floors.values()
        )
        return [
            own.name,
            part(len(own.rows), own.of),
            *(percent(least[n] / len(own.floors)) for n in range(1, 7)),
        ]

    return markdown(["list", "unnamed", "1 digit", "2", "3", "4", "5", "more"], map(row, lists))


def ship(trawl: Trawl, mined: Json, path: Path) -> tuple[list[Json], list[Json]]:
    """Writes the pattern file. Returns its shapes that mark hard puzzles, and its others."""
    markers, others = (
        leading(mined)[:MARKERS],
        [shape for shape in mined["shapes"] if not shape["commoner"]][:OTHERS],
    )

    def about(shape: Json) -> str:
        kind = "marks hard puzzles" if shape["commoner"] else "common in ordinary puzzles too"
        return f"{kind}; in {shape['puzzles']} of {mined['puzzles']} unnamed puzzles; ratio to the control {ratio(shape)}"

    opening = (
        "# Frames that `trawl mine` found in hard puzzles without a named pattern.\n"
        "# scripts/report_mining.py writes this file, and reports/mining.md describes it.\n"
    )
    entries = trawl.file("\n".join(entry(shape, about=about(shape)) for shape in markers + others), "toml")
    # trawl writes houses and cells in the short notation.
    path.write_text(f"{opening}\n{trawl.run('toml', 'patterns', entries).read_text()}", encoding="utf-8")
    return markers, others


def causes(own: Unnamed, puzzles: Sequence[str], has: Sequence[Sequence[bool]], markers: int) -> list[int]:
    """How many puzzles there are of each column of the last table."""

    def cause(row: Json, has: Sequence[bool]) -> int:
        return [
            any(has[:markers]),
            any(has),
            row["floors_5"] > row["floors_2"],
            row["floors_2"] > 0,
            True,
        ].index(True)

    counts = Counter(map(cause, (own.floors[puzzle] for puzzle in puzzles), has))
    return [counts[index] for index in range(5)]


def ratings(trawl: Trawl, name: str, puzzles: Sequence[str], markers: Sequence[Json]) -> list[str]:
    def rate(*options: str | Path) -> list[float]:
        rated = trawl.run("txt", "rate", trawl.listing(puzzles), "--format=%r", *options)
        ers = list(map(float, rated.read_text().split()))
        if not all(0 < er < 20 for er in ers):
            raise SystemExit(f"{name}: a puzzle was not rated")
        return ers

    plain, named = rate(), rate("--enable=exotic")
    first, every = (
        rate("--enable=exotic", "--patterns", trawl.patterns(own)) for own in (markers[:1], markers)
    )
    falls = [round(before - after, 1) for before, after in zip(named, every, strict=True)]
    means = (f"{statistics.mean(ers):.2f}" for ers in (plain, named, first, every))
    counts = (sum(fall >= 1 for fall in falls), sum(fall <= 0 for fall in falls))
    return [name, str(len(falls)), *means, *map(str, counts)]


def page(trawl: Trawl, arguments: argparse.Namespace) -> str:
    data, out, size = arguments.data, arguments.out, arguments.sample
    scanned = {name: trawl.scan(data / "hardest" / f"{name}.txt") for name in (ELEVEN, FORUM, MITH)}
    samples = {name: choose([row["puzzle"] for row in rows], size) for name, rows in scanned.items()}
    ordinary = [line[:81] for line in (data / "rated/controlled-bias.txt").read_text().splitlines()]
    control = choose(ordinary, size)
    against: list[str | Path] = ["--against", trawl.listing(control)]
    is_open = [row["unsolved"] > 0 for row in trawl.scan(trawl.listing(control), *NO_DETECTOR)]

    whole = {name: trawl.mine(samples[name], *against) for name in (ELEVEN, FORUM)}
    whole[MITH] = trawl.mine(samples[MITH], "--digits=3", "--top=10", *against)
    eleven, forum = lists = [unnamed(trawl, name, scanned[name]) for name in (ELEVEN, FORUM)]
    of_eleven, unaided = trawl.mine(eleven.puzzles, *against), trawl.mine(eleven.puzzles)
    five = trawl.mine(forum.needing_five(), "--digits=5", *against)
    wide = trawl.scan(trawl.listing(forum.needing_five()), *NO_DETECTOR, "--with", "more-exocets")
    shutil.copyfile(
        trawl.run("svg", "patterns", trawl.patterns(leading(five)[:4])), out / "mining-five-digits.svg"
    )

    both = choose(list(dict.fromkeys(eleven.puzzles + forum.puzzles)), size)
    of_both = trawl.mine(both, "--digits=4-5", "--top=72", *against)
    markers, others = ship(trawl, of_both, arguments.patterns)
    fresh = [trawl.apart(own.puzzles, both) for own in lists]
    counts = [
        causes(own, puzzles, trawl.has(puzzles, markers + others), len(markers))
        for own, puzzles in zip(lists, fresh, strict=True)
    ]
    marked, explained = ([percent(sum(own[:n]) / sum(own)) for own in counts] for n in (1, 2))
    rest = markdown(
        ["list", "groups", f"one of the {len(markers)}", f"one of the other {len(others)}"]
        + ["another frame of 3 to 5 digits", "1 or 2 digits", "nothing"],
        [
            [own.name, f"{sum(row):,}", *(part(count, sum(row)) for count in row)]
            for own, row in zip(lists, counts, strict=True)
        ],
    )
    rated = markdown(
        ["list", "rated", "mean ER", "with named patterns", "and the first", f"and all {len(markers)}"]
        + ["fall 1.0 or more", "no fall"],
        [
            ratings(trawl, own.name, choose(puzzles, arguments.rated), markers)
            for own, puzzles in zip(lists, fresh, strict=True)
        ],
    )
    # Outside mith's list, hardly a pattern has as few as 8 guardians.
    guarded = {name: (puzzles, 8 if name == MITH else 16) for name, puzzles in samples.items()}
    if any(
        not shape["cells"]
        for mined in [*whole.values(), of_eleven, five, of_both]
        for shape in leading(mined)
    ):
        raise SystemExit("a shape of houses alone leads, so the text no longer holds")
    junior, double, multi_fish = (
        find(whole[ELEVEN], f"frame4_{name}") for name in ("r147_r23c1", "r147_r23c1_r56c2", "r1247")
    )
    weak, wider = find(of_eleven, "frame4_r14_c1_b8_r7c78"), find(five, "frame5_r14_b78_r7c78")
    double_of_five = find(five, "frame5_r147_r23c1_r56c2")
    proven = {ELEVEN: (samples[ELEVEN], leading(whole[ELEVEN])[:9]), "unnamed": (both, markers)}
    five_led = percent(five["leading"]["puzzles"] / five["puzzles"])
    nothing = [percent(own[-1] / sum(own)) for own in counts]
    return f"""\
# What marks the hardest puzzles

[`trawl mine`](../docs/mining.md) was run on the public hard lists, with no list of shapes, and with ordinary puzzles as a control.

- **[What marks a hard puzzle](#which-patterns-mark-hard-puzzles) is a base:** a few cells that hold only the pattern's digits. Every shape that is
  clearly commoner than in the control has such cells. In eleven's list the junior exocet's frame is {ratio(junior)} times as common as there, and
  the double exocet's {ratio(double)} times. The multi-fish's frame is no mark of hardness: its ratio is {ratio(multi_fish)}.
- **Most of what looks new is [an old pattern in a new guise](#old-patterns-in-a-new-guise),** usually the junior exocet seen through boxes in
  place of a line.
- **Where no named pattern helps, [the weak exocet](#without-a-named-pattern) does.** It is in {share(of_eleven, weak)} of those puzzles of eleven's, which
  is {ratio(weak)} times as often as in the control.
- **The shapes that mark the puzzles which [need five digits](#five-digits) are led by wider forms of the same exocets.** But they are in only {five_led} of those puzzles.
- **[Much is still unexplained.](#what-is-still-unexplained)** The best {len(markers)} patterns that mark hard puzzles are in {marked[0]} of eleven's unnamed
  puzzles and {marked[1]} of the 1905 list's. Nearly all the rest have only frames that many ordinary puzzles have too. And in {nothing[0]} and {nothing[1]}
  of them, no five digits remove anything.

## Method

    python3 scripts/report_mining.py DATA --sample {size} --rated {arguments.rated}

`DATA` holds the lists that [datasets/README.md](../datasets/README.md) credits. Every sample is drawn by Python's `random.Random({SEED}).sample`. A puzzle
is *unnamed* if it is `NOT any_pattern`. [The manual](../docs/more-patterns.md#floors) defines floors, frames and shapes.

The control is {len(control):,} of Denis Berthier's controlled-bias puzzles. Basics solve {percent(1 - sum(is_open) / len(is_open))} of them, and those have no shape. So
against the ordinary puzzles that basics do not solve, every ratio would be about half of what is shown. A ratio near 2 is therefore a weak mark.
The intervals allow for the close relatives within each sample, but not for how the lists were collected: they were grown from earlier finds.

| Column | Meaning |
|---|---|
| shape | Its rank, and its houses and cells. A table has the first shapes that lead, and the first that do not |
| share, adds | The puzzles that have it, counted exactly, and those that have none before it |
| control | Its share in the control |
| ratio | How many times as common it is as in the control, with a 95% interval, from kin groups that had no part in choosing it. It is bold if the shape [leads](../docs/mining.md#against-a-control) |
| beyond named | The share of its puzzles in which it removes something that no finding of a default scan does |
| named | The named pattern that it [is (=), or is nearest to (~)](../docs/mining.md#old-or-new) |

## Which patterns mark hard puzzles

`R147 r23c1` is the junior exocet, `R147 r23c1 r56c2` the double exocet, and `R1247` the multi-fish in four lines. A shape is wider than the named
pattern, because a frame may have any rank. That is why the shapes of houses alone are so common in the control: the floors of an easier puzzle
remove a great deal. It does not follow that ordinary puzzles have as many multi-fish of rank 0; [frequencies.md](frequencies.md) counts those.

One shape covers nearly all that the leading shapes do, so the others add little. The sharper marks are narrower ones, further down.

### {ELEVEN}

{listed(whole[ELEVEN], 9, 5)}

### {FORUM}

{listed(whole[FORUM], 9, 3)}

### {MITH}

Every puzzle of mith's has a tridagon, so none is unnamed. These are frames of three digits. `11 cells` is the tridagon less its one cell with guardians.

{listed(whole[MITH], 7, 1)}

## Old patterns in a new guise

Each of these is in a tenth of its list or more. And in at least two thirds of its puzzles, the findings of a default scan remove all that it does.

{guises((name, whole[name]) for name in (ELEVEN, MITH))}

## Without a named pattern

The least number of digits whose floors remove something after basics:

{least_digits(lists)}

These are the frames of three and four digits in eleven's unnamed puzzles. Shapes that elsewhere only repeat a junior exocet now do work of their own.

{listed(of_eleven, 9, 4)}

Without a control, the first three shapes cover {percent(sum(shape["adds"] for shape in unaided["shapes"][:3]) / unaided["puzzles"])} of these puzzles. Two families make up most of that. The first shape above is
the weak exocet, and has the views {", ".join(f"`{outline(view)}`" for view in weak["views"])}. The other family has houses alone.

{explanations(trawl, eleven.rows, out)}

## Five digits

In {part(five["puzzles"], len(forum.floors))} of the 1905 list's unnamed puzzles, five digits remove something that two do not, while three or four do not.

{listed(five, 12, 3)}

![The first four shapes of five digits](mining-five-digits.svg)

- `{outline(wider)}` is one of the weak exocet's views, with a fifth digit. It is in {share(five, wider)} of these puzzles, but with a ratio of {ratio(wider)} it is a weak mark.
- The sharp marks have four cells or more. One is `{outline(double_of_five)}`, the outline of the double exocet, whose two bases here share out five digits.
  Its ratio is {ratio(double_of_five)}. We know of no short argument for the shapes with five or more cells.
- These are seldom the exocets with a base of five digits that `--with more-exocets` finds: `wide_exocet` is true in {part(sum(row["wide_exocet"] for row in wide), len(wide))} of the puzzles.
- Most of the rest need large frames of houses alone, which are about as common in the control.

## Twenty patterns

[`datasets/mined.toml`](../datasets/mined.toml) holds these frames of four and five digits, from a sample of the unnamed puzzles of both lists. The last
{len(others)} do not mark hard puzzles, but start many that the others do not.

{listed(of_both, MARKERS, OTHERS)}

The ratings below are of unnamed puzzles that are no kin of that sample. Each is rated on Sudoku Explainer's scale, then with the named patterns as
techniques (`--enable exotic`), and then with the shapes that lead too (`--patterns`). A frame is [rated 9.0](../docs/rating.md#patterns-as-techniques), which is our
choice, so a puzzle that needs one cannot fall below that. The last two columns count puzzles by what the shapes take off the rating with named patterns.

{rated}

{proofs(trawl, proven, outline)}

## What is still unexplained

This counts one puzzle of each kin group that has none in the sample from which the file was mined. It stands in the first column that fits it.

{rest}

So the patterns that mark hard puzzles are far from covering 90% of either list. With the other {len(others)}, the file covers {explained[0]} and {explained[1]}. But those are
frames over most of the board: they prove an elimination, and say little about why the puzzle is hard.

The puzzles of the last column have no named pattern, and no frame of up to five digits can start them. To list them:

    trawl scan LIST -o t.parquet --with floors-5
    trawl export t.parquet --where 'NOT any_pattern AND floors_5 = 0' --format puzzles

{impossible(trawl, guarded, out)}
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "--sample", type=int, default=2000, help="the most puzzles of a list, or of the control"
    )
    parser.add_argument("--rated", type=int, default=50, help="the most puzzles rated from a list")
    parser.add_argument("--out", type=Path, default=ROOT / "reports")
    parser.add_argument(
        "--patterns", type=Path, default=ROOT / "datasets/mined.toml", help="the file to write"
    )
    parser.add_argument("--work", type=Path, default=ROOT / "target/reports")
    parser.add_argument("--trawl", default="trawl")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    arguments = parser.parse_args()
    if min(arguments.sample, arguments.rated, arguments.threads) < 1:
        parser.error("--sample, --rated and --threads must be at least 1")
    for folder in (arguments.out, arguments.work):
        folder.mkdir(parents=True, exist_ok=True)
    text = page(Trawl(arguments.trawl, arguments.work, arguments.threads), arguments)
    (arguments.out / "mining.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
