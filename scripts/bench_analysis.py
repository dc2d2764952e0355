"""Times stats, query, export and report on a table the size of champagne's database, beside DuckDB.

    python3 scripts/bench_analysis.py grow eleven.parquet big.parquet
    python3 scripts/bench_analysis.py time big.parquet --trawl target/release/trawl

`grow` repeats the rows of a scan of rated puzzles, each time under another morph, which leaves every
flag true to its puzzle. Both programs write their answer to a file, and the answers are compared.
trawl's time is that of its whole process. DuckDB runs within this one, and has two times: from opening
a database to closing it, and for the query alone.
"""

import argparse
import csv
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

ROWS = 3_103_972
GROUP_ROWS = 1 << 17
OVERLAPS = [
    "exocet AND multi_fish",
    "v_loop AND (exocet OR multi_fish)",
    "v_loop AND exocet",
    "v_loop AND multi_fish",
]


def morphed(table: pa.Table, random: np.random.Generator) -> pa.Table:
    rows, columns = (
        np.concatenate([3 * band + random.permutation(3) for band in random.permutation(3)]) for _ in range(2)
    )
    cells = (9 * rows[:, None] + columns).ravel()
    labels = np.arange(256, dtype=np.uint8)
    labels[ord("1") : ord("9") + 1] = random.permutation(9) + ord("1")
    for name in ("puzzle", "solution"):
        grids = np.frombuffer("".join(table[name].to_pylist()).encode(), np.uint8).reshape(-1, 81)
        texts = np.ascontiguousarray(labels[grids[:, cells]]).view("S81").ravel()
        table = table.set_column(table.schema.get_field_index(name), name, pa.array(texts).cast(pa.string()))
    return table


def grow(seed: Path, output: Path, rows: int) -> None:
    table = pq.read_table(seed)
    table = table.filter(table["solution"].is_valid())
    random = np.random.default_rng(1)
    whole = pa.concat_tables(morphed(table, random) for _ in range(0, rows, len(table))).slice(0, rows)
    whole = whole.set_column(whole.schema.get_field_index("line"), "line", pa.array(np.arange(1, rows + 1)))
    # As crates/store/src/table/encoding.rs sets them.
    repeated = [name for name in whole.column_names if name not in ("line", "puzzle", "solution", "extra")]
    encoding = {"line": "DELTA_BINARY_PACKED"}
    with pq.ParquetWriter(
        output,
        whole.schema,
        compression="zstd",
        use_dictionary=repeated,
        column_encoding=encoding,
        store_schema=False,
    ) as writer:
        writer.write_table(whole, row_group_size=GROUP_ROWS)
        writer.add_key_value_metadata({"trawl": pq.read_metadata(seed).metadata[b"trawl"]})


def run_trawl(command: list[str], output: Path) -> tuple[float, int]:
    """Seconds, and the peak of resident memory in MB."""
    with output.open("wb") as file:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {command}")
    return seconds, usage.ru_maxrss >> 10


def run_duckdb(table: Path, sql: str, options: str, output: Path) -> tuple[float, float]:
    """Seconds in all, and for the query alone."""
    opened = time.perf_counter()
    with duckdb.connect() as connection:
        connection.read_parquet(str(table)).create_view("puzzles")
        start = time.perf_counter()
        connection.execute(f"COPY ({sql}) TO '{output}' ({options})")
        query = time.perf_counter() - start
    return time.perf_counter() - opened, query


def cases(flags: list[str]) -> dict[str, tuple[list[str], str]]:
    """By name: trawl's arguments, and the same question in SQL."""
    counts = ", ".join(f"count_if({flag}), count({flag})" for flag in flags + OVERLAPS)
    grouped = (
        "SELECT clues, count(*) AS n FROM puzzles WHERE exocet AND er >= 11 GROUP BY clues ORDER BY clues"
    )
    rare = "double_exocet AND er >= 11.2"
    listed = f"SELECT line, puzzle, er FROM puzzles WHERE {rare}"
    lines = "SELECT puzzle || ' ' || extra FROM puzzles WHERE "
    return {
        "stats": (["stats"], f"SELECT {counts} FROM puzzles"),
        "stats --by er": (["stats", "--by", "er"], f"SELECT floor(er * 2), {counts} FROM puzzles GROUP BY 1"),
        "query, counts": (["query", grouped], grouped),
        "query, rows": (["query", listed], listed),
        "export, few": (["export", "--where", rare], lines + rare),
        "export, many": (["export", "--where", "double_exocet"], lines + "double_exocet"),
        "export, top 100": (
            ["export", "--where", "msls", "--sort", "-er", "--limit", "100"],
            lines + "msls ORDER BY er DESC, line LIMIT 100",
        ),
        "export, CSV": (
            ["export", "--where", "er >= 11.3", "--format", "csv"],
            "SELECT * FROM puzzles WHERE er >= 11.3",
        ),
    }


def agree(arguments: list[str], ours: Path, theirs: Path) -> bool:
    if arguments[0] != "stats":
        return ours.read_bytes() == theirs.read_bytes()
    with ours.open() as our_file, theirs.open() as their_file:
        our_counts = [row[name] for row in csv.DictReader(our_file) for name in ("count", "of")]
        groups = sorted(list(csv.reader(their_file))[1:], key=lambda row: float(row[0]))
    return our_counts == [count for row in groups for count in row["--by" in arguments :]]


def compare_times(table: Path, trawl: str, repeats: int, only: str) -> None:
    flags = [field.name for field in pq.read_schema(table) if field.type == pa.bool_()]
    print(f"{pq.read_metadata(table).num_rows:,} rows; medians of {repeats}; DuckDB {duckdb.__version__}")
    print(f"{'':16} {'trawl s':>8} {'DuckDB s':>8} {'ratio':>6} {'query s':>8} {'ratio':>6} {'lines':>8}")
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours"), Path(folder, "theirs")
        for name, (arguments, sql) in cases(flags).items():
            if only not in name:
                continue
            is_lines = arguments[0] == "export" and "csv" not in arguments
            command = [trawl, arguments[0], str(table), *arguments[1:]]
            command += [] if arguments[0] == "export" else ["--format", "csv"]
            options = "FORMAT csv, HEADER false, QUOTE ''" if is_lines else "FORMAT csv"
            runs = [
                (*run_trawl(command, ours), *run_duckdb(table, sql, options, theirs)) for _ in range(repeats)
            ]
            if not agree(arguments, ours, theirs):
                raise SystemExit(f"{name}: the answers differ")
            own, _, other, query = map(statistics.median, zip(*runs, strict=True))
            count = ours.read_bytes().count(b"\n")
            ratios = f"{other:8.3f} {own / other:6.2f} {query:8.3f} {own / query:6.2f}"
            print(f"{name:16} {own:8.3f} {ratios} {count:8}", flush=True)
        if only in "report":
            own, memory = run_trawl([trawl, "report", str(table), "-o", "-"], ours)
            print(f"{'report':16} {own:8.3f} in {memory} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    growing = commands.add_parser("grow")
    growing.add_argument("seed", type=Path)
    growing.add_argument("output", type=Path)
    growing.add_argument("--rows", type=int, default=ROWS)
    timing = commands.add_parser("time")
    timing.add_argument("table", type=Path)
    timing.add_argument("--trawl", default="trawl")
    timing.add_argument("--repeats", type=int, default=5)
    timing.add_argument("--only", default="", help="the cases with this in their name")
    arguments = parser.parse_args()
    if arguments.command == "grow":
        grow(arguments.seed, arguments.output, arguments.rows)
    else:
        compare_times(arguments.table, arguments.trawl, arguments.repeats, arguments.only)


if __name__ == "__main__":
    main()
