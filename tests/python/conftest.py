"""Fixtures for the tests that need more than Rust: the real binary, and a headless Chromium.

TRAWL names the binary. Chromium is found on PATH, or named by CHROMIUM.
"""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from examples import EASTER_MONSTER, FATA_MORGANA

# Chromium would otherwise call its maker's servers at every start.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def binary():
    """The path of the binary under test."""
    path = shutil.which(os.environ.get("TRAWL", ""))
    if path is None:
        pytest.fail("set TRAWL to the binary's path, such as target/release/trawl")
    return Path(path).resolve()


@pytest.fixture
def trawl(binary, tmp_path):
    """Runs `trawl(*arguments)` in `tmp_path`, asserts its exit status, and returns the process."""

    def run(*arguments, stdin="", status=0):
        done = subprocess.run(
            [binary, *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def write_list(tmp_path, monkeypatch):
    """Writes list.csv in an empty working folder: a damaged line, then so many relabelled puzzles."""
    monkeypatch.chdir(tmp_path)

    puzzles = [FATA_MORGANA, EASTER_MONSTER]

    def write(count):
        rng = random.Random(1)
        lines = ["puzzle,er,note", "1.2E+80,,damaged"]
        for index in range(count):
            labels = str.maketrans("123456789", "".join(rng.sample("123456789", 9)))
            lines.append(f"{puzzles[index % 2].translate(labels)},11.2,n{index}")
        Path("list.csv").write_text("\n".join(lines))

    return write


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail("there is no chromium on PATH, and CHROMIUM names none")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """An offline tab; open a file with `page.goto(path.as_uri())`.

    The test fails if the page throws, logs an error, opens a dialog or asks for another file.
    """
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    context.set_default_timeout(20_000)
    page = context.new_page()
    faults = []

    def on_console(message):
        if message.type == "error":
            faults.append(f"console: {message.text}")

    def on_dialog(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def on_request(request):
        if not request.is_navigation_request():
            faults.append(f"request: {request.url}")

    page.on("pageerror", lambda error: faults.append(f"script: {error}"))
    page.on("console", on_console)
    page.on("dialog", on_dialog)
    page.on("request", on_request)
    yield page
    context.close()
    assert faults == []


@pytest.fixture(params=[390, 800, 1000, 1280])
def width(request, page):
    """Runs a test in a telephone's window, two narrow ones and a wide one, each 800 pixels high."""
    page.set_viewport_size({"width": request.param, "height": 800})
    return request.param


@pytest.fixture
def pasted(page):
    """Leaves the page, and returns what Ctrl+V then gives."""

    def paste():
        page.goto("data:text/html,<textarea></textarea>")
        page.click("textarea")
        page.keyboard.press("ControlOrMeta+v")
        return page.input_value("textarea")

    return paste
