"""Short paths, their posts and pages, and `verify` on them."""

import pytest
import sudoku_trawl as trawl
from samples import FATA_MORGANA, JELLYFISH, bundled


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        (
            {"short": True, "allow": 8.5, "seed": 2, "effort": 2},
            ["--short", "--allow=8.5", "--seed=2", "--effort=2"],
        ),
        ({"scale": "gw"}, ["--scale=gw"]),
        ({"all_steps": True}, ["--all-steps"]),
    ],
)
def test_a_post_is_the_commands_and_holds(command, options, arguments):
    puzzle = bundled("ordinary.txt", 17)[-1]
    answer = trawl.solve(puzzle, **options)
    assert answer.post() == command("solve", puzzle, "--format=post", *arguments)
    for form in [answer, answer.post("Mine")]:
        checked = trawl.verify(form)
        assert checked and checked.accepted == len(answer.steps)


def test_a_page_is_the_commands(command):
    answer = trawl.solve(FATA_MORGANA, enable="exotic")
    assert answer.page().strip() == command("solve", FATA_MORGANA, "--enable=exotic", "--format=html").strip()
    assert answer.hard_steps == sum(step.rating >= 6.2 for step in answer.steps)
    with pytest.raises(ValueError, match="no page"):
        trawl.solve(JELLYFISH, braids=True).page()


def test_a_path_that_lacks_a_step_is_rejected():
    whole, broken = trawl.solve(JELLYFISH), trawl.solve(JELLYFISH)
    del broken.steps[0]
    [rejection] = trawl.verify([whole, broken]).rejections
    assert rejection.startswith("<paths>, object 2, step 1: ")
    with pytest.raises(ValueError, match="`seed` needs `short`"):
        trawl.solve(JELLYFISH, seed=1)
