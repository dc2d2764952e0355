"""The page of `trawl solve`: its steps, cases, links and layout."""

import itertools
import re

import pytest
from playwright.sync_api import expect
from solve_page import (
    INDEX,
    READ,
    as_line,
    button,
    click,
    expect_step,
    first_number,
    paste_fragment,
    press,
)

from examples import ELEV_91, FATA_MORGANA, JELLYFISH, candidates, name, peers


@pytest.mark.parametrize(
    ("puzzle", "options", "evidence"),
    [(JELLYFISH, ["--disable", "fish"], "chains"), (ELEV_91, ["--enable", "exotic"], "finding")],
)
def test_every_step_is_drawn_in_the_position_before_it(player, page, puzzle, options, evidence):
    path = player(puzzle, *options)
    assert any(step[evidence] for step in path["steps"])
    values = {digit + name(cell) for cell, digit in enumerate(puzzle) if digit != "."}
    marks = {digit + name(cell) for cell, digits in candidates(puzzle).items() for digit in digits}
    for step in path["steps"]:
        press(page, "n")
        seen = page.evaluate(READ)
        assert (set(seen["values"]), set(seen["marks"])) == (values, marks)
        assert (seen["struck"], seen["ringed"]) == (step["eliminations"], step["placements"])
        assert step["reason"] in page.inner_text("#why")
        marks -= set(step["eliminations"])
        for placed in step["placements"]:
            values.add(placed)
            marks -= {digit + placed[1:] for digit in "123456789"}
            marks -= {placed[0] + name(peer) for peer in peers(INDEX[placed[1:]])}
    press(page, "n n")
    assert len(values) == 81
    assert set(page.evaluate(READ)["values"]) == values
    expect(page.locator("#step")).to_contain_text(f"Solved in {len(path['steps'])} steps")


@pytest.mark.both_browsers
def test_the_buttons_and_the_list_go_back_and_forth(player, page):
    player(JELLYFISH)
    start = page.evaluate(READ)
    button(page, "Next").click()
    first = page.evaluate(READ)
    assert first != start
    button(page, "Last").click()
    expect(page.locator("#verdict")).to_have_text("Solved.")
    page.locator("#path button").nth(2).click()
    expect(page.locator("#step")).to_contain_text("2. ")
    button(page, "Back").click()
    assert page.evaluate(READ) == first
    press(page, "End Home b")
    assert page.evaluate(READ) == start


def test_steps_that_apply_now_are_all_drawn_in_one_position(player, page):
    answer = player(JELLYFISH, "--all-steps", "--disable", "forcing,dynamic,nested")
    assert len(answer["steps"]) > 1
    for step in answer["steps"]:
        press(page, "n")
        seen = page.evaluate(READ)
        assert (as_line(seen), seen["struck"]) == (answer["position"], step["eliminations"])


def test_a_path_that_stops_short_says_so(player, page):
    player(FATA_MORGANA, "--disable", "chains,forcing,dynamic,nested")
    press(page, "End")
    expect(page.locator("#step")).to_contain_text("no enabled technique applies")
    expect(page.locator("#verdict")).to_be_empty()


@pytest.mark.parametrize(("puzzle", "boards"), [("." + JELLYFISH[1:40] + "." * 41, 2), ("11" + "." * 79, 1)])
def test_a_puzzle_without_one_solution_gets_a_page_that_says_why(player, page, puzzle, boards):
    answer = player(puzzle, status=1)
    expect(page.locator("main > p")).to_have_text(answer["message"])
    givens = page.locator("[data-part=givens]").all_text_contents()
    assert givens == [puzzle.replace(".", "")] * boards


def test_a_label_stays_text(player, page):
    label = "</title></script><img src=x onerror=alert(1)>&lt;"
    player(f"puzzle,label\n{JELLYFISH},{label}\n")
    expect(page.locator("h1")).to_have_text(label)
    assert page.title() == label
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.both_browsers
def test_the_page_fits_a_telephone(player, page):
    page.set_viewport_size({"width": 375, "height": 700})
    player(JELLYFISH)
    click(page, "r9c9")
    expect(page.locator("#cell")).to_have_text("r9c9: 8 is given")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize(
    ("puzzle", "options"),
    [
        (FATA_MORGANA, ["--technique", "junior_exocet"]),
        (JELLYFISH, ["--next", "--disable", "fish"]),
    ],
    ids=["exocet", "chain"],
)
def test_the_board_next_and_the_step_are_in_view_together(player, page, width, puzzle, options):
    player(puzzle, *options)
    button(page, "Next").click()
    parts = [page.locator("#board svg"), button(page, "Next"), page.locator("#step")]
    for part in [*parts, page.locator("[data-slot=why] > p").first]:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("() => document.documentElement.scrollWidth") == width
    # No box cuts the proof off, and its end can be read beside the board.
    is_cut = "all => all.some(each => each.clientHeight && each.scrollHeight > each.clientHeight + 1)"
    assert not page.locator("#why, #why :is(div, pre)").evaluate_all(is_cut)
    end = page.locator("#why pre").last
    if width == 1280:
        expect(end).to_be_in_viewport(ratio=0.99)
    end.evaluate("end => end.scrollIntoView({ block: 'end' })")
    for part in parts[:2]:
        expect(part).to_be_in_viewport(ratio=0.99)
    box = end.bounding_box()
    foot = [box["x"] + 5, box["y"] + box["height"] - 5]
    assert end.evaluate("(end, [x, y]) => document.elementFromPoint(x, y) === end", foot)


def test_without_all_marks_a_step_shows_only_its_own(player, page):
    step = player(JELLYFISH)["steps"][0]
    press(page, "n")
    page.get_by_label("Show all marks").uncheck()
    assert set(page.evaluate(READ)["marks"]) == {*step["candidates"], *step["eliminations"]}


def test_the_list_of_steps_is_one_stop_for_the_keyboard(player, page, width):
    player(JELLYFISH)
    button(page, "Last").focus()
    press(page, "Tab ArrowDown ArrowDown ArrowDown ArrowUp")
    expect(page.locator("#path :focus")).to_contain_text("2. ")
    expect(page.locator("#step")).to_contain_text("2. ")
    stops = 1
    while page.evaluate("() => document.activeElement.id") != "copy":
        press(page, "Tab")
        stops += 1
        assert stops <= 8


@pytest.mark.both_browsers
def test_a_link_leads_to_a_step_and_a_case(nugget, page, pasted):
    number, address = first_number(nugget, "cell_forcing"), page.url
    paste_fragment(page, f"#step-{number}b")
    expect_step(page, number, "b")
    press(page, "c")
    seen = page.evaluate(READ)
    button(page, "Copy link").click()
    expect(button(page, "Copied")).to_be_visible()
    link = pasted()
    assert link == f"{address}#step-{number}c"
    press(page, "n")
    for way, place in [(-1, (number, "c")), (-1, (number, "b")), (-1, (0,)), (1, (number, "b"))]:
        page.evaluate("(way) => history.go(way)", way)
        expect_step(page, *place)
    tab = page.context.new_page()
    tab.goto(link)
    expect_step(tab, number, "c")
    assert tab.evaluate(READ) == seen


def test_a_bad_fragment_is_harmless(player, page):
    count = len(player(JELLYFISH)["steps"])
    for bad in [
        "#step-0",
        f"#step-{count + 1}",
        "#step-" + "9" * 400,
        "#step--1",
        "#%",
        "#<img src=x>",
        "#key",
    ]:
        paste_fragment(page, "#step-2z")
        expect_step(page, 2)
        paste_fragment(page, bad)
        expect_step(page, 0)
    paste_fragment(page, "#end")
    expect(page.locator("#verdict")).to_have_text("Solved.")


def test_a_held_key_leaves_one_more_entry_in_the_history(player, page):
    player(JELLYFISH)
    for _ in range(5):
        page.keyboard.down("n")
    page.keyboard.up("n")
    assert page.evaluate("location.hash") == "#step-5"
    page.go_back()
    expect_step(page, 1)


def test_hard_steps_are_marked_in_a_tall_list_and_can_be_jumped_to(nugget, page):
    hard = [number for number, step in enumerate(nugget, 1) if step["rating"] >= 6.2]
    rows = page.locator("#path button").all_inner_texts()
    assert [number for number, row in enumerate(rows) if row.endswith("hard")] == hard
    before, after = next(pair for pair in itertools.pairwise(hard) if pair[1] > pair[0] + 2)
    paste_fragment(page, f"#step-{before}")
    for act, number in [
        (lambda: press(page, "h"), after),
        (lambda: press(page, "b Shift+H"), before),
        (button(page, "Next hard step").click, after),
        (button(page, "Previous hard step").click, before),
        (lambda: press(page, "End Shift+H h"), hard[-1]),
    ]:
        act()
        expect_step(page, number)
    expect(button(page, "Next hard step")).to_be_disabled()
    for width, least in [(1280, 700), (1000, 280), (375, 280)]:
        page.set_viewport_size({"width": width, "height": 900})
        assert page.locator("#path").bounding_box()["height"] >= least


@pytest.mark.parametrize(("technique", "word", "end"), [("cell_forcing", "If", 0), ("nishio", "Then", -1)])
def test_the_cases_of_a_step_show_one_at_a_time(nugget, page, technique, word, end):
    number = first_number(nugget, technique)
    paste_fragment(page, f"#step-{number}")
    chains, buttons = nugget[number - 1]["chains"], page.locator("#cases button")
    expect(buttons).to_have_count(len(chains))
    for index, chain in enumerate(chains):
        buttons.nth(index).press("Enter")
        nodes = ["-+"[node["holds"]] + node["candidate"] for node in chain["inferences"]]
        expect(buttons.nth(index)).to_be_focused()
        expect(buttons.nth(index)).to_have_text(f"{'abcdefghi'[index]}) {word} {nodes[end]}")
        assert re.sub(r"\[.*?\]", "", page.inner_text("#chain")).split() == nodes
        drawn = page.locator("[data-slot=shapes] [data-on]").evaluate_all("all => all.map(g => g.dataset.on)")
        assert set(" ".join(drawn).split()) == {node[1:] for node in nodes}
    expect(page.locator("#nested")).to_be_hidden()
    press(page, "c")
    expect_step(page, number, "a")
    press(page, "Shift+C")
    expect(buttons.last).to_have_attribute("aria-pressed", "true")


def test_a_case_has_its_own_nested_steps_under_it(nugget, page):
    number = first_number(nugget, "nested_chains")
    for letter, chain in zip("ab", nugget[number - 1]["chains"], strict=True):
        paste_fragment(page, f"#step-{number}{letter}")
        used = sorted({node["nested"] + 1 for node in chain["inferences"] if node["by"]})
        assert used and re.findall(r"(?m)^#(\d+) ", page.inner_text("#nested")) == list(map(str, used))


def test_the_notation_has_a_key(player, page):
    player(JELLYFISH)
    expect(page.locator("#key")).to_be_hidden()
    button(page, "Key").press("Enter")
    expect(page.locator("#key")).to_be_in_viewport()
    signs = " ".join(page.locator("#key dt").all_inner_texts())
    for sign in ["r1c5=3", "r1c58<>3", "+3r7c9", "-3r7c9", "[-1r7c9", "[#1:", "a)", "7R4", "7r4"]:
        assert sign in signs


def test_the_cases_of_a_proof_are_indented_as_a_tree(player, page):
    player(FATA_MORGANA, "--technique", "abi_loop", "--next")
    press(page, "n")
    indents = [
        page.locator(".proof p", has_text=re.compile(rf"^\({number}\)")).first.evaluate(
            "(line) => parseFloat(getComputedStyle(line).paddingLeft)"
        )
        for number in (r"\d+", r"\d+\.1")
    ]
    assert indents[0] < indents[1]
