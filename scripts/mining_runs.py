"""Runs trawl for report_mining.py and report_levels.py, and keeps what it has worked out."""

import hashlib
import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet  # type: ignore[import-untyped]

Json = dict[str, Any]

NO_DETECTOR = ["--skip", "exocet,loop,rank0,symmetry,tridagon"]


def entry(shape: Json, **more: str) -> str:
    """A mined shape as a pattern file has it."""
    fields = {"name": shape["name"], **more, "kind": shape["kind"], "digits": shape["digits"]}
    fields |= {key: shape[key] for key in ["max_missing"] if key in shape}
    fields |= {key: " ".join(shape[key]) for key in ("houses", "cells") if shape[key]}
    return "[[pattern]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())


@dataclass
class Trawl:
    binary: str
    work: Path
    threads: int

    def __post_init__(self) -> None:
        self.version = subprocess.run([self.binary, "--version"], capture_output=True, check=True).stdout

    def file(self, text: str, ending: str) -> Path:
        path = self.work / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.{ending}"
        path.write_text(text, encoding="utf-8")
        return path

    def listing(self, puzzles: Iterable[str]) -> Path:
        return self.file("".join(f"{puzzle}\n" for puzzle in puzzles), "txt")

    def patterns(self, shapes: Iterable[Json]) -> Path:
        return self.file("\n".join(map(entry, shapes)), "toml")

    def run(self, ending: str, *arguments: str | Path) -> Path:
        """The file that a command writes. A command is known again by its words and its files' contents."""
        key = [each.read_bytes() if isinstance(each, Path) else each for each in arguments]
        output = self.work / f"{hashlib.sha256(self.version + repr(key).encode()).hexdigest()[:16]}.{ending}"
        if not output.exists():
            print("trawl", *arguments, file=sys.stderr)
            threads = [f"--threads={self.threads}"] * (arguments[0] != "patterns")
            command = [self.binary, *arguments, *threads, "-o", output]
            done = subprocess.run(command, capture_output=True, check=False)
            if done.returncode != 0 or b"not rated" in done.stderr:
                raise SystemExit(done.stderr.decode())
        return output

    def scan(self, puzzles: Path, *options: str | Path) -> list[Json]:
        rows: list[Json] = pyarrow.parquet.read_table(
            self.run("parquet", "scan", puzzles, *options)
        ).to_pylist()
        if any(row["status"] != "ok" or row["message"] for row in rows):
            raise SystemExit(f"{puzzles}: a puzzle was not searched in full")
        return rows

    def mine(self, puzzles: Sequence[str], *options: str | Path) -> Json:
        mined: Json = json.loads(self.run("json", "mine", self.listing(puzzles), *options).read_bytes())
        if mined["cut"] or any(shape["undecided"] for shape in mined["shapes"]):
            raise SystemExit(f"mine {' '.join(map(str, options))}: a puzzle was not searched in full")
        return mined

    def apart(self, puzzles: Sequence[str], known: Sequence[str]) -> list[str]:
        """One puzzle of each kin group that has none of the known ones."""
        kept = self.run("txt", "dedupe", self.listing(puzzles), "--kin", "--subtract", self.listing(known))
        return kept.read_text().split()

    def has(self, puzzles: Sequence[str], shapes: Sequence[Json]) -> list[list[bool]]:
        """For each puzzle, whether it has each shape."""
        rows = self.scan(self.listing(puzzles), *NO_DETECTOR, "--patterns", self.patterns(shapes))
        return [[row[f"has_{shape['name']}"] for shape in shapes] for row in rows]

    def show(self, ending: str, puzzles: Sequence[str], shapes: Sequence[Json]) -> Path:
        """Every frame of these shapes."""
        options: list[str | Path] = ["--patterns", self.patterns(shapes), "--pattern=file_frame", "--all"]
        return self.run(ending, "show", self.listing(puzzles), *options)

    def frames(self, puzzles: Sequence[str], shapes: Sequence[Json]) -> list[Json]:
        """For each puzzle, its position and its findings of these shapes."""
        return [json.loads(line) for line in self.show("json", puzzles, shapes).read_bytes().splitlines()]
