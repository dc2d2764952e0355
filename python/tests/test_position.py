"""`Position` beside the command and beside plain Python."""

import pickle

import pytest
import sudoku_trawl as trawl
from samples import EXAMPLES, FATA_MORGANA, JELLYFISH, MANY_SOLUTIONS, bundled

CELLS = [f"r{row}c{column}" for row in range(1, 10) for column in range(1, 10)]


def test_it_is_the_position_that_a_scan_searches():
    for row in trawl.scan(bundled("ordinary.txt", 50), with_="position").iter_rows(named=True):
        position = trawl.Position(row["puzzle"])
        assert (position.line, position.givens) == (row["position"], row["puzzle"])
        assert len(position.candidates) == row["unsolved"]
        assert sum(map(len, position.candidates.values())) == row["candidates"]
        assert position.solutions() == [row["solution"]]
        assert position == trawl.Position(row["puzzle"], basics=False).basics()


def test_without_basics_a_cell_has_what_no_given_forbids():
    givens = {cell: int(digit) for cell, digit in zip(CELLS, JELLYFISH, strict=True) if digit != "."}
    position = trawl.Position(JELLYFISH, basics=False)
    for cell in CELLS:
        free = set(range(1, 10)) - {givens.get(peer) for peer in trawl.peers(cell)}
        assert position[cell] == ({givens[cell]} if cell in givens else free)
    places = [cell for cell in CELLS if 3 in position[cell] and cell not in givens]
    assert position.places(3) == places
    assert position.places(3, "r1 r9c5") == [cell for cell in places if cell[1] == "1"] + ["r9c5"]


def test_templates_prove_the_exocet():
    position, base, targets = trawl.Position(FATA_MORGANA), {"r5c4", "r5c6"}, {"r4c2", "r6c8"}
    through = [template for digit in (1, 3, 6) for template in position.templates(digit) if template & base]
    assert through and all(len(template) == 9 and template & targets for template in through)


def test_changes_give_new_positions():
    position = trawl.Position(FATA_MORGANA)
    before = position.line
    assert position.eliminate("r4c2<>24") == position.eliminate(["2r4c2", "4r4c2"]) != position
    placed = position.place("2r4c2")
    assert placed["r4c2"] == {2} and not any(2 in placed[peer] for peer in trawl.peers("r4c2"))
    assert placed.solutions() == [] and position.eliminate("136r5c4").basics() is None
    assert position.line == before and len(trawl.Position(MANY_SOLUTIONS).solutions()) == 2


def test_it_comes_back_from_its_text_and_from_a_pickle():
    position = trawl.Position(FATA_MORGANA).place("3r4c2")
    copies = [
        trawl.Position(str(position)),
        trawl.Position(position.line),
        pickle.loads(pickle.dumps(position)),
    ]
    assert {position, *copies} == {position} and copies[2].svg() == position._repr_svg_()


def test_cells_and_peers():
    assert trawl.cells("B5") == trawl.cells("r456c456") and len(trawl.cells("r1 c1")) == 17
    assert (len(trawl.peers("r4c2")), len(trawl.peers("r5c46"))) == (20, 13)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda position: position["r0c1"], "a cell such as r4c2"),
        (lambda position: position.places(0), "0 is not a digit"),
        (lambda position: position.templates(265), "265 is not a digit"),
        (lambda position: position.places(1, "x1"), "not a house"),
        (lambda position: position.place("1r1c1"), "1r1c1 is not a candidate"),
        (lambda position: position.place("2r1c12"), "2r1c2 is not a candidate"),
        (lambda position: position.eliminate("r1c1"), "a candidate such as"),
        (lambda _: trawl.Position(EXAMPLES), "examples.csv:3: a second puzzle"),
        (lambda _: trawl.Position(FATA_MORGANA[1:]), "80 cells"),
        (lambda _: trawl.Position("3" + FATA_MORGANA[1:]), "twice"),
    ],
)
def test_mistakes_are_named(act, message):
    with pytest.raises(ValueError, match=message):
        act(trawl.Position(FATA_MORGANA))
