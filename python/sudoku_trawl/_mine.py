"""`mine`, and the shapes that it finds."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from . import _native
from ._call import File, Puzzles, run, several, span
from ._findings import Finding, Findings
from ._native import Position
from ._puzzles import chosen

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
    "commoner": pl.Boolean(),
}
# Those that are worked out from its fields.
MORE_COLUMNS = {
    "share": pl.Float64(),
    "against_share": pl.Float64(),
    "held_out_share": pl.Float64(),
    "interval": pl.List(pl.Float64()),
    "ratio": pl.Float64(),
    "ratio_interval": pl.List(pl.Float64()),
    "views": pl.List(pl.String()),
    "nearest": pl.String(),
}


@dataclass(frozen=True, eq=False, repr=False)
class Mined:
    """What `mine` found. `print` gives the summary that the command prints.

    Attributes:
        shapes: A row for each listed shape, by rank. `share` is the share of the puzzles that have it,
            and `against_share` is the same for the control. `held_out_share` with its `interval`, and
            `ratio` with its `ratio_interval`, come from the kin groups that had no part in the choice.
            `views` names the shapes that share its place, and `nearest` the named pattern that it is,
            or is nearest to.
        patterns: The same shapes as dicts, for the keyword `patterns` of `scan` and `show`.
        examples: The clearest occurrence of each shape. Jupyter draws them.
        puzzles: How many puzzles were mined.
        with_shape: How many of them have some shape of this kind and size.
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
    where: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    digits: int | str | tuple[int, int] | None = None,
    kind: Literal["frame", "impossible"] = "frame",
    max_guardians: int | None = None,
    top: int | None = None,
    hold_out: int | None = None,
    against: Puzzles | None = None,
    against_where: str | None = None,
    against_sample: int | None = None,
    threads: int | None = None,
    output: File | Iterable[File] = (),
    resume: bool = False,
    checkpoint: float | None = None,
    encoding: str | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Mined:
    """Finds the patterns that recur in a collection, whether or not anyone has named them.

    A line that is not a puzzle or pencil marks with one solution is left out, with a warning.

    Args:
        puzzles: Files, folders, tables or puzzles.
        where: Of tables and DataFrames, take only the rows that meet this SQL condition.
        sample: Mine only so many of them, drawn at random.
        seed: For the sample, the search and what is held out. The same seed gives the same result.
        digits: How many digits a shape has, from 2 to 5: 3, or (3, 4), which is the default.
        kind: Whether to look for frames or for impossible patterns.
        max_guardians: An impossible pattern counts only with at most so many. The default is 8.
        top: How many shapes are listed. The default is 20.
        hold_out: So many percent of the kin groups have no part in choosing the shapes. The default is 50.
        against: A control. Only shapes that are clearly commoner than in these puzzles lead.
        against_where: As `where`, for the control.
        against_sample: Use only so many of those puzzles, drawn at random.
        threads: How many threads do the work. The default is one for each core.
        output: Also write these files, in the formats that their endings name, such as .toml or .html.
        resume: The same call goes on with a run to `output` that was stopped, with or without this.
        checkpoint: Save the work every so many seconds. The default is 30.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        force: Write the files even if a table, a search's finds or another job's saved work is lost.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    files = several(output)
    if resume and not files:
        raise ValueError("`resume` needs `output`, beside which the work is saved")
    keywords = {
        "force": force,
        "encoding": encoding,
        "puzzles": chosen(puzzles, where),
        "sample": sample,
        "seed": seed,
        "digits": span(digits),
        "kind": kind,
        "max_guardians": max_guardians,
        "top": top,
        "hold_out": hold_out,
        "against": chosen(against, against_where, "<against>", keyword="against_where"),
        "against_sample": against_sample,
        "threads": threads,
        "output": files,
        "checkpoint": checkpoint,
    }
    result, summary = run(_native.mine, keywords, progress)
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


def _row(shape: dict[str, Any], mined: dict[str, Any]) -> dict[str, Any]:
    held = shape["held_out"] or {}
    ratio, bounds = held.get("ratio"), held.get("ratio_interval")
    # JSON has null for infinity.
    is_endless = bounds is not None and ratio is None and held["share"] > 0
    return {name: shape[name] for name in COLUMNS} | {
        "share": _share(shape, mined),
        "against_share": _share(shape["against"], mined["against"]),
        "held_out_share": held.get("share"),
        "interval": held.get("interval"),
        "ratio": math.inf if is_endless else ratio,
        "ratio_interval": bounds and [math.inf if bound is None else bound for bound in bounds],
        "views": [view["name"] for view in shape["views"]],
        "nearest": shape["nearest"] and shape["nearest"]["pattern"],
    }


def _table(mined: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame([_row(shape, mined) for shape in mined["shapes"]], schema=COLUMNS | MORE_COLUMNS)


def _pattern(shape: dict[str, Any], max_guardians: int | None) -> dict[str, Any]:
    fields = {name: shape[name] for name in ("name", "kind", "digits", "houses", "cells")}
    return {name: value for name, value in (fields | {"max_guardians": max_guardians}).items() if value}


def _finding(example: dict[str, Any]) -> Finding:
    place = {name: example[name] for name in ("puzzle", "source", "line")}
    position = Position(example["puzzle"] or example["position"])
    return Finding(**example["findings"][0], position=position, **place)
