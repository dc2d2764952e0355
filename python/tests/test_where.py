"""`where` picks the rows that `--where` does."""

import os
import tempfile
from pathlib import Path

import polars as pl
import pytest
import sudoku_trawl as trawl
from polars.testing import assert_frame_equal
from samples import EXAMPLES, FATA_MORGANA, JELLYFISH

WHERE = "junior_exocet AND label <> 'elev-91'"


@pytest.fixture
def table():
    return trawl.scan(EXAMPLES, output="t.parquet")


def test_a_scan_of_some_rows_is_the_commands(command, table):
    command("scan", "t.parquet", "--where", WHERE, "-o", "some.parquet")
    assert_frame_equal(trawl.scan("t.parquet", where=WHERE), pl.read_parquet("some.parquet"))
    assert len(pl.read_parquet("some.parquet")) == 3


@pytest.mark.parametrize(
    "job",
    [
        lambda *given, **where: trawl.scan(*given, **where)["puzzle"].to_list(),
        lambda *given, **where: [str(finding) for finding in trawl.show(*given, **where)],
        lambda *given, **where: trawl.rate(*given, scale="braids", **where).rows(),
        lambda *given, **where: trawl.floors(*given, 136, **where).drop("source", "line").rows(),
        lambda *given, **where: trawl.canonical(*given, **where).to_list(),
        lambda *given, **where: trawl.dedupe(*given, **where).kept["puzzle"].to_list(),
        lambda *given, **where: trawl.mine(*given, top=1, digits=3, **where).puzzles,
        lambda *given, where=None: trawl.search(*given, seeds_where=where, count=2)["parent"].to_list(),
    ],
)
def test_tables_and_dataframes_give_the_commands_rows(command, table, job):
    where = f"{WHERE} AND label <> 'fata-morgana'"
    expected = job(
        [
            line[:81]
            for line in command("export", "t.parquet", "--where", where).splitlines()
            if line[0] != "#"
        ]
    )
    for given in ("t.parquet", table, table.lazy(), table.to_pandas(), table.to_arrow()):
        assert job(given, where=where) == expected


def test_solve_takes_the_one_row_that_is_picked(table):
    table = trawl.scan([FATA_MORGANA, JELLYFISH], output="t.parquet", force=True)
    for given in (table, "t.parquet"):
        assert trawl.solve(given, where="line = 2").steps == trawl.solve(JELLYFISH).steps
        with pytest.raises(ValueError, match="a second puzzle"):
            trawl.solve(given, where="true")
        with pytest.raises(ValueError, match="no puzzle"):
            trawl.solve(given, where="false")


def test_a_control_and_known_puzzles_have_conditions_of_their_own(table):
    for given in (table, "t.parquet"):
        mined = trawl.mine(table, top=1, digits=3, against=given, against_where=WHERE)
        assert (mined.puzzles, mined.details["against"]["puzzles"]) == (10, 3)
        assert trawl.dedupe(table, subtract=given, subtract_where=WHERE).known == 3
    finds = trawl.search(FATA_MORGANA, count=2)
    later = trawl.search(
        FATA_MORGANA, count=1, subtract=finds, subtract_where=f"puzzle = '{finds['puzzle'][0]}'"
    )
    assert later["puzzle"].item() == finds["puzzle"][1]


def test_a_condition_may_name_any_column_or_come_from_a_file():
    frame = pl.DataFrame({"puzzle": [FATA_MORGANA, JELLYFISH], "My id": [None, 2]})
    Path("where.sql").write_text('"My id" > 1')
    assert trawl.scan(frame, where="@where.sql").select("puzzle", "input_my_id").rows() == [(JELLYFISH, "2")]
    assert trawl.scan(frame, where="false").is_empty() and trawl.scan(frame.clear(), where="true").is_empty()


def test_a_list_beside_a_table_is_read_whole(table):
    assert len(trawl.canonical([table, EXAMPLES], where=WHERE)) == 13
    assert len(trawl.canonical([table, "t.parquet", JELLYFISH], where=WHERE)) == 7


def test_mistakes_are_named_and_no_file_is_left(table, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", os.getcwd())
    for given in (table, "t.parquet"):
        with pytest.raises(ValueError, match="^`where` `exocett`: .*did you mean `exocet`\\?$"):
            trawl.show(given, where="exocett")
    for given in (EXAMPLES, [FATA_MORGANA]):
        with pytest.raises(ValueError, match="no input is one"):
            trawl.show(given, where="exocet")
    assert os.listdir() == ["t.parquet"]
