"""A DataFrame as the Parquet file from which a scan keeps its other columns."""

import io
import re
from typing import Any

import polars as pl

from . import _native
from ._call import Input, warn
from ._frames import as_polars, free_name, with_texts, write
from ._puzzles import as_list, texts

# A table that has these is read as a scan's.
KEYS = {"source", "line", "puzzle", "status"}
# What may stand on a puzzle's line.
FIELDS = ["er", "ep", "ed", "author", "label", "sequence", "extra"]
# The most that a file may have beside its puzzles.
MOST_COLUMNS = 256
# If so many rows of a file's `puzzle` have only other things, another column may be read in its place.
FIRST_ROWS = 512


def with_its_columns(given: Any, name: str) -> Input:
    frame = as_polars(given)
    if frame.width > MOST_COLUMNS:
        warn(f"{name} has over {MOST_COLUMNS} columns, so only its puzzles are read")
    if frame.is_empty() or not 1 < frame.width <= MOST_COLUMNS:
        return as_list(frame, name)
    # Parquet has these as bare numbers or bytes.
    frame = with_texts(frame, lambda kind: str(kind).startswith(("Duration", "Int128", "UInt128")))
    if KEYS <= set(frame.columns):
        frame = _with_plain_puzzles(frame, frame["puzzle"]).with_columns(pl.col("puzzle").replace("", None))
        frame = _numbered_anew(frame, name)
    else:
        frame = _as_a_list(_with_plain_puzzles(frame.drop("pencil_marks", strict=False), frame))
        lengths = frame["puzzle"].str.len_bytes()
        if lengths.head(FIRST_ROWS).lt(81).all() and lengths.head(FIRST_ROWS).gt(0).any():
            if lengths.ge(81).any():
                warn(f"{name} has no puzzle in its first {FIRST_ROWS} rows, so only its puzzles are read")
            return as_list(given, name)
    write(frame, file := io.BytesIO())
    return name, file.getvalue()


def _with_plain_puzzles(frame: pl.DataFrame, puzzles: Any) -> pl.DataFrame:
    """An item of a list may be a grid or a whole line, but in a file's column it is only the puzzle."""
    column = pl.Series("puzzle", texts(puzzles), dtype=pl.String)
    rows = (~column.str.contains("^([0-9.]{81})?$")).arg_true()
    keywords = {"puzzles": ([as_list(column[rows], "<list>")], None), "only": ["loop"], "skip": ["loop"]}
    # With no detector, this scan only reads. What it cannot read is left for the real one to name.
    table, _, error, _ = _native.scan(keywords) if len(rows) else (b"", None, None, [])
    if not table or error:
        return frame.with_columns(column)
    read = pl.read_parquet(table).with_columns(row=rows)
    if "pencil_marks" in read:
        marks = pl.col("pencil_marks")
        read = read.with_columns(
            puzzle=marks.fill_null(pl.col("puzzle")), extra=pl.when(marks.is_null()).then("extra")
        )
    read = read.drop_nulls("puzzle")
    frame = frame.with_columns(column.scatter(read["row"], read["puzzle"]))
    for field in FIELDS:
        if read[field].count():
            found = column.clear(len(column)).scatter(read["row"], read[field].cast(pl.String))
            frame = frame.with_columns(
                (frame[field].cast(pl.String).fill_null(found) if field in frame else found).alias(field)
            )
    return frame


def _numbered_anew(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """Of a scan's table a file gives only the columns that came from an input, so the rest become such."""
    numbered = table.with_columns(source=pl.lit(name), line=pl.int_range(1, pl.len() + 1))
    is_moved = not numbered.select("source", "line").equals(table.select("source", "line"))
    keeps_place = is_moved and "input_source" not in table and "input_line" not in table
    kept: dict[str, pl.Series] = {}
    for number, column in enumerate(table, 1):
        if keeps_place and column.name in ("source", "line") or not _native.is_own_column(column.name):
            words = "_".join(re.findall(r"[^\W_]+", column.name.lower())) or f"column_{number}"
            kept[free_name(f"input_{words}", {*table.columns, *kept}, number)] = column
    return numbered.with_columns(**kept)


def _as_a_list(frame: pl.DataFrame) -> pl.DataFrame:
    """A file with `evidence` has findings, and of several names for the puzzles' column the first counts."""
    if "evidence" in frame:
        frame = frame.rename({"evidence": free_name("input_evidence", frame.columns, 2)})
    others = (own for own in frame.drop("puzzle") if own.dtype in (pl.String, pl.Categorical, pl.Enum))
    has_rival = any(own.cast(pl.String).str.len_bytes().ge(81).any() for own in others)
    return frame.select("puzzle", pl.exclude("puzzle")) if has_rival else frame
