"""Fixtures for the tests that need more than Rust: the real binary, and headless browsers.

TRAWL names the binary. The browsers are found on PATH, or named by CHROMIUM and FIREFOX. A test that
takes `page` runs in Chromium, and with `@pytest.mark.both_browsers` in Firefox too.
"""

import functools
import json
import os
import random
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from examples import EASTER_MONSTER, FATA_MORGANA, GOLDEN_NUGGET

# Chromium would otherwise call its maker's servers at every start.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
FIREFOX_PREFERENCES = {
    # So would Firefox. It can reach no host whose name it may not look up.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "dom.push.connection.enabled": False,
    # Playwright turns this off, but a reader's Firefox has it on.
    "security.fileuri.strict_origin_policy": True,
    # As on a telephone and in headless Chromium, scroll bars take no room.
    "ui.useOverlayScrollbars": 1,
}


def pytest_configure(config):
    config.addinivalue_line("markers", "both_browsers: runs in Chromium and in Firefox")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_browsers"):
        metafunc.parametrize("browser", ["chromium", "firefox"], indirect=True)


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


def program(variable, *names):
    path = next(filter(None, map(shutil.which, [os.environ.get(variable, ""), *names])), None)
    return path or pytest.fail(f"there is no {names[0]} on PATH, and {variable} names none")


@pytest.fixture(scope="session")
def launch():
    """Gives the browser of a name, which is started when the first test needs it."""

    @functools.cache
    def start(name):
        if name == "chromium":
            path = program("CHROMIUM", "chromium", "chromium-browser")
            return playwright.chromium.launch(executable_path=path, args=QUIET)
        pins = (Path(__file__).parents[2] / "scripts/requirements-dev.txt").read_text().split()
        if f"playwright=={version('playwright')}" not in pins:
            pytest.fail("Firefox needs the version of playwright that scripts/requirements-dev.txt names")
        # This channel drives an ordinary Firefox, by WebDriver BiDi.
        return playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program("FIREFOX", "firefox-esr", "firefox"),
            firefox_user_prefs=FIREFOX_PREFERENCES,
        )

    with sync_playwright() as playwright:
        yield start


@pytest.fixture
def browser(request, launch):
    return launch(getattr(request, "param", "chromium"))


@pytest.fixture
def page(browser):
    """An offline tab; open a file with `page.goto(path.as_uri())`.

    The test fails if the page throws, logs an error, opens a dialog or asks for another file.
    Only Chromium tells of a request for a local file.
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
def pasted(page, tmp_path):
    """Returns what Ctrl+V gives in another tab."""

    def paste():
        (tmp_path / "paste.html").write_text("<textarea></textarea>")
        tab = page.context.new_page()
        tab.goto((tmp_path / "paste.html").as_uri())
        tab.click("textarea")
        tab.keyboard.press("ControlOrMeta+v")
        text = tab.input_value("textarea")
        tab.close()
        return text

    return paste


@pytest.fixture
def player(trawl, page, tmp_path):
    """Opens a puzzle's page, and returns what `--format json` says of the same."""

    def open_page(puzzle, *options, status=0):
        trawl("solve", *options, "--format", "html", "-o", "path.html", stdin=puzzle, status=status)
        page.goto((tmp_path / "path.html").as_uri())
        return json.loads(trawl("solve", *options, "--format", "json", stdin=puzzle, status=status).stdout)

    return open_page


@pytest.fixture
def nugget(player):
    """Opens the path of a puzzle that has every kind of hard step, and returns its steps."""
    return player(GOLDEN_NUGGET, "--enable", "exotic")["steps"]
