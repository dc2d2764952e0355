"""`search` gives the command's finds."""

import polars as pl
import pytest
import sudoku_trawl as trawl
from polars.testing import assert_frame_equal
from samples import EXAMPLES, FATA_MORGANA


def test_a_climb_is_the_commands_and_goes_on_from_its_file(command):
    command("search", "--random=20", "--maximize=b_rating", "--count=40", "-o", "theirs.parquet")
    theirs = pl.read_parquet("theirs.parquet")
    assert_frame_equal(trawl.search(random=20, maximize="b_rating", count=40), theirs)
    assert len(trawl.search(random=20, maximize="b_rating", count=9, output="ours.parquet")) == 9
    with pytest.warns(UserWarning, match="resuming: 9 found"):
        ours = trawl.search(random=20, maximize="b_rating", count=40, output="ours.parquet")
    assert_frame_equal(ours, theirs)


def test_a_plain_search_leaves_out_what_is_known(command):
    theirs = command("search", EXAMPLES, "--where=exocet", "--count=6").split()
    finds = trawl.search(EXAMPLES, where="exocet", subtract=theirs[:2], count=4, with_="minimal", time=60)
    assert finds["puzzle"].to_list() == theirs[2:]
    assert finds["minimal"].null_count() == 0


def test_too_few_finds_come_with_a_warning():
    with pytest.warns(UserWarning, match="fewer than the 1,000 asked for.*`feed_back` reaches further"):
        assert 0 < len(trawl.search(FATA_MORGANA, count=1000)) < 1000
    assert trawl.search(FATA_MORGANA, where="false").is_empty()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maximize": "er"}, "`maximize` `er`: `er` comes from a file"),
        ({"maximize": "clues", "add": 2}, "`maximize` picks its own moves"),
        ({"remove": 9}, "`remove` is from 0 to 8"),
        ({"time": "soon"}, "such as 10m"),
        ({"output": "finds.txt"}, "must end in .parquet"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        trawl.search(FATA_MORGANA, **options)
