"""The progress bar."""

import importlib.util
import sys
from typing import Any, Self


def is_watched() -> bool:
    """Whether this is a notebook, or standard error is a terminal."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or hasattr(sys.stderr, "isatty") and sys.stderr.isatty()


def _tqdm(**options: Any) -> Any:
    # In a notebook without ipywidgets, tqdm.auto warns before it falls back on text.
    kind = "tqdm.auto" if importlib.util.find_spec("ipywidgets") else "tqdm.std"
    return importlib.import_module(kind).tqdm(**options)


class Bar:
    """Shows each stage of a job in turn, and leaves nothing behind."""

    def __init__(self, job: str) -> None:
        self._job = job
        self._shown: tuple[int, int | None] | None = None
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, stage: int, title: str, done: int, total: int | None, reached: str) -> None:
        # The total may be counted later, and a notebook's bar cannot take one then.
        if self._shown != (stage, total):
            self._close()
            self._shown = (stage, total)
            self._bar = _tqdm(
                desc=f"{self._job}, {title}" if title else self._job,
                initial=done,
                total=total,
                unit=" puzzles",
                # Outside a stage nothing is counted.
                bar_format=None if stage else "{desc}: {elapsed}",
                # So the clock runs while a hard puzzle holds up the count.
                miniters=0,
                smoothing=0,
                leave=False,
            )
        self._bar.set_postfix_str(reached, refresh=False)
        self._bar.update(done - self._bar.n)
