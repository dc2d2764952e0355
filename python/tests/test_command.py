"""The wheel's command behaves as the binary does."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest
import sudoku_trawl as trawl
from samples import EXAMPLES, FATA_MORGANA, MANY_SOLUTIONS, ROOT

unix_only = pytest.mark.skipif(os.name != "posix", reason="it needs the signals and the shell of Unix")


def script(name):
    path = shutil.which(name, path=sysconfig.get_path("scripts"))
    assert path is not None, f"the wheel has installed no script {name}"
    return path


def outcome(*words):
    done = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL, timeout=60, check=False)
    # The binary's usage has the name of its file.
    return done.returncode, *(text.replace(b"trawl.exe", b"trawl") for text in (done.stdout, done.stderr))


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([], 2),
        (["--version"], 0),
        (["--help"], 0),
        (["scan", "--help"], 0),
        (["scan", "--no-such-option"], 2),
        (["completions", "bash"], 0),
        (["show", FATA_MORGANA], 0),
        (["show", MANY_SOLUTIONS], 1),
        (["show", "нет 数独.txt"], 1),
        (["show", FATA_MORGANA, "--where", "exocet"], 2),
        (["rate", FATA_MORGANA, "--scale=braids", "--format=é %r"], 0),
    ],
)
def test_output_and_status_are_the_binarys(binary, arguments, status):
    theirs = outcome(binary, *arguments)
    assert theirs[0] == status and outcome(script("trawl"), *arguments) == theirs


def test_every_way_in_is_called_trawl(binary):
    theirs = outcome(binary, "scan", "--no-such-option")
    assert outcome(script("sudoku-trawl"), "scan", "--no-such-option") == theirs
    assert outcome(sys.executable, "-m", "sudoku_trawl", "scan", "--no-such-option") == theirs


@pytest.mark.parametrize(
    "name",
    [
        "судоку 数独",
        pytest.param(
            "caf\udce9",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="names must be Unicode here"),
        ),
    ],
    ids=["not ASCII", "not UTF-8"],
)
def test_it_scans_and_queries_files_of_any_name(binary, name):
    shutil.copy(EXAMPLES, f"{name}.csv")
    assert outcome(script("trawl"), "scan", f"{name}.csv", "-o", f"{name}.parquet")[0] == 0
    assert outcome(binary, "scan", f"{name}.csv", "-o", "theirs.parquet")[0] == 0
    ours = outcome(script("trawl"), "query", f"{name}.parquet", "SELECT * FROM puzzles")
    assert ours[0] == 0 and ours == outcome(binary, "query", "theirs.parquet", "SELECT * FROM puzzles")


def test_it_starts_without_the_rest_of_the_package():
    _, _, imports = outcome(sys.executable, "-X", "importtime", "-m", "sudoku_trawl", "--version")
    assert b"sudoku_trawl._native" in imports and b"polars" not in imports and b"tqdm" not in imports


@pytest.mark.parametrize(
    "code",
    [
        "import sudoku_trawl; assert {'scan', 'Position', '__version__'} <= set(dir(sudoku_trawl))",
        "from sudoku_trawl import *; scan, Position",
        "from sudoku_trawl import stats; assert callable(stats)",
        "import sudoku_trawl; assert not hasattr(sudoku_trawl, 'scna')",
    ],
)
def test_the_packages_names_are_there_when_first_asked_for(code):
    assert outcome(sys.executable, "-c", code) == (0, b"", b"")


def test_a_closed_pipe_ends_it_quietly():
    words = [script("trawl"), "generate", "--count=100000000", "--seed=1"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().decode().strip() == trawl.generate(seed=1).item()
        process.stdout.close()
        assert (process.wait(600), process.stderr.read()) == (0, b"")


@unix_only
def test_nothing_takes_the_place_of_a_closed_stream(binary):
    # Otherwise the pipe that signals are sent through gets its descriptor, and fills up.
    words = ["sh", "-c", 'exec "$0" canonical list.txt >&-']
    Path("list.txt").write_text(f"{FATA_MORGANA}\n" * 20_000)
    assert outcome(*words, script("trawl")) == outcome(*words, binary) == (0, b"", b"")


def signalled(program, names, ignored):
    """Sends signals to a run that is writing a file."""

    def set_signals():
        for name in ("SIGINT", "SIGHUP", "SIGTERM"):
            signal.signal(getattr(signal, name), signal.SIG_IGN if name in ignored else signal.SIG_DFL)

    words = [program, "solve", ROOT / "tests/faults/hard-sukaku.txt", "-o", "path.txt"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, preexec_fn=set_signals) as process:  # noqa: PLW1509
        while not os.listdir() and process.poll() is None:
            time.sleep(0.01)
        for name in names:
            process.send_signal(getattr(signal, name))
            time.sleep(0.2)
        return process.wait(60), process.stderr.read(), os.listdir()


@unix_only
@pytest.mark.parametrize(
    ("names", "ignored", "status"),
    [
        (["SIGINT"], [], -2),
        (["SIGHUP"], [], -1),
        (["SIGTERM"], [], 143),
        (["SIGHUP", "SIGINT", "SIGTERM"], ["SIGHUP", "SIGINT"], 143),
    ],
)
def test_signals_end_it_as_they_end_the_binary(binary, names, ignored, status):
    ours = signalled(script("trawl"), names, ignored)
    assert ours == signalled(binary, names, ignored) == (status, b"trawl: interrupted\n", [])
