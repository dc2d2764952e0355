"""`dedupe`, and what it keeps and drops."""

import json
from dataclasses import dataclass

import polars as pl

from . import _native
from ._call import File, Puzzles, run
from ._frames import as_polars, is_frame
from ._other_columns import with_its_columns
from ._puzzles import as_list, chosen
from ._saved import picked

KEPT = {"source": pl.String(), "line": pl.Int64(), "puzzle": pl.String(), "text": pl.String()}


@dataclass(frozen=True, eq=False, repr=False)
class Deduped:
    """What `dedupe` kept and dropped.

    Attributes:
        kept: Of a DataFrame, the rows that are kept, with all its columns. Of other puzzles, the `source`,
            `line` and `puzzle` of each line that is kept, and its `text` as it was written.
        dropped: For each line that is dropped, which one it repeats and how, as in `trawl dedupe --dropped`.
        repeated: How many were dropped as repeats of earlier ones.
        known: How many were dropped as repeats of those in `subtract`.
        unchecked: How many of the kept lines could not be compared, being damaged or pencil marks.
    """

    kept: pl.DataFrame
    dropped: pl.DataFrame
    repeated: int
    known: int
    unchecked: int

    def __repr__(self) -> str:
        counts = f"{len(self.kept) - self.unchecked:,} kept, {self.repeated:,} repeated, {self.known:,} known"
        return f"<Deduped: {counts}, {self.unchecked:,} passed on unchecked>"


def dedupe(
    puzzles: Puzzles,
    *,
    where: str | None = None,
    expanded: bool = False,
    kin: bool = False,
    subtract: Puzzles | None = None,
    subtract_where: str | None = None,
    strict: bool = False,
    threads: int | None = None,
    output: File | None = None,
    dropped: File | None = None,
    no_mmap: bool = False,
    encoding: str | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Deduped:
    """Drops the puzzles that are morphs or kin of earlier or known ones.

    A line that is not a puzzle is kept, with a warning.

    Args:
        puzzles: Files, folders, tables or puzzles.
        where: Of tables and DataFrames, take only the rows that meet this SQL condition.
        expanded: Place singles first, so that close relatives count as one.
        kin: Keep only the first of each kin group, or none if `subtract` has one of the group.
        subtract: Known puzzles, whose repeats are dropped too.
        subtract_where: As `where`, for the known puzzles.
        strict: Raise at the first line that cannot be used.
        threads: How many threads do the work. The default is one for each core.
        output: Also write the kept lines to this file, as they were written.
        dropped: Also write the table of the dropped lines to this CSV file.
        no_mmap: Read files rather than map them into memory.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        force: Write the files even if a table, a search's finds or another job's saved work is lost.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    if kin and expanded:
        raise ValueError("`kin` cannot be used with `expanded`")
    frame = as_polars(puzzles) if is_frame(puzzles) else None
    if frame is not None and where is not None:
        frame = frame[picked(frame, where)]
    make = as_list if output is None else with_its_columns
    keywords = {
        "puzzles": chosen(puzzles, where, make=make) if frame is None else chosen(frame, None, make=make),
        "expanded": expanded,
        "kin": kin,
        "subtract": chosen(subtract, subtract_where, "<subtract>", keyword="subtract_where"),
        "strict": strict,
        "threads": threads,
        "output": output,
        "dropped": dropped,
        "no_mmap": no_mmap,
        "encoding": encoding,
        "force": force,
    }
    lines, (names, *repeats), (repeated, known, unchecked) = json.loads(
        run(_native.dedupe, keywords, progress)[1]
    )
    kept = pl.DataFrame(lines, schema=KEPT, orient="row")
    table = pl.DataFrame(repeats, schema=dict.fromkeys(names, pl.String()), orient="row")
    table = table.select(pl.all().replace("", None)).with_columns(pl.col("^.*line$", "steps").cast(pl.Int64))
    return Deduped(kept if frame is None else frame[kept["line"] - 1], table, repeated, known, unchecked)
