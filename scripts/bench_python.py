#!/usr/bin/env python3
"""Times `sudoku_trawl.scan` beside `trawl scan` on a file of puzzles, and prints the ratios.

Both should be release builds of one commit. Python's time includes making the DataFrame, and leaves
out starting the interpreter and importing polars. Run it while nothing else runs.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import sudoku_trawl


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """CPU time, of this process and its children, and time on the clock."""
    cpu, clock = sum(os.times()[:4]), time.perf_counter()
    work()
    return sum(os.times()[:4]) - cpu, time.perf_counter() - clock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a puzzle to a line")
    parser.add_argument("--trawl", default="target/release/trawl", help="the binary to time")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--skip", action="append", default=[], metavar="FAMILY")
    parser.add_argument("--rounds", type=int, default=5, help="the median ratio of so many counts")
    options = parser.parse_args()
    lines = options.file.read_text(encoding="utf-8").splitlines()

    def scan(puzzles: Path | list[str]) -> object:
        return sudoku_trawl.scan(puzzles, threads=options.threads, skip=options.skip)

    with tempfile.TemporaryDirectory() as folder:
        command = [options.trawl, "scan", options.file, "-o", Path(folder, "table.parquet")]
        command += [f"--threads={options.threads}", *(f"--skip={family}" for family in options.skip)]
        ways: dict[str, Callable[[], object]] = {
            "the command": lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL),
            "Python, the file": lambda: scan(options.file),
            "Python, a list": lambda: scan(lines),
        }
        rounds = [{name: timed(work) for name, work in ways.items()} for _ in range(options.rounds)]

    print(f"{len(lines):,} lines\n{'':18}{'seconds':>9}{'× CPU':>9}{'× clock':>9}")
    for name in ways:
        cpu, clock = (
            statistics.median(times[name][kind] / times["the command"][kind] for times in rounds)
            for kind in (0, 1)
        )
        seconds = statistics.median(times[name][1] for times in rounds)
        print(f"{name:18}{seconds:9.2f}{cpu:9.3f}{clock:9.3f}")


if __name__ == "__main__":
    main()
