"""The columns and tables of polars, pandas and pyarrow."""

import contextlib
import io
import uuid
from collections.abc import Callable, Container
from typing import Any

import polars as pl

from ._call import several
from ._native import Position


def is_frame(value: object) -> bool:
    return isinstance(value, pl.LazyFrame) or hasattr(value, "columns")


def one_or_more(tables: Any) -> list[Any]:
    return [tables] if is_frame(tables) else several(tables)


def items(puzzles: Any) -> list[Any]:
    """Those of a list or a column, or the puzzles of a table. A missing one is None."""
    if isinstance(puzzles, pl.LazyFrame):
        puzzles = puzzles.select(pl.col("^(puzzle|pencil_marks)$")).collect()
    if is_frame(puzzles):
        names = getattr(puzzles, "column_names", puzzles.columns)
        if "puzzle" not in names:
            raise ValueError("the table has no column `puzzle`; give the column that has the puzzles")
        if "pencil_marks" in names:
            # The `puzzle` of such a row has only its digits.
            both = zip(items(puzzles["pencil_marks"]), items(puzzles["puzzle"]), strict=True)
            return [marks or puzzle for marks, puzzle in both]
        puzzles = puzzles["puzzle"]
    if isinstance(puzzles, pl.Series):
        return puzzles.to_list()
    if hasattr(puzzles, "isna"):
        return [
            None if is_missing else item for item, is_missing in zip(puzzles, puzzles.isna(), strict=True)
        ]
    return several(puzzles.to_pylist() if hasattr(puzzles, "to_pylist") else puzzles)


def free_name(name: str, taken: Container[str], number: int) -> str:
    """As a header's repeated name gets its column's number."""
    while name in taken:
        name = f"{name}_{number}"
    return name


def as_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    if hasattr(frame, "column_names"):
        named = zip(frame.column_names, frame.columns, strict=True)
    else:
        # An index of pandas is a column only if it has a name.
        levels = [level for level, name in enumerate(frame.index.names) if name is not None]
        named = (frame.reset_index(levels, allow_duplicates=True) if levels else frame).items()
    columns: dict[str, pl.Series] = {}
    for number, (name, column) in enumerate(named, 1):
        columns[free_name(str(name), columns, number)] = _series(column)
    return pl.DataFrame(columns)


def _has_no_type(column: Any) -> bool:
    """Of these values of pandas, polars would keep only the number or the bytes."""
    kind = str(getattr(column, "dtype", ""))
    return kind.startswith("period") or kind == "object" and any(isinstance(one, uuid.UUID) for one in column)


def _series(column: Any) -> pl.Series:
    if _has_no_type(column):
        return pl.Series(items(column), dtype=pl.Object)
    # Most columns of pandas need pyarrow, and mixed ones have no type. The errors have no common kind.
    with contextlib.suppress(Exception):
        return pl.Series(column)
    with contextlib.suppress(Exception):
        return pl.Series(items(column))
    return pl.Series(items(column), dtype=pl.Object)


def _text(value: object) -> str | None:
    return value.line if isinstance(value, Position) else None if value is None else str(value)


def with_texts(frame: pl.DataFrame, is_wanted: Callable[[pl.DataType], bool]) -> pl.DataFrame:
    """With the columns of these types as Python writes their values."""
    wanted = (column for column in frame if is_wanted(column.dtype))
    return frame.with_columns(pl.Series(own.name, list(map(_text, own)), dtype=pl.String) for own in wanted)


def write(frame: pl.DataFrame, file: str | io.BytesIO) -> None:
    """As Parquet. Python's objects and empty dicts, which it cannot hold, become text."""
    plain = with_texts(frame, lambda kind: kind == pl.Object or repr(pl.Struct({})) in repr(kind))
    plain.write_parquet(file, compression="lz4", statistics=False)
