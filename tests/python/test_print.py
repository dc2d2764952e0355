"""`trawl print`, read back with poppler: the grids from the pixels, the digits from the text."""

import re
import subprocess
from itertools import groupby

import pytest

from examples import EASTER_MONSTER, ELEV_91, FATA_MORGANA, GOLDEN_NUGGET, candidate_line, candidates

PUZZLES = [FATA_MORGANA, GOLDEN_NUGGET, EASTER_MONSTER, ELEV_91, GOLDEN_NUGGET, FATA_MORGANA]
SCALE = 3


def poppler(*command):
    done = subprocess.run(command, capture_output=True, check=True)
    # Poppler mends a damaged file and only says so. A page without text is no fault.
    assert done.stderr in (b"", b"no word list\n")
    return done.stdout


def grids(pdf):
    """The left, top and side of each grid on the first page, in points, found by its thick lines."""
    image = poppler("pdftoppm", "-gray", "-singlefile", "-r", str(72 * SCALE), pdf)
    _, size, _, pixels = image.split(b"\n", 3)
    width, height = map(int, size.split())
    rules = [
        [run.span() for run in re.finditer(rb"[\x00-\x20]{300,}", pixels[y * width : (y + 1) * width])]
        for y in range(height)
    ]
    thick = [next(rows) for found, rows in groupby(range(height), lambda y: bool(rules[y])) if found]
    assert len(thick) == 12
    return [(a / SCALE, y / SCALE, (b - a) / SCALE) for y in thick[::4] for a, b in rules[y + 1]]


def cells(pdf):
    """For each grid its large digits as a puzzle, and the tiny digits of each cell."""
    page = poppler("pdftotext", "-bbox", "-l", "1", pdf, "-").decode()
    words = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(\d+)<', page)
    read = []
    for left, top, side in grids(pdf):
        large, tiny = ["."] * 81, {}
        for *box, word in words:
            x0, y0, x1, y1 = map(float, box)
            for index, digit in enumerate(word):
                column = (x0 + (x1 - x0) * (index + 0.5) / len(word) - left) * 9 // side
                row = ((y0 + y1) / 2 - top) * 9 // side
                if 0 <= row < 9 and 0 <= column < 9:
                    cell = int(9 * row + column)
                    if y1 - y0 > side / 18:
                        large[cell] = digit
                    else:
                        tiny.setdefault(cell, set()).add(digit)
        read.append(("".join(large), tiny))
    return read


@pytest.mark.parametrize(("paper", "width", "height"), [("a4", 595.276, 841.89), ("letter", 612, 792)])
def test_six_puzzles_stand_in_order_clear_of_the_edges(trawl, tmp_path, paper, width, height):
    trawl("print", "--paper", paper, "-o", "out.pdf", stdin="\n".join(PUZZLES))
    pdf = tmp_path / "out.pdf"
    assert f"{width} x {height} pts" in poppler("pdfinfo", pdf).decode()
    assert cells(pdf) == [(puzzle, {}) for puzzle in PUZZLES]
    for left, top, side in grids(pdf):
        assert min(left, top, width - left - side, height - top - side) > 28


def test_the_candidates_are_those_that_no_given_rules_out(trawl, tmp_path):
    trawl("print", "--marks", "candidates", "-o", "out.pdf", stdin="\n".join(PUZZLES))
    assert cells(tmp_path / "out.pdf") == [(puzzle, candidates(puzzle)) for puzzle in PUZZLES]


def test_all_nine_digits_fill_the_empty_cells(trawl, tmp_path):
    trawl("print", "--marks", "all", "-o", "out.pdf", stdin="\n".join(PUZZLES))
    nine = [(puzzle, {key: set("123456789") for key in candidates(puzzle)}) for puzzle in PUZZLES]
    assert cells(tmp_path / "out.pdf") == nine


def test_a_position_keeps_its_own_marks(trawl, tmp_path):
    marks = candidates(FATA_MORGANA)
    marks[0].remove("2")
    line = candidate_line(dict(enumerate(FATA_MORGANA)) | marks)
    trawl("print", "-o", "out.pdf", stdin=f"{line}\n" * 6)
    assert cells(tmp_path / "out.pdf") == [(FATA_MORGANA, marks)] * 6


def test_blank_grids_are_blank(trawl, tmp_path):
    trawl("print", "-o", "out.pdf")
    assert cells(tmp_path / "out.pdf") == [("." * 81, {})] * 6


def test_a_caption_stays_text(trawl, tmp_path):
    trawl("print", "-o", "out.pdf", stdin=f"puzzle,author,label,er\n{FATA_MORGANA},Zoë,a) Tj (\\,11.3\n")
    assert "1. a) Tj (\\, by Zoë, ER 11.3" in poppler("pdftotext", tmp_path / "out.pdf", "-").decode()
