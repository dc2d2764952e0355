// What the page shows: a step, one of its cases, and the reader's moves.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

const start = byId("player").dataset;
const { solution } = start;
// In some browsers all files share one storage.
const storageKey = `trawl moves ${start.marks}`;
const stages = all("#path > li");
const buttonOf = (item) => item.querySelector("button");
const squares = all("#board [data-cell]");
const values = all("#board [data-part=values] text");
const pencilMarks = all("#board [data-part=marks] text");

let stage = null;
let caseIndex = 0;
// The position in which the present stage's step is taken.
let pathBoard;
let selected = null;
// What the reader did, oldest first. It lies over the path at every stage.
let moves = loadMoves(storageKey);

const boardWith = (some) => withWork(pathBoard, workOf(some), solution);

/** The index of the last move that shows at this stage, or -1. The path may have covered later ones. */
function lastShownMove() {
  const board = boardWith(moves);
  return moves.findLastIndex((_, index) => !looksSame(board, boardWith(moves.filter((_, at) => at !== index))));
}

/** The nearest hard stage after this one, or before it if `way` is -1; or -1. */
function hardStage(way) {
  const isWanted = (item, index) => Math.sign(index - stage) === way && item.matches("[data-hard]");
  return way > 0 ? stages.findIndex(isWanted) : stages.findLastIndex(isWanted);
}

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

function verdict(board, work) {
  const faults = CELLS.flatMap((cell) => {
    if (board[cell].kind === "wrong") return [`${board[cell].digit} in ${name(cell)} is wrong.`];
    const isLost = board[cell].kind === "open" && work[cell].crossed.has(+solution[cell]);
    return isLost ? [`The right digit is crossed out in ${name(cell)}.`] : [];
  });
  return faults.join(" ") || (board.every(({ digit }) => digit) ? "Solved." : "");
}

/** Takes off the step what lies on marks that the reader has removed. */
function fitShapes(board, rightBoard) {
  const fits = (shape, to) => candidates(shape.dataset.on).every(({ cell, digit }) => to[cell].marks.has(digit));
  const shapes = all("#board [data-on]");
  shapes.forEach((shape) => shape.classList.toggle("gone", !fits(shape, board)));
  const isCovered = shapes.some((shape) => !fits(shape, board) && fits(shape, rightBoard));
  byId("covered").textContent = isCovered ? "A wrong move of yours hides part of this step." : "";
}

/** Says what the step has left to do after the reader's right moves. */
function creditMoves(rightBoard) {
  const isPlaced = ({ cell, digit }) => rightBoard[cell].digit === digit;
  const isRemoved = ({ cell, digit }) => !rightBoard[cell].marks.has(digit);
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
  const work = workOf(moves);
  const board = withWork(pathBoard, work, solution);
  const rightBoard = withWork(pathBoard, withoutMistakes(work, solution), solution);
  fitShapes(board, rightBoard);
  creditMoves(rightBoard);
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
  byId("verdict").textContent = verdict(board, work);
  byId("undo").disabled = lastShownMove() < 0;
  byId("clear").disabled = work.every(({ typed, crossed }) => !typed && !crossed.size);
  byId("position").value = FORMS[byId("form").value](board);
  byId("done").textContent = "";
}

function fillSlots(slots, template) {
  const parts = template?.content.cloneNode(true);
  for (const slot of all(slots)) {
    slot.replaceChildren(...(parts?.querySelector(`[data-for=${slot.dataset.slot}]`)?.childNodes ?? []));
  }
}

/** A proof by cases is a tree, in which (1.2.1) is a case of (1.2). */
function indentProof() {
  for (const line of all("#why .proof p")) {
    const number = /^\((\d[\d.]*)\)/.exec(line.textContent)?.[1];
    if (number) line.style.setProperty("--depth", number.split(".").length - 1);
  }
}

function openStage(wanted) {
  const hadFocus = byId("path").contains(document.activeElement);
  stages[stage]?.removeAttribute("aria-current");
  stage = wanted;
  // Choices are all made in the first position.
  pathBoard = boardAfter(start, "choices" in start ? [] : stages.slice(0, stage).map(({ dataset }) => dataset));
  const item = stages[stage];
  item.setAttribute("aria-current", "step");
  // The list is one stop for Tab, however long it is.
  stages.forEach((each) => (buttonOf(each).tabIndex = each === item ? 0 : -1));
  if (hadFocus) buttonOf(item).focus({ preventScroll: true });
  fillSlots("[data-slot][data-of=step]", item.querySelector("template[data-step]"));
  indentProof();
  byId("step").textContent = item.querySelector("span").textContent;
  byId("path").scrollTop = item.offsetTop - (byId("path").clientHeight - item.clientHeight) / 2;
  // Unlike `disabled`, this leaves the keyboard's focus on the button.
  byId("hard-back")?.setAttribute("aria-disabled", hardStage(-1) < 0);
  byId("hard-next")?.setAttribute("aria-disabled", hardStage(1) < 0);
}

function show(wantedStage, wantedCase) {
  if (wantedStage !== stage) openStage(wantedStage);
  caseIndex = wantedCase;
  fillSlots("[data-slot]:not([data-of=step])", casesOf(stages[stage])[caseIndex]);
  all("#cases button").forEach((button, index) => button.setAttribute("aria-pressed", index === caseIndex));
  byId("link").textContent = location.href.split("#")[0] + fragmentOf(stages, stage, caseIndex);
  draw();
}

/** Scrolls to these parts. If they do not all fit, the last wins. */
function reveal(...ids) {
  ids.forEach((id) => byId(id).scrollIntoView({ block: "nearest" }));
}
