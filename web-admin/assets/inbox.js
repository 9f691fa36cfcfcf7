// The inbox's own conveniences: drafts that outlive the page, saved replies and keyboard shortcuts.

/**
 * Keeps a form's text in this browser until it is sent. The form's request id is kept with it, so that sending it
 * again after a lost answer counts once.
 * @param {HTMLFormElement} form
 */
function keepDraft(form) {
  const box = form.querySelector("textarea");
  const requestId = form.elements.namedItem("request_id");
  if (!box || !(requestId instanceof HTMLInputElement)) return;
  const key = `draft:${form.dataset.keep}:${box.name}`;
  if (location.hash === `#sent-${box.name}`) {
    localStorage.removeItem(key);
    history.replaceState(null, "", location.pathname + location.search);
  }
  const kept = JSON.parse(localStorage.getItem(key) ?? "null");
  if (kept && !box.value) {
    [box.value, requestId.value] = kept;
    form.closest("details")?.setAttribute("open", "");
  }
  box.addEventListener("input", () => {
    if (box.value) localStorage.setItem(key, JSON.stringify([box.value, requestId.value]));
    else localStorage.removeItem(key);
  });
}

/** @param {number} by */
function openNeighbour(by) {
  const links = [...document.querySelectorAll("a.enquiry")];
  const next = links[links.findIndex((link) => link.hasAttribute("aria-current")) + by];
  if (next instanceof HTMLElement) next.click();
}

/** @param {string} key */
function press(key) {
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (key === "j" || key === "k") openNeighbour(key === "j" ? 1 : -1);
  else if (key === "x")
    document.querySelector("li:has(> .enquiry[aria-current]) input")?.dispatchEvent(new MouseEvent("click"));
  else if (!(target instanceof HTMLElement)) return false;
  else if (target.matches("input, textarea")) target.focus();
  else {
    target.click();
    const first = target.closest("details[open]")?.querySelector("textarea, input:not([type=hidden]), button");
    if (first instanceof HTMLElement) first.focus();
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") {
    document.querySelector(".menu[open]")?.removeAttribute("open");
    target.blur();
  } else if (!target.matches("input:not([type=checkbox]), textarea, select") && press(key)) {
    event.preventDefault();
  }
});

document.addEventListener("click", (event) => {
  const clicked = event.target instanceof Element ? event.target : null;
  const text = clicked?.closest("[data-insert]")?.getAttribute("data-insert");
  const box = document.getElementById("message");
  if (text && box instanceof HTMLTextAreaElement) {
    event.preventDefault();
    box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
    box.focus();
  }
  if (text || !clicked?.closest(".menu")) document.querySelector(".menu[open]")?.removeAttribute("open");
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.hasAttribute("data-submit")) target.form?.requestSubmit();
});

for (const form of document.forms) {
  if (form.dataset.keep) keepDraft(form);
}
