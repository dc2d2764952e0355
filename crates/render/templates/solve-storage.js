// The reader's moves, kept in the browser. It may refuse even a look at its storage.

function isMove({ kind, cell, digit }) {
  if (kind === "clear") return true;
  return ["type", "cross"].includes(kind) && CELLS.includes(cell) && [0, ...DIGITS].includes(digit);
}

function loadMoves(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "[]").filter(isMove);
  } catch {
    return [];
  }
}

/** Returns whether the browser took them. */
function storeMoves(key, moves) {
  try {
    if (moves.length) localStorage.setItem(key, JSON.stringify(moves));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}
