"""`stats` and `compare` give the command's numbers."""

import io
import json
from pathlib import Path

import polars as pl
import pytest
import sudoku_trawl as trawl
from polars.testing import assert_frame_equal
from samples import EXAMPLES, bundled


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    path = tmp_path_factory.mktemp("scan") / "t.parquet"
    ratings = [1.5, 2.6, 7.1]
    lines = [
        f"{puzzle} ED={ratings[at % 3]}/1.2/1.2" for at, puzzle in enumerate(bundled("ordinary.txt", 60))
    ]
    trawl.scan(lines, with_=["rating", "braids", "kin"], output=path)
    return path.read_bytes()


@pytest.fixture
def table(scanned):
    """The rows of t.parquet."""
    Path("t.parquet").write_bytes(scanned)
    Path("list.txt").write_text("".join(f"{row % 4 + 1}.5\n" for row in range(60)))
    return trawl.read("t.parquet")


def assert_is_csv(ours, csv):
    assert ours.columns == csv.split("\n")[0].split(",") and len(ours) > 0
    assert_frame_equal(ours, pl.read_csv(io.StringIO(csv), schema=ours.schema))


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({}, []),
        ({"where": "er > 2", "by": "own_er", "band": 2}, ["--where=er > 2", "--by=own_er", "--band=2"]),
        (
            {"by": ["clues", "er"], "band": (2, 1), "flags": "thread"},
            ["--by=clues,er", "--band=2,1", "--flags=thread"],
        ),
        ({"flags": ["exocet", "rank0+fish"], "matrix": True}, ["--flags=exocet,rank0+fish", "--matrix"]),
        ({"intervals": True, "distinct": "clues"}, ["--intervals", "--distinct=clues"]),
        ({"intervals": True, "confidence": 80}, ["--intervals", "--confidence=80"]),
        ({"attach": {"mine": "list.txt"}, "by": "mine"}, ["--attach=mine=list.txt", "--by=mine"]),
    ],
)
def test_stats(command, table, options, arguments):
    counts = trawl.stats("t.parquet", **options)
    assert_is_csv(counts, command("stats", "t.parquet", "--format=csv", *arguments))
    for frame in (table, table.to_pandas()):
        assert_frame_equal(trawl.stats(frame, **options), counts.with_columns(table=pl.lit("DataFrame")))


def test_tables_stand_side_by_side_or_are_pooled(table):
    hard = trawl.scan(EXAMPLES)
    counts = trawl.stats([hard, "t.parquet", hard.head(4)], flags="sk_loop")
    assert counts.select("table", "of").rows() == [("DataFrame", 10), ("t.parquet", 60), ("DataFrame 2", 4)]
    assert trawl.stats([hard, table], flags="exocet", pool=True)["of"].item() == 70
    assert trawl.stats(hard, where="false", by="clues").schema == counts.schema


def test_a_users_text_is_not_guarded_as_for_a_spreadsheet(table):
    assert (
        trawl.stats(table.with_columns(author=pl.lit("=1")), by="author", flags="exocet")["value"].item()
        == "=1"
    )


def test_a_warning_calls_a_dataframe_so(table):
    with pytest.warns(UserWarning, match="^DataFrame has no kin groups"):
        trawl.stats(table.drop("kin_group", "kin_size"), intervals=True)


@pytest.mark.parametrize(
    ("sources", "options", "arguments"),
    [
        ([], {}, []),
        ([], {"field": "ep", "top": 3, "rater": {"ep": "SE"}}, ["--field=ep", "--top=3", "--rater=ep=SE"]),
        (["own_er", "b_rating"], {"where": "own_er > 2"}, ["--where=own_er > 2"]),
        (["er", "own_er", "list.txt"], {"scales": "different"}, ["--scales=different"]),
        (["er"], {"attach": {"mine": "list.txt"}, "on": "minlex"}, ["--attach=mine=list.txt", "--on=minlex"]),
    ],
)
def test_compare(command, table, sources, options, arguments):
    arguments = ["compare", "t.parquet", *sources, *arguments]
    ours = trawl.compare("t.parquet", *sources, **options)
    assert ours.details == json.loads(command(*arguments, "--format=json"))
    assert f"{ours}\n" == command(*arguments) and ours.summary.split("\n")[0] in str(ours)
    assert_is_csv(ours.agreement, command(*arguments, "--format=csv"))
    crossed = trawl.compare(table, *sources, cross=True, **options)
    assert_is_csv(crossed.cross, command(*arguments, "--format=csv", "--cross"))
    assert_frame_equal(crossed.agreement, ours.agreement)
    assert_frame_equal(crossed.disagreements, ours.disagreements)
    assert (
        ours.disagreements.select("second", "line", "second_rating", "difference", "flags").rows()
        == [
            (pair["second"], row["line"], row["second"], row["difference"], row["flags"])
            for pair in ours.details["pairs"]
            for row in pair["disagreements"]
        ]
        != []
    )


def test_a_column_of_another_dataframe_is_matched_by_puzzle(table):
    rated = trawl.rate(table.reverse())
    for ours in (
        trawl.compare(table, "own_er", (rated, "er")),
        trawl.compare("t.parquet", "own_er", "again", attach={"again": (rated, "er")}),
    ):
        assert ours.agreement.select("n", "exact").row(0) == (60, 60)
    assert_frame_equal(
        trawl.scan(table, attach={"again": (rated, "er")}).select(own_er="again"), table.select("own_er")
    )


def test_files_are_the_commands_and_a_notebook_gets_text(command, table):
    trawl.stats("t.parquet", output="ours.md")
    ours = trawl.compare("t.parquet", rater={"er": "<script>"}, output="ours.html")
    command("stats", "t.parquet", "-o", "theirs.md")
    command("compare", "t.parquet", "--rater=er=<script>", "-o", "theirs.html")
    assert all(
        Path(f"ours.{end}").read_bytes() == Path(f"theirs.{end}").read_bytes() for end in ("md", "html")
    )
    assert "&lt;script&gt;" in ours._repr_html_() and "<script>" not in ours._repr_html_()


@pytest.mark.parametrize(
    ("job", "options", "message"),
    [
        (trawl.stats, {"by": "clue"}, "did you mean `clues`"),
        (trawl.stats, {"flags": "clues"}, "^`flags`: `clues` is no yes-or-no column; `by` splits"),
        (trawl.stats, {"flags": "exocett"}, "^`flags`: there is no column"),
        (trawl.stats, {"by": "er", "band": 0}, "`band` is at least"),
        (trawl.stats, {"by": "er", "band": float("nan")}, "`band` is at least"),
        (trawl.stats, {"band": 1}, "`band` needs `by`"),
        (trawl.stats, {"intervals": True, "confidence": 0.95}, "from 50 to 99.999"),
        (trawl.stats, {"confidence": 90}, "needs `intervals`"),
        (trawl.stats, {"attach": {"a=b": "list.txt"}}, "'a=b' for `attach`"),
        (trawl.compare, {"field": "se"}, "choose from er, ep, ed"),
        (trawl.compare, {"top": -1}, "'-1' for `top`"),
        (trawl.compare, {"rater": {"skfr": "x"}}, "^`rater`: no source is called `skfr`"),
    ],
)
def test_bad_options(table, job, options, message):
    with pytest.raises(ValueError, match=message):
        job(table, **options)
