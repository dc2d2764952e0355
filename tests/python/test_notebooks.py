"""The notebooks and the scripts behind reports/ and the timings run, and agree with trawl."""

import csv
import json
import re
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from examples import EASTER_MONSTER, ELEV_91, ELEV_318, FATA_MORGANA, JELLYFISH, PLATINUM_BLONDE

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def execute(monkeypatch):
    """Runs a notebook on a table, and returns how many plots it drew and the rows of one of its frames."""

    def run(name, frame, table=""):
        monkeypatch.setenv("TRAWL_TABLE", str(table))
        notebook = nbformat.read(ROOT / "notebooks" / name, as_version=4)
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
        notebook.cells.append(nbformat.v4.new_code_cell(f"print({frame}.write_json())"))
        NotebookClient(notebook, timeout=600, resources={"metadata": {"path": ROOT / "notebooks"}}).execute()
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        return sum("image/png" in output.get("data", {}) for output in outputs), json.loads(outputs[-1].text)

    return run


def test_patterns_on_the_bundled_puzzles(execute):
    plots, finds = execute("patterns.ipynb", "finds")
    assert plots == 2 and finds[0]["exocet_eliminations"] > 0


def test_patterns_on_a_folder_of_parts(execute, trawl, tmp_path):
    (tmp_path / "parts").mkdir()
    for index in (1, 2):
        outputs = ["-o", f"parts/{index}.parquet", "--findings", f"parts/f{index}.parquet"]
        trawl("scan", ROOT / "datasets/examples.csv", *outputs, "--shard", f"{index}/2", "--skip", "loop")
    _, rows = execute("patterns.ipynb", "frequencies", tmp_path / "parts")
    [group] = json.loads(trawl("stats", "parts", "--format", "json").stdout)["groups"]
    assert [(row["flag"], row["of"], row["share"]) for row in rows] == [
        (flag["name"], flag["of"], pytest.approx(flag["share"])) for flag in group["flags"]
    ]


def test_ratings_on_random_puzzles(execute):
    plots, [agreement] = execute("ratings.ipynb", "agreement")
    assert plots == 2 and agreement["n"] == 300


def test_ratings_agree_with_compare(execute, trawl, tmp_path):
    puzzles = trawl("generate", "--count", 40, "--seed", 2).stdout.split()
    lines = [
        f"{puzzle} ED={[0.0, 1.5, 2.6, 7.1, 20.0][index % 5]}/0.0/0.0" for index, puzzle in enumerate(puzzles)
    ]
    trawl("scan", "-", "-o", "t.parquet", "--with", "rating", stdin="\n".join(lines))
    _, [agreement] = execute("ratings.ipynb", "agreement", tmp_path / "t.parquet")
    [pair] = json.loads(trawl("compare", "t.parquet", "--format", "json").stdout)["pairs"]
    assert agreement["n"] == 24
    assert agreement == pytest.approx({name: pair["all"][name] for name in agreement})


def test_mining_on_the_bundled_puzzles(execute):
    plots, shapes = execute("mining.ipynb", "checked")
    assert plots == 2 and [shape["rank"] for shape in shapes] == list(range(1, 11))
    [exocet] = [shape for shape in shapes if shape["name"] == "frame4_r147_r23c1"]
    assert min(exocet["share"], exocet["second_sample"]) > exocet["against_share"]


def script(name, *arguments, cwd):
    command = [sys.executable, ROOT / "scripts" / name, *arguments]
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def test_the_reports_hold_counts_and_no_puzzle(binary, tmp_path):
    lists = {"sample": [FATA_MORGANA, ELEV_318], "hard": [ELEV_91, EASTER_MONSTER, PLATINUM_BLONDE]}
    lists["ordinary"] = [JELLYFISH, JELLYFISH[::-1]]
    for name, puzzles in lists.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(puzzles))
    script(
        "report_frequencies.py", *(f"--{name}={name}.txt" for name in lists), "--trawl", binary, cwd=tmp_path
    )
    files = {path.name: path.read_text() for path in (tmp_path / "reports").iterdir()}
    assert not any(puzzle in text for text in files.values() for puzzle in chain(*lists.values()))
    counts = [row[:4] + row[6:8] for row in csv.reader(files["frequencies.csv"].splitlines())]
    assert ["hard", "double_exocet", "1", "3", "1", "3"] in counts
    assert ["ordinary", "fish", "2", "2", "1", "1"] in counts
    page = re.sub(r"<br>[\d.]+% to [\d.]+%", "", files["frequencies.md"])
    # Of the two exocets one is a junior and one a twin, and the double is of two juniors in one band.
    assert "| hard | puzzles | 2 | 1 (50.0%) | 1 (50.0%) | 0 (0.0%) |" in page
    assert "| hard | puzzles | 1 | 1 (100.0%) | 0 (0.0%) |\n|  | groups | 1 | 1 (100.0%) |" in page


def benchmark(binary, folder, *options):
    """The cells of each row. Any program can stand in for the baseline, since no time is checked."""
    programs = ["--trawl", binary, "--baseline", shutil.which("true")]
    return table_rows(
        script("benchmark.py", ".", *programs, "--scale=0.001", "--rounds=1", *options, cwd=folder)
    )


def table_rows(text):
    return [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in text.splitlines()
        if line.startswith("| `")
    ]


def test_the_benchmark_makes_the_rows_that_the_manual_shows(binary, tmp_path):
    shown = table_rows(
        (ROOT / "docs/performance.md").read_text(encoding="utf-8").split("## All the figures")[1]
    )
    for name in {row[1] for row in shown} - {"", "hardest"} | {"forum-1905-11plus"}:
        (tmp_path / f"{name}.txt").write_text(JELLYFISH + "\n")
    # The peers that are not given are left out.
    expected = [row[:2] for row in shown if row[4:5] in ([], ["sudoku"])]
    assert [row[:2] for row in benchmark(binary, tmp_path)] == expected


def test_the_benchmark_compares_the_answers_of_peers(binary, tmp_path, capfd):
    def peer(name, line):
        (tmp_path / name).write_text(f"#!/bin/sh\nwhile read -r puzzle; do {line}; done\n")
        (tmp_path / name).chmod(0o755)
        return [f"--{name}", name]

    for name in ["forum-1905-11plus", "eleven-26370", "controlled-bias"]:
        (tmp_path / f"{name}.txt").write_text(JELLYFISH + "\n")
    for rating, same in [("5.2", "1"), ("5.3", "0")]:
        skfr = peer("skfr", f'echo "$puzzle ED={rating}/1.2/1.2" > puzzles_rat.txt')
        rows = benchmark(binary, tmp_path, "--only=rate", *skfr)
        assert [row[7] for row in rows if row[4:5] == ["skfr"]] == [same, same]
    with pytest.raises(subprocess.CalledProcessError):
        benchmark(binary, tmp_path, "--only=symmetry", *peer("tdoku", 'echo "$puzzle:1:wrong"'))
    assert "but tdoku gives 'wrong'" in capfd.readouterr().err


def test_the_benchmark_checks_its_answers(binary, trawl, tmp_path):
    lines = [
        f"{puzzle} ED=11.{index + 2}/1.2/1.2" for index, puzzle in enumerate([ELEV_91, ELEV_318, JELLYFISH])
    ]
    (tmp_path / "seed.txt").write_text("\n".join(lines))
    trawl("scan", "seed.txt", "-o", "seed.parquet")
    script("bench_analysis.py", "grow", "seed.parquet", "big.parquet", "--rows", "300", cwd=tmp_path)
    text = script(
        "bench_analysis.py", "time", "big.parquet", "--trawl", binary, "--repeats", "1", cwd=tmp_path
    )
    assert text.startswith("300 rows") and "\nreport" in text
