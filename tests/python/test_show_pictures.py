"""`trawl show --format svg|html` in Chromium. What is drawn is read back from where it lands."""

import json
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import examples
from examples import FATA_MORGANA, candidate_line, name, peers

HOSTILE = "<script>alert(1)</script>\"'&amp;</svg><img src=x onerror=alert(2)>"

# For each board: the digits by the cell that they fall in, and the marks by what covers them.
READ = """() => [...document.querySelectorAll('[data-part=board]')].map((board) => {
  const grid = board.querySelector('path[stroke-width="3"]').getBBox();
  const all = (selector) => [...board.querySelectorAll(selector)];
  const middle = (shape) => (({ x, y, width, height }) => [x + width / 2, y + height / 2])(shape.getBBox());
  const thirds = (shape) => middle(shape).map((at) => Math.floor((27 * at) / grid.width));
  const cell = (shape) => (([x, y]) => `r${Math.floor(y / 3) + 1}c${Math.floor(x / 3) + 1}`)(thirds(shape));
  const mark = (shape) => (([x, y]) => 3 * (y % 3) + (x % 3) + 1)(thirds(shape)) + cell(shape);
  const digits = (part) => all(`[data-part=${part}] text`).map((text) => text.textContent + cell(text));
  const frames = all('rect[stroke-width="3.2"]');
  const svg = board.ownerSVGElement;
  const edge = svg.querySelector('rect').getBoundingClientRect();
  const spills = ({ left, top, right, bottom }) =>
    left < edge.left - 1 || top < edge.top - 1 || right > edge.right + 1 || bottom > edge.bottom + 1;
  return {
    givens: digits('givens'),
    placed: digits('placed'),
    marks: digits('marks'),
    struck: all('[data-removed]').map(mark),
    solid: frames.filter((frame) => !frame.hasAttribute('stroke-dasharray')).map(cell),
    dashed: frames.filter((frame) => frame.hasAttribute('stroke-dasharray')).map(cell),
    legend: [...svg.querySelectorAll('[data-part=legend] text')].map((text) => text.textContent).join(' '),
    spilt: [...svg.querySelectorAll('text')].filter((text) => spills(text.getBoundingClientRect())).length,
  };
})"""


def six_box_loop():
    """Of each pair of a solved grid, one digit goes to the link in its line and one to that in its box."""
    solution = "123456789457189236689237145214573698376918452598624371731892564842365917965741823"
    pivots = [0, 3, 30, 33, 60, 54]
    marks = {cell: set("123456789") for cell in range(81)}
    pairs, links = [], {}
    for pivot in pivots:
        in_box = {
            peer for peer in peers(pivot) if (peer // 27, peer % 9 // 3) == (pivot // 27, pivot % 9 // 3)
        }
        for line in (lambda cell: f"r{cell // 9}", lambda cell: f"c{cell % 9}"):
            pair = sorted(cell for cell in in_box if line(cell) == line(pivot))
            pairs.append((pair, line(pivot), pivot))
            for house, cell in zip((line(pivot), pivot), pair, strict=True):
                links.setdefault(house, set()).add(solution[cell])
    for pair, line, pivot in pairs:
        marks |= {cell: links[line] | links[pivot] for cell in pair}
    for pivot in pivots:
        marks |= {peer: marks[peer] - {solution[pivot]} for peer in peers(pivot)} | {pivot: {solution[pivot]}}
    return candidate_line(marks)


def tridagon():
    """In boxes 1, 2, 4 and 5, with the one guardian 4r1c1."""
    solution = "437156289516829347892473156348561972629734518751298463283645791964317825175982634"
    marks = dict(enumerate(solution))
    marks |= dict.fromkeys([10, 20, 3, 13, 23, 27, 37, 47, 32, 40, 48], "123")
    return candidate_line(marks | {0: "1234"})


def solid_and_dashed(finding):
    """The cells that should have each kind of frame, or None where the evidence does not list them."""
    evidence = finding["evidence"]
    evidence = evidence.get("exocet") or evidence.get("loop") or evidence
    if "base" in evidence or "exocets" in evidence:
        exocets = evidence.get("exocets", [evidence])
        targets = {cell for exocet in exocets for target in exocet["targets"] for cell in target["cells"]}
        return {cell for exocet in exocets for cell in exocet["base"]}, targets
    if "bases" in evidence:
        return tuple(map(set, evidence["bases"]))
    if "pairs" in evidence:
        return {cell for pair in evidence["pairs"] for cell in pair}, set()
    if "guardians" in evidence:
        return set(evidence["cells"]), set()
    if finding["pattern"] == "rank0_total":
        return set(), set()
    if "truths" in evidence:
        return tuple({each for each in evidence[sets] if each[0] == "r"} for sets in ("truths", "links"))
    return None


@pytest.mark.parametrize(
    ("puzzle", "narrow", "patterns"),
    [
        (FATA_MORGANA, False, "junior_exocet abi_loop exocet_scenarios"),
        (examples.PLATINUM_BLONDE, False, "twin_exocet"),
        (examples.ELEV_91, False, "double_exocet complementary_pairs exocet"),
        (examples.ELEV_318, False, "multi_fish_rectangle partial_exocet rank0_total"),
        (examples.EASTER_MONSTER, False, "sk_loop v_loop_scenarios"),
        (examples.VIRUS_SAMPLE, False, "v_loop exocet_property"),
        (examples.GP_H1521, False, "domino_loop msls multi_fish_lines"),
        (examples.SYMMETRIC, False, "symmetry"),
        (examples.JELLYFISH, True, "fish"),
        (examples.GOLDEN_NUGGET, True, "virus_chain"),
        (six_box_loop(), True, "six_box_loop"),
        (tridagon(), True, "tridagon"),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.parametrize("form", ["svg", "html"])
def test_each_board_shows_its_finding(trawl, page, tmp_path, puzzle, narrow, patterns, form):
    options = ["--pattern", patterns] if narrow else []
    shown = json.loads(trawl("show", *options, "--format", "json", stdin=puzzle).stdout)
    assert {finding["pattern"] for finding in shown["findings"]} >= set(patterns.split())
    trawl("show", *options, "--format", form, "-o", f"out.{form}", stdin=puzzle)
    page.goto((tmp_path / f"out.{form}").as_uri())
    boards = page.evaluate(READ)
    givens = [digit + name(cell) for cell, digit in enumerate(shown["puzzle"] or "") if digit != "."]
    held = sorted(digit + name(at // 9) for at, digit in enumerate(shown["position"]) if digit != ".")
    for board in boards:
        assert board["givens"] == givens
        assert sorted(board["givens"] + board["placed"] + board["marks"]) == held
        assert board["spilt"] == 0
    # A page begins with the bare position.
    for board, finding in zip(boards[form == "html" :], shown["findings"], strict=True):
        assert board["struck"] == finding["eliminations"]
        assert ("Removed" if board["struck"] else "Nothing is removed") in board["legend"]
        if frames := solid_and_dashed(finding):
            assert (set(board["solid"]), set(board["dashed"])) == frames


def test_a_page_of_several_puzzles_leads_to_each_finding(trawl, page, tmp_path):
    done = trawl(
        "show", "--format", "html", "-o", "out.html", stdin=f"{FATA_MORGANA}\n1{'.' * 80}\n" * 2, status=1
    )
    assert "2 of 4 puzzles were left out" in done.stderr
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator("main > section")).to_have_count(2)
    expect(page.locator("footer")).to_contain_text("Made by trawl")
    ids = page.evaluate("() => [...document.querySelectorAll('[id]')].map((each) => each.id)")
    assert len(ids) == len(set(ids))
    page.get_by_role("link", name="Junior exocet: base r5c46 (136)").last.click()
    figure = page.locator("section:last-of-type :target")
    expect(figure).to_be_in_viewport()
    expect(figure.locator("figcaption")).to_contain_text("r4c2<>24")


def test_a_page_fits_a_telephone(trawl, page, tmp_path):
    trawl("show", examples.GP_H1521, "--format", "html", "-o", "out.html")
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto((tmp_path / "out.html").as_uri())
    assert page.evaluate("() => document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize("form", ["svg", "html"])
def test_an_author_and_a_label_stay_text(trawl, page, tmp_path, form):
    quoted = '"' + HOSTILE.replace('"', '""') + '"'
    (tmp_path / "<b>.csv").write_text(f"puzzle,author,label\n{FATA_MORGANA},{quoted},{quoted}\n")
    trawl("show", "<b>.csv", "--format", form, "-o", f"out.{form}")
    page.goto((tmp_path / f"out.{form}").as_uri())
    assert page.evaluate("() => document.querySelectorAll('script, img, b, parsererror').length") == 0
    text = page.evaluate("() => document.documentElement.textContent")
    assert (HOSTILE + ", by " + HOSTILE).replace(" ", "") in text.replace(" ", "")


def test_a_picture_is_xml_whatever_the_label_holds(trawl):
    picture = trawl("show", "--format", "svg", stdin=f"puzzle,label\n{FATA_MORGANA},a\x1b\uffff]]>z\n").stdout
    assert "]]>z" in "".join(ElementTree.fromstring(picture).itertext())
