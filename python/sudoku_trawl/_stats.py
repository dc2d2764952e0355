"""`stats`, and its table of counts."""

import json
from collections.abc import Iterable, Mapping

import polars as pl

from . import _native
from ._call import File, Names, Table, run, several
from ._frames import one_or_more
from ._saved import Ratings, SavedFrames

TEXTS = ("table", "value", "second_value", "flag")
COUNTS = ("rows", "count", "of", "kin_count", "kin_of")


def stats(
    tables: Table | Iterable[Table],
    *,
    where: str | None = None,
    by: Names = (),
    band: float | Iterable[float] = (),
    flags: Names = (),
    distinct: str | None = None,
    pool: bool = False,
    matrix: bool = False,
    intervals: bool = False,
    confidence: float | None = None,
    attach: Mapping[str, Ratings] | None = None,
    output: File | None = None,
    encoding: str | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> pl.DataFrame:
    """Counts how often each pattern occurs, alone and with others, in the tables of scans.

    There is a row for each table, group and flag, as in `trawl stats --format csv`. `value` names the group
    of `by`, which has `rows` rows. Of those, `of` were searched for the `flag`, and `count` have it, which
    is a `share` from 0 to 1.

    Args:
        tables: DataFrames, Parquet files or folders of parts.
        where: Take only the rows that meet this SQL condition.
        by: Count separately for each value of this column, or of two. The second gives `second_value`.
        band: How wide the bands of `by` are, for one column or for both. The default is 0.5 for ratings.
        flags: Count only these, in this order. "A+B" counts the puzzles with both, and "thread" gives
            the six counts of champagne's forum thread of 2012.
        distinct: Of the rows that have the same value in this column, count only the first.
        pool: Count several tables as one.
        matrix: Also count the overlap of every two flags.
        intervals: Treat the rows as a random sample, and give each share's interval in `low` and `high`.
            Kin groups, if a table has them, are the sampled units, and are counted in the `kin_` columns.
        confidence: That of the intervals, in percent. The default is 95.
        attach: Add lists as columns, as in {"skfr": "rated.txt"}. With (table, "column") in place of a
            file, it is a column of another table or DataFrame, whose rows are matched by their puzzles.
        output: Also write this file, in the format that its ending names, such as .md or .csv.
        encoding: That of lists without a byte order mark, such as "cp1251". The default is UTF-8.
        force: Write the file even if a table, a search's finds or another job's saved work is lost.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    if confidence is not None and not intervals:
        raise ValueError("`confidence` needs `intervals`")
    if not (given := one_or_more(tables)):
        raise ValueError("no table is given")
    with SavedFrames() as saved:
        keywords = {
            "tables": [saved.path(table) for table in given],
            "where": where,
            "by": ",".join(several(by)) or None,
            "band": several(band),
            "flags": several(flags),
            "distinct": distinct,
            "pool": pool,
            "matrix": matrix,
            "confidence": 95 if intervals and confidence is None else confidence,
            "attach": saved.named(attach),
            "output": output,
            "encoding": encoding,
            "force": force,
        }
        sheet = json.loads(run(saved.job(_native.stats), keywords, progress)[1])
    schema = {
        name: pl.String() if name in TEXTS else pl.Int64() if name in COUNTS else pl.Float64()
        for name in sheet["header"]
    }
    return pl.DataFrame(sheet["rows"], schema=schema, orient="row")
