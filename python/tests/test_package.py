"""What holds for every function: options, errors, threads, Ctrl-C and the manual."""

import _thread
import doctest
import importlib.metadata
import inspect
import os
import re
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
import sudoku_trawl as trawl
from polars.testing import assert_frame_equal
from samples import EXAMPLES, FATA_MORGANA, JELLYFISH, MANY_SOLUTIONS, ROOT, bundled

# The options that a function lacks, for they are about files or formats.
LEFT_OUT = {
    "scan": "",
    "show": "no_mmap format output force",
    "rate": "no_mmap format output force input resume man version",
    "solve": "no_mmap format output force threads",
    "floors": "format output force",
    "canonical": "no_mmap output force",
    "generate": "output force",
    "verify": "format output force",
    "search": "",
    "mine": "no_mmap format",
    "stats": "format",
    "compare": "format",
    "dedupe": "",
}


def test_it_is_installed_and_of_the_commands_version(command):
    assert not Path(trawl.__file__).is_relative_to(ROOT / "python")
    assert command("--version").split()[1] == trawl.__version__ == importlib.metadata.version("sudoku-trawl")
    assert Path(trawl.__file__).with_name("py.typed").exists()
    assert all(inspect.getdoc(getattr(trawl, name)) for name in trawl.__all__)


@pytest.mark.parametrize("name", LEFT_OUT)
def test_a_function_has_its_subcommands_options_and_explains_them(command, name):
    options = re.findall(r"^  (?:-\w, | {4})--([\w-]+)", command(name, "-h"), re.MULTILINE)
    function = getattr(trawl, name)
    keywords = inspect.signature(function).parameters
    missing = {option.replace("-", "_") for option in options} - {word.rstrip("_") for word in keywords}
    assert missing - set(LEFT_OUT[name].split()) == {"help"}
    assert all(f" {word}: " in function.__doc__ for word in keywords)


@pytest.mark.parametrize(
    ("act", "kind", "message"),
    [
        (lambda: trawl.scan("missing.txt"), FileNotFoundError, "^missing.txt: "),
        (lambda: trawl.scan("--help"), FileNotFoundError, "^--help: "),
        (lambda: trawl.scan([EXAMPLES, "missing.txt"]), FileNotFoundError, "^missing.txt: "),
        (lambda: trawl.scan(EXAMPLES, patterns="missing.toml"), FileNotFoundError, "missing.toml"),
        (lambda: trawl.read("missing.parquet"), FileNotFoundError, "^missing.parquet: "),
        (lambda: trawl.scan(["missing.txt"]), ValueError, '"missing.txt" is not a puzzle'),
        (lambda: trawl.scan(ROOT / "LICENSE-MIT"), ValueError, "no puzzle found"),
        (
            lambda: trawl.scan(EXAMPLES, with_="flors"),
            ValueError,
            "^invalid value 'flors' for `with_`.* floors,",
        ),
        (lambda: trawl.scan(EXAMPLES, threads=0), ValueError, "`threads`"),
        (lambda: trawl.scan(EXAMPLES, resume=True), ValueError, "needs `output`"),
        (lambda: trawl.scan(EXAMPLES, patterns={"nam": "x"}), ValueError, "^patterns:2: unknown field `nam`"),
        (lambda: trawl.scan(pl.DataFrame({"grid": ["x"]})), ValueError, "no column `puzzle`"),
        (lambda: trawl.scan([int("1" * 81)]), TypeError, "not int"),
        (lambda: trawl.scan(), TypeError, "needs puzzles"),
        (lambda: trawl.show([FATA_MORGANA, MANY_SOLUTIONS]), ValueError, "<list>:2: the puzzle has multiple"),
        (lambda: trawl.show(FATA_MORGANA, "exocett"), ValueError, "exocett"),
        (lambda: trawl.solve(MANY_SOLUTIONS), ValueError, "multiple solutions"),
        (lambda: trawl.solve(EXAMPLES), ValueError, "a second puzzle"),
        (lambda: trawl.rate(JELLYFISH, max_length=3), ValueError, "`max_length` goes with `scale` braids"),
        (lambda: trawl.verify(FATA_MORGANA), ValueError, "`truths` and `links`"),
        (lambda: trawl.verify("missing.json"), FileNotFoundError, "missing.json"),
    ],
)
def test_errors_are_plain_exceptions(act, kind, message):
    with pytest.raises(kind, match=message) as raised:
        act()
    assert raised.type is kind


def test_many_messages_make_one_short_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="and 40 more messages$") as caught:
        trawl.canonical([JELLYFISH] + ["x"] * 49)
    assert [warning.filename for warning in caught] == [__file__]


def test_calls_on_several_threads_keep_their_own_puzzles():
    lists = [bundled("ordinary.txt", 200)[start::4] for start in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert [table["puzzle"].to_list() for table in pool.map(trawl.scan, lists)] == lists


def interrupt(work, when):
    """Presses Ctrl-C from another thread, which can run only if the work has let go of the GIL."""

    def press():
        while not when():
            time.sleep(0.01)
        _thread.interrupt_main()

    # A job in the background starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        work()


def is_idle():
    start = time.process_time()
    time.sleep(0.5)
    return time.process_time() - start < 0.01


SUKAKU = ROOT / "tests/faults/hard-sukaku.txt"
ENDLESS = {
    "scan": lambda: trawl.scan([FATA_MORGANA] * 100_000, with_="rating", threads=2),
    "rate": lambda: trawl.rate(SUKAKU, threads=1),
    "solve": lambda: trawl.solve(SUKAKU),
    "generate": lambda: trawl.generate(clues=17, attempts=10**12),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_ends_the_work(name, capfd):
    start = time.process_time()
    interrupt(ENDLESS[name], when=lambda: time.process_time() > start + 0.5)
    assert any(is_idle() for _ in range(20))
    assert capfd.readouterr() == ("", "") and trawl.rate(JELLYFISH)["er"].item() == 5.2


def test_ctrl_c_ends_a_count_of_floors_before_its_limit_of_work():
    start, empty = time.process_time(), trawl.Position("." * 81)
    interrupt(lambda: trawl.floors(empty, 12345, threads=2), when=lambda: time.process_time() > start + 0.5)
    assert is_idle()


def test_a_scan_that_was_interrupted_resumes_with_no_row_spoiled():
    puzzles = bundled("ordinary.txt", 5) + bundled("hard.txt", 30)
    options = {"with_": "braids", "threads": 2, "output": "t.parquet", "checkpoint": 0}
    saved = Path("t.parquet.partial/puzzles-3.segment")
    interrupt(lambda: trawl.scan(puzzles, **options), when=saved.exists)
    assert os.listdir() == ["t.parquet.partial"]
    with pytest.warns(UserWarning, match="resuming after"):
        resumed = trawl.scan(puzzles, resume=True, **options)
    assert_frame_equal(resumed, trawl.scan(puzzles, with_="braids"))


def test_the_manuals_examples_give_what_it_shows():
    shutil.copytree(ROOT / "datasets", "datasets")
    page = ROOT / "docs/python.md"
    text = page.read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    with pytest.warns(UserWarning, match="<list>:2: unreadable: the item is empty"):
        failed, tried = doctest.DocTestRunner().run(examples)
    assert failed == 0 and tried > 10
