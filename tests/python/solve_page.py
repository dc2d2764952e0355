"""How the tests read and work the page of `trawl solve`."""

import re

from playwright.sync_api import expect

from examples import candidate_line, name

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
