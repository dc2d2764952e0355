#!/usr/bin/env python3
"""Times trawl beside its peers, and prints the tables with which docs/performance.md ends.

A unit is the time that the baseline, the `sudoku` crate built for this processor, takes to prove one
of the hardest puzzles unique. All times are CPU time on one thread, start-up included, on seeded
random morphs of a seeded sample. Run it while nothing else runs.
"""

import argparse
import json
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bench_lists import find, read, sample, write
from bench_peers import (
    CRATE,
    LISTING,
    PEERS,
    PRINTED,
    SHC,
    SKFR,
    SKMPP2_EXOCETS,
    SKMPP2_LOOPS,
    TDOKU,
    Command,
    Peer,
    generator,
    lines,
)

ROOT = Path(__file__).resolve().parent.parent
# Equal parts of these two lists.
HARDEST = "forum-1905-11plus + eleven-26370"
ELEVEN, ORDINARY, MITH = "eleven-26370", "controlled-bias", "te3-mith-1000"
SLOWEST_SECONDS = 0.1
UNIQUENESS = "scan --skip exocet,loop,rank0,symmetry,tridagon"


@dataclass(frozen=True)
class Row:
    work: str
    source: str
    count: int
    peer: Peer | None = None


YARDSTICK = Row("", HARDEST, 500)
DEFAULT_SCAN = Row("scan", HARDEST, 3000)
ROWS = [
    DEFAULT_SCAN,
    Row("scan --skip rank0", HARDEST, 4000),
    Row(UNIQUENESS, HARDEST, 4000),
    Row("scan --only exocet", HARDEST, 4000),
    Row("scan --only loop", HARDEST, 4000),
    Row("scan --findings findings.parquet", HARDEST, 800),
    Row("scan", ORDINARY, 2000),
    Row("scan", "top1465", 1465),
    Row(f"{UNIQUENESS} --with kin", HARDEST, 4000),
    Row("scan --with floors", HARDEST, 500),
    Row("scan --with floors-5", HARDEST, 200),
    Row("scan --patterns examples/frames.toml", HARDEST, 300),
    Row("scan --with impossible", HARDEST, 1000),
    Row("scan --only tridagon --with te-depth", ELEVEN, 600),
    Row("scan --only tridagon --with te-depth", MITH, 25),
    Row("mine", HARDEST, 50),
    Row("mine", ELEVEN, 50),
    Row("mine --digits 3", HARDEST, 200),
    Row("mine --digits 5", HARDEST, 6),
    Row("mine --kind impossible", MITH, 200),
    Row("rate", ORDINARY, 1500),
    Row("rate", "blue-780", 200),
    Row("rate", ELEVEN, 100),
    Row("rate --scale braids", ORDINARY, 3000),
    Row("rate --scale braids", "extreme-36-b", 8),
    Row("rate --scale braids", ELEVEN, 80),
    Row("rate --scale braids", "coloin-443-bxb", 8),
    Row("rate --scale braids", "te3-140-bxbb", 10),
    Row("rate --scale whips", ORDINARY, 3000),
    Row("rate --scale whips", "extreme-36-b", 1),
    Row("rate --scale tridagon-level", MITH, 100),
    Row("rate --scale tridagon-level --groups", MITH, 100),
    Row("rate --scale impossible-level", MITH, 100),
    Row("rate --scale impossible-level --patterns datasets/impossible.toml", MITH, 10),
    Row("rate --scale impossible-level --all-impossible 1", MITH, 10),
    Row("solve --short", "blue-780", 20),
    Row("canonical", HARDEST, 8000),
    Row("canonical --solution", ELEVEN, 3000),
]
# The peers are slow, so these samples are smaller.
RACES = [
    Row(UNIQUENESS, HARDEST, 2000, TDOKU),
    Row("scan", HARDEST, 2000, TDOKU),
    Row("scan --only exocet", HARDEST, 2000, SKMPP2_EXOCETS),
    Row("scan --only loop", HARDEST, 2000, SKMPP2_LOOPS),
    Row("rate", ORDINARY, 500, SKFR),
    Row("rate", ELEVEN, 10, SKFR),
    Row("rate --scale braids", ORDINARY, 200, SHC),
    Row("rate --scale braids", ELEVEN, 6, SHC),
    Row("rate --scale braids", "te3-140-bxbb", 2, SHC),
    Row("generate", "", 1000, generator("--generate")),
    Row("generate --shape rotational", "", 1000, generator("--generate-rotational")),
]


def run(*command: str | Path, folder: Path | None = None, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def timed(command: Command, folder: Path) -> tuple[float, float]:
    """CPU time, user and system, and time on the clock."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    with (folder / LISTING).open() as listing, (folder / PRINTED).open("w") as printed:
        done = subprocess.run(
            command, stdin=listing, stdout=printed, stderr=subprocess.PIPE, text=True, cwd=folder, check=False
        )
    after, end = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, end - start


def build(package: Path, environment: dict[str, str]) -> Path:
    print(f"building {package}", file=sys.stderr)
    arguments = ["--release", "--locked", "--message-format=json", f"--manifest-path={package}/Cargo.toml"]
    messages = map(json.loads, run("cargo", "build", *arguments, environment=environment).splitlines())
    return Path([message["executable"] for message in messages if message.get("executable")][-1])


def ours(trawl: Path, row: Row, count: int, threads: int = 1) -> Command:
    words = [
        ROOT / word if word.startswith(("examples/", "datasets/")) else word for word in row.work.split()
    ]
    command: Command = [trawl, *words, f"--threads={threads}"]
    if not row.source:
        return [*command, f"--count={count}", "--seed=1"]
    return [*command, LISTING, *(["-o", "table.parquet", "--force"] if words[0] == "scan" else [])]


class Bench:
    """The samples, each in a folder of its own, and the unit in which work on them is timed."""

    def __init__(self, options: argparse.Namespace, rows: list[Row], baseline: Path, folder: Path) -> None:
        sources = dict.fromkeys(row.source for row in [YARDSTICK, *rows] if row.source)
        lists = {source: [read(file) for file in find(options.data, source)] for source in sources}
        if not lists[HARDEST]:
            sys.exit(f"{options.data}: the unit needs {HARDEST.replace(' + ', '.txt and ')}.txt")
        for source in (source for source in sources if not lists[source]):
            print(f"{options.data} has no {source}.txt, so its rows are left out", file=sys.stderr)
        self.rows = [row for row in rows if not row.source or lists[row.source]]
        self.counts: dict[Row, int] = {}
        self.folders: dict[Row, Path] = {}
        for index, row in enumerate([YARDSTICK, *self.rows]):
            count = math.ceil(row.count * options.scale)
            puzzles = sample(lists[row.source], count, options.seed) if row.source else []
            self.counts[row], self.folders[row] = len(puzzles) or count, folder / str(index)
            self.folders[row].mkdir()
            write(self.folders[row] / LISTING, puzzles)
        self.baseline = baseline
        self.units = [self.unit()]

    def unit(self) -> float:
        return timed([self.baseline, LISTING], self.folders[YARDSTICK])[0] / self.counts[YARDSTICK]

    def time(self, row: Row, command: Command) -> tuple[float, float]:
        """Units for a puzzle, and seconds on the clock for all."""
        cpu, clock = timed(command, self.folders[row])
        # A shared machine's speed drifts within seconds, so the unit is taken before and after every run.
        self.units.append(self.unit())
        return cpu / self.counts[row] / statistics.mean(self.units[-2:]), clock


def figure(value: float) -> str:
    """To two digits, which is all that a run is good for."""
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.{max(0, 1 - math.floor(math.log10(rounded)))}f}"


def print_row(bench: Bench, row: Row, *cells: str) -> None:
    source = "hardest" if row.source == HARDEST else row.source
    print("| " + " | ".join([f"`{row.work}`", source, f"{bench.counts[row]:,}", *cells]) + " |", flush=True)


def print_figures(bench: Bench, rows: list[Row], trawl: Path, rounds: int) -> None:
    runs: dict[tuple[Row, int], list[tuple[float, float]]] = {}
    for row in rows * rounds:
        for threads in [1, 2] if row == DEFAULT_SCAN else [1]:
            times = bench.time(row, ours(trawl, row, bench.counts[row], threads))
            runs.setdefault((row, threads), []).append(times)
    print("| Work | List | Puzzles | Units |\n|---|---|---:|---:|")
    for row in rows:
        print_row(bench, row, figure(statistics.median(units for units, _ in runs[row, 1])))
    if DEFAULT_SCAN in rows:
        one, two = (min(clock for _, clock in runs[DEFAULT_SCAN, threads]) for threads in [1, 2])
        print(f"\nBy the clock, the default scan was {one / two:.1f} times as fast on two threads as on one.")
    print()


def our_lines(trawl: Path, peer: Peer, folder: Path) -> list[str]:
    if not peer.column:
        return lines(folder / PRINTED)
    exported = run(
        trawl, "export", "table.parquet", "--format=csv", f"--columns={peer.column}", folder=folder
    )
    return exported.splitlines()[1:]


def agreement(peer: Peer, printed: list[str], folder: Path) -> str:
    """For how many puzzles the peer's answer is ours."""
    if not peer.answers:
        return ""
    puzzles = lines(folder / LISTING)
    answers = peer.answers(folder, puzzles)
    if len(answers) != len(puzzles):
        sys.exit(f"{peer.name} gave {len(answers)} answers for {len(puzzles)} puzzles")
    both = zip(puzzles, map(peer.part, printed), answers, strict=True)
    differing = [(puzzle, our, their) for puzzle, our, their in both if our != their]
    if differing and peer.is_exact:
        puzzle, our, their = differing[0]
        sys.exit(f"for {puzzle} trawl gives {our!r}, but {peer.name} gives {their!r}")
    return f"{len(puzzles) - len(differing):,}"


def race(bench: Bench, row: Row, peer: Peer, program: Path, trawl: Path, rounds: int) -> None:
    """A peer can take minutes, so it runs once."""
    folder, command = bench.folders[row], ours(trawl, row, bench.counts[row])
    units = statistics.median(bench.time(row, command)[0] for _ in range(rounds))
    printed = our_lines(trawl, peer, folder)
    theirs, _ = bench.time(row, peer.command(program, printed))
    same = agreement(peer, printed, folder)
    if peer.repeated:
        # The repeat is at most half of the work, but a tiny sample is all start-up.
        theirs = max(theirs - bench.time(row, [program, *peer.repeated])[0], theirs / 2)
    print_row(bench, row, figure(units), peer.name, figure(theirs), figure(theirs / units), same)


def print_tables(options: argparse.Namespace, trawl: Path, baseline: Path, folder: Path) -> None:
    programs = {name: path.absolute() for name in PEERS if (path := getattr(options, name.lower()))}
    programs[CRATE] = baseline
    races = [row for row in RACES if row.peer and row.peer.name in programs]
    wanted = [row for row in ROWS + races if options.only in row.work]
    if not wanted:
        sys.exit(f"no row's work has {options.only!r} in it")
    bench = Bench(options, wanted, baseline, folder)
    print_figures(bench, [row for row in bench.rows if not row.peer], trawl, options.rounds)
    if any(row.peer for row in bench.rows):
        print("| Work | List | Puzzles | Units | Peer | Its units | Times as fast | Same answer |")
        print("|---|---|---:|---:|---|---:|---:|---:|")
        for row in bench.rows:
            if row.peer:
                race(bench, row, row.peer, programs[row.peer.name], trawl, options.rounds)
        print()
    print(f"A unit was {statistics.median(bench.units) * 1e6:.0f} µs.")


def check_slowest(trawl: Path, files: list[Path], folder: Path) -> None:
    """A batch that is scanned within the limit holds no puzzle that takes longer. A slower one is halved."""
    puzzles, size, done = [puzzle for file in files for puzzle in read(file)], 100, 0
    while batch := puzzles[done : done + size]:
        write(folder / LISTING, batch)
        seconds, _ = timed(ours(trawl, DEFAULT_SCAN, len(batch)), folder)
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
    peers = parser.add_argument_group(
        "peers", "Each is timed on the same puzzles, and its answers are compared."
    )
    for name, what in PEERS.items():
        peers.add_argument(f"--{name.lower()}", type=Path, metavar="PATH", help=what)
    options = parser.parse_args()
    if options.rounds < 1 or not 0 < options.scale < math.inf:
        parser.error("--rounds and --scale must be above 0")
    programs = [options.trawl, options.baseline, *(getattr(options, name.lower()) for name in PEERS)]
    for path in [options.data, *programs, *(options.slowest or [])]:
        if path and not path.exists():
            parser.error(f"there is no {path}")

    trawl = (options.trawl or build(ROOT, dict(os.environ))).absolute()
    with tempfile.TemporaryDirectory() as folder:
        if options.slowest:
            check_slowest(trawl, options.slowest, Path(folder))
        else:
            native = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
            baseline = options.baseline or build(ROOT / "benches" / "baseline", native)
            print_tables(options, trawl, baseline.absolute(), Path(folder))


if __name__ == "__main__":
    main()
