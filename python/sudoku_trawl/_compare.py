"""`compare`, and how well ratings agree."""

import html
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from . import _native
from ._call import File, Table, run
from ._saved import Ratings, SavedFrames

PAIR: dict[str, pl.DataType] = {"first": pl.String(), "second": pl.String()}
SUBSET = PAIR | {"flag": pl.String(), "value": pl.Boolean()}
RATINGS = dict.fromkeys(["first_rating", "second_rating"], pl.Float64())
AGREEMENT = SUBSET | dict.fromkeys(["n", "exact", "within_0_1", "within_0_2"], pl.Int64())
AGREEMENT |= dict.fromkeys(["bias", "bias_error", "mean_absolute", "largest"], pl.Float64())
AGREEMENT |= dict.fromkeys(["spearman", "kendall", "mean_first", "mean_second", "same_order"], pl.Float64())
CROSS = SUBSET | RATINGS | {"n": pl.Int64()}
DISAGREEMENTS = PAIR | {"source": pl.String(), "line": pl.Int64(), "puzzle": pl.String()} | RATINGS
DISAGREEMENTS |= dict.fromkeys(["difference", "rank_first", "rank_second", "rank_difference"], pl.Float64())
DISAGREEMENTS |= {"flags": pl.List(pl.String())}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` found. `print` gives all that the command prints, and so does Jupyter.

    In each DataFrame, `first` and `second` name a pair of sources. A difference is the second less the first.

    Attributes:
        agreement: The figures of `trawl compare --format csv`. A pair's first row, whose `flag` is null,
            is of all puzzles. The others are of the puzzles in which that flag has that `value`.
        disagreements: The puzzles on which each pair disagrees most.
        cross: How many puzzles have each two ratings, for unlike scales or with `cross=True`.
        summary: How well each pair agrees, in a few sentences.
        details: All that `trawl compare --format json` gives.
    """

    agreement: pl.DataFrame
    disagreements: pl.DataFrame
    cross: pl.DataFrame
    summary: str
    details: dict[str, Any]
    _text: str

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(source['name'] for source in self.details['sources'])}>"

    def _repr_html_(self) -> str:
        return f'<pre style="white-space:pre;overflow-x:auto">{html.escape(self._text)}</pre>'


def compare(
    *sources: Table | Ratings,
    where: str | None = None,
    field: Literal["er", "ep", "ed"] = "er",
    on: Literal["puzzle", "minlex"] = "puzzle",
    rater: Mapping[str, str] | None = None,
    top: int = 10,
    scales: Literal["same", "different"] | None = None,
    cross: bool = False,
    attach: Mapping[str, Ratings] | None = None,
    output: File | None = None,
    encoding: str | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Comparison:
    """Compares two or more sets of ratings, overall and pattern by pattern.

    Args:
        sources: A table or a DataFrame, and then the ratings: names of its columns, files that a rater
            wrote, or (table, "column") for a column of another table or DataFrame. With fewer than two,
            the table's own ratings and the attached lists are compared too.
        where: Take only the rows that meet this SQL condition.
        field: Which of Sudoku Explainer's three ratings to take from files, and from the table if no
            column is named.
        on: Whether a list's puzzle must be the same as a row's, or may be any morph of it.
        rater: Which program made a source, as in {"er": "SE 1.2.1"}.
        top: How many of each pair's largest disagreements to list.
        scales: Whether the sources rate on one scale. The default is told from their values.
        cross: Count the puzzles for each two ratings even on the same scale.
        attach: Add lists as columns, under names of your own; see `stats`.
        output: Also write this file, in the format that its ending names, such as .html or .md.
        encoding: That of lists without a byte order mark, such as "cp1251". The default is UTF-8.
        force: Write the file even if a table, a search's finds or another job's saved work is lost.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    if not sources:
        raise TypeError("compare() needs a table, or files of ratings")
    with SavedFrames() as saved:
        keywords = {
            "tables": [saved.source(source) for source in sources],
            "where": where,
            "field": field,
            "on": on,
            "rater": list((rater or {}).items()),
            "top": top,
            "scales": scales,
            "cross": cross,
            "attach": saved.named(attach),
            "output": output,
            "encoding": encoding,
            "force": force,
        }
        _, (result, text) = run(saved.job(_native.compare), keywords, progress)
    details = json.loads(result)
    pairs = details["pairs"]
    subsets = [subset for pair in pairs for subset in _subsets(pair)]
    tallies = [_rated(tally, subset) for subset in subsets for tally in subset.get("cross") or []]
    disagreements = [_rated(row, pair) for pair in pairs for row in pair["disagreements"]]
    return Comparison(
        agreement=_table(subsets, AGREEMENT),
        disagreements=_table(disagreements, DISAGREEMENTS),
        cross=_table(tallies, CROSS),
        summary="\n".join(pair["summary"] for pair in pairs),
        details=details,
        _text=text.rstrip(),
    )


def _subsets(pair: dict[str, Any]) -> Iterator[dict[str, Any]]:
    names = {name: pair[name] for name in PAIR}
    yield names | pair["all"]
    for pattern in pair["patterns"]:
        yield names | {"flag": pattern["name"], "value": True} | pattern["with"]
        yield names | {"flag": pattern["name"], "value": False} | pattern["without"]


def _rated(row: dict[str, Any], whole: dict[str, Any]) -> dict[str, Any]:
    """In JSON, `first` and `second` are a row's ratings, but the names of a pair."""
    return row | {f"{side}_rating": row[side] for side in PAIR} | {name: whole.get(name) for name in SUBSET}


def _table(rows: list[dict[str, Any]], schema: Mapping[str, pl.DataType]) -> pl.DataFrame:
    return pl.DataFrame({name: [row.get(name) for row in rows] for name in schema}, schema=schema)
