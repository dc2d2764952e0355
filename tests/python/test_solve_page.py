"""`trawl solve --format html` in Chromium, worked with the mouse and the keyboard."""

import itertools
import json
import re

import pytest
from playwright.sync_api import expect

from examples import ELEV_91, FATA_MORGANA, GOLDEN_NUGGET, JELLYFISH, candidate_line, candidates, name, peers

# What can be seen, with the cell that it is seen in.
READ = """() => {
  // A shape keeps its box when a group around it is hidden.
  const isShown = (each) => !each || (getComputedStyle(each).display !== 'none' && isShown(each.parentElement));
  const seen = (selector) => [...document.querySelectorAll(selector)].filter((each) => isShown(each) && each.getBBox().width);
  const thirds = (shape) => {
    const { x, y, width, height } = shape.getBBox();
    return [y + height / 2, x + width / 2].map((at) => Math.floor((3 * at) / 64));
  };
  const cell = (shape) => (([y, x]) => `r${Math.floor(y / 3) + 1}c${Math.floor(x / 3) + 1}`)(thirds(shape));
  const mark = (shape) => (([y, x]) => 3 * (y % 3) + (x % 3) + 1)(thirds(shape)) + cell(shape);
  const digits = (part) => seen(`#board [data-part=${part}] text`).map((text) => text.textContent + cell(text));
  return {
    values: digits('values'),
    marks: digits('marks'),
    struck: seen('[data-slot=strokes] [data-removed]').map(mark),
    ringed: seen('[data-slot=shapes] [data-placed]').map(mark),
    shapes: seen('[data-slot=shapes] [data-on] > :is(circle, rect)').map(mark),
    lit: seen('[data-cell]').filter((square) => getComputedStyle(square).fill !== 'none').map(cell),
  };
}"""
INDEX = {name(cell): cell for cell in range(81)}


@pytest.fixture
def player(trawl, page, tmp_path):
    """Opens a puzzle's page, and returns what `--format json` says of the same."""

    def open_page(puzzle, *options, status=0):
        trawl("solve", *options, "--format", "html", "-o", "path.html", stdin=puzzle, status=status)
        page.goto((tmp_path / "path.html").as_uri())
        return json.loads(trawl("solve", *options, "--format", "json", stdin=puzzle, status=status).stdout)

    return open_page


@pytest.fixture
def nugget(player):
    """Opens the path of a puzzle that has every kind of hard step, and returns its steps."""
    return player(GOLDEN_NUGGET, "--enable", "exotic")["steps"]


def first_number(steps, technique):
    return next(number for number, step in enumerate(steps, 1) if step["technique"] == technique)


def paste_fragment(page, fragment):
    page.evaluate(
        """(fragment) => new Promise((done) => {
          addEventListener('hashchange', () => done());
          location.hash = fragment;
        })""",
        fragment,
    )


def expect_step(page, number, case=None):
    expect(page.locator("#step")).to_have_text(re.compile(rf"^{number}\. " if number else "^The start$"))
    if case:
        expect(page.locator("#cases [aria-pressed=true]")).to_contain_text(f"{case}) ")


def click(page, cell):
    page.locator(f"[data-cell={cell}]").click()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def button(page, text):
    return page.get_by_role("button", name=text, exact=True)


def line_of(page, cell):
    digit = page.locator("[data-part=values] text").nth(INDEX[cell])
    return digit.evaluate("(text) => getComputedStyle(text).textDecorationLine")


def as_line(seen):
    marks = {cell: "" for cell in range(81)}
    for each in seen["values"] + seen["marks"]:
        marks[INDEX[each[1:]]] += each[0]
    return candidate_line(marks)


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
