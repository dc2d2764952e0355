"""`scan` and `read` give the command's table."""

import os
import tempfile
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sudoku_trawl as trawl
from polars.testing import assert_frame_equal
from samples import EASTER_MONSTER, EXAMPLES, FATA_MORGANA, FRAMES, JELLYFISH, MANY_SOLUTIONS, ROOT, bundled


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({}, []),
        ({"only": ["exocet", "loop"], "skip": "loop", "threads": 1}, ["--only=exocet,loop", "--skip=loop"]),
        ({"with_": ["minlex", "te_depth", "floors", "position"]}, ["--with=minlex,te-depth,floors,position"]),
        ({"patterns": FRAMES, "no_mmap": True}, ["--patterns", FRAMES]),
        ({"after": 5.2}, ["--after=5.2"]),
        ({"shard": "2/3"}, ["--shard=2/3"]),
    ],
)
def test_options_give_the_commands_table(command, options, arguments):
    Path("more.txt").write_text("\n".join(bundled("rare.txt", 20) + [JELLYFISH]))
    command("scan", EXAMPLES, "more.txt", "-o", "t.parquet", *arguments)
    assert_frame_equal(trawl.scan([EXAMPLES, "more.txt"], **options), pl.read_parquet("t.parquet"))


def test_the_bundled_folder(command):
    command("scan", ROOT / "datasets", "-o", "t.parquet", "--skip=rank0")
    with pytest.warns(UserWarning, match="README.md|mined.toml"):
        assert_frame_equal(trawl.scan(ROOT / "datasets", skip="rank0"), pl.read_parquet("t.parquet"))


@pytest.mark.parametrize(
    "kind",
    [
        list,
        iter,
        pl.Series,
        lambda lines: pl.Series(lines, dtype=pl.Categorical),
        lambda lines: pl.DataFrame({"puzzle": lines}),
        lambda lines: pl.LazyFrame({"puzzle": lines}),
        "\n".join,
    ],
)
def test_puzzles_in_memory_read_as_a_file_does(command, kind):
    lines = bundled("ordinary.txt", 600) + [f"{FATA_MORGANA} ED=11.3/1.2/1.2", "-" * 8 + FATA_MORGANA[8:]]
    Path("list.txt").write_text("\n".join(lines))
    command("scan", "list.txt", "-o", "t.parquet", "--only=loop")
    table = trawl.scan(kind(lines), only="loop")
    assert_frame_equal(table.drop("source"), pl.read_parquet("t.parquet").drop("source"))


def test_every_item_gets_one_row():
    grid = "\r\n".join(FATA_MORGANA[start : start + 9] for start in range(0, 81, 9))
    items = {
        None: "unreadable",
        grid: "ok",
        "": "unreadable",
        f"# {FATA_MORGANA}": "unreadable",
        "puzzle": "unreadable",
        FATA_MORGANA[1:]: "unreadable",
        f"{FATA_MORGANA}\n{EASTER_MONSTER}": "unreadable",
        f"{FATA_MORGANA}\r{EASTER_MONSTER}": "unreadable",
        MANY_SOLUTIONS: "multiple_solutions",
        trawl.Position(FATA_MORGANA): "ok",
        f"puzzle,note\n{EASTER_MONSTER},é": "ok",
    }
    with pytest.warns(UserWarning, match="<list>:6: unreadable: 80 cells"):
        table = trawl.scan(list(items))
    assert table.select("line", "status").rows() == list(enumerate(items.values(), 1))
    assert table["puzzle"][1] == FATA_MORGANA and table["input_note"][-1] == "é"


def test_a_table_gives_its_pencil_marks_again() -> None:
    table = trawl.scan([trawl.Position(FATA_MORGANA), EASTER_MONSTER, FATA_MORGANA], with_="kin")
    assert table.select("symmetry", "kin_group").rows() == [(None, None), (False, 2), (False, 3)]
    assert trawl.scan(table, with_="kin").equals(table)


@pytest.mark.parametrize(
    "kind",
    [
        pd.Series,
        lambda items: pd.Series(items, dtype="string"),
        lambda items: pd.DataFrame({"puzzle": items}, index=[7, 3]),
        pa.array,
        lambda items: pa.table({"puzzle": items}),
    ],
)
def test_columns_of_pandas_and_pyarrow(kind):
    with pytest.warns(UserWarning, match="<list>:1: unreadable: the item is empty"):
        assert trawl.scan(kind([None, FATA_MORGANA]))["puzzle"].to_list() == [None, FATA_MORGANA]


def test_no_puzzles_give_the_columns_and_no_row():
    assert_frame_equal(trawl.scan([]), trawl.scan(FATA_MORGANA).clear())
    assert trawl.show([]) == [] and trawl.verify([]).accepted == 0
    assert [len(job([])) for job in (trawl.rate, trawl.floors, trawl.canonical)] == [0, 0, 0]


def test_a_pattern_may_be_a_dict():
    fields = {"name": "mine", "digits": 4, "houses": "R147", "cells": "r23c1"}
    Path("mine.toml").write_text('[[pattern]]\nname = "mine"\ndigits = 4\nhouses = "R147"\ncells = "r23c1"')
    table = trawl.scan(EXAMPLES, patterns=fields | {"about": 'a "quoted"\n𝔵', "author": None})
    assert_frame_equal(table, trawl.scan(EXAMPLES, patterns="mine.toml"))
    assert 0 < table["has_mine"].sum() < len(table)


def test_a_kept_table_is_the_commands_and_can_grow(command):
    table = trawl.scan([FATA_MORGANA], output="t.parquet")
    assert_frame_equal(table, pl.read_parquet("t.parquet"))
    morph = FATA_MORGANA[::-1]
    with pytest.warns(UserWarning, match="other rows have that source"):
        grown = trawl.scan([morph, EASTER_MONSTER], update="t.parquet", skip_known=True)
    assert grown["puzzle"].to_list() == [FATA_MORGANA, EASTER_MONSTER]
    assert grown.select("source", "line").n_unique() == 2
    with pytest.warns(UserWarning, match="working out what the old rows lack"):
        assert trawl.scan(update="t.parquet", with_="te-depth")["te_depth"].to_list() == [2, 2]
    assert command("canonical", "t.parquet").split() == trawl.canonical(grown).to_list()


@pytest.mark.filterwarnings("ignore:puzzles whose findings are cut")
def test_read_takes_findings_and_parts_and_refuses_damage(command):
    os.mkdir("parts")
    command("scan", EXAMPLES, "-o", "t.parquet", "--findings", "f.parquet", "--max-findings", 3)
    for part in (1, 2):
        outputs = {"output": f"parts/{part}.parquet", "findings": f"parts/f{part}.parquet"}
        trawl.scan(EXAMPLES, shard=f"{part}/2", max_findings=3, **outputs)
    assert_frame_equal(trawl.read("parts"), pl.read_parquet("t.parquet"))
    assert_frame_equal(trawl.read("parts", findings=True), pl.read_parquet("f.parquet"))
    assert_frame_equal(trawl.read("f.parquet"), pl.read_parquet("f.parquet"))
    assert trawl.read("t.parquet", ["rank0", "line"]).columns == ["rank0", "line"]
    with pytest.raises(ValueError, match="no column `rank1`"):
        trawl.read("t.parquet", "rank1")
    os.remove("parts/2.parquet")
    with pytest.raises(ValueError, match="shard 2/2 is missing"):
        trawl.read("parts")
    damaged = bytearray(Path("t.parquet").read_bytes())
    damaged[40] ^= 1
    Path("t.parquet").write_bytes(damaged)
    with pytest.raises(ValueError, match="fails its checksum"):
        trawl.read("t.parquet")


def test_a_released_table_reads_whole():
    path = ROOT / "tests/released/puzzles.parquet"
    assert_frame_equal(trawl.read(path), pl.read_parquet(path))


def test_nothing_is_printed_and_no_file_is_left(capfd, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", os.getcwd())
    trawl.scan(EXAMPLES)
    with pytest.raises(ValueError, match="<list>:2: multiple_solutions"):
        trawl.scan([FATA_MORGANA, MANY_SOLUTIONS], strict=True)
    assert os.listdir() == [] and capfd.readouterr() == ("", "")


def test_a_table_that_has_grown_is_given_up_only_by_force(tmp_path):
    table = tmp_path / "db.parquet"
    trawl.scan(EXAMPLES, output=table)
    trawl.scan([FATA_MORGANA], update=table)
    with pytest.raises(ValueError, match="11 rows that has grown.*`force`"):
        trawl.scan(EXAMPLES, output=table)
    assert trawl.read(table)["source"].unique().sort().to_list() == ["<list>", "examples.csv"]
    assert trawl.scan(EXAMPLES, output=table, force=True).height == 10


def test_a_file_is_read_in_the_encoding_that_is_named(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text(f"puzzle;author\n{FATA_MORGANA};Иванов\n", encoding="cp1251")
    with pytest.warns(match="`encoding`"):
        assert trawl.scan(path)["status"].item() == "ok"
    assert trawl.scan(path, encoding="cp1251")["author"].item() == "Иванов"
