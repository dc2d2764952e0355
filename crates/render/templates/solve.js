"use strict";
// Cells count from 0 to 80 in reading order. A board is, for each cell, a digit or 0, and marks.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const CELLS = [...Array(81).keys()];
const row = (cell) => Math.floor(cell / 9);
const column = (cell) => cell % 9;
const box = (cell) => 3 * Math.floor(cell / 27) + Math.floor(column(cell) / 3);
const name = (cell) => `r${row(cell) + 1}c${column(cell) + 1}`;
const written = ({ cell, digit }) => `${digit}${name(cell)}`;
const PEERS = CELLS.map((a) => CELLS.filter((b) => a !== b && [row, column, box].some((of) => of(a) === of(b))));

const { givens, placed, marks, solution, choices } = byId("player").dataset;
const stages = all("#path > li");
const buttonOf = (item) => item.querySelector("button");
const squares = all("#board [data-cell]");
const values = all("#board [data-part=values] text");
const pencilMarks = all("#board [data-part=marks] text");

let stage = 0;
let selected = null;
// What the reader did, oldest first. It lies over the path at every stage, so undoing is a pop.
const edits = [];

/** Reads "2r4c2 4r4c2". */
function candidates(text = "") {
  return [...text.matchAll(/(\d)r(\d)c(\d)/g)].map(([, d, r, c]) => ({ digit: +d, cell: 9 * (r - 1) + (c - 1) }));
}

function place(board, { cell, digit }, kind) {
  board[cell] = { digit, kind, marks: new Set() };
  PEERS[cell].forEach((peer) => board[peer].marks.delete(digit));
}

/** The position in which the present stage's step is taken. */
function pathBoard() {
  const board = CELLS.map((cell) => ({
    digit: +placed[cell] || 0,
    kind: +givens[cell] ? "given" : +placed[cell] ? "placed" : "open",
    marks: new Set(+placed[cell] ? [] : DIGITS.filter((digit) => marks[9 * cell + digit - 1] !== ".")),
  }));
  // Choices are all made in the first position.
  for (const { dataset } of choices === undefined ? stages.slice(0, stage) : []) {
    candidates(dataset.removes).forEach(({ cell, digit }) => board[cell].marks.delete(digit));
    candidates(dataset.places).forEach((candidate) => place(board, candidate, "placed"));
  }
  return board;
}

/** The last digit typed in each cell, and the marks crossed out. */
function readersWork() {
  const typed = new Map();
  const crossed = CELLS.map(() => new Set());
  for (const { cell, digit, isMark } of edits) {
    if (!isMark) typed.set(cell, digit);
    else if (!crossed[cell].delete(digit)) crossed[cell].add(digit);
  }
  return { typed, crossed };
}

function shownBoard() {
  const board = pathBoard();
  const { typed, crossed } = readersWork();
  for (const cell of CELLS.filter((cell) => !board[cell].digit)) {
    const digit = typed.get(cell);
    if (digit) place(board, { cell, digit }, digit === +solution[cell] ? "typed" : "wrong");
    else crossed[cell].forEach((digit) => board[cell].marks.delete(digit));
  }
  return board;
}

const FORMS = {
  // The one form that tells givens from placed digits.
  line(board) {
    const grid = board.map(({ digit, kind }) => (kind === "given" ? digit : digit ? `+${digit}` : "."));
    const isGone = (cell, digit) =>
      !board[cell].marks.has(digit) && !PEERS[cell].some((peer) => board[peer].digit === digit);
    const gone = CELLS.filter((cell) => !board[cell].digit).flatMap((cell) =>
      DIGITS.filter((digit) => isGone(cell, digit)).map((digit) => `${digit}${row(cell) + 1}${column(cell) + 1}`),
    );
    return `:0000:x:${grid.join("")}:${gone.join(" ")}::\n`;
  },
  grid(board) {
    const words = board.map(({ digit, marks }) => `${digit || [...marks].join("")}`);
    // A grid has no way to write a cell without candidates.
    if (words.includes("")) return FORMS.line(board);
    const widths = DIGITS.map((c) => Math.max(...words.filter((_, at) => column(at) === c - 1).map((w) => w.length)));
    const threes = (items, within) => [0, 3, 6].map((at) => items.slice(at, at + 3).join(within));
    const rule = `+-${threes(widths.map((width) => "-".repeat(width)), "-").join("-+-")}-+\n`;
    const line = (r) => `| ${threes(widths.map((width, c) => words[9 * r + c].padEnd(width)), " ").join(" | ")} |\n`;
    return rule + threes(DIGITS.map((r) => line(r - 1)), "").join(rule) + rule;
  },
  digits: (board) => `${board.map(({ digit }) => digit || ".").join("")}\n`,
};

function describe(board) {
  if (selected === null) return "Select a cell to see its candidates or to type a digit.";
  const { digit, kind, marks } = board[selected];
  const words = {
    open: marks.size ? `candidates ${[...marks].join(" ")}` : "no candidate is left",
    given: `${digit} is given`,
    placed: `${digit} is placed`,
    typed: `your ${digit} is right`,
    wrong: `your ${digit} is wrong`,
  };
  return `${name(selected)}: ${words[kind]}`;
}

function verdict(board) {
  const { crossed } = readersWork();
  const faults = CELLS.flatMap((cell) => {
    if (board[cell].kind === "wrong") return [`${board[cell].digit} in ${name(cell)} is wrong.`];
    const isLost = board[cell].kind === "open" && crossed[cell].has(+solution[cell]);
    return isLost ? [`The right digit is crossed out in ${name(cell)}.`] : [];
  });
  return faults.join(" ") || (board.every(({ digit }) => digit) ? "Solved." : "");
}

/** Takes off the step what lies on marks that the reader has removed, and says what the step has left to do. */
function fitStep(board) {
  const isThere = ({ cell, digit }) => board[cell].marks.has(digit);
  for (const shape of all("#board [data-on]")) {
    shape.classList.toggle("gone", !candidates(shape.dataset.on).every(isThere));
  }
  const isPlaced = ({ cell, digit }) => board[cell].digit === digit;
  const isRemoved = (candidate) => !isThere(candidate) && !isPlaced(candidate);
  const effects = { removes: ["Removed", isRemoved], places: ["Placed", isPlaced] };
  const gone = Object.entries(effects).flatMap(([effect, [word, isReached]]) => {
    const whole = candidates(stages[stage].dataset[effect]);
    const left = whole.filter((each) => !isReached(each));
    const text = left.length > 8 ? `${left.length} candidates` : left.map(written).join(" ") || "nothing more";
    all(`#legend [data-says=${effect}]`).forEach((line) => (line.textContent = `${word}: ${text}`));
    return whole.filter(isReached);
  });
  byId("already").textContent = gone.length ? `Your moves have already settled ${gone.map(written).join(" ")}.` : "";
}

function draw() {
  const board = shownBoard();
  fitStep(board);
  // Without the other marks, a step still shows those that it is drawn on.
  const used = new Set(all("#board [data-on]").flatMap((shape) => shape.dataset.on.split(" ")));
  const isWanted = (cell, digit) => byId("all-marks").checked || cell === selected || used.has(written({ cell, digit }));
  board.forEach(({ digit, kind, marks }, cell) => {
    squares[cell].classList.toggle("selected", cell === selected);
    squares[cell].classList.toggle("peer", selected !== null && PEERS[selected].includes(cell));
    squares[cell].classList.toggle("wrong", kind === "wrong");
    values[cell].textContent = digit || "";
    values[cell].setAttribute("class", kind);
    for (const mark of DIGITS) {
      const isShown = marks.has(mark) && isWanted(cell, mark);
      pencilMarks[9 * cell + mark - 1].classList.toggle("shown", isShown);
    }
  });
  byId("cell").textContent = describe(board);
  byId("verdict").textContent = verdict(board);
  byId("undo").disabled = edits.length === 0;
  byId("position").value = FORMS[byId("form").value](board);
  byId("done").textContent = "";
}

function goTo(wanted) {
  const hadFocus = byId("path").contains(document.activeElement);
  stages[stage].removeAttribute("aria-current");
  stage = Math.max(0, Math.min(stages.length - 1, wanted));
  const item = stages[stage];
  item.setAttribute("aria-current", "step");
  // The list is one stop for Tab, however long it is.
  stages.forEach((each) => (buttonOf(each).tabIndex = each === item ? 0 : -1));
  if (hadFocus) buttonOf(item).focus({ preventScroll: true });
  const drawing = item.querySelector("template")?.content.cloneNode(true);
  for (const slot of all("#player [data-slot]")) {
    slot.replaceChildren(...(drawing?.querySelector(`[data-for=${slot.dataset.slot}]`)?.childNodes ?? []));
  }
  byId("step").textContent = buttonOf(item).textContent;
  byId("path").scrollTop = item.offsetTop - (byId("path").clientHeight - item.clientHeight) / 2;
  draw();
  byId("step").scrollIntoView({ block: "nearest" });
}

function select(cell) {
  selected = cell;
  draw();
}

function move(down, across) {
  if (selected === null) select(0);
  else select(9 * ((row(selected) + down + 9) % 9) + ((column(selected) + across + 9) % 9));
}

/** Types a digit, 0 to erase; or crosses a mark out, or brings it back. What changes nothing is no edit. */
function enter(digit, isMark = false) {
  if (selected === null || pathBoard()[selected].digit) return;
  const before = FORMS.line(shownBoard());
  edits.push({ cell: selected, digit, isMark });
  if (FORMS.line(shownBoard()) === before) edits.pop();
  draw();
}

function undo() {
  select(edits.pop()?.cell ?? selected);
}

async function copy() {
  byId("done").textContent = `${await copyText(byId("position"))}.`;
}

function save() {
  const link = document.createElement("a");
  link.href = `data:text/plain,${encodeURIComponent(byId("position").value)}`;
  link.download = "position.txt";
  link.click();
}

const BUTTONS = {
  first: () => goTo(0),
  back: () => goTo(stage - 1),
  next: () => goTo(stage + 1),
  last: () => goTo(Infinity),
  erase: () => enter(0),
  undo,
  copy,
  save,
};
const KEYS = {
  ArrowUp: () => move(-1, 0),
  ArrowDown: () => move(1, 0),
  ArrowLeft: () => move(0, -1),
  ArrowRight: () => move(0, 1),
  Escape: () => select(null),
  Backspace: BUTTONS.erase,
  Delete: BUTTONS.erase,
  0: BUTTONS.erase,
  Home: BUTTONS.first,
  End: BUTTONS.last,
  b: BUTTONS.back,
  n: BUTTONS.next,
  u: undo,
};
const LIST_KEYS = { ArrowUp: BUTTONS.back, ArrowDown: BUTTONS.next };

function actionOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey || event.target.matches("textarea, select")) return null;
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? undo : null;
  // With Shift the key gives some other sign, so its place on the keyboard counts. French
  // keyboards give digits only with Shift, and signs without.
  if (/^[1-9]$/.test(key)) return () => enter(+key, byId("cross").checked);
  if (/^Digit[1-9]$/.test(event.code)) return () => enter(+event.code[5], true);
  return (event.target.closest("#path") && LIST_KEYS[key]) || KEYS[key];
}

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
Object.entries(BUTTONS).forEach(([id, action]) => byId(id).addEventListener("click", action));
all("#pad [value]").forEach((key) => key.addEventListener("click", () => enter(+key.value, byId("cross").checked)));
squares.forEach((square, cell) => square.addEventListener("click", () => select(cell)));
stages.forEach((item, index) => buttonOf(item).addEventListener("click", () => goTo(index)));
["all-marks", "form"].forEach((id) => byId(id).addEventListener("change", draw));
goTo(0);
