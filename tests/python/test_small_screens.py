"""Every page with a board, on a telephone that is 375 pixels wide."""

import pytest
from playwright.sync_api import expect

from examples import FATA_MORGANA, GOLDEN_NUGGET, JELLYFISH, SYMMETRIC

pytestmark = pytest.mark.both_browsers

# The least size of the font, in pixels of the screen, and the least height, of the texts that show.
SMALLEST = """texts => {
    const shown = texts.filter(text => text.getBoundingClientRect().height > 0);
    const size = text => parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM?.().d ?? 1);
    return [shown.map(size), shown.map(text => text.getBoundingClientRect().height)].map(all => Math.min(...all));
}"""
MARKS, LEGENDS = "[data-part=marks] text", "[data-part=legend] span"


@pytest.fixture
def telephone(page, tmp_path):
    """Opens out.html."""

    def open_page():
        page.set_viewport_size({"width": 375, "height": 667})
        page.goto((tmp_path / "out.html").as_uri())
        page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")

    return open_page


def assert_legible(page):
    for texts, least in [(MARKS, 11), (LEGENDS, 14), ("[data-part=numbers] text", 9)]:
        size, height = page.locator(texts).evaluate_all(SMALLEST)
        assert least <= size < 30 and least <= height, texts
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_marks_and_legends_are_legible(trawl, page, telephone):
    trawl("scan", FATA_MORGANA, SYMMETRIC, "-o", "t.parquet")
    for command in ("show", "export", "report", "mine"):
        trawl(command, "t.parquet", "-o", "out.html")
        telephone()
        assert_legible(page)


def test_the_digit_pad_is_under_the_board_with_the_step_in_view(trawl, page, telephone):
    trawl("solve", JELLYFISH, "-o", "out.html")
    telephone()
    page.get_by_role("button", name="Next").click()
    assert_legible(page)
    for part in ("#board svg", "#pad", "#next", "#undo", "#step"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    board, key = page.locator("#board").bounding_box(), page.locator("#pad [value='5']").bounding_box()
    assert 0 <= round(key["y"] - board["y"] - board["height"]) <= 10
    assert min(key["width"], key["height"]) >= 34
    page.locator("[data-cell=r1c2]").click()
    page.locator("#pad [value='5']").click()
    expect(page.locator("[data-part=values] text").nth(1)).to_have_text("5")


def test_hard_steps_cases_the_key_and_the_list_are_within_reach(trawl, page, telephone):
    trawl("solve", GOLDEN_NUGGET, "--technique", "nested_chains", "--next", "-o", "out.html")
    telephone()
    page.get_by_role("button", name="Next hard step").click()
    for part in ("#board svg", "#tools", "#step"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("c")
    for part in ("#board svg", "#cases [aria-pressed=true]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Key").click()
    assert_legible(page)
    page.get_by_role("button", name="Steps", exact=True).click()
    expect(page.locator("#path [aria-current] :focus")).to_be_in_viewport(ratio=0.99)
