// The fragment of the page's address: #start, #step-12, #step-12b for a case, or #end.
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const casesOf = (item) => item.querySelectorAll("template[data-case]");

function fragmentOf(stages, stage, caseIndex) {
  if (stage === 0) return "#start";
  if (stages[stage].matches("[data-end]")) return "#end";
  return `#step-${stage}${casesOf(stages[stage]).length > 1 ? LETTERS[caseIndex] : ""}`;
}

/** The stage and the case. An unknown step is the start, and an unknown case is the first. */
function readFragment(stages, fragment) {
  if (fragment === "#end") return [stages.length - 1, 0];
  const [, number, letter] = /^#step-(\d+)([a-z]?)$/.exec(fragment) ?? [];
  const count = stages[+number] ? casesOf(stages[+number]).length : 0;
  if (!count) return [0, 0];
  const caseIndex = LETTERS.indexOf(letter);
  return [+number, caseIndex < count ? caseIndex : 0];
}

function addToHistory(fragment) {
  if (fragment === location.hash) return;
  try {
    history.pushState(null, "", fragment);
  } catch {
    // Browsers refuse entries that come too fast. The step shows all the same.
  }
}
