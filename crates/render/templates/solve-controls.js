// What the buttons, the keys and the browser's history do.

// A key that is held down runs through many steps, and only the last belongs in the history.
let isKeyHeld = false;

function recordStep() {
  if (!isKeyHeld) addToHistory(fragmentOf(stages, stage, caseIndex));
}

function goTo(wanted) {
  if (!stages[wanted]) return;
  show(wanted, 0);
  reveal("step", "tools");
  recordStep();
}

function goToCase(wanted) {
  show(stage, wanted);
  reveal("chain", "cases");
  recordStep();
}

function turnCase(way) {
  const count = casesOf(stages[stage]).length;
  if (count > 1) goToCase((caseIndex + way + count) % count);
}

function followAddress() {
  show(...readFragment(stages, location.hash));
  reveal("step", "tools");
}

function select(cell) {
  selected = cell;
  draw();
}

function moveSelection(down, across) {
  if (selected === null) select(0);
  else select(9 * ((row(selected) + down + 9) % 9) + ((column(selected) + across + 9) % 9));
}

function setMoves(changed) {
  moves = changed;
  byId("unkept").hidden = storeMoves(storageKey, moves);
  draw();
}

/** What changes nothing is no move. */
function enter(digit, isMark = false) {
  if (selected === null) return;
  const longer = [...moves, { kind: isMark ? "cross" : "type", cell: selected, digit }];
  if (!looksSame(boardWith(moves), boardWith(longer))) setMoves(longer);
}

function undo() {
  const last = lastShownMove();
  if (last < 0) return;
  selected = moves[last].cell ?? selected;
  setMoves(moves.filter((_, index) => index !== last));
}

function toggleKey() {
  byId("key").hidden = !byId("key").hidden;
  byId("show-key").setAttribute("aria-expanded", !byId("key").hidden);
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
  last: () => goTo(stages.length - 1),
  "hard-back": () => goTo(hardStage(-1)),
  "hard-next": () => goTo(hardStage(1)),
  "to-list": () => buttonOf(stages[stage]).focus(),
  "show-key": toggleKey,
  clear: () => setMoves([...moves, { kind: "clear" }]),
  erase: () => enter(0),
  undo,
  copy,
  save,
};
const KEYS = {
  ArrowUp: () => moveSelection(-1, 0),
  ArrowDown: () => moveSelection(1, 0),
  ArrowLeft: () => moveSelection(0, -1),
  ArrowRight: () => moveSelection(0, 1),
  Escape: () => select(null),
  Backspace: BUTTONS.erase,
  Delete: BUTTONS.erase,
  0: BUTTONS.erase,
  Home: BUTTONS.first,
  End: BUTTONS.last,
  b: BUTTONS.back,
  n: BUTTONS.next,
  h: ({ shiftKey }) => goTo(hardStage(shiftKey ? -1 : 1)),
  c: ({ shiftKey }) => turnCase(shiftKey ? -1 : 1),
  u: undo,
};
const LIST_KEYS = { ArrowUp: BUTTONS.back, ArrowDown: BUTTONS.next };

function actionOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.altKey || event.target.matches("textarea, select")) return null;
  // There the arrows scroll.
  if (event.target.id === "key" && key.startsWith("Arrow")) return null;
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
  isKeyHeld = event.repeat;
  action(event);
});
for (const type of ["keyup", "blur"]) {
  addEventListener(type, () => {
    if (!isKeyHeld) return;
    isKeyHeld = false;
    recordStep();
  });
}
Object.entries(BUTTONS).forEach(([id, action]) => byId(id)?.addEventListener("click", action));
all("#pad [value]").forEach((key) => key.addEventListener("click", () => enter(+key.value, byId("cross").checked)));
squares.forEach((square, cell) => square.addEventListener("click", () => select(cell)));
stages.forEach((item, index) => buttonOf(item).addEventListener("click", () => goTo(index)));
["all-marks", "form"].forEach((id) => byId(id).addEventListener("change", draw));
byId("cases").addEventListener("click", ({ target }) => {
  if (target.matches("button")) goToCase(all("#cases button").indexOf(target));
});
// Another tab has the same puzzle, and must not have its moves written over.
addEventListener("storage", ({ key }) => {
  if (key !== storageKey) return;
  moves = loadMoves(storageKey);
  draw();
});
addEventListener("hashchange", followAddress);
// The page scrolls to the step itself.
history.scrollRestoration = "manual";
followAddress();
