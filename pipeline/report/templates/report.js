const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function sort(heading) {
  const numeric = heading.classList.contains("number");
  const order = heading.ariaSort ?? (numeric ? "ascending" : "descending");
  const sign = order === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => parseFloat(text(row).replaceAll(",", "").match(/-?\.?\d[\d.]*/));
  const empty = (row) => (numeric ? isNaN(number(row)) : !text(row));
  const body = heading.closest("table").tBodies[0];
  const sorted = all("tr:not(.summary)", body).sort((a, b) =>
    empty(a) - empty(b) || sign * (numeric ? number(a) - number(b) : text(a).localeCompare(text(b))));
  body.append(...[...body.rows].map((row) => (row.matches(".summary") ? row : sorted.shift())));
}

// Unquoted, a tab or a line break would start a new cell, which might be taken for a formula.
const quoted = (text) => (/^\s*"|[\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

async function copy(button) {
  const table = button.closest("[id]").querySelector("table");
  const asText = (cell) => quoted(cell.dataset.copy ?? cell.textContent);
  const text = [...table.rows].map((row) => [...row.cells].map(asText).join("\t") + "\n").join("");
  const status = button.parentNode.querySelector("[role=status]");
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(table);
    status.textContent = "The browser refused. The table is selected: copy it yourself.";
    document.oncopy = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
  }
  button.onblur = () => (status.textContent = document.oncopy = null);
}

function unfoldTarget() {
  const target = document.querySelector("details:target");
  if (target) target.open = true;
}

function markCurrentSection() {
  const links = all("nav a");
  const begun = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1))).getBoundingClientRect().top < innerHeight / 3;
  const current = links.findLast(begun) ?? links[0];
  if (current.ariaCurrent) return;
  for (const link of links) link.ariaCurrent = link === current ? "true" : null;
  current.parentNode.scrollLeft = current.offsetLeft - innerWidth / 3;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("thead th")) sort(target.closest("th"));
  if (target.matches(".tools button")) copy(target);
});
addEventListener("hashchange", unfoldTarget);
addEventListener("scroll", markCurrentSection, { passive: true });
addEventListener("beforeprint", () => {
  const folded = all("details:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
unfoldTarget();
markCurrentSection();
