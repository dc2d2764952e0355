// The board, and what steps and moves do to it.
// Cells count from 0 to 80 in reading order. A board is, for each cell, a digit or 0, and marks.
const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const CELLS = [...Array(81).keys()];
const row = (cell) => Math.floor(cell / 9);
const column = (cell) => cell % 9;
const box = (cell) => 3 * Math.floor(cell / 27) + Math.floor(column(cell) / 3);
const name = (cell) => `r${row(cell) + 1}c${column(cell) + 1}`;
const written = ({ cell, digit }) => `${digit}${name(cell)}`;
const PEERS = CELLS.map((a) => CELLS.filter((b) => a !== b && [row, column, box].some((of) => of(a) === of(b))));

/** Reads "2r4c2 4r4c2". */
function candidates(text = "") {
  return [...text.matchAll(/(\d)r(\d)c(\d)/g)].map(([, d, r, c]) => ({ digit: +d, cell: 9 * (r - 1) + (c - 1) }));
}

function place(board, { cell, digit }, kind) {
  board[cell] = { digit, kind, marks: new Set() };
  PEERS[cell].forEach((peer) => board[peer].marks.delete(digit));
}

/** The position that these steps lead to from the start. */
function boardAfter({ givens, placed, marks }, steps) {
  const board = CELLS.map((cell) => ({
    digit: +placed[cell] || 0,
    kind: +givens[cell] ? "given" : +placed[cell] ? "placed" : "open",
    marks: new Set(+placed[cell] ? [] : DIGITS.filter((digit) => marks[9 * cell + digit - 1] !== ".")),
  }));
  for (const { removes, places } of steps) {
    candidates(removes).forEach(({ cell, digit }) => board[cell].marks.delete(digit));
    candidates(places).forEach((candidate) => place(board, candidate, "placed"));
  }
  return board;
}

/**
 * What the moves leave in each cell: the digit typed, or 0, and the marks crossed out.
 * A move is of the kind "type" (0 erases), "cross" (again brings the mark back) or "clear".
 */
function workOf(moves) {
  const work = CELLS.map(() => ({ typed: 0, crossed: new Set() }));
  for (const { kind, cell, digit } of moves.slice(moves.findLastIndex(({ kind }) => kind === "clear") + 1)) {
    if (kind === "type") work[cell].typed = digit;
    else if (!work[cell].crossed.delete(digit)) work[cell].crossed.add(digit);
  }
  return work;
}

function withoutMistakes(work, solution) {
  return work.map(({ typed, crossed }, cell) => ({
    typed: typed === +solution[cell] ? typed : 0,
    crossed: new Set([...crossed].filter((digit) => digit !== +solution[cell])),
  }));
}

/** A copy of the board, with the reader's work in its open cells. */
function withWork(start, work, solution) {
  const board = start.map((each) => ({ ...each, marks: new Set(each.marks) }));
  for (const cell of CELLS.filter((cell) => !board[cell].digit)) {
    const { typed, crossed } = work[cell];
    if (typed) place(board, { cell, digit: typed }, typed === +solution[cell] ? "typed" : "wrong");
    else crossed.forEach((digit) => board[cell].marks.delete(digit));
  }
  return board;
}

function looksSame(a, b) {
  const look = ({ digit, marks }) => `${digit} ${[...marks]}`;
  return CELLS.every((cell) => look(a[cell]) === look(b[cell]));
}
