"""DataFrames as temporary files, for the jobs that ask SQL questions of tables."""

import contextlib
import functools
import os
import tempfile
from collections.abc import Mapping
from typing import Any, TypeAlias

import polars as pl

from . import _native
from ._call import Ended, File, Job, Outcome, Table
from ._frames import as_polars, is_frame, write

# A list of values, or a table with one of its columns.
Ratings: TypeAlias = File | tuple[Table, str]


class SavedFrames(contextlib.ExitStack):
    """The files last as long as the `with` block."""

    def __init__(self) -> None:
        super().__init__()
        self._paths: list[str] = []

    @functools.cached_property
    def folder(self) -> str:
        """With `/` after each of its parts, as a message has it on every system."""
        folder = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        return folder.replace(os.sep, "/") + "/"

    def path(self, table: Any) -> str:
        """A result calls a DataFrame by the name of its file."""
        if not is_frame(table):
            return os.fsdecode(table)
        name = f"DataFrame {len(self._paths) + 1}" if self._paths else "DataFrame"
        self._paths.append(path := self.folder + name)
        write(as_polars(table), path)
        return path

    def source(self, ratings: Ratings | Table) -> str:
        """As the command writes it."""
        return f"{self.path(ratings[0])}:{ratings[1]}" if isinstance(ratings, tuple) else self.path(ratings)

    def named(self, lists: Mapping[str, Ratings] | None) -> list[tuple[str, str]]:
        if any(map(is_frame, (lists or {}).values())):
            raise TypeError('a DataFrame is attached with one of its columns, as in (frame, "er")')
        return [(name, self.source(ratings)) for name, ratings in (lists or {}).items()]

    def job(self, job: Job[Outcome]) -> Job[Outcome]:
        """The same job, whose messages do not betray the files."""

        @functools.wraps(job)
        def run(keywords: Mapping[str, object]) -> Ended[Outcome]:
            output, outcome, error, notes = ended = job(keywords)
            if not self._paths:
                return ended
            needless = tuple(f"{path} was not written by" for path in self._paths)
            notes = [note.replace(self.folder, "") for note in notes if not note.startswith(needless)]
            return output, outcome, error and type(error)(str(error).replace(self.folder, "")), notes

        return run


def picked(frame: pl.DataFrame, where: str, keyword: str = "where") -> pl.Series:
    """The numbers, from 0, of the rows that meet an SQL condition."""
    with SavedFrames() as saved:
        _, rows, error, notes = saved.job(_native.picked)({"tables": [saved.path(frame)], "where": where})
    # The notes are of columns that SQL cannot read, which matter only if the condition names them.
    if error is not None:
        raise type(error)("\n".join([str(error).replace("`where`", f"`{keyword}`", 1), *notes]))
    return pl.Series(rows, dtype=pl.Int64)
