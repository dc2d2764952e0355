"""Turns a call's values into a job's inputs, and the job's notes into warnings."""

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

import polars as pl

from ._native import Position

File: TypeAlias = str | os.PathLike[str]
Puzzles: TypeAlias = File | Position | pl.DataFrame | pl.LazyFrame | Iterable[File | Position | None]
Names: TypeAlias = str | Iterable[str]
Pattern: TypeAlias = File | Mapping[str, Any]
Patterns: TypeAlias = Pattern | Iterable[Pattern]
# A path, or a name with the items or the bytes that stand in for a file.
Input: TypeAlias = File | tuple[str, list[str] | bytes]
Outcome = TypeVar("Outcome")
# What a job has written, its outcome or else its error, and its notes.
Ended: TypeAlias = tuple[bytes, Outcome, BaseException | None, list[str]]

# A list can have thousands of bad lines.
MOST_NOTES = 10


def several(value: Any) -> list[Any]:
    """None, one value or any number of them, as a list."""
    if value is None:
        return []
    is_one = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)


def span(value: object) -> object:
    """A pair, in which None is an open end, as the command writes a range."""
    if isinstance(value, tuple | list) and len(value) == 2:
        return "-".join("" if end is None else str(end) for end in value)
    return value


def objects(output: bytes) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output.split(b"\n") if line]


def _items(puzzles: Any) -> list[Any]:
    """Those of a list, or of a column or table of polars, pandas or pyarrow. A missing one is None."""
    if isinstance(puzzles, pl.LazyFrame):
        puzzles = puzzles.select(pl.col("^(puzzle|pencil_marks)$")).collect()
    if hasattr(puzzles, "columns"):
        names = getattr(puzzles, "column_names", puzzles.columns)
        if "puzzle" not in names:
            raise ValueError("the table has no column `puzzle`; give the column that has the puzzles")
        if "pencil_marks" in names:
            # The `puzzle` of such a row has only its digits.
            both = zip(_items(puzzles["pencil_marks"]), _items(puzzles["puzzle"]), strict=True)
            return [marks or puzzle for marks, puzzle in both]
        puzzles = puzzles["puzzle"]
    if isinstance(puzzles, pl.Series):
        return puzzles.to_list()
    if hasattr(puzzles, "isna"):
        return [
            None if is_missing else item for item, is_missing in zip(puzzles, puzzles.isna(), strict=True)
        ]
    return several(puzzles.to_pylist() if hasattr(puzzles, "to_pylist") else puzzles)


def _text(item: object) -> str:
    if item is None:
        return ""
    if isinstance(item, Position):
        return item.line
    raise TypeError(f"a puzzle is a str or a Position, not {type(item).__name__}")


def _toml(pattern: Mapping[str, Any]) -> str:
    # JSON's strings, numbers and lists are TOML's too.
    fields = (
        f"{json.dumps(key)} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in pattern.items()
        if value is not None
    )
    return "[[pattern]]\n" + "".join(fields)


def inputs(puzzles: Puzzles, name: str = "<list>") -> list[Input]:
    """A list's first item tells whether it is of files."""
    if isinstance(puzzles, str | os.PathLike):
        return [puzzles]
    items = _items(puzzles)
    first = items[0] if items else None
    if isinstance(first, os.PathLike) or isinstance(first, str) and os.path.exists(first):
        return [os.fspath(item) for item in items]
    return [(name, [item if isinstance(item, str) else _text(item) for item in items])]


def pattern_files(patterns: Patterns | None) -> list[Input]:
    """The patterns that are given as dicts make one more."""
    given = several(patterns)
    dicts = [_toml(pattern) for pattern in given if isinstance(pattern, Mapping)]
    files = [pattern for pattern in given if not isinstance(pattern, Mapping)]
    return [*files, ("patterns", dicts)] if dicts else files


def level_options(groups: bool, cyclic: bool, all_impossible: int | None) -> dict[str, Any]:
    return {"groups": groups, "cyclic": cyclic, "all_impossible": all_impossible}


def techniques(
    enable: Names, disable: Names, patterns: Patterns | None, ratings: Mapping[str, float] | None
) -> dict[str, object]:
    return {
        "enable": several(enable),
        "disable": several(disable),
        "patterns": pattern_files(patterns),
        "exotic_rating": [(name, str(rating)) for name, rating in (ratings or {}).items()],
    }


def settle(
    ended: Ended[Outcome], stands: Callable[[bytes], bool] = lambda output: False
) -> tuple[bytes, Outcome]:
    """A job's output and outcome. An error is only a warning if the output so far `stands`."""
    output, outcome, error, notes = ended
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"and {len(notes) - MOST_NOTES} more messages"]
    if error is not None and not stands(output):
        raise type(error)("\n".join([str(error), *notes]))
    if text := "\n".join(notes if error is None else [*notes, str(error)]):
        warnings.warn(text, stacklevel=3)
    return output, outcome
