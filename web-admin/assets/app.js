// Conveniences on top of pages that work without them: live updates, local times, copying and extra rows.

/** @param {ParentNode} root */
function enhance(root) {
  for (const button of root.querySelectorAll("[data-copy], [data-add-row], [data-print]")) {
    button.removeAttribute("hidden");
  }
  for (const time of root.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const now = new Date();
    const isToday = at.toDateString() === now.toDateString();
    /** @type {Intl.DateTimeFormatOptions} */
    const day = {
      day: "numeric",
      month: "short",
      year: at.getFullYear() === now.getFullYear() ? undefined : "numeric",
    };
    /** @type {Intl.DateTimeFormatOptions} */
    const clock = { hour: "numeric", minute: "2-digit" };
    const brief = isToday ? clock : day;
    time.textContent = at.toLocaleString(undefined, time.hasAttribute("data-brief") ? brief : { ...day, ...clock });
  }
}

/**
 * Brings the marked regions up to date. Forms that are being typed in lie outside them.
 * @param {Document} fresh
 */
function update(fresh) {
  enhance(fresh);
  document.title = fresh.title;
  const showing = fresh.querySelector("[data-showing]")?.getAttribute("data-showing");
  if (showing) document.querySelector("[data-showing]")?.setAttribute("data-showing", showing);
  for (const region of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(region.id);
    if (!next) continue;
    if (region.getAttribute("data-live") === "items") {
      for (const item of [...next.children]) {
        const known = document.getElementById(item.id);
        if (!known) region.append(item);
        else if (known.dataset.version !== (item.getAttribute("data-version") ?? undefined)) known.replaceWith(item);
      }
    } else if (region.innerHTML !== next.innerHTML && !region.querySelector(".menu[open]")) {
      const ticked = [...region.querySelectorAll("input:checked")].map((box) => box.getAttribute("value"));
      for (const box of next.querySelectorAll("input")) box.toggleAttribute("checked", ticked.includes(box.value));
      const focused = region.contains(document.activeElement) && document.activeElement?.getAttribute("href");
      region.replaceChildren(...next.childNodes);
      if (focused) [...region.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
    }
  }
}

/** @param {string} eventsUrl */
function followLive(eventsUrl) {
  /** @type {EventSource | undefined} */
  let events;
  let wanted = false;
  let fetching = false;

  async function refresh() {
    wanted = true;
    if (fetching) return;
    fetching = true;
    try {
      while (wanted) {
        wanted = false;
        const page = new URL(document.querySelector("[data-page]")?.getAttribute("data-page") ?? "", location.href);
        page.searchParams.set("live", "yes");
        const response = await fetch(page);
        if (response.ok && !response.redirected) {
          update(new DOMParser().parseFromString(await response.text(), "text/html"));
        }
      }
    } catch {
      setTimeout(connect, 3000);
    } finally {
      fetching = false;
    }
  }

  // A hidden tab holds no connection, and marks nothing as read.
  function connect() {
    events?.close();
    if (document.hidden) return;
    const opened = new EventSource(eventsUrl);
    opened.onmessage = refresh;
    // Browsers retry after a lost connection, but not after a proxy's error page.
    opened.onerror = () => opened.readyState === EventSource.CLOSED && setTimeout(connect, 10000);
    events = opened;
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}

/** @param {Element} button */
async function copy(button) {
  const code = button.previousElementSibling;
  if (!code) return;
  getSelection()?.selectAllChildren(code);
  // Without HTTPS there is no clipboard, and the text stays selected for copying by hand.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(code.textContent ?? "");
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = "Copy";
  }, 1500);
}

/** @param {Element} button */
function addRow(button) {
  const rows = button.previousElementSibling;
  const row = rows?.lastElementChild?.cloneNode(true);
  if (!(row instanceof HTMLElement)) return;
  for (const input of row.querySelectorAll("input")) input.value = "";
  for (const note of row.querySelectorAll("p")) note.replaceChildren();
  rows?.append(row);
  row.querySelector("input")?.focus();
}

/**
 * Shows how the server reads a price, once typing pauses.
 * @param {HTMLInputElement} input
 */
async function showReading(input) {
  const typed = input.value;
  await new Promise((resolve) => setTimeout(resolve, 350));
  if (input.value !== typed) return;
  const response = await fetch(`${input.dataset.read}&price=${encodeURIComponent(typed)}`);
  if (!response.ok || response.redirected) return;
  const reading = new DOMParser().parseFromString(await response.text(), "text/html").body.childNodes;
  if (input.value !== typed) return;
  input
    .closest(".row")
    ?.querySelector(".reading")
    ?.replaceChildren(...reading);
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.hasAttribute("data-copy")) copy(button);
  if (button?.hasAttribute("data-print")) print();
  if (button?.hasAttribute("data-add-row")) addRow(button);
});

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.dataset.read) showReading(target);
});

// Says at once that a file is too large, instead of after a long upload.
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.dataset.mostBytes) return;
  const most = Number(target.dataset.mostBytes);
  const large = [...(target.files ?? [])].find((file) => file.size > most);
  target.setCustomValidity(large ? `${large.name} is over the limit of ${most / 2 ** 20} MB.` : "");
  target.reportValidity();
  const label = target.closest(".attach")?.querySelector("span");
  const count = target.files?.length ?? 0;
  if (label) label.textContent = ["Attach", "1 file"][count] ?? `${count} files`;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target instanceof HTMLTextAreaElement) {
    event.target.form?.requestSubmit();
  }
});

// A second click while the first is on its way does nothing. If the page never leaves, the form wakes up again.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), 5000);
});

enhance(document);
const zone = document.querySelector("[data-zone]");
if (zone instanceof HTMLInputElement) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
const eventsUrl = document.querySelector("[data-events]")?.getAttribute("data-events");
if (eventsUrl) followLive(eventsUrl);
