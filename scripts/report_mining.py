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
from itertools import accumulate
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from mining_runs import NO_DETECTOR, Json, Trawl, entry
from mining_shapes import explanations
from report_frequencies import markdown, part, save

ROOT = Path(__file__).resolve().parent.parent
SEED = 1
TOP = 10
ELEVEN, FORUM, MITH = "eleven-26370.txt", "forum-1905-11plus.txt", "te3-mith-1000.txt"
LISTS = [ELEVEN, FORUM, "forum-1106.csv", "first-30000-sample.txt", MITH]
# A ranking of shapes says nothing of fewer puzzles than this.
FEW_PUZZLES = 50
# The most that `trawl mine` allows.
ANY_GUARDIANS = 100


def choose(puzzles: Sequence[str], count: int) -> list[str]:
    return list(puzzles) if len(puzzles) <= count else random.Random(SEED).sample(puzzles, count)


def share(count: int, of: int) -> str:
    return part(count, of).rpartition("(")[2].rstrip(")")


def outline(shape: Json) -> str:
    """Such as `R147 r23c1`, from a name that spells it out."""
    words = shape["name"].split("_")[1:]
    if words[0].endswith("cells") or not shape["houses"]:
        return " ".join([*map(str.upper, shape["houses"]), f"{len(shape['cells'])} cells"])
    return " ".join(word if word[0] == "r" and "c" in word else word.upper() for word in words)


@dataclass
class Group:
    """A sample of a list, or of its puzzles without a named pattern."""

    file: str
    is_unnamed: bool
    of: int
    puzzles: list[str]
    rows: list[Json]
    mined: Json

    @property
    def name(self) -> str:
        return Path(self.file).stem + ", unnamed" * self.is_unnamed

    @property
    def shapes(self) -> list[Json]:
        shapes: list[Json] = self.mined["shapes"]
        return shapes


def groups_of(trawl: Trawl, file: Path, sample: int) -> Iterable[Group]:
    whole = trawl.scan(file)
    for is_unnamed in (False, True):
        every = [row["puzzle"] for row in whole if not (is_unnamed and row["any_pattern"])]
        if puzzles := choose(every, sample):
            rows = trawl.scan(trawl.listing(puzzles), *NO_DETECTOR, "--with", "floors-5")
            yield Group(file.name, is_unnamed, len(every), puzzles, rows, trawl.mine(puzzles, f"--top={TOP}"))


def least_digits(groups: Sequence[Group]) -> str:
    def row(group: Group) -> list[str]:
        least = Counter(next((n for n in range(1, 6) if row[f"floors_{n}"]), 6) for row in group.rows)
        shares = (share(least[n], len(group.rows)) for n in range(1, 7))
        return [group.name, f"{group.of:,}", f"{len(group.rows):,}", *shares]

    return markdown(["list", "puzzles", "taken", "1", "2", "3", "4", "5", "more"], map(row, groups))


def leading(trawl: Trawl, group: Group, other: Group, data: Path, ordinary: Sequence[str]) -> str:
    """The table of a group's shapes, with their shares in another group and in ordinary puzzles."""
    own = data / "hardest" / group.file
    apart = trawl.run("txt", "dedupe", trawl.listing(other.puzzles), "--subtract", own).read_text().split()
    apart = choose(apart, len(ordinary))
    tests = [trawl.has(puzzles, group.shapes) for puzzles in (apart, ordinary)]
    rows, so_far, taken = [], 0, len(group.puzzles)
    for index, shape in enumerate(group.shapes):
        so_far += shape["adds"]
        row = [f"{shape['rank']}. `{outline(shape)}`", str(shape["digits"]), f"{shape['smallest_in']:,}"]
        row += [share(shape["puzzles"], taken), share(so_far, taken), str(shape["usual_eliminations"])]
        row += [share(shape["beyond_named"], shape["puzzles"])]
        rows.append(row + [share(sum(has[index] for has in test), len(test)) for test in tests])
    rows.append(["any of them", "", "", share(so_far, taken), "", "", ""])
    rows[-1] += [share(sum(map(any, test)), len(test)) for test in tests]
    header = [
        "shape",
        "digits",
        "smallest in",
        "share",
        "so far",
        "removes",
        "beyond named",
        "other",
        "ordinary",
    ]
    spelt = "".join(
        f"\n- The cells of shape {shape['rank']} are {' '.join(shape['cells'])}."
        for shape in group.shapes
        if outline(shape).endswith("cells")
    )
    met = f"{group.mined['different_shapes']:,} shapes in {group.mined['with_shape']:,} of {taken:,} puzzles"
    return f"""\
### {group.name}

The search met {met}. The other puzzles are {len(apart):,} of {other.name}.

{markdown(header, rows)}
{spelt}""".rstrip()


def chart(groups: Sequence[Group], path: Path) -> None:
    figure = Figure(figsize=(10, 3.6))
    panels = figure.subplots(1, 2, sharey=True)
    for group in groups:
        so_far = list(accumulate(shape["adds"] / len(group.puzzles) for shape in group.shapes))
        style = f"C{LISTS.index(group.file)}{'osD^v'[LISTS.index(group.file)]}-"
        panels[int(group.is_unnamed)].plot(
            range(1, len(so_far) + 1), so_far, style, label=Path(group.file).stem
        )
    for axes, title in zip(panels, ["all puzzles", "those without a named pattern"], strict=True):
        axes.set(title=title, xlabel="the first n shapes", xticks=range(1, TOP + 1), ylim=(0, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].legend()
    save(figure, path)


def ratings(trawl: Trawl, groups: Sequence[Group], count: int) -> str:
    def row(group: Group) -> list[str]:
        puzzles = trawl.listing(choose(group.puzzles, count))

        def rate(*options: str | Path) -> list[float]:
            ers = list(
                map(float, trawl.run("txt", "rate", puzzles, "--format=%r", *options).read_text().split())
            )
            if not all(0 < er < 20 for er in ers):
                raise SystemExit(f"{group.name}: a puzzle was not rated")
            return ers

        plain, named = rate(), rate("--enable=exotic")
        three, ten = (
            rate("--enable=exotic", "--patterns", trawl.patterns(group.shapes[:n])) for n in (3, TOP)
        )
        falls = [round(before - after, 1) for before, after in zip(named, ten, strict=True)]
        means = (f"{statistics.mean(ers):.2f}" for ers in (plain, named, three, ten))
        counts = (sum(fall >= 1 for fall in falls), sum(fall <= 0 for fall in falls))
        return [group.name, str(len(falls)), *means, *map(str, counts)]

    header = ["list", "rated", "mean ER", "with named patterns", "and 3 shapes", f"and {TOP} shapes"]
    return markdown([*header, "fall 1.0 or more", "no fall"], map(row, groups))


def unexplained(trawl: Trawl, groups: Sequence[Group], best: Sequence[Json]) -> str:
    def cause(row: Json, has: Sequence[bool]) -> int:
        causes = [any(has), row["floors_4"] > row["floors_2"], row["floors_5"] > row["floors_2"]]
        return [*causes, row["floors_2"] > 0, True].index(True)

    def row(group: Group) -> list[str]:
        causes = Counter(map(cause, group.rows, trawl.has(group.puzzles, best)))
        return [group.name, f"{len(group.rows):,}", *(part(causes[n], len(group.rows)) for n in range(5))]

    header = ["a shape of the file", "another of 3 or 4 digits", "5 digits", "1 or 2 digits", "nothing"]
    return markdown(["list", "taken", *header], map(row, groups))


def chutes(shape: Json) -> int:
    """The fewer of the bands and the stacks that it lies in."""
    return min(len({(int(cell[at]) - 1) // 3 for cell in shape["cells"]}) for at in (1, 3))


def impossible(trawl: Trawl, groups: Sequence[Group], out: Path) -> str:
    rows, wide = [], []
    for group in groups:
        # Outside mith's list, hardly a pattern has as few as 8 guardians.
        most, taken = 8 if group.file == MITH else 16, len(group.puzzles)
        three, four = (
            trawl.mine(
                group.puzzles, "--kind=impossible", f"--digits={n}", f"--max-guardians={limit}", "--top=1000"
            )
            for n, limit in [(3, most), (4, ANY_GUARDIANS)]
        )
        shapes = three["shapes"]
        if any((chutes(shape) < 3) != bool(shape["listed_as"]) for shape in shapes):
            raise SystemExit(f"{group.name}: the patterns in two bands are not those among the 630")
        own = [(group, most, shape) for shape in shapes if chutes(shape) == 3]
        wide += own
        first = (shapes[0]["listed_as"] or shapes[0]["name"]) if shapes else "-"
        row = [group.name, f"{taken:,}", str(most), part(three["with_shape"], taken), first]
        rows.append([*row, str(len(shapes) - len(own)), str(len(own)), part(four["with_shape"], taken)])
    header = ["list", "taken", "guardians", "have one of 3 digits", "first", "shapes in two bands"]
    text = markdown([*header, "in three bands", "have one of 4 digits"], rows)
    if not wide:
        return text
    drawn = {shape["name"]: shape for _, _, shape in wide}.values()
    shutil.copyfile(trawl.run("svg", "patterns", trawl.patterns(drawn)), out / "mining-impossible.svg")
    rows = [
        [
            f"`{shape['name']}`",
            group.name,
            str(shape["smallest_in"]),
            part(shape["puzzles"], len(group.puzzles)),
        ]
        + [str(shape[key]) for key in ("fewest_guardians", "usual_guardians", "beyond_named")]
        for group, _, shape in wide
    ]
    header = [
        "pattern",
        "list",
        "smallest in",
        "puzzles",
        "fewest guardians",
        "usual guardians",
        "beyond named",
    ]
    return f"""\
{text}

Every shape in two bands is one of eleven's 630, and `EL12c38` is the tridagon. Those in three bands are not among those that
`trawl` names. The miner keeps only the smallest patterns of each set of digits, so these lists have more of them than it reports.

{markdown(header, rows)}

![The impossible patterns in three bands](mining-impossible.svg)"""


def ship(trawl: Trawl, groups: Sequence[Group], path: Path) -> list[Json]:
    """Writes the groups' leading shapes as a pattern file, and returns them."""
    best: dict[str, tuple[Json, str]] = {}
    for group in groups:
        for shape in group.shapes:
            about = f"shape {shape['rank']} of {group.name}; in {shape['puzzles']} of {len(group.puzzles)} puzzles"
            best.setdefault(shape["name"], (shape, about))
    opening = (
        "# The frames that `trawl mine` met most often in hard puzzles without a named pattern.\n"
        "# scripts/report_mining.py writes this file, and reports/mining.md describes it.\n"
    )
    entries = trawl.file("\n".join(entry(shape, about=about) for shape, about in best.values()), "toml")
    # trawl writes houses and cells in the short notation.
    path.write_text(f"{opening}\n{trawl.run('toml', 'patterns', entries).read_text()}", encoding="utf-8")
    return [shape for shape, _ in best.values()]


def page(trawl: Trawl, arguments: argparse.Namespace) -> str:
    data, out = arguments.data, arguments.out
    groups = [
        group for file in LISTS for group in groups_of(trawl, data / "hardest" / file, arguments.sample)
    ]
    by_kind = {(group.file, group.is_unnamed): group for group in groups}
    ranked = [group for group in groups if len(group.puzzles) >= FEW_PUZZLES]
    ordinary = [line[:81] for line in (data / "rated/controlled-bias.txt").read_text().splitlines()]
    ordinary = choose(ordinary, arguments.others)
    tables = "\n\n".join(
        leading(
            trawl, group, by_kind[FORUM if group.file == ELEVEN else ELEVEN, group.is_unnamed], data, ordinary
        )
        for group in ranked
    )
    chart(ranked, out / "mining-explained.svg")
    unnamed = by_kind[ELEVEN, True]
    best = ship(trawl, [unnamed, by_kind[FORUM, True]], arguments.patterns)
    found, explained = unnamed.mined["with_shape"], sum(shape["adds"] for shape in unnamed.shapes)
    sizes = " ".join(f"--{name} {getattr(arguments, name)}" for name in ("sample", "others", "rated"))
    return f"""\
# What recurs in the hardest puzzles

[`trawl mine`](../docs/mining.md) was run on the public hard lists, with no list of shapes. The shapes that it ranks first are known ones:
exocets and multi-fish, and in mith's list the tridagon. {unnamed.of:,} of eleven's puzzles have no named pattern. Of the {len(unnamed.puzzles):,}
taken, {found:,} have an elimination that needs three or four digits, and {share(explained, found)} of those have one of ten shapes.
[The first three](#the-three-leading-unnamed-shapes) are a weak exocet in two views and an almost multi-fish.

    python3 scripts/report_mining.py DATA {sizes}

`DATA` holds the lists that [datasets/README.md](../datasets/README.md) credits. From each, at most {arguments.sample:,} puzzles are
taken, and as many of its *unnamed* ones, which are `NOT any_pattern`. Every sample is drawn by Python's
`random.Random({SEED}).sample`. The lists overlap and hold many close relatives, so a share describes a list, and not hard puzzles at large.
[floors.md](../docs/floors.md) defines floors, frames and shapes.

## How many digits it takes

The least number of digits whose floors remove something after basics. Every puzzle of mith's has a tridagon, so none is unnamed.

{least_digits(groups)}

## The leading shapes

![The share of each list that has one of its first n shapes](mining-explained.svg)

These are frames of three and four digits, ranked by *smallest in*: the puzzles in which the search met the shape as a set's smallest
frame. A group of under {FEW_PUZZLES} puzzles is not ranked.

| Column | Meaning |
|---|---|
| share | The puzzles that have the shape, counted exactly |
| so far | Those that have it or one before it |
| removes | The median number of its eliminations |
| beyond named | The share of its puzzles in which it removes something that no finding of a default scan does |
| other | Its share in a list that it was not mined from. Morphs of any puzzle of the mined list are left out, but relatives are not |
| ordinary | Its share in {len(ordinary):,} of Denis Berthier's controlled-bias puzzles. Basics solve about half of them, and those have no shape |

`R147 r23c1` is the junior exocet, `R147 r23c1 r56c2` the double exocet, and `R1247` the multi-fish in four lines. A shape is wider than
the named pattern, because a frame may have any rank. That is why these also occur in unnamed puzzles. In mith's list, `11 cells` is the
tridagon less its one cell with guardians, and `12 cells` the whole of it, with one guardian digit as the fourth.

The shapes with a base of two cells mark hard puzzles. Those of houses alone are about as common in ordinary puzzles, or more so,
since the floors of an easier puzzle remove a great deal.

{tables}

{explanations(trawl, unnamed.puzzles, unnamed.shapes[:3], out)}

## How far ratings fall

Each group is rated on Sudoku Explainer's scale, then with the named patterns as techniques (`--enable exotic`), and then with its own first shapes
too (`--patterns`). A frame is [rated 9.0](../docs/rating.md#patterns-as-techniques), which is our choice, so a puzzle that needs one
cannot fall below that. The last two columns count puzzles by what the {TOP} shapes take off the rating with named patterns.

{ratings(trawl, ranked, arguments.rated)}

## Impossible patterns

Patterns of three digits are mined with at most the guardians shown, and those of four digits with up to {ANY_GUARDIANS}. Each cell of a
pattern must have all its digits, and no house may hold more of its cells than there are digits.

{impossible(trawl, [group for group in groups if not group.is_unnamed], out)}

## What still has no explanation

[`datasets/mined.toml`](../datasets/mined.toml) holds the first {TOP} shapes of the unnamed puzzles of eleven-26370 and of
forum-1905-11plus, {len(best)} in all. Here each unnamed puzzle counts in the first column that fits it: it has a shape of that file, or some set of
so many digits has an own potential, or no five digits remove anything.

{unexplained(trawl, [group for group in groups if group.is_unnamed], best)}

The file was mined from the first two rows' puzzles, so their first figure is the higher for it.
The puzzles of the last column have no named pattern, and no frame of up to five digits can start them. To list them:

    trawl scan LIST -o t.parquet --with floors-5
    trawl export t.parquet --where 'NOT any_pattern AND floors_5 = 0' --format puzzles
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sample", type=int, default=3000, help="the most puzzles mined from a list")
    parser.add_argument(
        "--others", type=int, default=1000, help="the most puzzles that its shapes are tried on"
    )
    parser.add_argument("--rated", type=int, default=100, help="the most puzzles rated from a list")
    parser.add_argument("--out", type=Path, default=ROOT / "reports")
    parser.add_argument(
        "--patterns", type=Path, default=ROOT / "datasets/mined.toml", help="the file to write"
    )
    parser.add_argument("--work", type=Path, default=ROOT / "target/reports")
    parser.add_argument("--trawl", default="trawl")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    arguments = parser.parse_args()
    if min(arguments.sample, arguments.others, arguments.rated, arguments.threads) < 1:
        parser.error("--sample, --others, --rated and --threads must be at least 1")
    for folder in (arguments.out, arguments.work):
        folder.mkdir(parents=True, exist_ok=True)
    text = page(Trawl(arguments.trawl, arguments.work, arguments.threads), arguments)
    (arguments.out / "mining.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
