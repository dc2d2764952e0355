"""The report and the gallery in headless Chromium. The `page` fixture fails on any script or request."""

import csv
import json

import pytest

from examples import EASTER_MONSTER, ELEV_91, ELEV_318, FATA_MORGANA, GOLDEN_NUGGET

AUTHOR = "<script>alert(1)</script>"
LABEL = '=1+1 "><img src=x onerror=alert(2)></svg>&amp;'
FILE = "<i>list.csv"

# The texts that are not within the bounds of their picture.
CLIPPED = """svgs => svgs.flatMap(svg => {
    const outer = svg.getBoundingClientRect();
    return [...svg.querySelectorAll('text')].filter(text => {
        const own = text.getBoundingClientRect();
        return own.width > 0 && (own.left < outer.left - 1 || own.right > outer.right + 1
            || own.top < outer.top - 1 || own.bottom > outer.bottom + 1);
    }).map(text => text.textContent);
})"""


@pytest.fixture
def table(trawl, tmp_path):
    puzzles = [FATA_MORGANA, GOLDEN_NUGGET, EASTER_MONSTER, ELEV_91, ELEV_318]
    with (tmp_path / FILE).open("w", newline="") as file:
        rows = [[puzzle, 11 + index // 2 / 10, AUTHOR, LABEL] for index, puzzle in enumerate(puzzles)]
        csv.writer(file).writerows([["puzzle", "er", "author", "label"], *rows])
    trawl("scan", FILE, "-o", "t.parquet")
    return "t.parquet"


def assert_fits_and_stays_text(page):
    assert page.locator("script, img, i").count() == 0
    assert page.locator("main svg").evaluate_all(CLIPPED) == []
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_report_draws_what_stats_counts(trawl, table, tmp_path, page):
    trawl("report", table, "-o", "report.html", "--title", AUTHOR, "--where", f"author = '{AUTHOR}'")
    page.goto((tmp_path / "report.html").as_uri())
    [group] = json.loads(trawl("stats", table, "--format", "json").stdout)["groups"]
    flags = group["flags"]
    widths = page.locator("#frequencies svg rect").evaluate_all("all => all.map(bar => bar.getBBox().width)")
    assert widths == pytest.approx([400 * flag["share"] for flag in flags], abs=0.1)

    page.locator("#frequencies summary").first.click()
    rows = [row.split("\t")[:3] for row in page.locator("#frequencies tbody tr").all_inner_texts()]
    assert rows == [[flag["name"], str(flag["count"]), "5"] for flag in flags + group["overlaps"]]

    occurring = [flag["name"] for flag in flags if flag["count"]]
    assert page.locator("#overlaps .squares rect").count() == len(occurring) ** 2
    assert page.locator("#examples h3").all_inner_texts() == occurring
    assert page.locator("#examples figure:has([data-part=board])").count() == len(occurring)
    loops = page.locator("#ratings svg[aria-label=sk_loop] rect")
    assert loops.evaluate_all("all => all.map(bar => bar.getBBox().height)") == [0, 90, 0]
    assert loops.nth(1).text_content() == "11.1: 1 of 2 (50.0%)"

    assert page.title() == page.inner_text("h1") == AUTHOR
    assert f"{LABEL}, by {AUTHOR}" in page.inner_text("#example-sk_loop")
    assert FILE in page.inner_text("#scan")
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert_fits_and_stays_text(page)


def test_the_gallery_draws_the_findings_asked_for(trawl, table, tmp_path, page):
    trawl("export", table, "--where", "sk_loop OR double_exocet", "-o", "gallery.html")
    page.goto((tmp_path / "gallery.html").as_uri())
    assert page.locator("article > code").all_inner_texts() == [EASTER_MONSTER, ELEV_91]
    assert page.locator("[data-part=title]").all_text_contents() == ["sk_loop", "double_exocet"]
    assert page.inner_text("#puzzle-1 h2") == f"1. {LABEL}, by {AUTHOR}, ER 11.1"
    assert_fits_and_stays_text(page)


def test_empty_pages_say_so(trawl, table, tmp_path, page):
    for command, words in [("report", "0 rows"), ("export", "0 puzzles")]:
        trawl(command, table, "--where", "er > 20", "-o", "empty.html")
        page.goto((tmp_path / "empty.html").as_uri())
        assert page.inner_text("#summary").startswith(words)


def test_a_spreadsheet_gets_no_formula(trawl, table):
    text = trawl("export", table, "--format", "csv", "--columns", "label,author", "--limit", 1).stdout
    assert list(csv.reader(text.splitlines())) == [["label", "author"], ["'" + LABEL, AUTHOR]]
