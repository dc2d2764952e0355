"""`mine`, and the shapes that it finds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from . import _native
from ._call import File, Puzzles, inputs, settle, several, span
from ._findings import Finding, Findings
from ._native import Position

# The fields of a shape that become columns as they are.
COLUMNS = {
    "rank": pl.Int64(),
    "name": pl.String(),
    "digits": pl.Int64(),
    "houses": pl.List(pl.String()),
    "cells": pl.List(pl.String()),
    "smallest_in": pl.Int64(),
    "puzzles": pl.Int64(),
    "adds": pl.Int64(),
    "undecided": pl.Int64(),
    "without_named": pl.Int64(),
    "beyond_named": pl.Int64(),
}


@dataclass(frozen=True, eq=False, repr=False)
class Mined:
    """What `mine` found. `print` gives the summary that the command prints.

    Attributes:
        shapes: A row for each leading shape, by rank. `share` is the share of the puzzles that have it,
            and `against_share` is the same for the second collection, or null if there was none.
        patterns: The same shapes as dicts, for the keyword `patterns` of `scan` and `show`.
        examples: The clearest occurrence of each shape. Jupyter draws them.
        puzzles: How many puzzles were mined.
        with_shape: In how many of them the search met some shape.
        summary: The command's summary, as text.
        details: All that `trawl mine --format json` gives.
    """

    shapes: pl.DataFrame
    patterns: list[dict[str, Any]]
    examples: Findings
    puzzles: int
    with_shape: int
    summary: str
    details: dict[str, Any]

    def __str__(self) -> str:
        return self.summary

    def __repr__(self) -> str:
        return f"<Mined: {len(self.shapes)} shapes from {self.puzzles} puzzles>"


def mine(
    puzzles: Puzzles,
    *,
    sample: int | None = None,
    seed: int = 0,
    digits: int | str | tuple[int, int] | None = None,
    kind: Literal["frame", "impossible"] = "frame",
    max_guardians: int | None = None,
    top: int | None = None,
    against: Puzzles | None = None,
    against_sample: int | None = None,
    threads: int | None = None,
    output: File | Iterable[File] = (),
    resume: bool = False,
    checkpoint: float | None = None,
    encoding: str | None = None,
    force: bool = False,
) -> Mined:
    """Finds the patterns that recur in a collection, whether or not anyone has named them.

    A line that is not a puzzle with one solution is left out, with a warning.

    Args:
        puzzles: Files, folders, tables or puzzles.
        sample: Mine only so many of them, drawn at random.
        seed: For the sample and the search. The same seed gives the same result.
        digits: How many digits a shape has, from 2 to 5: 3, or (3, 4), which is the default.
        kind: Whether to look for frames or for impossible patterns.
        max_guardians: An impossible pattern counts only with at most so many. The default is 8.
        top: How many shapes are counted and listed. The default is 20.
        against: Count the same shapes in these puzzles too.
        against_sample: Use only so many of those puzzles, drawn at random.
        threads: How many threads do the work. The default is one for each core.
        output: Also write these files, in the formats that their endings name, such as .toml or .html.
        resume: The same call goes on with a run to `output` that was stopped, with or without this.
        checkpoint: Save the work every so many seconds. The default is 30.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        force: Write the files even if a table, a search's finds or another job's saved work is lost.
    """
    files = several(output)
    if resume and not files:
        raise ValueError("`resume` needs `output`, beside which the work is saved")
    keywords = {
        "force": force,
        "encoding": encoding,
        "puzzles": inputs(puzzles),
        "sample": sample,
        "seed": seed,
        "digits": span(digits),
        "kind": kind,
        "max_guardians": max_guardians,
        "top": top,
        "against": None if against is None else inputs(against, "<against>"),
        "against_sample": against_sample,
        "threads": threads,
        "output": files,
        "checkpoint": checkpoint,
    }
    result, summary = settle(_native.mine(keywords))
    mined = json.loads(result)
    shapes = mined["shapes"]
    return Mined(
        shapes=_table(mined),
        patterns=[_pattern(shape, mined["max_guardians"]) for shape in shapes],
        examples=Findings(_finding(shape["example"]) for shape in shapes if shape["example"]),
        puzzles=mined["puzzles"],
        with_shape=mined["with_shape"],
        summary=(summary or "").rstrip(),
        details=mined,
    )


def _share(counts: dict[str, Any] | None, collection: dict[str, Any] | None) -> float | None:
    if counts and collection and collection["puzzles"]:
        return float(counts["puzzles"] / collection["puzzles"])
    return None


def _table(mined: dict[str, Any]) -> pl.DataFrame:
    rows = [
        {name: shape[name] for name in COLUMNS}
        | {"share": _share(shape, mined), "against_share": _share(shape["against"], mined["against"])}
        for shape in mined["shapes"]
    ]
    return pl.DataFrame(rows, schema=COLUMNS | {"share": pl.Float64(), "against_share": pl.Float64()})


def _pattern(shape: dict[str, Any], max_guardians: int | None) -> dict[str, Any]:
    fields = {name: shape[name] for name in ("name", "kind", "digits", "houses", "cells")}
    return {name: value for name, value in (fields | {"max_guardians": max_guardians}).items() if value}


def _finding(example: dict[str, Any]) -> Finding:
    place = {name: example[name] for name in ("puzzle", "source", "line")}
    return Finding(**example["findings"][0], position=Position(example["puzzle"]), **place)
