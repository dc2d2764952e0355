"""Turns the puzzles of a call into a job's inputs."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias

from ._call import Input, Puzzles
from ._frames import as_polars, is_frame, items
from ._native import Position
from ._saved import picked

# Inputs, and the condition that picks the rows of those that are tables.
Chosen: TypeAlias = tuple[list[Input], str | None]


def _text(item: object) -> str:
    if item is None:
        return ""
    if isinstance(item, Position):
        return item.line
    raise TypeError(f"a puzzle is a str or a Position, not {type(item).__name__}")


def texts(puzzles: Any) -> list[str]:
    return [item if isinstance(item, str) else _text(item) for item in items(puzzles)]


def _is_file(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    # Windows drops the dots at the end of a name, and so would take the empty grid for this folder.
    return os.path.exists(item) and not item.endswith("...")


def as_list(frame: Any, name: str) -> Input:
    return name, texts(frame)


def chosen(
    puzzles: Puzzles | None,
    where: str | None,
    name: str = "<list>",
    make: Callable[[Any, str], Input] = as_list,
    keyword: str = "where",
) -> Chosen:
    """A list's first item tells whether it is of files and DataFrames. `make` gives a DataFrame's input."""
    given: list[Any] = [puzzles] if is_frame(puzzles) else items(puzzles)
    is_of_puzzles = not given or not (is_frame(given[0]) or _is_file(given[0]))
    if is_of_puzzles and not isinstance(puzzles, str | None):
        return [as_list(given, name)], where
    made: list[Input] = []
    frames = 0
    for item in given:
        if not is_frame(item):
            made.append(os.fspath(item))
            continue
        if where is not None:
            whole = as_polars(item)
            item = whole[picked(whole, where, keyword)]
        frames += 1
        made.append(make(item, name if frames == 1 else f"{name} ({frames})"))
    # The DataFrames have met the condition, and the job would refuse it if no table were left to meet it.
    if (
        frames
        and where is not None
        and not any(isinstance(item, str) and _may_be_table(item) for item in made)
    ):
        where = None
    return made, where


def _may_be_table(path: str) -> bool:
    if not os.path.isfile(path):
        return os.path.isdir(path)
    with open(path, "rb") as file:
        return file.read(4) == b"PAR1"


def inputs(puzzles: Puzzles) -> list[Input]:
    return chosen(puzzles, None)[0]
