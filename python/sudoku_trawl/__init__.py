"""Finds exocets, loops, rank-0 logic, symmetry and tridagons in Sudoku puzzles, by the million.

    import sudoku_trawl as trawl

    table = trawl.scan("puzzles.txt")               # a polars DataFrame
    trawl.show(table.filter("sk_loop").head(1))     # findings, which draw themselves in Jupyter

Each function runs the same job as the subcommand of its name, within this process. An option such as
`--max-findings 5` is the keyword `max_findings=5`, and `--with` is `with_`.

`puzzles` is a file or folder, a text of puzzles, a list of files, a list or column of puzzles, or a
DataFrame with a column `puzzle`. Each item of a list or column is one puzzle, and gets one row.

Bad input and bad options raise ValueError, and a file that cannot be read or written raises OSError.
What the command prints on standard error becomes a warning. Ctrl-C stops the work.
"""

from ._findings import Finding, Findings, Verification, show, verify
from ._mine import Mined, mine
from ._native import VERSION, Position, cells, peers
from ._search import search
from ._solve import Answer, Step, solve
from ._tables import canonical, floors, generate, rate, read, scan

__version__ = VERSION

__all__ = [
    "Answer",
    "Finding",
    "Findings",
    "Mined",
    "Position",
    "Step",
    "Verification",
    "canonical",
    "cells",
    "floors",
    "generate",
    "mine",
    "peers",
    "rate",
    "read",
    "scan",
    "search",
    "show",
    "solve",
    "verify",
]
