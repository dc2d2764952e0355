"""Neither a label nor a picture can steer the terminal that it is printed on."""

import os
import pty
import subprocess
from contextlib import suppress

import pytest

from examples import FATA_MORGANA, own_list


@pytest.mark.parametrize(
    "words", [["dedupe"], ["export"], ["export", "--format", "csv"], ["rate", "-d", "-f", "%g"]]
)
def test_escapes_in_a_label(binary, trawl, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    puzzle = next(
        line[:81] for line in own_list() if len(line) >= 81 and set(line[:81]) <= set(".0123456789")
    )
    (tmp_path / "list.csv").write_text(f"puzzle,label\n{puzzle},a\x1b[2J\x9b\x07z\n", encoding="utf-8")
    trawl("scan", "list.csv", "-o", "t.parquet")
    screen, terminal = pty.openpty()
    subprocess.run([binary, *words, "t.parquet"], stdout=terminal, check=True)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert "a\ufffd[2J\ufffd\ufffdz" in shown.decode()


def test_a_png_is_refused(binary):
    screen, terminal = pty.openpty()
    command = [binary, "show", FATA_MORGANA, "--format", "png"]
    done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, timeout=60, check=False)
    os.close(terminal)
    os.close(screen)
    assert done.returncode == 2 and b"not for a terminal" in done.stderr
