#!/usr/bin/env python3
"""Writes datasets/climbed.csv and reports/climbs.md: do hard puzzles without famous ancestors have the patterns?"""

import argparse
import os
import random
import shlex
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet  # type: ignore[import-untyped]
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from mining_runs import Json, Trawl
from report_frequencies import markdown, part, percent, save
from scipy import stats  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parent.parent
FINDS, SHIPPED = 1500, 100
SEARCH = [
    "search",
    "--random",
    "1000",
    "--maximize",
    "own_er",
    "--where",
    "own_er >= 10.3",
    "--count",
    f"{FINDS}",
]
# The lowest rating in eleven's list.
LIKE = 10.6
# A run with fewer puzzles of a like rating is left out of the comparison.
FEW = 10
CHARTED = [
    "any_pattern",
    "exocet",
    "junior_exocet",
    "double_exocet",
    "multi_fish",
    "msls",
    "v_loop",
    "tridagon",
]


@dataclass
class Run:
    seed: int
    finds: list[Json]
    # The hardest find of each kin group, once the known puzzles are gone.
    heads: list[Json]
    # How many of the finds are equal after singles to one of eleven's, and to a puzzle of any list.
    elevens: int
    known: int

    def __post_init__(self) -> None:
        drawn = random.Random(self.seed).sample(self.heads, min(SHIPPED, len(self.heads)))
        self.shipped = sorted(drawn, key=lambda row: row["line"])
        self.like = [row for row in self.heads if row["own_er"] >= LIKE]


def hardest_of_each_group(rows: Iterable[Json], rating: str) -> list[Json]:
    groups = defaultdict(list)
    for row in rows:
        groups[row["kin_group"]].append(row)
    return [max(group, key=lambda row: row[rating]) for group in groups.values()]


def unknown(trawl: Trawl, puzzles: Sequence[str], lists: Iterable[Path]) -> list[str]:
    subtracted = [word for path in lists for word in ("--subtract", path)]
    return trawl.run("txt", "dedupe", trawl.listing(puzzles), "--expanded", *subtracted).read_text().split()


def climb(trawl: Trawl, seed: int, eleven: Path, others: Sequence[Path]) -> Run:
    table = trawl.work / f"run-{seed}.parquet"
    if not table.exists() or pyarrow.parquet.read_metadata(table).num_rows < FINDS:
        subprocess.run([trawl.binary, *SEARCH, f"--seed={seed}", "--time=7d", "-o", table], check=True)
    finds = pyarrow.parquet.read_table(table).to_pylist()
    by_puzzle = {row["puzzle"]: row for row in finds}
    new = unknown(trawl, list(by_puzzle), [eleven, *others])
    rows = [
        by_puzzle[row["puzzle"]] | {"kin_group": row["kin_group"]}
        for row in trawl.scan(trawl.listing(new), "--with=kin")
    ]
    elevens = len(finds) - len(unknown(trawl, list(by_puzzle), [eleven]))
    return Run(seed, finds, hardest_of_each_group(rows, "own_er"), elevens, len(finds) - len(new))


def drop_kin(trawl: Trawl, runs: Sequence[Run]) -> int:
    """Runs can meet. Says how many of the drawn puzzles are dropped as kin of an earlier one."""
    drawn = [row["puzzle"] for run in runs for row in run.shipped]
    kept = set(trawl.run("txt", "dedupe", trawl.listing(drawn), "--kin").read_text().split())
    for run in runs:
        run.shipped = [row for row in run.shipped if row["puzzle"] in kept]
        kept -= {row["puzzle"] for row in run.shipped}
    return len(drawn) - sum(len(run.shipped) for run in runs)


def flags(runs: Sequence[Run]) -> list[str]:
    return [name for name, value in runs[0].finds[0].items() if isinstance(value, bool)]


def share(rows: Sequence[Json], flag: str) -> float:
    return sum(row[flag] for row in rows) / len(rows)


def like_share(rows: Sequence[Json], by_rating: dict[float, list[Json]], flag: str) -> float:
    """The share among eleven's, if they had the ratings of these rows."""
    shares = {rating: share(theirs, flag) for rating, theirs in by_rating.items()}
    return statistics.mean(shares[row["own_er"]] for row in rows)


def mean_with_interval(values: Sequence[float]) -> str:
    """In points, by Student's t."""
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    mean = statistics.mean(values)
    return f"{100 * mean:+.0f} ({100 * (mean - half):+.0f} to {100 * (mean + half):+.0f})"


def runs_table(runs: Sequence[Run]) -> str:
    def row(run: Run) -> list[str]:
        first = next((f"{find['tested']:,}" for find in run.finds if find["own_er"] >= 10.5), "never")
        best = max(find["own_er"] for find in run.finds)
        counts = [run.finds[-1]["tested"], run.elevens, run.known, len(run.heads), len(run.shipped)]
        return [f"{run.seed}", f"{best:.1f}", first, *(f"{count:,}" for count in counts)]

    header = ["run", "best ER", "rated until 10.5", "rated in all", "eleven's", "in any list"]
    return markdown([*header, "kin groups of the rest", "shipped"], map(row, runs))


def shipped_table(runs: Sequence[Run]) -> str:
    every = [row for run in runs for row in run.shipped]
    rows = [["puzzles", *(f"{len(run.shipped)}" for run in runs), f"{len(every):,}"]]
    for flag in flags(runs):
        counts = (f"{sum(row[flag] for row in run.shipped)}" for run in runs)
        rows.append([f"`{flag}`", *counts, part(sum(row[flag] for row in every), len(every))])
    return markdown(["run", *(f"{run.seed}" for run in runs), "all"], rows)


def like_table(runs: Sequence[Run], by_rating: dict[float, list[Json]]) -> str:
    rows = [["kin groups", *(f"{len(run.like)}" for run in runs), "", "", ""]]
    for flag in flags(runs):
        ours = [share(run.like, flag) for run in runs]
        theirs = [like_share(run.like, by_rating, flag) for run in runs]
        gaps = [own - other for own, other in zip(ours, theirs, strict=True)]
        means = [percent(statistics.mean(each)) for each in (ours, theirs)]
        # Runs that never met a pattern say nothing of how much its share varies.
        gap = mean_with_interval(gaps) if all(ours) else "-"
        rows.append([f"`{flag}`", *(f"{own:.0%}" for own in ours), *means, gap])
    header = ["run", *(f"{run.seed}" for run in runs), "mean", "eleven's", "difference, in points"]
    return markdown(header, rows)


def chart(runs: Sequence[Run], by_rating: dict[float, list[Json]], path: Path) -> None:
    figure = Figure(figsize=(7, 3.8))
    axes = figure.subplots()
    points = [(share(run.like, flag), flag) for flag in CHARTED for run in runs]
    axes.plot(*zip(*points, strict=True), "o", alpha=0.5, color="#005a9c", label="a run")
    theirs = [statistics.mean(like_share(run.like, by_rating, flag) for run in runs) for flag in CHARTED]
    axes.plot(theirs, CHARTED, "k|", markersize=14, mew=2, label="eleven's, at the same ratings")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
    axes.legend(loc="lower right")
    save(figure, path)


def page(runs: Sequence[Run], by_rating: dict[float, list[Json]], shared: int, lists: Sequence[Path]) -> str:
    compared = [run for run in runs if len(run.like) >= FEW]
    every = [row for run in runs for row in run.shipped]
    names = ", ".join(f"`{path.stem}`" for path in lists)
    command = shlex.join(["python3", "scripts/report_climbs.py", *(path.name for path in lists)])

    def of(flag: str) -> str:
        return part(sum(row[flag] for row in every), len(every))

    def theirs(flag: str) -> str:
        return percent(statistics.mean(like_share(run.like, by_rating, flag) for run in compared))

    def ours(flag: str) -> str:
        return percent(statistics.mean(share(run.like, flag) for run in compared))

    with_exocet = sum(any(row["exocet"] for row in run.finds) for run in runs)
    with_multi_fish = sum(share(run.finds, "multi_fish") > 0.5 for run in runs)
    finds = [row for run in runs for row in run.finds]
    bound = stats.beta.ppf(0.95, with_exocet + 1, len(runs) - with_exocet)
    return f"""\
# The patterns of hard puzzles that have no famous ancestor

The public lists were grown from earlier finds. So when over half of a list has an exocet, that may be a fact about hard
puzzles, or only about a few family trees. To tell, we made {len(runs)} separate [climbs](../docs/hunting.md#climbing) from random puzzles, by ER
alone. No pattern was looked for on the way.

Of the {len(every):,} puzzles that we kept from them, **{of("multi_fish")} have a multi-fish, and {of("exocet")} an exocet.** Most
finds have a multi-fish in {with_multi_fish} of the {len(runs)} runs. Among all {len(finds):,} finds, {sum(row["exocet"] for row in finds):,} have an exocet.

At the same ratings, eleven's list has a multi-fish in {theirs("multi_fish")} of its kin groups and an exocet in {theirs("exocet")}. The means of
our runs are {ours("multi_fish")} and {ours("exocet")}.

![Each run's share of each pattern, beside eleven's](climbs.svg)

## What so few runs can and cannot show

- **They show that a hard puzzle needs no exocet,** and that a multi-fish is no heirloom of the famous puzzles: it arose
  anew in separate runs.
- **They show that a share depends on the search.** Two hunts for the same ratings gave very different mixes. So neither
  this set nor eleven's says how common a pattern is among all hard puzzles.
- **They do not show that exocets are rare among hard puzzles.** A climb stays with the first hard family that it meets. A
  multi-fish may simply be easier to reach by one clue at a time, or be favoured by our cheap test of resistance. And these
  runs took minutes, where eleven's hunt took months.
- **The sample is {len(runs)}, and not {len(every):,}.** The puzzles of one run mostly share their ancestors, even where they are no kin. An
  exocet turned up in {with_exocet} of the {len(runs)} runs. With 95% confidence, that says only that at most {bound:.0%} of such runs would meet one.
  The same caution holds for every pattern that no run met.

## The runs

Each run started from 1,000 random puzzles of its own, and ended at {FINDS:,} finds of ER 10.3 or more. None was left out.

{runs_table(runs)}

The columns `eleven's` and `in any list` count the finds that are equal after singles to a puzzle of his list, or of any of
{names}. Where they are not 0, a run that began at random has
arrived at the very puzzles that others found. Those finds are dropped. The rest were not compared with the far larger ph_2010,
so more of them may be known.

The other finds of a run were sorted into [kin groups](../docs/table.md#kin-groups), and each group stands here as its hardest puzzle.
Of those, {SHIPPED} were drawn at random for [datasets/climbed.csv](../datasets/climbed.csv). Runs can meet, and {shared} of the drawn
puzzles were dropped as kin of another run's.

## The shipped puzzles, run by run

[docs/patterns.md](../docs/patterns.md) defines the flags.

{shipped_table(runs)}

## Beside eleven's, at a like rating

eleven's list begins at ER {LIKE}, so it has no match for our easier puzzles. This table has all the kin groups of each run that reach
{LIKE}, shipped or not, where there are {FEW} or more. eleven's groups also stand as their hardest puzzles, by the ratings in his list,
and are weighted so that they have the same ratings as the run's. The difference is the mean over the runs, with its 95% interval by
Student's t. It is given only for the patterns that every run met. It says how alike such runs are, and not how far they are from
hard puzzles at large.

{like_table(compared, by_rating)}

## How this page was made

Run S is this command, and gives the same finds on any number of threads:

```sh
trawl {shlex.join(SEARCH)} --seed S --time 7d -o run-S.parquet
```

This script makes the runs, the page and the dataset. [datasets/README.md](../datasets/README.md#the-large-collections) credits the lists.

```sh
{command}
```
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("eleven", type=Path, help="eleven's list, with its ratings")
    parser.add_argument("others", type=Path, nargs="*", help="more lists whose puzzles are not to be shipped")
    parser.add_argument("--runs", type=int, default=8)
    parser.add_argument("--trawl", default="trawl")
    parser.add_argument("--work", type=Path, help="a folder that keeps results for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trawl = Trawl(args.trawl, args.work or Path(folder), os.cpu_count() or 1)
        runs = [climb(trawl, seed, args.eleven, args.others) for seed in range(1, args.runs + 1)]
        shared = drop_kin(trawl, runs)
        by_rating = defaultdict(list)
        for row in hardest_of_each_group(trawl.scan(args.eleven, "--with=kin"), "er"):
            by_rating[row["er"]].append(row)
    lines = ["puzzle,er,ep,ed,run"]
    for run in runs:
        lines += [
            f"{row['puzzle']},{row['own_er']},{row['own_ep']},{row['own_ed']},{run.seed}"
            for row in run.shipped
        ]
    (ROOT / "datasets/climbed.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    chart([run for run in runs if len(run.like) >= FEW], by_rating, ROOT / "reports/climbs.svg")
    text = page(runs, by_rating, shared, [args.eleven, *args.others])
    (ROOT / "reports/climbs.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
