"""Every answer of `query` and `--where` is DuckDB's, or a refusal with status 2.

TRAWL_SQL_SEEDS=FIRST..END tries other random queries than the usual ones.
"""

import decimal
import math
import os
import subprocess

import duckdb
import pyarrow.parquet as pq
import pytest
import random_sql

from examples import own_list

SEEDS = range(*map(int, os.environ.get("TRAWL_SQL_SEEDS", "0..1500").split("..")))


@pytest.fixture(scope="module")
def folder(binary, tmp_path_factory):
    """With p.parquet and f.parquet, which have nulls and ties in most columns."""
    folder = tmp_path_factory.mktemp("sql")
    (folder / "list.txt").write_text("\n".join(own_list()[:160]), encoding="utf-8")
    scan = [binary, "scan", "list.txt", "-o", "p.parquet", "--findings", "f.parquet"]
    subprocess.run(scan, cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def duck(folder):
    """DuckDB's rows, or its error."""
    with duckdb.connect(config={"threads": 1}) as connection:
        for name, file in [("puzzles", "p.parquet"), ("findings", "f.parquet")]:
            connection.read_parquet(str(folder / file)).create(name)

        def answer(sql):
            try:
                return connection.execute(sql).fetchall()
            except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
                return error

        yield answer


@pytest.fixture(scope="module")
def run(binary, folder):
    """The finished process, or None after a refusal."""

    def run(*arguments):
        done = subprocess.run([binary, *arguments], cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 2), f"{arguments[-1]}\n{done.stderr}"
        return None if done.returncode else done

    return run


@pytest.fixture(scope="module")
def ours(run, folder):
    def answer(sql):
        if not run("query", "p.parquet", "--findings", "f.parquet", "-o", "answer.parquet", "--", sql):
            return None
        columns = pq.ParquetFile(folder / "answer.parquet").read().columns
        return list(zip(*(column.to_pylist() for column in columns), strict=True))

    return answer


def is_number(value):
    return isinstance(value, int | float | decimal.Decimal) and not isinstance(value, bool)


def is_same(one, other):
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    if is_number(one) and is_number(other):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9) or (math.isnan(one) and math.isnan(other))
    return one == other and is_number(one) == is_number(other)


def in_any_order(rows):
    return sorted(
        rows,
        key=lambda row: [
            f"{value + 0.0:.6f}" if is_number(value) else str(value) for value in map(as_real, row)
        ],
    )


def as_real(value):
    if isinstance(value, list):
        return [as_real(item) for item in value]
    return float(value) if is_number(value) else value


def agree(sql, own, theirs):
    # The order counts if the last ORDER BY is not inside brackets.
    _, is_ordered, keys = sql.rpartition("ORDER BY")
    depths = [keys[:end].count("(") - keys[:end].count(")") for end in range(len(keys) + 1)]
    if is_ordered and min(depths) == 0:
        return is_same(own, theirs)
    return is_same(in_any_order(own), in_any_order(theirs))


def is_known_difference(sql, error):
    """Of those in docs/sql.md: a flag as a number, DuckDB's other whole types, or a row that FILTER leaves out."""
    first = str(error).splitlines()[0]
    is_type = "BOOLEAN" in first or "HUGEINT" in first or "out of range" in first.lower()
    return is_type or ("Division by zero" in first and "FILTER" in sql)


def check(cases, own_answer, their_answer):
    """That no answer differs, and that nine in ten of DuckDB's are given at all."""
    wrong, refused, answered = [], [], 0
    for seed, sql in cases:
        own, theirs = own_answer(sql), their_answer(sql)
        if isinstance(theirs, duckdb.Error):
            if own is not None and not is_known_difference(sql, theirs):
                wrong.append(f"{seed}: {sql}\n    answered, but DuckDB says: {str(theirs).splitlines()[0]}")
            continue
        answered += 1
        if own is None:
            refused.append(f"{seed}: {sql}")
        elif not agree(sql, own, theirs):
            wrong.append(f"{seed}: {sql}")
    print(f"DuckDB answered {answered}, of which these {len(refused)} were refused:", *refused, sep="\n")
    assert not wrong, "\n".join(sorted(wrong, key=len))
    assert answered > len(cases) / 2
    assert len(refused) < answered / 10


def test_random_queries(ours, duck):
    check([(seed, random_sql.query(seed)) for seed in SEEDS], ours, duck)


def test_random_conditions(run, duck):
    def own(condition):
        done = run("export", "p.parquet", "--format", "csv", "--columns", "line", f"--where={condition}")
        return done and [(int(line),) for line in done.stdout.split()[1:]]

    cases = [(seed, random_sql.condition(seed)) for seed in SEEDS[::3]]
    check(cases, own, lambda condition: duck(f"SELECT line FROM puzzles WHERE {condition}"))


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT author, 100.0*count(*)/sum(count(*)) OVER () FROM puzzles GROUP BY author",
        "SELECT line, row_number() OVER (PARTITION BY author ORDER BY er DESC NULLS LAST, line) FROM puzzles",
        "SELECT er FROM puzzles UNION SELECT ed FROM puzzles ORDER BY er DESC",
        "SELECT line, avg(er) OVER (ORDER BY line) FROM puzzles",
        "SELECT line, er - ed FROM puzzles ORDER BY abs(er - ed) DESC, line",
        "SELECT count(*) FROM puzzles WHERE exocet IS DISTINCT FROM true AND clues = 99",
        "SELECT round(10.5), round(-0.5), sum(1.0), sum(-1), 7 / 2, 7 // 2, -7 % 3, -2 ^ 2 FROM puzzles",
        "SELECT min(er), max(er), corr(er, ed), mode(status), median(clues) FROM puzzles",
        "SELECT line, rank() OVER w, sum(clues) OVER (w ROWS 0 PRECEDING) FROM puzzles WINDOW w AS (ORDER BY er)",
        "SELECT line FROM puzzles p WHERE EXISTS (SELECT 1 FROM findings f WHERE f.line = p.line AND pure)",
        "SELECT line FROM puzzles p WHERE er = (SELECT max(er) FROM puzzles WHERE author = p.author)",
        "SELECT clues FROM puzzles WHERE exocet INTERSECT SELECT clues FROM puzzles WHERE sk_loop",
        "SELECT clues FROM puzzles EXCEPT SELECT clues FROM puzzles WHERE sk_loop",
        "SELECT er, author FROM puzzles UNION ALL BY NAME SELECT author, clues FROM puzzles",
        "SELECT ER * 10 AS tenths, tenths + 1 FROM Puzzles WHERE tenths > 110 ORDER BY tenths",
        "SELECT clues, max(er) AS er FROM puzzles GROUP BY clues HAVING er > 11 ORDER BY er, clues",
        "SELECT -er AS er FROM puzzles ORDER BY er",
        "SELECT author FROM puzzles GROUP BY author ORDER BY count(*) DESC, author LIMIT 2",
        "SELECT * FROM puzzles JOIN findings USING (source, line) WHERE pure",
        "SELECT * EXCLUDE (puzzle, source) RENAME (er AS rating) FROM puzzles",
        "SELECT max(COLUMNS('^e[rpd]$')) FROM puzzles",
        "SELECT line, unnest(eliminations) FROM findings WHERE pattern = 'sk_loop'",
        "SELECT gone, count(*) FROM findings, unnest(eliminations) AS each_one(gone) GROUP BY gone",
        "SELECT name, count(line) FROM (VALUES ('GP'), ('nobody')) v(name) LEFT JOIN puzzles ON author = name GROUP BY 1",
        "SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY er), count(*) FILTER (WHERE exocet) FROM puzzles",
        "SELECT year('2012-05-01'::DATE + clues), strftime(DATE '2012-05-01' + clues, '%d.%m.') FROM puzzles",
        "FROM puzzles WHERE line IN (FROM (SELECT line FROM puzzles) WHERE line < 9) ORDER BY line",
        "SELECT DISTINCT round(er) FROM puzzles ORDER BY -round(er)",
        "SELECT x FROM (VALUES ([1, NULL]), ([1, 2]), ([NULL]), (NULL)) t(x) ORDER BY x DESC",
        "SELECT x FROM (VALUES ([1, NULL]), ([1, 2]), ([NULL]), (NULL)) t(x) ORDER BY x NULLS FIRST",
        (
            "SELECT TRY_CAST(x AS TIMESTAMP)::TEXT FROM (VALUES ('2012-05-01T10:00:00Z'), ('2012 05 01'), "
            "('2012-05-01 23:00:00-05'), ('2012-05-01 10:00:00 UTC'), ('2012-05-01 x')) t(x)"
        ),
        "SELECT year(strptime('69-01-01', '%y-%m-%d')), year(strptime('68-01-01', '%y-%m-%d'))",
        "SELECT quantile_disc(line, 2 / 3), quantile_disc(line, 1 / 6) FROM (FROM puzzles ORDER BY line LIMIT 6)",
        "SELECT quantile_disc(line, 0.07) FROM (FROM puzzles ORDER BY line LIMIT 100)",
        "SELECT line, sum(pow(10, 60 - line)) OVER (ORDER BY line ROWS 40 PRECEDING) FROM puzzles",
        r"SELECT regexp_matches('ab', '\<a'), regexp_matches('a>', 'a\>'), regexp_matches('&', '[a&&b]')",
        "SELECT line, line | 6 & 3 | 8 FROM puzzles",
        "FROM puzzles SELECT * WHERE er IN (11, 11.2) ORDER BY line FETCH FIRST 3 ROWS ONLY",
    ],
)
def test_queries_that_must_be_answered(ours, duck, sql):
    own, theirs = ours(sql), duck(sql)
    assert own
    assert agree(sql, own, theirs)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT line FROM puzzles WHERE er > 11 & exocet",
        "SELECT line FROM puzzles WHERE exocet | clues > 21",
        "SELECT line FROM puzzles WHERE clues > 21 XOR exocet",
        "SELECT line FROM puzzles WHERE exocet = false & sk_loop",
        'SELECT a FROM (SELECT 1 "A", 2 a)',
        "SELECT 1.5 UNION ALL SELECT 1 UNION ALL SELECT 'a'",
        "SELECT line FROM puzzles WHERE exocet & msls XOR sk_loop",
        "SELECT quantile_cont(er, 0.9 ORDER BY er DESC) FROM puzzles",
        "SELECT concat([1], [2])",
        "SELECT DISTINCT author FROM puzzles ORDER BY er",
        "SELECT sum(er) OVER (ORDER BY line ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM puzzles",
    ],
)
def test_queries_that_would_mislead_are_refused(ours, sql):
    assert ours(sql) is None


def test_flags_are_joined_by_and_before_or(ours, duck):
    for joined in ["exocet | msls & sk_loop", "v_loop & rank0 | exocet & msls | symmetry"]:
        sql = f"SELECT line, {joined} FROM puzzles"
        assert agree(sql, ours(sql), duck(sql.replace("|", "OR").replace("&", "AND")))
