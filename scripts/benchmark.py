#!/usr/bin/env python3
"""Times `trawl scan` beside the baseline on a file of puzzles, and prints the ratios.

The baseline is the `sudoku` crate, built for this processor, merely proving each puzzle unique. Both
get the same seeded random morphs of the file's puzzles. Run it while nothing else runs.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCANS = {
    "default": [],
    "--skip rank0": ["--skip", "rank0"],
    "uniqueness and basics": ["--skip", "exocet,loop,rank0,symmetry,tridagon"],
}


def run(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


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


def timed(*command: str | Path) -> tuple[float, float]:
    """CPU time, user and system, and time on the clock."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run(*command)
    after, end = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, end - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="puzzles, in any form that trawl reads")
    parser.add_argument("--seed", type=int, default=1, help="for the morphs")
    parser.add_argument("--as-is", action="store_true", help="do not morph the puzzles")
    parser.add_argument("--rounds", type=int, default=3, help="the least time of so many counts")
    parser.add_argument("--trawl", type=Path, help="the binary to time [default: build it]")
    parser.add_argument("--baseline", type=Path, help="the baseline's binary [default: build it]")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    trawl = options.trawl or build(ROOT, dict(os.environ))
    native = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
    baseline = options.baseline or build(ROOT / "benches" / "baseline", native)
    with tempfile.TemporaryDirectory() as folder:
        table, listing = Path(folder, "table.parquet"), Path(folder, "puzzles.txt")
        run(trawl, "scan", options.file.absolute(), "-o", table, *SCANS["uniqueness and basics"])
        select = "select puzzle from puzzles where status = 'ok'"
        puzzles = run(trawl, "query", table, select, "--format", "csv").split()[1:]
        if not puzzles:
            sys.exit(f"{options.file}: no puzzle has exactly one solution")
        chance = random.Random(options.seed)
        listing.write_text("".join((one if options.as_is else morph(one, chance)) + "\n" for one in puzzles))

        scan = [trawl, "scan", listing, "-o", table, "--threads"]
        commands = {"baseline": [baseline, listing]} | {
            name: [*scan, "1", *more] for name, more in SCANS.items()
        }
        commands["default, two threads"] = [*scan, "2"]
        rounds = [
            {name: timed(*command) for name, command in commands.items()} for _ in range(options.rounds)
        ]

    cpu, clock = ({name: min(times[name][kind] for times in rounds) for name in commands} for kind in (0, 1))
    print(f"{options.file.name}: {len(puzzles):,} puzzles\n{'':24}{'µs a puzzle':>12}{'× baseline':>12}")
    for name, seconds in cpu.items():
        print(f"{name:24}{seconds / len(puzzles) * 1e6:12.1f}{seconds / cpu['baseline']:12.2f}")
    print(f"Two threads are {clock['default'] / clock['default, two threads']:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
