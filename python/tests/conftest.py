"""These tests check the installed package against the command, which TRAWL names."""

import os
import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def binary():
    path = shutil.which(os.environ.get("TRAWL", ""))
    if path is None:
        pytest.fail("set TRAWL to the binary's path, such as target/release/trawl")
    return os.path.abspath(path)


@pytest.fixture(autouse=True)
def empty_folder(binary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(binary):
    """Runs `trawl` with these arguments, asserts its exit status, and returns its output."""

    def run(*arguments, status=0):
        done = subprocess.run(
            [binary, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=600, check=False
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    return run
