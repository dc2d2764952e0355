// A board as text that trawl reads.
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
