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
  const line = (row) => JSON.parse(row.dataset.copy).map(quoted).join("\t") + "\n";
  const text = [...table.rows].map(line).join("");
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

// Opens the folded block that a link such as #table-leaks leads to.
function unfold(hash) {
  const block = document.getElementById(decodeURIComponent(hash.slice(1)))?.closest("details");
  if (block) block.open = true;
}

function markCurrentSection() {
  const links = all("nav a");
  const begun = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1))).getBoundingClientRect().top < innerHeight / 3;
  const current = links.findLast(begun) ?? links[0];
  if (current.ariaCurrent) return;
  for (const link of links) link.ariaCurrent = link === current ? "true" : null;
  current.parentNode.scrollLeft = current.offsetLeft - innerWidth / 3;
}

// A table that is cut off at a column's edge would look complete, so a line above it says so.
function markCutTables() {
  for (const line of all(".cut")) {
    const box = line.nextElementSibling;
    line.hidden = box.scrollWidth <= box.clientWidth + 1;
  }
}

// A heading sticks to the top of its table's box. When the page scrolls that edge out of sight, or
// under the contents bar of a narrow screen, the heading has to move down by as much.
function keepHeadingsInView() {
  const nav = document.querySelector("nav").getBoundingClientRect();
  const covered = nav.width > innerWidth / 2 ? nav.bottom : 0;
  const headings = all("section thead, details[open] thead");
  const tops = headings.map((heading) => heading.closest(".scroll").getBoundingClientRect().top);
  headings.forEach((heading, n) => (heading.style.top = `${Math.max(0, covered - tops[n])}px`));
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("thead th")) sort(target.closest("th"));
  if (target.matches(".tools button")) copy(target);
  // A link to the address that the page already has fires no hashchange.
  if (target.matches("a[href^='#']")) unfold(target.hash);
});
addEventListener("hashchange", () => unfold(location.hash));
addEventListener("scroll", markCurrentSection, { passive: true });
for (const event of ["scroll", "resize", "toggle"]) addEventListener(event, keepHeadingsInView, true);
for (const event of ["resize", "toggle"]) addEventListener(event, markCutTables, true);
addEventListener("beforeprint", () => {
  const folded = all("details:not([open])");
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
unfold(location.hash);
markCutTables();
markCurrentSection();
