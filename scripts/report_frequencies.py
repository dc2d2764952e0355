"""Writes reports/frequencies.md, its CSV and its charts from the collections that it is pointed at.

Only counts are written, never a puzzle. Tables are kept in --work, and a later run with the same
input and the same version of trawl uses them again.
"""

import argparse
import itertools
import json
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

Json = dict[str, Any]

# champagne's counts for the first 30,000 puzzles of his database, from the forum's thread on exotic
# patterns of 2012, under our names. The thread did not count juniors and twins.
THREAD_PUZZLES = 30_000
THREAD = {
    "exocet": 20_952,
    "junior_exocet": None,
    "twin_exocet": None,
    "double_exocet": 4_954,
    "multi_fish": 4_896,
    "exocet and multi_fish": 1_259,
    "v_loop": 1_700,
    "v_loop and (exocet or multi_fish)": 1_652,
    "v_loop and exocet": 195,
    "symmetry": 68,
}
CHARTED = ["exocet", "junior_exocet", "double_exocet", "multi_fish", "v_loop", "tridagon"]
FEW_PUZZLES = 30


@dataclass
class Collection:
    file: Path
    is_hard: bool
    trawl: str
    work: Path

    def __post_init__(self) -> None:
        self.name = self.file.stem
        self.table = self.work / f"{self.name}.parquet"
        print(f"scanning {self.file}", file=sys.stderr)
        self.run("scan", self.file, "-o", self.table, "--resume")
        [group] = self.stats("--intervals")
        self.shares: dict[str, Json] = {share["name"]: share for share in group["flags"] + group["overlaps"]}
        self.puzzles: int = self.shares["exocet"]["of"]

    def run(self, *arguments: str | Path, stdin: str = "") -> str:
        done = subprocess.run(
            [self.trawl, *arguments], input=stdin, capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return done.stdout

    def stats(self, *options: str) -> list[Json]:
        groups: list[Json] = json.loads(self.run("stats", self.table, "--format", "json", *options))["groups"]
        return groups

    def count(self, condition: str) -> int:
        return int(self.stats("--where", condition)[0]["rows"])

    def exocets(self, condition: str) -> Iterable[list[Json]]:
        """For each puzzle that meets the condition, its doubles and the exocets that may form one."""
        puzzles = self.run("export", self.table, "--where", condition, "--format", "puzzles")
        if not puzzles:
            return []
        table, findings = self.work / "exocets.parquet", self.work / "findings.parquet"
        options = ["--only", "exocet", "--max-findings", "100000", "--force"]
        self.run("scan", "-", "-o", table, "--findings", findings, *options, stdin=puzzles)
        sql = "SELECT * FROM findings WHERE cut OR pattern IN ('junior_exocet', 'exocet', 'double_exocet')"
        by_line = defaultdict(list)
        for row in json.loads(self.run("query", table, sql, "--findings", findings, "--format", "json")):
            if row["cut"]:
                raise SystemExit(f"{self.name}: a puzzle has too many findings to list")
            by_line[row["line"]].append(json.loads(row["evidence"]))
        return by_line.values()


def part(count: int, of: int) -> str:
    """A count with its share, which is rounded to 0% or 100% only if it is just that."""
    if of == 0:
        return "-"
    places = 1
    while 0 < count < of and round(100 * count / of, places) in (0, 100):
        places += 1
    return f"{count:,} ({100 * count / of:.{places}f}%)"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def within(collections: list[Collection], whole: str, parts: dict[str, str]) -> str:
    """A table of how the puzzles that meet one condition divide."""
    rows = []
    for each in collections:
        of = each.count(whole)
        counts = (part(each.count(f"{whole} AND ({condition})"), of) for condition in parts.values())
        rows.append([each.name, f"{of:,}", *counts])
    return markdown(["collection", f"`{whole}`", *parts], rows)


def frequencies(collections: list[Collection], names: Iterable[str]) -> str:
    rows = [["puzzles", *(f"{each.puzzles:,}" for each in collections)]]
    for name in names:
        rows.append([f"`{name}`", *(part(each.shares[name]["count"], each.puzzles) for each in collections)])
    return markdown(["", *(each.name for each in collections)], rows)


def beside_the_thread(sample: Collection, others: list[Collection]) -> str:
    rows, differing = [], []
    for name, count in THREAD.items():
        low, high = sample.shares[name]["interval"]
        fits = "" if count is None else "yes" if low <= count / THREAD_PUZZLES <= high else "**no**"
        differing += [f"`{name}`"] * (fits == "**no**")
        own, *rest = (part(each.shares[name]["count"], each.puzzles) for each in [sample, *others])
        theirs = "not counted" if count is None else part(count, THREAD_PUZZLES)
        rows.append([f"`{name}`", theirs, own, f"{low:.1%} to {high:.1%}", fits, *rest])
    header = ["", "thread", sample.name, "95% interval", "thread within it", *(each.name for each in others)]
    verdict = f"**The two differ by more than sampling error for {', '.join(differing)}.**"
    together = ((THREAD["exocet"] or 0) + (THREAD["double_exocet"] or 0)) / THREAD_PUZZLES
    low, high = sample.shares["exocet"]["interval"]
    return f"""\
champagne counted the first {THREAD_PUZZLES:,} puzzles of his database in 2012. `{sample.name}` holds
{sample.puzzles:,} puzzles that are taken for a sample of those, on the strength of their numbers. The other columns
are other lists, so they are no test of his figures.

{markdown(header, rows)}

{verdict if differing else "No row differs by more than sampling error."} If the thread counted single and double
exocets apart, its exocets come to {together:.1%}, which is {"within" if low <= together <= high else "outside"} \
the interval. That reading is a guess,
and no definition was changed to suit it. The thread's first post calls its V loops SK loops.

![The thread's shares beside the sample's](thread.svg)"""


def chutes(cells: Iterable[str]) -> set[tuple[str, int]]:
    """The band and the stack that hold all these cells, if any."""
    each = [{("band", (int(cell[1]) - 1) // 3), ("stack", (int(cell[3]) - 1) // 3)} for cell in cells]
    return set.intersection(*each)


def cells_of(exocet: Json) -> set[str]:
    return {*exocet["base"], *(cell for target in exocet["targets"] for cell in target["cells"])}


def pair_kinds(findings: list[Json]) -> set[str]:
    """What kinds of pairs of exocets one puzzle has."""
    kinds = set()
    for one, other in (finding["exocets"] for finding in findings if "exocets" in finding):
        kinds.add("double")
        kinds |= {"juniors"} if one["kind"] == other["kind"] == "junior" else set()
        kinds |= set() if chutes(cells_of(one) | cells_of(other)) else {"double apart"}
    for one, other in itertools.combinations((finding for finding in findings if "base" in finding), 2):
        if cells_of(one).isdisjoint(other["base"]) and cells_of(other).isdisjoint(one["base"]):
            kinds.add("two")
            kinds |= set() if chutes(cells_of(one) | cells_of(other)) else {"two apart"}
            kinds |= set() if one["digits"] == other["digits"] else {"other digits"}
    return kinds


def doubles(collections: list[Collection]) -> str:
    strict: list[list[str]] = []
    loose: list[list[str]] = []
    total = Counter[str]()
    for each in collections:
        puzzles = each.exocets("exocet" if each.is_hard else "double_exocet")
        kinds = Counter(kind for findings in puzzles for kind in pair_kinds(findings))
        if kinds["double"] != each.shares["double_exocet"]["count"]:
            raise SystemExit(f"{each.name}: the findings do not match the flags")
        for rows, names in [
            (strict, ["double", "juniors", "double apart"]),
            (loose, ["two", "two apart", "other digits"]),
        ]:
            if each.is_hard or rows is strict:
                of = kinds[names[0]]
                rows.append([each.name, f"{of:,}", *(part(kinds[name], of) for name in names[1:])])
        total += kinds if each.is_hard else Counter()
    answer = "Not always" if total["double apart"] else "Yes"
    return f"""\
{answer}: in the hard collections, {total["double apart"]:,} of the {total["double"]:,} puzzles with a double exocet \
have one that does not
lie, bases and targets, in one band or stack.

{markdown(["collection", "`double_exocet`", "has one of two juniors", "has one not in one band"], strict)}

The definition presumes much of this. It asks for the same four digits, and for both targets of one exocet to see
both base cells of the other. A junior's targets lie in two boxes of its band, and a mini-line that both of them
see can only be a mini-row of that band. So a double of two juniors cannot but share a band, and only the other
doubles are evidence. The table below drops both demands: it takes any two exocets, each a junior or with a target
that loses a candidate, where neither's base is among the other's cells.

{markdown(["collection", "has two such", "has two not in one band", "has two with other digits"], loose)}"""


def save(figure: Figure, path: Path) -> None:
    # So that the same counts give the same file.
    rcParams.update({"svg.hashsalt": "trawl", "svg.fonttype": "none"})
    figure.savefig(path, metadata={"Date": None, "Creator": None}, bbox_inches="tight")


def thread_chart(sample: Collection, path: Path) -> None:
    figure = Figure(figsize=(7, 3.2))
    axes = figure.subplots()
    counts = {name: count for name, count in THREAD.items() if count is not None}
    shares = [sample.shares[name] for name in counts]
    axes.hlines(list(counts), *zip(*(share["interval"] for share in shares), strict=True))
    axes.plot([share["share"] for share in shares], list(counts), "o", label="sample, with its 95% interval")
    axes.plot([count / THREAD_PUZZLES for count in counts.values()], list(counts), "kx", label="thread")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
    axes.legend()
    save(figure, path)


def collections_chart(collections: list[Collection], path: Path) -> None:
    figure = Figure(figsize=(12, 0.9 + 0.3 * len(collections)))
    for axes, name in zip(figure.subplots(1, len(CHARTED), sharey=True), CHARTED, strict=True):
        bars = axes.barh(
            [each.name for each in collections], [each.shares[name]["share"] for each in collections]
        )
        for bar, each in zip(bars, collections, strict=True):
            bar.set_color("#005a9c" if each.is_hard else "#a8a8a8")
        axes.set(
            title=name,
            xticks=[0, 0.5, 1],
            xticklabels=["0", "50", "100%"],
            ylim=(len(collections) - 0.4, -0.6),
        )
    save(figure, path)


def ratings_chart(collections: list[Collection], path: Path) -> str:
    """Draws the collections that have ratings, and returns what the page says of them."""
    rated = []
    for each in collections:
        groups = each.stats("--by", "er", "--band", "0.1", "--where", "er > 0 AND er < 20 AND status = 'ok'")
        groups = [group for group in groups if group["rows"] >= FEW_PUZZLES]
        rated += [(each.name, groups)] * (len(groups) > 3)
    if not rated:
        return ""
    figure = Figure(figsize=(5 * len(rated), 3.4))
    for axes, (title, groups) in zip(figure.subplots(1, len(rated), squeeze=False)[0], rated, strict=True):
        for name, marker in zip(CHARTED[:5], "osD^v", strict=True):
            shares = [
                next(flag["share"] for flag in group["flags"] if flag["name"] == name) for group in groups
            ]
            axes.plot([float(group["value"]) for group in groups], shares, marker=marker, label=name)
        axes.set(title=title, xlabel="ER")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    save(figure, path)
    return f"\n\nBy the rating that each list gives, where {FEW_PUZZLES} puzzles or more have it:\n\n![Shares by rating]({path.name})"


def page(sample: Collection, collections: list[Collection], by_rating: str, command: str) -> str:
    hard = [each for each in collections if each.is_hard]
    ordinary = [each for each in collections if not each.is_hard]
    kinds = {"a junior": "junior_exocet", "a twin, no junior": "twin_exocet AND NOT junior_exocet"}
    kinds["neither"] = "NOT junior_exocet AND NOT twin_exocet"
    company = {"an SK loop": "sk_loop", "with an exocet": "exocet", "with a multi-fish": "multi_fish"}
    company["with either"] = "exocet OR multi_fish"
    six_boxes = sum(each.shares["six_box_loop"]["count"] for each in collections)
    return f"""\
# How common the patterns are

Counts are of puzzles, each list taken as it is published. Many puzzles of one list are close relatives, and the
lists overlap, so a share describes its list and not hard puzzles at large. [docs/patterns.md](../docs/patterns.md)
defines the flags, [datasets/README.md](../datasets/README.md) credits the lists, and
[frequencies.csv](frequencies.csv) has the counts with every overlap of two flags.

![Six flags in each collection; the ordinary ones are grey](collections.svg)

## Beside the table of 2012

{beside_the_thread(sample, [each for each in hard if each is not sample])}

## The hard collections

{frequencies(hard, sample.shares)}{by_rating}

## How many exocets are juniors?

{within(collections, "exocet", kinds)}

## Do doubles always share a band?

{doubles(collections)}

## How often does a V loop come with an exocet or a multi-fish?

{within(collections, "v_loop", company)}

A multi-fish that restates the loop's own logic counts as one here.

## Does a six-box loop occur?

{"Yes" if six_boxes else "Not in these lists"}: `six_box_loop` is true in {six_boxes:,} of their \
{sum(each.puzzles for each in collections):,} rows.

## How common is each pattern in ordinary puzzles?

Basics solve many of these outright, and then there is nothing to find but a symmetry.

{frequencies(ordinary, sample.shares)}

{within(ordinary, "unsolved > 0", {f"`{name}`": name for name in ["exocet", "junior_exocet", "rank0", "multi_fish"]})}

## How this page was made

With {sample.run("--version").strip()}:

```sh
{command}
```
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=Path, required=True, help="a sample of the thread's 30,000 puzzles")
    parser.add_argument("--hard", type=Path, nargs="+", required=True, help="lists of the hardest puzzles")
    parser.add_argument("--ordinary", type=Path, nargs="+", required=True, help="lists of other puzzles")
    parser.add_argument("--out", type=Path, default=Path("reports"))
    parser.add_argument("--work", type=Path, default=Path("target/reports"))
    parser.add_argument("--trawl", default="trawl")
    arguments = parser.parse_args()
    files = [arguments.sample, *arguments.hard, *arguments.ordinary]
    if len({file.stem for file in files}) < len(files):
        parser.error("two collections have the same name")
    for folder in (arguments.out, arguments.work):
        folder.mkdir(parents=True, exist_ok=True)
    trawl, work, out = arguments.trawl, arguments.work, arguments.out
    collections = [Collection(file, file not in arguments.ordinary, trawl, work) for file in files]
    sample = collections[0]

    lines = ["collection,flag,count,of"]
    for each in collections:
        [group] = each.stats("--matrix")
        pairs = (pair for index, row in enumerate(group["matrix"]) for pair in row[index + 1 :])
        shares = each.shares | {pair["name"]: pair for pair in pairs}
        lines += [f'"{each.name}",{name},{share["count"]},{share["of"]}' for name, share in shares.items()]
    given = {"sample": [arguments.sample], "hard": arguments.hard, "ordinary": arguments.ordinary}
    options = (
        f"--{name} " + " \\\n    ".join(shlex.quote(str(path)) for path in paths)
        for name, paths in given.items()
    )
    command = " \\\n  ".join(["python3 scripts/report_frequencies.py", *options])
    text = page(sample, collections, ratings_chart(collections, out / "by-rating.svg"), command)
    thread_chart(sample, out / "thread.svg")
    collections_chart(collections, out / "collections.svg")
    (out / "frequencies.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (out / "frequencies.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
