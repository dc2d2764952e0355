"""The functions that give a polars DataFrame or Series."""

import random
from collections.abc import Mapping
from typing import Literal

import polars as pl

from . import _native
from ._call import (
    File,
    Names,
    Patterns,
    Puzzles,
    level_options,
    objects,
    pattern_files,
    run,
    several,
    span,
    techniques,
)
from ._other_columns import with_its_columns
from ._puzzles import chosen
from ._saved import Ratings, SavedFrames

# What `rate` gives on each of Berthier's scales but that of braids.
_COLUMNS = {
    "whips": ["w_rating", "gw_rating", "gb_rating"],
    "w": ["w_rating"],
    "gw": ["gw_rating"],
    "gb": ["gb_rating"],
    "levels": ["tridagon_level", "impossible_level"],
    "tridagon-level": ["tridagon_level"],
    "impossible-level": ["impossible_level"],
}


def scan(
    puzzles: Puzzles | None = None,
    *,
    where: str | None = None,
    only: Names = (),
    skip: Names = (),
    with_: Names = (),
    patterns: Patterns | None = None,
    after: float | None = None,
    timeout: float | None = None,
    strict: bool = False,
    threads: int | None = None,
    output: File | None = None,
    findings: File | None = None,
    max_findings: int | None = None,
    update: File | None = None,
    skip_known: bool = False,
    attach: Mapping[str, Ratings] | None = None,
    resume: bool = False,
    checkpoint: float | None = None,
    shard: str | None = None,
    no_mmap: bool = False,
    encoding: str | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> pl.DataFrame:
    """Looks for patterns in every puzzle, and gives the table of `trawl scan`, with a row for each.

    A line that is not a puzzle with one solution gets a row too, whose `status` says what is wrong.
    A null flag never means "no": it means that the detector did not run, or that it needs givens
    which pencil marks lack.

    Args:
        puzzles: Files, folders, tables or puzzles. The rows of a list or a DataFrame have the source
            "<list>", and their `line` is their number from 1. A DataFrame's other columns are kept as a
            file's are: as `er`, `author`, `label` and the like, or else as text in `input_<name>`.
        where: Of tables and DataFrames, take only the rows that meet this SQL condition.
        only: Run only these detectors: "exocet", "loop", "rank0", "symmetry", "tridagon".
        skip: Leave out these detectors.
        with_: Add costly columns: "minlex", "expanded", "solution-minlex", "minimal", "te-depth",
            "braids", "rating", "exotic-rating", "floors", "floors-5", "impossible", "position",
            "more-exocets", "whips", "levels", "g-levels", "cyclic-levels", "file-levels", "kin".
        patterns: Pattern files, or dicts with the fields of a pattern, such as
            {"name": "mine", "digits": 4, "houses": "R147", "cells": "r23c1"}.
        after: Look in the position left when no step up to this rating remains.
        timeout: Give up a puzzle's costly columns after so many seconds, and leave them null.
        strict: Raise at the first line that is not a puzzle with one solution.
        threads: How many threads do the work. The default is one for each core.
        output: Keep the table in this Parquet file too.
        findings: Write a table with a row for each finding to this file, for `read`.
        max_findings: List at most so many findings for one puzzle. The default is 1,000.
        update: Add the puzzles and the columns to this table, and give all its rows.
        skip_known: Leave out the new puzzles that are morphs of puzzles in the tables.
        attach: Add lists as columns; see `stats`.
        resume: Leave a finished table alone, and wait for another scan that is writing it. A scan to
            `output` or `update` that was stopped goes on with or without this.
        checkpoint: Save the work every so many seconds. The default is 30.
        shard: Do only one of several equal shares, such as "3/8".
        no_mmap: Read files rather than map them into memory.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        force: Write the files even if a table that is worth keeping, or another job's saved work, is lost.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    if puzzles is None and update is None:
        raise TypeError("scan() needs puzzles, or a table to `update`")
    if output is not None and update is not None:
        raise ValueError("`update` cannot be used with `output`")
    file = update if output is None else output
    if resume and file is None:
        raise ValueError("`resume` needs `output`, beside which the work is saved")
    keywords = {
        "force": force,
        "encoding": encoding,
        "puzzles": chosen(puzzles, where, make=with_its_columns),
        "only": several(only),
        "skip": several(skip),
        "with_": several(with_),
        "patterns": pattern_files(patterns),
        "after": after,
        "timeout": timeout,
        "strict": strict,
        "threads": threads,
        "output": output,
        "findings": findings,
        "max_findings": max_findings,
        "update": update,
        "skip_known": skip_known,
        "resume": resume,
        "checkpoint": checkpoint,
        "shard": shard,
        "no_mmap": no_mmap,
    }
    with SavedFrames() as saved:
        if attach and file is None:
            # Lists are attached only to a table in a file.
            file = keywords["output"] = saved.folder + "table.parquet"
        table, _ = run(saved.job(_native.scan), keywords | {"attach": saved.named(attach)}, progress)
        return pl.read_parquet(table) if file is None else read(file)


def read(table: File, columns: Names | None = None, *, findings: bool = False) -> pl.DataFrame:
    """A table that a scan wrote, or a folder of its shards' parts.

    Unlike `polars.read_parquet`, it checks the checksums, and that no shard is missing.

    Args:
        table: A Parquet file of puzzles or of findings, or a folder.
        columns: Read only these.
        findings: Of a folder that has both tables, read that of the findings.
    """
    parts: list[pl.DataFrame] = []
    names = several(columns) or None
    _native.read(table, names, findings, lambda stream: parts.append(pl.read_ipc_stream(stream)))
    whole = pl.concat(parts, how="vertical_relaxed", rechunk=False)
    return whole.select(names) if names else whole


def rate(
    puzzles: Puzzles,
    *,
    where: str | None = None,
    scale: Literal[
        "explainer", "braids", "whips", "w", "gw", "gb", "levels", "tridagon-level", "impossible-level"
    ] = "explainer",
    groups: bool = False,
    cyclic: bool = False,
    all_impossible: int | None = None,
    enable: Names = (),
    disable: Names = (),
    patterns: Patterns | None = None,
    exotic_rating: Mapping[str, float] | None = None,
    pearl: bool = False,
    diamond: bool = False,
    max_length: int | None = None,
    timeout: float | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> pl.DataFrame:
    """Rates puzzles as Sudoku Explainer 1.2.1 does, or on Berthier's scales. Each gets a row.

    The columns are `puzzle`, `er`, `ep`, `ed`, `er_technique`, `ep_technique` and `ed_technique`.
    Where the command writes 0.0 (an error, or nothing to solve) or 20.0 (not solved, or turned down),
    the rating is null, so that a mean leaves it out.

    With scale="braids" they are `puzzle`, `te_depth`, `rating` (B at depth 0 or 1, BxB at 2, BxBB
    at 3) and `name`, which has both in one, such as "B7B".

    With "whips" they are `puzzle`, `w_rating`, `gw_rating` and `gb_rating`, and with "levels" `puzzle`,
    `tridagon_level` and `impossible_level`. The other scales each give one of these. A value is null if
    the scale's chains do not solve the puzzle. Each option of a level adds a word to its column's name,
    as in `tridagon_g_level`.

    Args:
        puzzles: Files, puzzles or positions.
        where: Of tables and DataFrames, take only the rows that meet this SQL condition.
        scale: Which ratings to give.
        groups: For a level, let its whips have groups.
        cyclic: For a level, use the guardians of cyclic tridagons too.
        all_impossible: For a level, use the guardians of every minimal impossible pattern of three digits.
            At most so many of a pattern's cells may lack one of the digits.
        enable: Use these patterns as techniques: "exocet", "loop", "rank0", "symmetry", "tridagon",
            "exotic" (those five) or "impossible".
        disable: Leave out these families of techniques, such as "fish" or "uniqueness".
        patterns: Use these as techniques too, or for a level use their guardians; see `scan`.
        exotic_rating: Put exotic techniques at other ratings, as in {"junior_exocet": 9.4}.
        pearl: Turn a puzzle down as soon as ER is known to be above EP.
        diamond: Turn a puzzle down as soon as ER is known to be above ED.
        max_length: For Berthier's scales, leave a puzzle unrated if it needs longer chains. The default is 40.
        timeout: Leave a puzzle unrated after so many seconds.
        threads: How many threads do the work. The default is one for each core.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    if scale == "braids":
        codes = {"te_depth": "%d", "rating": "%r", "name": "%R"}
        columns = [pl.col("te_depth", "rating").replace("null", None).cast(pl.Int32)]
        columns.append(pl.col("name").replace("null", None))
    elif scale in _COLUMNS:
        codes, values = {"values": "%r"}, pl.col("values").str.split(" ").list
        given = {"cyclic_": cyclic, "file_": patterns, "all_": all_impossible is not None, "g_": groups}
        level = "".join(word for word, is_given in given.items() if is_given) + "level"
        columns = [
            values.get(at).replace("null", None).cast(pl.Int32).alias(name.replace("level", level))
            for at, name in enumerate(_COLUMNS[scale])
        ]
    else:
        codes = {"er": "%r", "ep": "%p", "ed": "%d"}
        codes |= {f"{name}_technique": code.upper() for name, code in codes.items()}
        columns = [pl.col("er", "ep", "ed").replace(["0.0", "20.0"], None).cast(pl.Float64)]
        columns.append(pl.col("^.*_technique$").replace("none", None))
    # The puzzle is last, since an unreadable line may have tabs of its own.
    codes["puzzle"] = "%i"
    keywords = {
        "encoding": encoding,
        "puzzles": chosen(puzzles, where),
        "line": "%t".join(codes.values()),
        "scale": scale,
        **level_options(groups, cyclic, all_impossible),
        **techniques(enable, disable, patterns, exotic_rating),
        "pearl": pearl,
        "diamond": diamond,
        "max_length": max_length,
        "timeout": timeout,
        "threads": threads,
    }
    output, _ = run(_native.rate, keywords, progress)
    fields = _lines(output).str.splitn("\t", len(codes))
    table = fields.struct.rename_fields(list(codes)).struct.unnest()
    return table.select(pl.col("puzzle").str.extract(r"^([1-9.]{81})$"), *columns)


def floors(
    puzzles: Puzzles,
    digits: int | str | None = None,
    *,
    where: str | None = None,
    own: bool = False,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> pl.DataFrame:
    """Counts the combinations of a set of digits and gives what they rule out, or ranks all the sets.

    There is a row for each puzzle and set, with `source`, `line`, `puzzle`, `digits`, `combinations`,
    `potential` and `own_potential`. The last two are lists of candidates such as "2r4c2".

    Args:
        puzzles: Files, puzzles or positions.
        digits: The floors, such as 1247. The default ranks the sets of two to five by their potential.
        where: Of tables and DataFrames, take only the rows that meet this SQL condition.
        own: Rank by own potential, which is what needs all of a set's digits.
        threads: How many threads do the work. The default is one for each core.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    keywords = {
        "encoding": encoding,
        "puzzles": chosen(puzzles, where),
        "digits": None if digits is None else "".join(map(str, several(digits))),
        "own": own,
        "threads": threads,
    }
    shown = objects(run(_native.floors, keywords, progress)[0])
    schema = {"source": pl.String(), "line": pl.Int64(), "puzzle": pl.String(), "digits": pl.String()}
    schema |= {"combinations": pl.Int64()}
    schema |= dict.fromkeys(["potential", "own_potential"], pl.List(pl.String()))
    return pl.DataFrame([puzzle | row for puzzle in shown for row in puzzle["floors"]], schema=schema)


def canonical(
    puzzles: Puzzles,
    *,
    where: str | None = None,
    expanded: bool = False,
    solution: bool = False,
    strict: bool = False,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> pl.Series:
    """Each puzzle's minlex: the least string among its morphs, which all of them share.

    A line that cannot be used gives null. For a single puzzle, `.item()` gives the string.

    Args:
        puzzles: Files or puzzles.
        where: Of tables and DataFrames, take only the rows that meet this SQL condition.
        expanded: Place singles first, so that close relatives have the same form.
        solution: Give the morph whose solution is least, in which relatives are subsets of one grid.
        strict: Raise at the first line that cannot be used.
        threads: How many threads do the work. The default is one for each core.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    keywords = {
        "encoding": encoding,
        "puzzles": chosen(puzzles, where),
        "expanded": expanded,
        "solution": solution,
        "strict": strict,
        "threads": threads,
    }
    output, _ = run(_native.canonical, keywords, progress)
    return _lines(output).replace("", None).alias("canonical")


def generate(
    count: int = 1,
    *,
    seed: int | None = None,
    shape: str | None = None,
    automorphism: str | None = None,
    clues: int | str | tuple[int | None, int | None] | None = None,
    rating: float | str | tuple[float | None, float | None] | None = None,
    logic: bool = False,
    attempts: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> pl.Series:
    """Makes random puzzles with exactly one solution.

    If it gives up after it has made some, it warns and gives those.

    Args:
        count: How many.
        seed: The same seed and options give the same puzzles. The default is drawn from `random`.
        shape: A symmetric shape of the clues, such as "rotational" or "diagonal".
        automorphism: A true symmetry of givens, such as "half-turn" or "sticks".
        clues: How many clues: 24, (22, 26) or (30, None). The default is until no more can go.
        rating: The Sudoku Explainer rating: 7.2, (4.5, 6.5) or (8.5, None).
        logic: Only puzzles that basics solve.
        attempts: Give up after so many attempts in a row have failed.
        threads: How many threads do the work. The default is one for each core.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    keywords = {
        "count": count,
        "seed": random.getrandbits(32) if seed is None else seed,
        "shape": shape,
        "automorphism": automorphism,
        "clues": span(clues),
        "rating": span(rating),
        "logic": logic,
        "attempts": attempts,
        "threads": threads,
    }
    return _lines(run(_native.generate, keywords, progress, stands=bool)[0]).alias("puzzle")


def _lines(output: bytes) -> pl.Series:
    return pl.Series(output.decode().split("\n")[:-1], dtype=pl.String)
