"""Other programs read the tables, and count what the scan's summary counts."""

import json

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
