"""`dedupe` keeps and drops the command's lines."""

from pathlib import Path

import polars as pl
import pytest
import sudoku_trawl as trawl
from polars.testing import assert_frame_equal
from samples import EASTER_MONSTER, FATA_MORGANA, JELLYFISH, bundled


@pytest.mark.parametrize("form", [[], ["expanded"], ["kin"]])
def test_lines_are_the_commands(command, form):
    puzzles = [*bundled("hard.txt", 100), JELLYFISH, JELLYFISH[::-1], FATA_MORGANA[::-1]]
    Path("list.txt").write_text("".join(f"{puzzle} #{number}\n" for number, puzzle in enumerate(puzzles)))
    Path("=known.txt").write_text(FATA_MORGANA)
    arguments = [
        "list.txt",
        "--subtract",
        "=known.txt",
        "--dropped=theirs.csv",
        *(f"--{name}" for name in form),
    ]
    theirs = command("dedupe", *arguments)
    files = {"output": "ours.txt", "dropped": "ours.csv"}
    ours = trawl.dedupe("list.txt", subtract="=known.txt", **files, **dict.fromkeys(form, True))
    assert ours.kept["text"].to_list() == theirs.splitlines() == Path("ours.txt").read_text().splitlines()
    assert ours.kept["puzzle"].to_list() == [puzzles[line - 1] for line in ours.kept["line"]]
    assert Path("ours.csv").read_bytes() == Path("theirs.csv").read_bytes()
    dropped = pl.read_csv("theirs.csv", schema=ours.dropped.schema)
    assert_frame_equal(ours.dropped, dropped.with_columns(pl.col("original_source").str.strip_prefix("'")))
    counts = {"known": ours.known, "repeated": ours.repeated}
    assert counts == dict(dropped["dropped_as"].value_counts().rows()) and ours.unchecked == 0


def test_a_dataframe_keeps_its_rows_as_they_are():
    puzzles = [FATA_MORGANA, None, FATA_MORGANA[::-1], JELLYFISH, EASTER_MONSTER]
    frame = pl.DataFrame({"line": 7, "puzzle": puzzles, "id": range(5), "more": [{"a": 1.5}] * 5})
    with pytest.warns(UserWarning, match="<list>:2: the item is empty"):
        ours = trawl.dedupe(frame, subtract=frame[3])
    assert_frame_equal(ours.kept, frame[[0, 1, 4]])
    assert ours.dropped.select("line", "dropped_as", "original_source", "original_line").rows() == [
        (3, "repeated", "<list>", 1),
        (4, "known", "<subtract>", 1),
    ]
    assert repr(ours) == "<Deduped: 2 kept, 1 repeated, 1 known, 1 passed on unchecked>"
    assert_frame_equal(trawl.dedupe(frame, where="id >= 2").kept, frame[2:])
    assert_frame_equal(trawl.dedupe(frame.clear()).kept, frame.clear())
    with pytest.raises(ValueError, match="`strict`"):
        trawl.dedupe(frame, strict=True)
    with pytest.raises(ValueError, match="`kin` cannot be used with `expanded`"):
        trawl.dedupe(frame, kin=True, expanded=True)
