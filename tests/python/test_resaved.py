"""A table that another program has filtered and saved counts as its rows did before."""

import duckdb
import pandas as pd
import polars as pl
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from examples import own_list

CONDITION = "line % 3 <> 0"


def by_polars(codec):
    pl.read_parquet("t.parquet").filter(pl.col("line") % 3 != 0).write_parquet(
        "new.parquet", compression=codec
    )


def by_pandas(codec):
    frame = pd.read_parquet("t.parquet")
    frame[frame.line % 3 != 0].to_parquet("new.parquet", compression=codec)


def by_pyarrow(codec):
    table = pq.read_table("t.parquet")
    kept = pc.is_in(
        table["line"], pc.filter(table["line"], [line % 3 != 0 for line in table["line"].to_pylist()])
    )
    pq.write_table(table.filter(kept), "new.parquet", compression=codec, row_group_size=16)


def by_duckdb(codec):
    duckdb.sql(f"COPY (FROM 't.parquet' WHERE {CONDITION}) TO 'new.parquet' (COMPRESSION {codec})")


@pytest.fixture
def scanned(trawl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text("\n".join(own_list()[:60]), encoding="utf-8")
    trawl("scan", "list.txt", "-o", "t.parquet", "--findings", "f.parquet")


@pytest.mark.parametrize("save", [by_polars, by_pandas, by_pyarrow, by_duckdb])
def test_every_usual_compression_gives_the_same_answers(trawl, scanned, save):
    commands = [["export", "--format", "json"], ["export"], ["export", "--format", "post", "--limit", "2"]]
    expected = [trawl(name, "t.parquet", *rest, "--where", CONDITION).stdout for name, *rest in commands]
    counts = trawl("stats", "t.parquet", "--by", "clues", "--format", "csv", "--where", CONDITION).stdout
    for codec in ["snappy", "gzip", "zstd", "lz4", "brotli"]:
        save(codec)
        assert [trawl(name, "new.parquet", *rest).stdout for name, *rest in commands] == expected
        done = trawl("stats", "new.parquet", "--by", "clues", "--format", "csv")
        assert done.stdout == counts.replace("t.parquet", "new.parquet")
        assert "no longer known" in done.stderr
    trawl("report", "new.parquet", "-o", "report.html")
    trawl("compare", "new.parquet", "er", "ep")


def test_a_few_columns_do_for_what_needs_no_others(trawl, scanned):
    duckdb.sql("COPY (SELECT er, exocet FROM 't.parquet') TO 'new.parquet'")
    sql = "SELECT count_if(exocet), max(er) FROM puzzles"
    assert trawl("query", "new.parquet", sql).stdout == trawl("query", "t.parquet", sql).stdout
    assert "exocet" in trawl("stats", "new.parquet").stdout
    assert "no column `puzzle`" in trawl("export", "new.parquet", status=1).stderr


def test_findings_are_still_verified(trawl, scanned):
    pl.read_parquet("f.parquet").head(5).write_parquet("new.parquet")
    done = trawl("verify", "new.parquet")
    assert "5 findings" in done.stdout + done.stderr


def test_a_folder_of_slices_is_read_whole_or_refused(trawl, scanned, tmp_path):
    table, sql = pq.read_table("t.parquet"), "SELECT count(*), sum(line) FROM puzzles"
    (tmp_path / "slices").mkdir()
    pq.write_table(table[:20], "slices/a.parquet")
    pq.write_table(table[20:], "slices/b.parquet")
    assert trawl("query", "slices", sql).stdout == trawl("query", "t.parquet", sql).stdout
    (tmp_path / "slices/more").mkdir()
    pq.write_table(table[:5], "slices/more/c.parquet")
    assert "subfolders" in trawl("query", "slices", sql, status=1).stderr
    pq.write_to_dataset(table, "parted", partition_cols=["status"])
    assert "without partitions" in trawl("query", "parted", sql, status=1).stderr


def test_a_column_of_another_type_spoils_no_other(trawl, scanned):
    trawl(
        "query",
        "t.parquet",
        "SELECT max(er) AS er, 7 AS exocet, 2.5 AS clues FROM puzzles",
        "-o",
        "own.parquet",
    )
    done = trawl("query", "own.parquet", "SELECT count(er) FROM puzzles")
    assert done.stdout.split()[-1] == "1"
    assert "`exocet` is left out" in done.stderr
    assert trawl("query", "t.parquet", "SELECT exocet + clues FROM 'own.parquet'").stdout.split()[-1] == "9.5"


@pytest.mark.parametrize("save", [by_polars, by_pandas, by_pyarrow, by_duckdb])
def test_a_scan_keeps_its_keys_and_fields(trawl, scanned, save):
    save("zstd")
    assert "not as a scan wrote it" in trawl("scan", "new.parquet", "-o", "again.parquet").stderr
    assert pl.read_parquet("again.parquet").equals(
        pl.read_parquet("t.parquet").filter(pl.col("line") % 3 != 0)
    )
