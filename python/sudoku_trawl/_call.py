"""Turns a call's values into a job's keywords, runs the job, and turns its notes into warnings."""

import itertools
import json
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

import polars as pl

from ._native import Position
from ._progress import Bar, is_watched

File: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = File | pl.DataFrame | pl.LazyFrame
Puzzles: TypeAlias = Table | Position | Iterable[Table | Position | None]
Names: TypeAlias = str | Iterable[str]
Pattern: TypeAlias = File | Mapping[str, Any]
Patterns: TypeAlias = Pattern | Iterable[Pattern]
# A path, or a name with the items or the bytes that stand in for a file.
Input: TypeAlias = File | tuple[str, list[str] | bytes]
Outcome = TypeVar("Outcome")
# What a job has written, its outcome or else its error, and its notes.
Ended: TypeAlias = tuple[bytes, Outcome, BaseException | None, list[str]]
Job: TypeAlias = Callable[[Mapping[str, object]], Ended[Outcome]]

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


def _toml(pattern: Mapping[str, Any]) -> str:
    # JSON's strings, numbers and lists are TOML's too.
    fields = (
        f"{json.dumps(key)} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in pattern.items()
        if value is not None
    )
    return "[[pattern]]\n" + "".join(fields)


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


def warn(text: str) -> None:
    """At the line that called the package."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    own = itertools.takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
    warnings.warn(text, stacklevel=len(list(own)) + 1)


def run(
    job: Job[Outcome],
    keywords: Mapping[str, object],
    progress: bool | None,
    stands: Callable[[bytes], bool] = lambda output: False,
) -> tuple[bytes, Outcome]:
    """A job's output and outcome. An error is only a warning if the output so far `stands`."""
    with Bar(job.__name__) as bar:
        show = bar.show if (is_watched() if progress is None else progress) else None
        output, outcome, error, notes = job({**keywords, "progress": show})
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"and {len(notes) - MOST_NOTES} more messages"]
    if error is not None and not stands(output):
        raise type(error)("\n".join([str(error), *notes]))
    if text := "\n".join(notes if error is None else [*notes, str(error)]):
        warn(text)
    return output, outcome
