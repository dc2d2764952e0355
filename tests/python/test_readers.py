"""Other programs read the tables, and count what the scan's summary counts."""

import json
import os
import subprocess

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.mark.parametrize("checkpoint", ["30", "0"])
def test_pyarrow_and_duckdb_see_the_counts_of_the_summary(trawl, write_list, checkpoint):
    write_list(20)
    done = trawl("scan", "list.csv", "-o", "p.parquet", "--findings", "f.parquet", "--checkpoint", checkpoint)
    summary = done.stdout.splitlines()
    counts = {line.split()[0]: int(line.split()[1]) for line in summary if line.endswith("%")}
    table = pq.read_table("p.parquet")
    assert set(counts) == {field.name for field in table.schema if field.type == pa.bool_()}
    assert counts["sk_loop"] == 10
    for flag, count in counts.items():
        assert table[flag].to_pylist().count(True) == count
        counted = duckdb.sql(f"SELECT count_if({flag}), count({flag}) FROM 'p.parquet'")
        assert counted.fetchall() == [(count, 20)]
    assert (table["clues"].type, table["er"].type) == (pa.int32(), pa.float64())
    assert duckdb.sql("SELECT count(*) FROM 'p.parquet' WHERE er = 11.2").fetchall() == [(20,)]
    assert json.loads(pq.read_metadata("p.parquet").metadata[b"trawl"])["format"] == 1

    joined = """SELECT count(*), min(len(eliminations)) FROM 'p.parquet' p JOIN 'f.parquet' USING (source, line)
                WHERE pattern = 'sk_loop' AND p.sk_loop"""
    assert duckdb.sql(joined).fetchall() == [(10, 13)]
    findings = pq.read_table("f.parquet")
    assert summary[-1] == f"f.parquet: {findings.num_rows:,} findings"
    assert all(isinstance(json.loads(text), dict) for text in findings["evidence"].to_pylist())


OLD_READERS = """
import sys, duckdb, polars, pyarrow.parquet
for file in sys.argv[1:]:
    rows = pyarrow.parquet.read_table(file).to_pylist()
    assert polars.read_parquet(file).to_dicts() == rows
    assert duckdb.read_parquet(file).fetchall() == [tuple(row.values()) for row in rows]
    print(len(rows))
print(polars.scan_parquet(sys.argv[1]).filter(polars.col("er") > 11).collect().height)
"""


def test_old_readers_open_every_kind_of_file(trawl, write_list):
    if not (python := os.environ.get("OLD_READERS_PYTHON")):
        pytest.skip("OLD_READERS_PYTHON names no Python with scripts/requirements-old-readers.txt")
    write_list(20)
    trawl("scan", "list.csv", "-o", "p.parquet", "--findings", "f.parquet")
    trawl("scan", "list.csv", "-o", "joined.parquet", "--checkpoint", "0")
    trawl("query", "p.parquet", "SELECT er / 2, [er] FROM puzzles", "-o", "q.parquet")
    files = ["p.parquet", "joined.parquet", "q.parquet", "f.parquet"]
    done = subprocess.run([python, "-c", OLD_READERS, *files], capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["21", "21", "21", str(pq.read_metadata("f.parquet").num_rows), "20"], (
        done.stderr
    )
