#!/usr/bin/env python3
"""Writes reports/solutions.md and its posts: short solutions of three famous puzzles, and how short they are in general."""

import argparse
import json
import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from report_frequencies import markdown

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = 100
FAMOUS = {
    "golden-nugget": "Golden Nugget, by tarek",
    "fata-morgana": "Fata Morgana, by tarek",
    "easter-monster": "Easter Monster, by JPF",
}
USUAL, SHORT = ["--enable", "exotic"], ["--short"]
MINED = [*SHORT, "--patterns", "datasets/mined.toml"]

REPORT = """\
# Short solutions

How short a solution can [`trawl solve --short`](../docs/solving.md#a-short-path) find? A step is *hard* if it is rated 6.2
or more. The *nodes* are those of all chains, nested ones included. A pattern counts as one hard step without nodes, however
long its own proof is. The usual path, that of `--enable exotic`, always takes the easiest step.

## Three famous puzzles

Each name leads to a post that is ready for the forum. `trawl verify reports/solutions/*.bbcode` checks every step of them.

{famous}

The posts are those of the middle column, and use the named patterns only. The last column may also use
[the mined frames](mining.md#twenty-patterns). That leaves fewer nodes, but each frame needs
[a proof by cases](../docs/more-patterns.md#the-proof-of-a-frame).

{outlines}

## The public lists

These are means over a random sample of {sample} puzzles from each list, with the default effort and seed. `verify` accepted every
path, and no short path has a step that is harder than the hardest of the usual one. Times are CPU seconds on one slow core.

{lists}

To write this page again:

    scripts/report_solutions.py {names}
"""


@dataclass(frozen=True)
class Measured:
    """What a path asks of a reader, and the CPU seconds in which it was found."""

    hard_steps: int
    nodes: int
    hardest: float
    seconds: float

    def __str__(self) -> str:
        return f"{self.hard_steps} hard steps, {self.nodes:,} nodes, up to {self.hardest}"


def run(trawl: str, arguments: list[str], text: str) -> str:
    return subprocess.run(
        [trawl, *arguments], input=text, stdout=subprocess.PIPE, encoding="utf-8", cwd=ROOT, check=True
    ).stdout


def measure(trawl: str, puzzle: str, options: list[str]) -> Measured:
    before = os.times()
    text = run(trawl, ["solve", "--format=json", *options], puzzle)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    path = json.loads(text)
    if not run(trawl, ["verify"], text).endswith("solution: 1 of 1\n"):
        raise SystemExit(f"the path of {puzzle} does not reach the solution")
    return Measured(path["hard_steps"], path["nodes"], path["ratings"]["er"], seconds)


def outline(name: str, post: str) -> str:
    steps = re.findall(r"^\[b\](\d+\. .*?)(?: in r.*?)? => (.*)\[/b\]$", post, re.MULTILINE)
    lines = [
        f"{step}: `{effects}`" if len(effects) < 50 else f"{step}: many eliminations"
        for step, effects in steps
    ]
    return f"### {name}\n\nThese are its steps, apart from basics:\n\n" + "\n".join(lines)


def of_list(trawl: str, path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    puzzles = random.Random(1).sample([line[:81] for line in lines if len(line) >= 81], SAMPLE)
    usual, short = ([measure(trawl, puzzle, options) for puzzle in puzzles] for options in (USUAL, SHORT))
    if any(own.hardest > other.hardest for own, other in zip(short, usual, strict=True)):
        raise SystemExit(f"a short path of {path.name} is harder than the usual one")
    row = [path.stem]
    for field in ["hard_steps", "nodes"]:
        before, after = (mean(getattr(each, field) for each in paths) for paths in (usual, short))
        row += [f"{before:.1f}", f"{after:.1f} (**{after / before:.0%}**)"]
    seconds = [each.seconds for each in short]
    return [*row, f"{mean(seconds):.1f}", f"{max(seconds):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path, help="files with a puzzle at the start of each line")
    parser.add_argument("--trawl", default="trawl", help="the program")
    arguments = parser.parse_args()
    trawl = arguments.trawl
    examples = (ROOT / "datasets/examples.csv").read_text(encoding="utf-8").splitlines()
    puzzles = {label: puzzle for puzzle, label, *_ in (line.split(",") for line in examples)}
    (ROOT / "reports/solutions").mkdir(exist_ok=True)
    famous, outlines = [], []
    for label, name in FAMOUS.items():
        post = run(trawl, ["solve", "--format=post", *SHORT], f"{puzzles[label]} # {name}\n")
        (ROOT / f"reports/solutions/{label}.bbcode").write_text(post, encoding="utf-8")
        paths = [str(measure(trawl, puzzles[label], options)) for options in (USUAL, SHORT, MINED)]
        famous.append([f"[{name}](solutions/{label}.bbcode)", *paths])
        outlines.append(outline(name, post))
    header = ["list", "hard steps, usual", "short", "nodes, usual", "short", "mean time", "longest"]
    text = REPORT.format(
        famous=markdown(["puzzle", "usual", "`--short`", "with the mined frames"], famous),
        outlines="\n\n".join(outlines),
        sample=SAMPLE,
        lists=markdown(header, [of_list(trawl, path) for path in arguments.lists]),
        names=" ".join(path.name for path in arguments.lists),
    )
    (ROOT / "reports/solutions.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
