"""`rate`, `solve`, `floors`, `canonical` and `generate` agree with the command."""

import json
import random
from pathlib import Path

import pytest
import sudoku_trawl as trawl
from samples import EXAMPLES, FATA_MORGANA, JELLYFISH, MANY_SOLUTIONS, bundled


@pytest.fixture
def puzzles():
    """The lines of list.txt."""
    lines = [*bundled("ordinary.txt", 20), JELLYFISH]
    Path("list.txt").write_text("\n".join(lines))
    return lines


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({}, []),
        ({"disable": ["fish", "uniqueness"]}, ["--disable=fish,uniqueness"]),
        (
            {"enable": "rank0", "exotic_rating": {"rank0": 3.1}},
            ["--enable=rank0", "--exotic-rating=rank0=3.1"],
        ),
    ],
)
def test_rate(command, puzzles, options, arguments):
    expected = command("rate", "list.txt", "--format=%i/%r/%p/%d/%R/%P/%D", *arguments).splitlines()
    assert ["/".join(map(str, row)) for row in trawl.rate(puzzles, **options).rows()] == expected


def test_rate_by_braids(command, puzzles):
    expected = command("rate", "list.txt", FATA_MORGANA, "--scale=braids", "--format=%i/%d/%r/%R").split()
    rows = trawl.rate([*puzzles, FATA_MORGANA], scale="braids").rows()
    assert ["/".join(map(str, row)) for row in rows] == expected
    with pytest.warns(UserWarning, match="longer than 1"):
        assert trawl.rate(JELLYFISH, scale="braids", max_length=1).row(0) == (JELLYFISH, 1, None, None)


@pytest.mark.parametrize(
    ("scale", "options", "columns"),
    [
        ("whips", {}, ["w_rating", "gw_rating", "gb_rating"]),
        ("gb", {}, ["gb_rating"]),
        ("levels", {}, ["tridagon_level", "impossible_level"]),
        ("tridagon-level", {"all_impossible": 1}, ["tridagon_all_level"]),
    ],
)
def test_rate_by_whips_and_levels(command, puzzles, scale, options, columns):
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    expected = command("rate", "list.txt", FATA_MORGANA, f"--scale={scale}", "--format=%i %r", *arguments)
    table = trawl.rate([*puzzles, FATA_MORGANA], scale=scale, **options)
    assert table.columns == ["puzzle", *columns]
    lines = [" ".join(map(str, row)).replace("None", "null") for row in table.rows()]
    assert lines == expected.splitlines()


def test_a_path_attains_a_level():
    answer = trawl.solve(JELLYFISH, scale="tridagon-level", groups=True)
    assert answer.solved and answer.ratings == {"tridagon_g_level": max(step.rating for step in answer.steps)}
    assert any(step.technique == "fish" and step.eliminations for step in answer.steps)


def test_what_is_not_rated_is_null():
    with pytest.warns(UserWarning, match="<list>:1: the puzzle has multiple"):
        table = trawl.rate([MANY_SOLUTIONS, "a\tb\nc", JELLYFISH])
    assert table.select("puzzle", "er").rows() == [(MANY_SOLUTIONS, None), (None, None), (JELLYFISH, 5.2)]
    unsolved = trawl.rate(JELLYFISH, disable=["fish", "chains", "forcing", "dynamic", "nested"])
    assert unsolved.select("er", "er_technique").row(0) == (None, None)


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({}, []),
        ({"next": True}, ["--next"]),
        ({"all_steps": True, "explainer": True}, ["--all-steps", "--explainer"]),
        ({"technique": "full_house"}, ["--technique=full_house"]),
        ({"braids": True}, ["--braids"]),
        ({"scale": "gw"}, ["--scale=gw"]),
    ],
)
def test_solve(command, options, arguments):
    expected = json.loads(command("solve", JELLYFISH, "--format=json", *arguments))
    answer = trawl.solve(JELLYFISH, **options)
    assert [step.details for step in answer.steps] == expected["steps"] != []
    assert (answer.position.line, answer.after) == (expected["position"], expected.get("after", 0))


@pytest.mark.parametrize("braids", [False, True])
def test_a_path_leads_to_the_solution(braids):
    answer = trawl.solve(trawl.Position(JELLYFISH), braids=braids)
    position = answer.position
    for step in answer.steps:
        position = position.eliminate(step.eliminations).place(step.placements)
    assert answer.solved and position.placed == answer.solution == trawl.scan(JELLYFISH)["solution"].item()
    assert answer.ratings["b_rating" if braids else "er"] == (4 if braids else 5.2)
    assert len(str(answer).splitlines()) == len(answer.steps)


def test_a_path_that_runs_out_of_time_says_so():
    with pytest.warns(UserWarning, match="the time ran out"):
        answer = trawl.solve(FATA_MORGANA, timeout=1e-6)
    assert answer.timed_out and not answer.solved


def test_floors(command):
    expected = json.loads(command("floors", FATA_MORGANA, "--own", "--format=json"))["floors"]
    assert trawl.floors(FATA_MORGANA, own=True).drop("source", "line", "puzzle").to_dicts() == expected
    assert trawl.floors([JELLYFISH, FATA_MORGANA], 136).select("line", "combinations").row(1) == (2, 26)


@pytest.mark.parametrize("form", [[], ["expanded"], ["solution"]])
def test_canonical(command, form):
    expected = command("canonical", EXAMPLES, *(f"--{name}" for name in form)).split()
    assert trawl.canonical(EXAMPLES, **dict.fromkeys(form, True)).to_list() == expected


def test_canonical_keeps_in_step():
    with pytest.warns(UserWarning, match="<list>:1"):
        forms = trawl.canonical([None, FATA_MORGANA, FATA_MORGANA[::-1]])
    assert forms[0] is None and forms[1] == forms[2] is not None


def test_generate(command):
    arguments = ["--count=5", "--seed=0", "--shape=rotational", "--clues=28-", "--rating=-4.5", "--logic"]
    made = trawl.generate(5, seed=0, shape="rotational", clues=(28, None), rating=(None, 4.5), logic=True)
    assert made.to_list() == command("generate", *arguments).split()
    assert trawl.generate().item() != trawl.generate().item()
    twice = [random.seed(1) or trawl.generate().item() for _ in range(2)]
    assert twice[0] == twice[1]


def test_generate_gives_what_it_has_made_before_it_gave_up():
    with pytest.warns(UserWarning, match="raise `attempts`"):
        assert 0 < len(trawl.generate(1000, seed=1, rating=(None, 2.0), attempts=4)) < 1000
    with pytest.raises(ValueError, match="made 0 of 1"):
        trawl.generate(seed=1, clues=17, attempts=2)
