"""The progress bar shows where someone watches, and only there."""

import io
import re
import sys
import time

import nbformat
import pytest
import sudoku_trawl as trawl
from nbclient import NotebookClient
from samples import FATA_MORGANA, JELLYFISH, ROOT

SUKAKU = ROOT / "tests/faults/hard-sukaku.txt"
# It takes two seconds on any machine.
SEARCH = {"random": 20, "maximize": "-clues", "time": 2, "threads": 1}


class Terminal(io.StringIO):
    """Presses Ctrl-C when it shows a text, or after a minute."""

    def __init__(self, until=None):
        super().__init__()
        self.until, self.start = until, time.monotonic()

    def isatty(self):
        return True

    def write(self, text):
        super().write(text)
        if self.until and (re.search(self.until, text) or time.monotonic() > self.start + 60):
            self.until = None
            raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("stream", "progress", "is_shown"),
    [(Terminal, None, True), (Terminal, False, False), (io.StringIO, None, False), (io.StringIO, True, True)],
)
def test_it_is_shown_in_a_terminal_or_when_asked_for(monkeypatch, stream, progress, is_shown):
    monkeypatch.setattr(sys, "stderr", stream())
    trawl.search(**SEARCH, progress=progress)
    shown = sys.stderr.getvalue()
    assert re.search(r"search: [1-9]\d* puzzles .* found", shown) if is_shown else shown == ""
    assert shown.rstrip("\r").split("\r")[-1].strip() == ""


def test_quick_work_shows_none(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    trawl.canonical(JELLYFISH)
    assert sys.stderr.getvalue() == ""


@pytest.mark.parametrize(
    ("work", "shown"),
    [
        (
            lambda: trawl.scan([FATA_MORGANA] * 100_000, with_="braids", threads=1),
            r"scan: .* [1-9]\d*/100000 ",
        ),
        (lambda: trawl.show([FATA_MORGANA] * 100_000, threads=1), r"show: .* [1-9]\d*/100000 "),
        (lambda: trawl.solve(SUKAKU), "solve: 00:01"),
    ],
)
def test_it_tells_how_far_the_work_is_and_ctrl_c_ends_it(monkeypatch, work, shown):
    monkeypatch.setattr(sys, "stderr", Terminal(until=shown))
    with pytest.raises(KeyboardInterrupt):
        work()
    assert re.search(shown, sys.stderr.getvalue())
    start = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - start < 0.1


@pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")
def test_a_notebook_gets_a_widget_or_else_text():
    search = f"trawl.search(**{SEARCH});"
    cells = [
        f"import sys, sudoku_trawl as trawl; sys.modules['ipywidgets'] = None; {search}",
        f"del sys.modules['ipywidgets']; {search}",
        f"trawl.search(**{SEARCH}, progress=False);",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    text, widget, nothing = (cell.outputs for cell in NotebookClient(notebook, timeout=600).execute().cells)
    shown = "".join(output.text for output in text)
    assert re.search(r"search: [1-9]\d* puzzles", shown) and "Warning" not in shown
    assert widget and all("application/vnd.jupyter.widget-view+json" in output.data for output in widget)
    assert nothing == []
