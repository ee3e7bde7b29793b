// The pages work without this. It adds the theme switch, sorting and filters.
"use strict";

function addThemeSwitch() {
  const button = document.getElementById("theme");
  const show = (theme) => {
    document.documentElement.dataset.theme = theme;
    button.textContent = theme === "dark" ? "Light" : "Dark";
    button.setAttribute("aria-label", `Switch to the ${button.textContent.toLowerCase()} theme`);
  };
  // Some browsers give a page from disk no storage.
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  show(stored((storage) => storage.getItem("proofmark-theme")) ?? preferred);
  button.hidden = false;
  button.addEventListener("click", () => {
    show(document.documentElement.dataset.theme === "dark" ? "light" : "dark");
    stored((storage) => storage.setItem("proofmark-theme", document.documentElement.dataset.theme));
  });
}

function sortBy(table, heading) {
  const first = heading.classList.contains("number") ? "descending" : "ascending";
  const order = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")] ?? first;
  table.querySelectorAll("[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order);
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent);
  const sign = order === "ascending" ? 1 : -1;
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => sign * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  table.tBodies[0].append(...rows);
}

function addSorting(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
}

// The field `text` searches a row's words. Any other must be among the row's data of the same name.
function addFilters(form) {
  const rows = [...document.getElementById(form.dataset.table).tBodies[0].rows];
  const fits = (row, [name, value]) =>
    name === "text"
      ? row.textContent.toLowerCase().includes(value.trim().toLowerCase())
      : value === "" || row.dataset[name].split(" ").includes(value);
  const apply = () => {
    const wanted = [...new FormData(form)];
    rows.forEach((row) => (row.hidden = !wanted.every((field) => fits(row, field))));
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", apply);
  form.hidden = false;
  apply();
}

addThemeSwitch();
document.querySelectorAll("table.sortable").forEach(addSorting);
document.querySelectorAll("form.filters").forEach(addFilters);
