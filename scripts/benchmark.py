#!/usr/bin/env python3
"""Times trawl beside its peers, and prints the table with which docs/performance.md ends.

A unit is the time that the baseline, the `sudoku` crate built for this processor, takes to prove one
of the hardest puzzles unique. All times are CPU time on one thread, start-up included, on seeded
random morphs of a seeded sample. Run it while nothing else runs.
"""

import argparse
import json
import math
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUZZLE = re.compile(r"(?<![\d.])[\d.]{81}(?![\d.])")
# Equal parts of these two lists.
HARDEST = "forum-1905-11plus + eleven-26370"
ELEVEN, ORDINARY, MITH = "eleven-26370", "controlled-bias", "te3-mith-1000"
BASELINE_PUZZLES = 500
SLOWEST_SECONDS = 0.1

Command = list[str | Path]


@dataclass(frozen=True)
class Row:
    work: str
    source: str
    count: int
    peer: str = ""
    # The peer's units as they were once measured. docs/performance.md says how.
    recorded: float | None = None


DEFAULT_SCAN = Row("scan", HARDEST, 3000)
ROWS = [
    DEFAULT_SCAN,
    Row("scan --skip rank0", HARDEST, 4000),
    Row("scan --skip exocet,loop,rank0,symmetry,tridagon", HARDEST, 4000),
    Row("scan --only exocet", HARDEST, 4000, "skmpp2", 2.05),
    Row("scan --only loop", HARDEST, 4000, "skmpp2", 1.45),
    Row("scan --findings findings.parquet", HARDEST, 800),
    Row("scan", ORDINARY, 800),
    Row("scan --skip exocet,loop,rank0,symmetry,tridagon --with kin", HARDEST, 4000),
    Row("scan --with floors", HARDEST, 500),
    Row("scan --with floors-5", HARDEST, 200),
    Row("scan --patterns examples/frames.toml", HARDEST, 300),
    Row("scan --with impossible", HARDEST, 1000),
    Row("scan --only tridagon --with te-depth", ELEVEN, 600),
    Row("scan --only tridagon --with te-depth", MITH, 25),
    Row("mine", HARDEST, 50),
    Row("mine --digits 3", HARDEST, 200),
    Row("mine --digits 5", HARDEST, 6),
    Row("mine --kind impossible", MITH, 200),
    Row("rate", ORDINARY, 1500, "skfr", 20),
    Row("rate", "blue-780", 200),
    Row("rate", ELEVEN, 100, "skfr", 6700),
    Row("rate --scale braids", ORDINARY, 3000, "SHC", 140),
    Row("rate --scale braids", "extreme-36-b", 8),
    Row("rate --scale braids", ELEVEN, 80, "SHC", 18_000),
    Row("rate --scale braids", "coloin-443-bxb", 8, "SHC", 480_000),
    Row("rate --scale braids", "te3-140-bxbb", 10, "SHC", 6200),
    Row("rate --scale whips", ORDINARY, 3000),
    Row("rate --scale whips", "extreme-36-b", 1),
    Row("rate --scale tridagon-level", MITH, 100),
    Row("rate --scale tridagon-level --groups", MITH, 100),
    Row("rate --scale impossible-level", MITH, 100),
    Row("rate --scale impossible-level --patterns datasets/impossible.toml", MITH, 10),
    Row("rate --scale impossible-level --all-impossible 1", MITH, 10),
    Row("canonical", HARDEST, 8000),
    Row("canonical --solution", ELEVEN, 3000),
    Row("generate", "", 1000, "sudoku"),
    Row("generate --shape rotational", "", 1000, "sudoku"),
]


def run(*command: str | Path, folder: Path | None = None, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def timed(command: Command, folder: Path) -> tuple[float, float]:
    """CPU time, user and system, and time on the clock."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run(*command, folder=folder)
    after, end = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, end - start


def build(package: Path, environment: dict[str, str]) -> Path:
    print(f"building {package}", file=sys.stderr)
    arguments = ["--release", "--locked", "--message-format=json", f"--manifest-path={package}/Cargo.toml"]
    messages = map(json.loads, run("cargo", "build", *arguments, environment=environment).splitlines())
    return Path([message["executable"] for message in messages if message.get("executable")][-1])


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
    return [match[0] for match in found if match] or sys.exit(f"{file}: no line has a puzzle of 81 cells")


def write(file: Path, puzzles: list[str]) -> Path:
    file.write_text("".join(puzzle + "\n" for puzzle in puzzles))
    return file


def find(data: Path, source: str) -> list[Path]:
    """The lists of a row, or nothing if one of them is missing."""
    files = [min(data.rglob(f"{name}.txt"), default=None) for name in source.split(" + ")]
    return [] if None in files else [file for file in files if file]


def sample(lists: list[list[str]], count: int, seed: int) -> list[str]:
    """As many morphs from each list."""
    chance = random.Random(seed)
    each = min(math.ceil(count / len(lists)), *map(len, lists))
    return [morph(puzzle, chance) for puzzles in lists for puzzle in chance.sample(puzzles, each)]


def ours(trawl: Path, row: Row, listing: Path, count: int, threads: int = 1) -> Command:
    words = [
        ROOT / word if word.startswith(("examples/", "datasets/")) else word for word in row.work.split()
    ]
    command: Command = [trawl, *words, f"--threads={threads}"]
    if not row.source:
        return [*command, f"--count={count}", "--seed=1"]
    return [*command, listing, *(["-o", "table.parquet", "--force"] if words[0] == "scan" else [])]


def time_shc(jar: Path, rating: Command, listing: Path) -> float:
    """SHC's CPU time for a list, which it must rate as our command does."""
    depths, lengths = zip(*map(str.split, run(*rating).splitlines()), strict=True)
    scale = {"2": "BxB", "3": "BxBB"}.get(max(depths), "B")
    # SHC gives up past a length that it must be told.
    options: Command = ["-max-length", max(lengths, key=int), "-input", listing, "-output", "shc.txt"]
    seconds, _ = timed(["java", "-jar", jar, scale, *options], listing.parent)
    _title, *lines = listing.with_name("shc.txt").read_text().splitlines()
    listing.with_name("shc.txt").unlink()
    if lines != list(lengths):
        sys.exit(f"SHC gives other {scale} ratings")
    return seconds


def figure(value: float) -> str:
    """To two digits, which is all that a run is good for."""
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.{max(0, 1 - math.floor(math.log10(rounded)))}f}"


def line(row: Row, count: int, units: float, peer_units: float | None) -> str:
    theirs = peer_units or row.recorded
    peer = ["", "", ""]
    if theirs:
        peer = [row.peer if peer_units else f"{row.peer}, recorded", figure(theirs), figure(theirs / units)]
    source = "hardest" if row.source == HARDEST else row.source
    return "| " + " | ".join([f"`{row.work}`", source, f"{count:,}", figure(units), *peer]) + " |"


def print_table(options: argparse.Namespace, trawl: Path, baseline: Path, folder: Path) -> None:
    yardstick = Row("", HARDEST, BASELINE_PUZZLES)
    wanted = [row for row in ROWS if options.only in row.work]
    if not wanted:
        sys.exit(f"no row's work has {options.only!r} in it")
    sources = dict.fromkeys(row.source for row in [yardstick, *wanted] if row.source)
    lists = {source: [read(file) for file in find(options.data, source)] for source in sources}
    if not lists[HARDEST]:
        sys.exit(f"{options.data}: the unit needs {HARDEST.replace(' + ', '.txt and ')}.txt")
    for source in (source for source in sources if not lists[source]):
        print(f"{options.data} has no {source}.txt, so its rows are left out", file=sys.stderr)
    rows = [row for row in wanted if not row.source or lists[row.source]]

    counts, listings = {}, {}
    for index, row in enumerate([yardstick, *rows]):
        counts[row], listings[row] = math.ceil(row.count * options.scale), folder / f"{index}.txt"
        if row.source:
            puzzles = sample(lists[row.source], counts[row], options.seed)
            counts[row] = len(puzzles)
            write(listings[row], puzzles)

    commands: dict[tuple[Row, str], Command] = {}
    for row in rows:
        commands[row, "ours"] = ours(trawl, row, listings[row], counts[row])
        if row == DEFAULT_SCAN:
            commands[row, "two threads"] = ours(trawl, row, listings[row], counts[row], threads=2)
        if row.peer == "sudoku":
            option = "--generate-rotational" if "rotational" in row.work else "--generate"
            commands[row, "peer"] = [baseline, option, str(counts[row])]

    def unit() -> float:
        seconds.append(timed([baseline, listings[yardstick]], folder)[0] / counts[yardstick])
        return seconds[-1]

    # A shared machine's speed drifts within seconds, so the unit is taken before and after every run.
    seconds: list[float] = []
    runs: dict[tuple[Row, str], list[tuple[float, float]]] = {key: [] for key in commands}
    before = unit()
    for (row, who), command in [*commands.items()] * options.rounds:
        (cpu, clock), after = timed(command, folder), unit()
        runs[row, who].append((cpu / counts[row] / ((before + after) / 2), clock))
        before = after
    units = {key: statistics.median(units for units, _ in times) for key, times in runs.items()}
    for row in (row for row in rows if row.peer == "SHC" and options.shc):
        cpu = time_shc(options.shc.absolute(), commands[row, "ours"], listings[row])
        units[row, "peer"] = cpu / counts[row] / statistics.median(seconds)

    print("| Work | List | Puzzles | Units | Peer | Its units | Times as fast |")
    print("|---|---|---:|---:|---|---:|---:|")
    for row in rows:
        print(line(row, counts[row], units[row, "ours"], units.get((row, "peer"))))
    print(f"\nA unit was {statistics.median(seconds) * 1e6:.0f} µs.", end="")
    if DEFAULT_SCAN in rows:
        one, two = (min(clock for _, clock in runs[DEFAULT_SCAN, who]) for who in ["ours", "two threads"])
        print(
            f" By the clock, the default scan was {one / two:.1f} times as fast on two threads as on one.",
            end="",
        )
    print()


def check_slowest(trawl: Path, files: list[Path], folder: Path) -> None:
    """A batch that is scanned within the limit holds no puzzle that takes longer. A slower one is halved."""
    puzzles, size, done = [puzzle for file in files for puzzle in read(file)], 100, 0
    while batch := puzzles[done : done + size]:
        listing = write(folder / "batch.txt", batch)
        seconds, _ = timed(ours(trawl, DEFAULT_SCAN, listing, len(batch)), folder)
        if seconds <= SLOWEST_SECONDS:
            done += len(batch)
            size += size // 4 + 1 if seconds < 0.6 * SLOWEST_SECONDS else 0
        elif len(batch) > 1:
            size = len(batch) // 2
        else:
            sys.exit(f"{batch[0]} takes {seconds * 1e3:.0f} ms")
    print(f"None of {len(puzzles):,} puzzles takes over {SLOWEST_SECONDS * 1e3:.0f} ms, start-up included.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("data", type=Path, nargs="?", help="a folder with the table's lists, each as NAME.txt")
    job.add_argument(
        "--slowest",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="make no table, but check that no puzzle of these lists takes over 100 ms in the default scan",
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="only the rows whose work has this in it")
    parser.add_argument("--scale", type=float, default=1, help="take so many times as many puzzles")
    parser.add_argument("--rounds", type=int, default=2, help="the median of so many runs counts")
    parser.add_argument("--seed", type=int, default=1, help="for the samples and their morphs")
    parser.add_argument("--trawl", type=Path, help="the binary to time [default: build it]")
    parser.add_argument("--baseline", type=Path, help="the baseline's binary [default: build it]")
    parser.add_argument("--shc", type=Path, metavar="SHC.jar", help="time SHC too, once; it takes minutes")
    options = parser.parse_args()
    if options.rounds < 1 or not 0 < options.scale < math.inf:
        parser.error("--rounds and --scale must be above 0")
    for path in [options.data, options.trawl, options.baseline, options.shc, *(options.slowest or [])]:
        if path and not path.exists():
            parser.error(f"there is no {path}")

    trawl = (options.trawl or build(ROOT, dict(os.environ))).absolute()
    with tempfile.TemporaryDirectory() as folder:
        if options.slowest:
            check_slowest(trawl, options.slowest, Path(folder))
        else:
            native = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
            baseline = options.baseline or build(ROOT / "benches" / "baseline", native)
            print_table(options, trawl, baseline.absolute(), Path(folder))


if __name__ == "__main__":
    main()
