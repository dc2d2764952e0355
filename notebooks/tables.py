"""What the notebooks share: running trawl, and opening its tables in polars."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import polars as pl

# Removed when the kernel stops.
SCRATCH = tempfile.TemporaryDirectory()


def trawl(*arguments: str, stdin: str = "") -> str:
    """The output of the binary that TRAWL names, or else of the one on PATH."""
    command = [os.environ.get("TRAWL", "trawl"), *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def scan(*arguments: str, stdin: str = "") -> str:
    """The path of a new, temporary table."""
    table = os.path.join(tempfile.mkdtemp(dir=SCRATCH.name), "puzzles.parquet")
    trawl("scan", *arguments, "-o", table, stdin=stdin)
    return table


def read(table: str) -> pl.LazyFrame:
    """A table or a folder of parts, once trawl has checked that it is ours and whole."""
    trawl("export", table, "--limit", "0")
    path = Path(table)
    parts = sorted(path.glob("[!.]*.parquet")) if path.is_dir() else [path]
    parts = [
        part for part in parts if json.loads(pl.read_parquet_metadata(part)["trawl"])["table"] == "puzzles"
    ]
    return pl.scan_parquet(parts, glob=False)
