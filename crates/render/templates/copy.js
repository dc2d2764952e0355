"use strict";

/** Copies the text of an element, and resolves to the words that say how that went. */
async function copyText(element) {
  try {
    await navigator.clipboard.writeText(element.value ?? element.textContent);
    return "Copied";
  } catch {
    // Some browsers give a page from a file no clipboard, but copy what it has selected.
    if (element.select) element.select();
    else getSelection().selectAllChildren(element);
    return document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

// Such a button copies the element before it.
for (const button of document.querySelectorAll("button[data-copy]")) {
  const label = button.textContent;
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    button.textContent = await copyText(button.previousElementSibling);
    setTimeout(() => (button.textContent = label), 3000);
  });
}
