"""`search`, and the table of its finds."""

import os
import tempfile

import polars as pl

from . import _native
from ._call import File, Names, Patterns, Puzzles, pattern_files, run, several, warn
from ._puzzles import chosen
from ._tables import read


def search(
    seeds: Puzzles | None = None,
    *,
    where: str | None = None,
    maximize: str | None = None,
    seeds_where: str | None = None,
    random: int | None = None,
    seed: int | None = None,
    keep_cells: bool = False,
    remove: int | None = None,
    add: int | None = None,
    feed_back: bool = False,
    per_parent: int | None = None,
    subtract: Puzzles | None = None,
    subtract_where: str | None = None,
    count: int | None = None,
    time: float | str | None = "10m",
    patterns: Patterns | None = None,
    with_: Names = (),
    threads: int | None = None,
    output: File | None = None,
    resume: bool = False,
    no_mmap: bool = False,
    encoding: str | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> pl.DataFrame:
    """Hunts for new puzzles by changing a few clues of the seeds, and gives the table of the finds.

    Each find has the columns of a scan, and its `parent`. With `maximize` it has its `score` too, and
    `tested`, which is how many puzzles had been scored by then.

    Args:
        seeds: Files, folders, tables or puzzles.
        where: The SQL condition that a find must meet, such as "own_er >= 11".
        maximize: Climb towards the highest value of this SQL expression, such as "own_er". Without
            `where`, a find is then a puzzle that gets in among the 100 best so far.
        seeds_where: Of seeds in tables and DataFrames, take only the rows that meet this SQL condition.
        random: Start from so many random puzzles. Then no seeds are needed.
        seed: Another number gives other random puzzles, and another climb. The default is 0.
        keep_cells: Keep the clues in their cells, and change only digits.
        remove: How many clues to remove. The default is 1, and a climb picks its own moves.
        add: How many clues to add. The default is 1, or with `keep_cells` as many as are removed.
        feed_back: Search around the finds too, after the seeds.
        per_parent: Take at most so many finds from each parent.
        subtract: Known puzzles, which are no finds.
        subtract_where: As `seeds_where`, for the known puzzles.
        count: Stop at so many finds, and warn if there are fewer.
        time: Stop after so many seconds, or after a time such as "2h". None sets no limit.
        patterns: Let `where` and `maximize` name these patterns too; see `scan`.
        with_: Add these columns; see `scan`. Those that `where` and `maximize` name are always added.
        threads: How many threads do the work. The default is one for each core.
        output: Keep the finds in this Parquet file, so that the same call goes on with the search.
            Without it, Ctrl-C loses them.
        resume: Go on with the finds in `output` even if `subtract` now has some of them.
        no_mmap: Read files rather than map them into memory.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        force: Write the file even if a table or another search's finds are lost.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    if seeds is None and random is None:
        raise TypeError("search() needs seeds, or a number of `random` puzzles")
    if resume and output is None:
        raise ValueError("`resume` needs `output`, beside which the work is saved")
    if output is not None and not os.fspath(output).lower().endswith(".parquet"):
        raise ValueError("`output` is a table, so its name must end in .parquet")
    keywords = {
        "force": force,
        "encoding": encoding,
        "seeds": chosen(seeds, seeds_where, keyword="seeds_where"),
        "where": where,
        "maximize": maximize,
        "random": random,
        "seed": seed,
        "keep_cells": keep_cells,
        "remove": remove,
        "add": add,
        "feed_back": feed_back,
        "per_parent": per_parent,
        "subtract": chosen(subtract, subtract_where, "<subtract>", keyword="subtract_where"),
        "count": count,
        "time": time,
        "patterns": pattern_files(patterns),
        "with_": several(with_),
        "threads": threads,
        "resume": resume,
        "no_mmap": no_mmap,
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = os.path.join(folder, "finds.parquet") if output is None else output
        _, shortfall = run(_native.search, keywords | {"output": file}, progress)
        if shortfall:
            warn(shortfall)
        return read(file)
