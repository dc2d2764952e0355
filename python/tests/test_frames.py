"""A DataFrame keeps its other columns in a scan, as a file does."""

import datetime
import decimal
import subprocess
import sys
import uuid
import warnings
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudoku_trawl as trawl
from polars.testing import assert_frame_equal
from samples import EASTER_MONSTER, ELEV_1, EXAMPLES, FATA_MORGANA, JELLYFISH, bundled

PUZZLES = [FATA_MORGANA, EASTER_MONSTER, JELLYFISH]


@pytest.fixture
def as_file(command):
    """The command's table of a DataFrame that is saved as Parquet, or as CSV."""

    def scan(frame, kind="parquet"):
        getattr(frame, f"write_{kind}")(f"frame.{kind}")
        command("scan", f"frame.{kind}", "-o", "t.parquet", "--force")
        return pl.read_parquet("t.parquet").with_columns(source=pl.lit("<list>"))

    return scan


@pytest.mark.parametrize(
    "kind", [pl.DataFrame, pl.LazyFrame, pa.table, lambda columns: pd.DataFrame(columns, index=[9, 4, 4])]
)
def test_the_columns_are_those_of_a_file(as_file, kind):
    columns = {
        "Name": ["a;b", None, '<b>"é"\n=1'],
        "puzzle": PUZZLES,
        "SE": [11.3, None, 20.0],
        "Found in": [2008, 2007, -1],
        "author": ["tarek", "JPF", None],
    }
    table = trawl.scan(kind(columns))
    assert_frame_equal(table, as_file(pl.DataFrame(columns)))
    assert_frame_equal(
        table.drop("line", "extra"), as_file(pl.DataFrame(columns), "csv").drop("line", "extra")
    )
    assert table.select("line", "label", "er", "input_found_in").rows() == [
        (1, "a;b", 11.3, "2008"),
        (2, None, None, "2007"),
        (3, '<b>"é"\n=1', None, "-1"),
    ]


def test_names_that_clash_are_told_apart(as_file):
    names = ["exocet", "line", "source", "label", "name", "x", "X", "input_x", "", "solution", "^.*$"]
    frame = pl.DataFrame({"puzzle": PUZZLES} | {name: f"my {name}" for name in names})
    table = trawl.scan(frame)
    assert_frame_equal(table, as_file(frame))
    assert table.select("label", pl.col("^input_.*$")).width == len(names)
    assert table.select("exocet", "input_exocet").row(0) == (True, "my exocet")


def test_odd_types_become_text_or_are_named(as_file):
    day = datetime.date(2012, 1, 31)
    values = {"day": day, "flag": True, "list": [1, 2], "bytes": b"ab", "none": None, "nan": float("nan")}
    values |= {"decimal": decimal.Decimal("1.50"), "struct": {"a": 1}, "time": datetime.time(1)}
    frame = pl.DataFrame({"puzzle": PUZZLES} | {name: [value, None, value] for name, value in values.items()})
    frame = frame.with_columns(kind=pl.lit("k", pl.Categorical), small=pl.lit(7, pl.UInt8))
    with pytest.warns(UserWarning, match="<list>: the column `struct` is left out"):
        table = trawl.scan(frame)
    assert_frame_equal(table, as_file(frame))
    assert table.select("input_day", "input_list", "input_kind").row(0) == ("2012-01-31", "1, 2", "k")


def test_what_only_pandas_can_hold():
    rows = [[trawl.Position(FATA_MORGANA), 1, "a", Path("p"), pd.NA], [JELLYFISH, "b", "c", None, 2]]
    frame = pd.DataFrame(rows, columns=["puzzle", 7, "x", "x", "n"], index=pd.Index([5, 6], name="id"))
    table = trawl.scan(frame)
    assert table["pencil_marks"].to_list() == [trawl.Position(FATA_MORGANA).line, None]
    assert table.select(pl.col("^input_.*$")).to_dict(as_series=False) == {
        "input_id": ["5", "6"],
        "input_7": ["1", "b"],
        "input_x": ["a", "c"],
        "input_x_5": ["p", None],
        "input_n": [None, "2"],
    }


def test_pandas_needs_no_pyarrow():
    code = f"""
import sys
sys.modules["pyarrow"] = None
import pandas, sudoku_trawl
table = sudoku_trawl.scan(pandas.DataFrame({{"puzzle": {PUZZLES}, "name": ["a", None, "c"]}}))
assert table["label"].to_list() == ["a", None, "c"]
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=600)


def test_its_puzzles_are_read_as_the_items_of_a_list_are():
    grid = "\n".join(FATA_MORGANA[start : start + 9] for start in range(0, 81, 9))
    lines = [None, grid, f"{FATA_MORGANA} ED=11.3/1.2/1.2", "-" * 8 + FATA_MORGANA[8:], "x"]
    lines += bundled("ordinary.txt", 600)
    with pytest.warns(UserWarning, match="<list>:1: unreadable"):
        table = trawl.scan(pl.DataFrame({"name": "n", "puzzle": lines}), only="loop")
    with pytest.warns(UserWarning, match="<list>:1: unreadable"):
        bare = trawl.scan(lines, only="loop")
    assert_frame_equal(
        table.drop("label", "extra", "message", "input_extra"), bare.drop("label", "extra", "message")
    )
    assert set(table.filter(status="ok")["label"]) == {"n"} and table["er"][2] == 11.3


def test_no_other_column_is_taken_for_the_puzzles():
    frame = pl.DataFrame({"givens": ELEV_1, "puzzle": [None, *PUZZLES], "evidence": "none"})
    with pytest.warns(UserWarning, match="<list>:1: unreadable"):
        table = trawl.scan(frame)
    assert table["puzzle"].to_list() == [None, *PUZZLES]
    assert table.select("input_givens", "input_evidence").row(1) == (ELEV_1, "none")


def test_rows_of_a_scan_keep_their_fields_and_their_place(as_file):
    loops = trawl.scan(EXAMPLES).filter("v_loop")
    table = trawl.scan(loops.with_columns(pl.lit(True).alias("My pick")))
    own = ["input_source", "input_line", "input_my_pick"]
    assert_frame_equal(table.drop("line", *own), as_file(loops).drop("line"))
    assert table.select("line", "label", *own).rows() == [
        (1, "easter-monster", "examples.csv", "5", "true"),
        (2, "virus-sample", "examples.csv", "6", "true"),
    ]
    assert_frame_equal(trawl.scan(table.tail(1)).drop("line"), table.tail(1).drop("line"))
    assert_frame_equal(trawl.scan(loops.to_pandas()), table.drop("input_my_pick"))


def test_a_frame_may_be_empty_or_wide():
    frame = pl.DataFrame({"puzzle": PUZZLES} | {f"c{number}": number for number in range(300)})
    assert trawl.scan(frame[:0, :3]).is_empty()
    with pytest.warns(UserWarning, match="over 256 columns") as caught:
        assert_frame_equal(trawl.scan(frame), trawl.scan(PUZZLES))
    assert caught[0].filename == __file__


def test_frames_and_files_may_be_mixed():
    frames = [pl.DataFrame({"puzzle": puzzle, "id": 1}) for puzzle in PUZZLES[:2]]
    table = trawl.scan([*frames, EXAMPLES])
    assert table.select("source", "input_id").rows()[:3] == [
        ("<list>", "1"),
        ("<list> (2)", "1"),
        ("examples.csv", None),
    ]


def test_values_that_parquet_would_garble_are_kept_as_text():
    puzzles, own = trawl.generate(1, seed=1).to_list(), uuid.UUID(int=7)
    columns = {"id": [own], "month": [pd.Period("2020-01")], "took": [pd.Timedelta(seconds=1)], "meta": [{}]}
    table = trawl.scan(pd.DataFrame({"puzzle": puzzles, **columns}))
    assert table.select(f"input_{name}" for name in columns).row(0) == (str(own), "2020-01", "0:00:01", "{}")
    large = pl.DataFrame({"puzzle": puzzles, "n": pl.Series([10**30], dtype=pl.Int128)})
    assert trawl.scan(large)["input_n"].item() == str(10**30)


def test_no_other_grid_is_scanned_in_place_of_unreadable_puzzles():
    good, parent = trawl.generate(2, seed=1)
    with pytest.raises(ValueError, match="no puzzle"), warnings.catch_warnings(action="ignore"):
        trawl.scan(pl.DataFrame({"puzzle": ["bad"], "parent": [parent]}))
    with pytest.warns() as caught:
        table = trawl.scan(pl.DataFrame({"puzzle": ["bad"] * 600 + [good], "parent": [parent] * 601}))
    assert table["puzzle"].to_list() == [None] * 600 + [good]
    assert any("only its puzzles are read" in str(warning.message) for warning in caught)


def test_a_second_scan_keeps_what_the_first_said_of_a_bad_row():
    good = trawl.generate(1, seed=1).item()
    with pytest.warns(match="80 cells"):
        first = trawl.scan([good, good[:80]])
    with pytest.warns(match="80 cells"):
        assert trawl.scan(first)["message"].equals(first["message"])


def test_dedupe_writes_the_other_columns_too(tmp_path):
    puzzle = trawl.generate(1, seed=1).item()
    frame = pl.DataFrame({"puzzle": [puzzle, puzzle[::-1]], "name": ["one", "two"]})
    assert trawl.dedupe(frame, output="kept.txt").kept.equals(frame.head(1))
    assert (tmp_path / "kept.txt").read_text().splitlines() == ["puzzle;name", f"{puzzle};one"]


def test_a_wrong_condition_is_called_by_its_own_keyword():
    table = trawl.scan(trawl.generate(2, seed=1))
    with pytest.raises(ValueError, match="^`seeds_where`"):
        trawl.search(table, seeds_where="exocett", count=1)
    with pytest.raises(ValueError, match="^`subtract_where`"):
        trawl.dedupe(table, subtract=table, subtract_where="exocett")
