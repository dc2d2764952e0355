"""The reader's own moves on the page of `trawl solve`: making, undoing and keeping them."""

import json

import pytest
from playwright.sync_api import expect
from solve_page import INDEX, READ, as_line, button, click, expect_step, line_of, press

from examples import FATA_MORGANA, JELLYFISH, candidates, name, peers


def test_selecting_a_cell_lights_its_houses_and_shows_its_candidates(player, page):
    player(JELLYFISH)
    page.get_by_label("Show all marks").uncheck()
    assert page.evaluate(READ)["marks"] == []
    for act, cell in [(lambda: click(page, "r5c4"), "r5c4"), (lambda: press(page, "ArrowUp " * 5), "r9c4")]:
        act()
        seen, digits = page.evaluate(READ), sorted(candidates(JELLYFISH)[INDEX[cell]])
        assert set(seen["lit"]) == set(map(name, peers(INDEX[cell])))
        assert seen["marks"] == [digit + cell for digit in digits]
        expect(page.locator("#cell")).to_have_text(f"{cell}: candidates {' '.join(digits)}")
    press(page, "Escape")
    assert page.evaluate(READ)["lit"] == []


@pytest.mark.both_browsers
def test_a_wrong_digit_is_marked_and_all_can_be_undone(player, page):
    path = player(JELLYFISH)
    right = next(each[0] for step in path["steps"] for each in step["placements"] if each[1:] == "r1c2")
    wrong = min(candidates(JELLYFISH)[1] - {right})
    click(page, "r1c1")
    press(page, "5 ArrowRight Delete")
    expect(button(page, "Undo")).to_be_disabled()
    start = page.evaluate(READ)
    assert "1r1c1" in start["values"]

    press(page, wrong)
    expect(page.locator("#verdict")).to_have_text(f"{wrong} in r1c2 is wrong.")
    assert line_of(page, "r1c2") == "line-through"
    button(page, right).click()
    expect(page.locator("#verdict")).to_be_empty()
    assert line_of(page, "r1c2") == "underline"
    seen = page.evaluate(READ)
    assert f"{right}r1c2" in seen["values"]
    assert not {right + name(peer) for peer in peers(1)} & set(seen["marks"])
    press(page, f"Backspace Shift+Digit{right}")
    expect(page.locator("#verdict")).to_have_text("The right digit is crossed out in r1c2.")

    press(page, "Control+z u")
    assert page.evaluate(READ) == seen
    button(page, "Undo").click()
    assert f"{wrong}r1c2" in page.evaluate(READ)["values"]
    button(page, "Undo").click()
    assert page.evaluate(READ) == start


@pytest.mark.parametrize("form", ["line", "grid", "digits"])
@pytest.mark.both_browsers
def test_trawl_reads_the_position_that_is_saved_or_copied(player, trawl, page, tmp_path, form, pasted):
    steps = player(JELLYFISH)["steps"]
    last = steps[-1]["placements"][0]
    press(page, "n " * (2 + next(index for index, step in enumerate(steps) if step["eliminations"])))
    click(page, last[1:])
    press(page, last[0])
    page.get_by_label("Form").select_option(form)
    seen = page.evaluate(READ)
    assert last in seen["values"]
    with page.expect_download() as download:
        button(page, "Save").click()
    download.value.save_as(tmp_path / "saved.txt")
    read = json.loads(trawl("solve", "saved.txt", "--next", "--format", "json").stdout)
    if form == "digits":
        assert [digit + name(cell) for cell, digit in enumerate(read["puzzle"]) if digit != "."] == seen[
            "values"
        ]
    else:
        assert read["position"] == as_line(seen)
        assert read["puzzle"] == (JELLYFISH if form == "line" else None)

    button(page, "Copy").click()
    expect(page.locator("#done")).to_have_text("Copied.")
    assert pasted() == (tmp_path / "saved.txt").read_text()


@pytest.mark.parametrize("options", [[], ["--disable", "fish"]], ids=["fish", "chain"])
def test_a_step_is_not_drawn_on_marks_that_the_reader_has_removed(player, page, width, options):
    step = player(JELLYFISH, *options)["steps"][0]
    solution = page.get_attribute("#player", "data-solution")
    for cell in {step["eliminations"][0][1:], step["candidates"][0][1:]}:
        click(page, cell)
        press(page, solution[INDEX[cell]])
    press(page, "n")
    seen = page.evaluate(READ)
    left = [each for each in step["eliminations"] if each in seen["marks"]]
    assert seen["struck"] == left != step["eliminations"]
    assert seen["shapes"] and set(seen["shapes"]) <= set(seen["marks"])
    said = f"{len(left)} candidates" if len(left) > 8 else " ".join(left) or "nothing more"
    expect(page.locator("#legend [data-says=removes]")).to_have_text(f"Removed: {said}")
    expect(page.locator("#already")).to_contain_text(step["eliminations"][0])
    press(page, "u u")
    assert page.evaluate(READ)["struck"] == step["eliminations"]
    expect(page.locator("#already")).to_be_empty()


def test_a_wrong_digit_does_not_reach_the_conclusion_of_a_step(player, page):
    player(FATA_MORGANA, "--next")
    click(page, "r5c5")
    press(page, "1 n")
    expect(page.locator("#legend [data-says=places]")).to_have_text("Placed: 5r5c5")
    expect(page.locator("#already")).to_be_empty()
    press(page, "5")
    expect(page.locator("#already")).to_contain_text("5r5c5")


def test_a_wrong_digit_is_not_credited_with_an_elimination(player, page):
    step = player(JELLYFISH)["steps"][0]
    solution = page.get_attribute("#player", "data-solution")
    removed = max(step["eliminations"], key=lambda each: len(candidates(JELLYFISH)[INDEX[each[1:]]]))
    cell = INDEX[removed[1:]]
    press(page, "n")
    legend = page.inner_text("#legend")
    click(page, removed[1:])
    press(page, min(candidates(JELLYFISH)[cell] - {removed[0], solution[cell]}))
    expect(page.locator("#already")).to_be_empty()
    expect(page.locator("#covered")).to_contain_text("A wrong move")
    assert page.inner_text("#legend") == legend
    press(page, solution[cell])
    expect(page.locator("#already")).to_contain_text(removed)
    expect(page.locator("#covered")).to_be_empty()


def test_undo_passes_over_moves_that_the_path_has_covered(player, page):
    steps = player(JELLYFISH)["steps"]
    number, early = next(
        (at, step["placements"][0]) for at, step in enumerate(steps, 1) if step["placements"]
    )
    late = steps[-1]["placements"][0]
    for move in (late, early):
        click(page, move[1:])
        press(page, move[0])
    press(page, "n " * (number + 1))
    assert {early, late} <= set(page.evaluate(READ)["values"])
    button(page, "Undo").click()
    assert late not in page.evaluate(READ)["values"]
    expect(button(page, "Undo")).to_be_disabled()
    press(page, "u Home")
    assert early in page.evaluate(READ)["values"]
    press(page, "u")
    assert early not in page.evaluate(READ)["values"]


@pytest.mark.both_browsers
def test_a_reload_keeps_the_moves_and_the_step(player, page):
    player(JELLYFISH)
    press(page, "n")
    untouched = page.evaluate(READ)
    click(page, "r1c2")
    press(page, "4 ArrowRight Shift+Digit9 Escape")
    seen = page.evaluate(READ)
    assert "4r1c2" in seen["values"] and "9r1c3" in set(untouched["marks"]) - set(seen["marks"])
    page.reload()
    expect_step(page, 1)
    assert page.evaluate(READ) == seen
    button(page, "Clear my moves").click()
    page.reload()
    assert page.evaluate(READ) == untouched
    press(page, "u")
    assert page.evaluate(READ) == seen
    player(FATA_MORGANA, "--next")
    expect(button(page, "Clear my moves")).to_be_disabled()


def test_two_tabs_share_their_moves(player, page):
    player(JELLYFISH)
    tab = page.context.new_page()
    tab.goto(page.url)
    click(tab, "r1c2")
    press(tab, "4")
    expect(page.locator("[data-part=values] text").nth(1)).to_have_text("4")


def test_the_page_works_with_damaged_or_refused_storage(player, page):
    player(JELLYFISH)
    start = page.evaluate(READ)
    click(page, "r1c2")
    press(page, "4")
    for damaged in ["[", "{}", "[null]", '[{"kind": "type", "cell": 81, "digit": 4}]']:
        page.evaluate("(text) => localStorage.setItem(localStorage.key(0), text)", damaged)
        page.reload()
        assert page.evaluate(READ) == start
    expect(page.locator("#unkept")).to_be_hidden()
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw Error('no'); } })")
    page.reload()
    click(page, "r1c2")
    press(page, "4 n")
    assert "4r1c2" in page.evaluate(READ)["values"]
    expect(page.locator("#unkept")).to_be_visible()
    page.reload()
    expect_step(page, 1)
