"""Turns a call into a subcommand's arguments, and its messages into warnings and exceptions."""

import json
import os
import re
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeAlias

import polars as pl

from . import _native
from ._native import Position

File: TypeAlias = str | os.PathLike[str]
Puzzles: TypeAlias = File | Position | pl.DataFrame | pl.LazyFrame | Iterable[File | Position | None]
Names: TypeAlias = str | Iterable[str]
Pattern: TypeAlias = File | Mapping[str, Any]
Patterns: TypeAlias = Pattern | Iterable[Pattern]

# A list can have thousands of bad lines.
MOST_MESSAGES = 10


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


def objects(output: str) -> list[dict[str, Any]]:
    # Not splitlines, which also splits at characters that JSON leaves in a label.
    return [json.loads(line) for line in output.split("\n") if line]


def _items(puzzles: Any) -> list[Any]:
    """Those of a list, or of a column or table of polars, pandas or pyarrow. A missing one is None."""
    if isinstance(puzzles, pl.LazyFrame):
        puzzles = puzzles.select(pl.col("^puzzle$")).collect()
    if hasattr(puzzles, "columns"):
        if "puzzle" not in getattr(puzzles, "column_names", puzzles.columns):
            raise ValueError("the table has no column `puzzle`; give the column that has the puzzles")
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


class Command:
    """One run of a subcommand. Its temporary files last until the `with` block ends."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lists: dict[str, list[str]] = {}
        self.cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cleanup.close()

    @cached_property
    def folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="trawl-", ignore_cleanup_errors=True)
        return Path(self.cleanup.enter_context(folder))

    def listed(self, name: str, items: list[str]) -> str:
        """The argument that stands for these items."""
        self.lists[name] = items
        return name

    def inputs(self, puzzles: Puzzles, name: str = "<list>") -> list[str]:
        """The arguments for these puzzles. A list's first item tells whether it is of files."""
        if isinstance(puzzles, str | os.PathLike):
            return [os.fspath(puzzles)]
        items = _items(puzzles)
        first = items[0] if items else None
        if isinstance(first, os.PathLike) or isinstance(first, str) and os.path.exists(first):
            return [os.fspath(item) for item in items]
        return [self.listed(name, [item if isinstance(item, str) else _text(item) for item in items])]

    def patterns(self, patterns: Patterns | None) -> list[File]:
        """The files of these patterns. Those that are given as dicts are written to one."""
        given = several(patterns)
        files = [pattern for pattern in given if not isinstance(pattern, Mapping)]
        if text := "\n".join(_toml(pattern) for pattern in given if isinstance(pattern, Mapping)):
            files.append(self.folder / "patterns")
            files[-1].write_text(text, encoding="utf-8")
        return files

    def run(
        self,
        arguments: list[str],
        options: Mapping[str, object],
        stands: Callable[[str], bool] = lambda output: False,
        result: str | None = None,
    ) -> str:
        """The subcommand's output.

        An error is only a warning if the output so far `stands`. One that matches `result` is no error,
        for it only sums up the output.
        """
        flags = {"--" + name.rstrip("_").replace("_", "-"): name for name in options}
        words = [self.name]
        for flag, name in flags.items():
            value = options[name]
            values = [f"{a}={b}" for a, b in value.items()] if isinstance(value, Mapping) else several(value)
            words += [
                flag if one is True else f"{flag}={os.fspath(one) if isinstance(one, os.PathLike) else one}"
                for one in values
                if one is not False
            ]
        output, messages, error = _native.run([*words, "--", *arguments], self.lists)
        if result and re.fullmatch(result, str(error)):
            error = None
        if len(messages) > MOST_MESSAGES:
            messages[MOST_MESSAGES:] = [f"and {len(messages) - MOST_MESSAGES} more messages"]
        if error is not None and not stands(output):
            raise type(error)(self._in_python("\n".join([str(error), *messages]), flags))
        if text := "\n".join(messages if error is None else [*messages, str(error)]):
            warnings.warn(self._in_python(text, flags), stacklevel=3)
        return output

    def _in_python(self, message: str, flags: Mapping[str, str]) -> str:
        """With keywords for options, and without the temporary folder."""
        if "folder" in vars(self):
            message = message.replace(f"{self.folder}{os.sep}", "")
        option = r"(?<!\w)'?(--[a-z][a-z-]*)(?: <[^>]+>)?'?"
        return re.sub(
            option, lambda found: f"`{flags[found[1]]}`" if found[1] in flags else found[0], message
        )
