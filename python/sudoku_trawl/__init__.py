"""Finds exocets, loops, rank-0 logic, symmetry and tridagons in Sudoku puzzles, by the million.

    import sudoku_trawl as trawl

    table = trawl.scan("puzzles.txt")               # a polars DataFrame
    trawl.show(table.filter("sk_loop").head(1))     # findings, which draw themselves in Jupyter

Each function runs the same job as the subcommand of its name, within this process. An option such as
`--max-findings 5` is the keyword `max_findings=5`, and `--with` is `with_`.

`puzzles` is a file or folder, a text of puzzles, a list of files, a list or column of puzzles, or a
DataFrame with a column `puzzle`. Each item of a list or column is one puzzle, and gets one row.
`where` picks rows of tables and DataFrames with an SQL condition.

Bad input and bad options raise ValueError, and a file that cannot be read or written raises OSError.
What the command prints on standard error becomes a warning. Ctrl-C stops the work. In a notebook or a
terminal, work that takes over a second shows a progress bar, unless you give `progress=False`.
"""

from ._native import VERSION

__version__ = VERSION

# The command starts through this module, and must not wait for polars, or even for `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._public import *
else:

    def _load() -> None:
        from . import _public

        globals().update({name: getattr(_public, name) for name in ["__all__", *_public.__all__]})

    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):
            _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load()
        return list(globals())


del TYPE_CHECKING
