// Without this script the page shows every step of the trace, and the first examples.
const byId = (id) => document.getElementById(id);
const clamp = (number, last) => Math.max(0, Math.min(last, number));

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// What is shown. It is kept in the browser's history, so that Back and Reload return to it.
const state = { step: 0, selection: 0, page: 0, ...history.state };
const remember = () => history.replaceState(state, "");
addEventListener("hashchange", remember);

// Show one step of the trace at a time.
function setUpTrace(controls) {
  const [back, slider, forward, place] = controls.children;
  const steps = [...byId("steps").children];
  const last = steps.length - 1;
  const show = (wanted) => {
    const at = (state.step = clamp(wanted, last));
    steps.forEach((step, number) => step.classList.toggle("away", number !== at));
    slider.value = at;
    place.textContent = `Step ${at} of ${last}`;
    back.setAttribute("aria-disabled", at === 0);
    forward.setAttribute("aria-disabled", at === last);
    remember();
  };
  back.addEventListener("click", () => show(state.step - 1));
  forward.addEventListener("click", () => show(state.step + 1));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const taken = event.altKey || event.metaKey || event.target.matches("input, select, .scroll");
    const { top, bottom } = controls.parentElement.getBoundingClientRect();
    if (by && !taken && top < innerHeight && bottom > 0) show(state.step + by);
  });
  controls.hidden = false;
  show(state.step);
}

// Show the examples of one rule, cause, clause or conflict, a page at a time. See examples.py.
function setUpExamples(data) {
  const [menu, table, status] = ["selection", "rows", "status"].map(byId);
  const [earlier, later] = byId("pages").children;
  const count = (number) => number.toLocaleString("en");
  const cell = ({ texts, cells, style, roles }, row) =>
    element("td", roles[cells[row]] ?? style, element("bdi", "", texts[cells[row]]));
  const show = (position, page = 0) => {
    menu.selectedIndex = state.selection = clamp(position, data.selections.length - 1);
    const { rows, total, counts, attributes, wrong, missed } = data.selections[state.selection];
    const last = Math.max(0, Math.ceil(rows.length / data.page) - 1);
    const start = (state.page = clamp(page, last)) * data.page;
    const shown = rows.slice(start, start + data.page);
    const used = data.columns.filter((column) => attributes.includes(column.name));
    const columns = [...data.leading, ...new Set([...used, ...data.columns])];
    const heading = (column) => element("th", used.includes(column) ? "used" : column.style, column.name);
    const line = (row) => {
      const mark = missed.includes(row) ? "✗ missed" : wrong.includes(row) ? "✗ wrong" : "";
      const number = element("td", "number", mark && element("b", "", mark), ` ${data.numbers[row]}`);
      return element("tr", mark && "wrong", number, ...columns.map((column) => cell(column, row)));
    };
    table.tHead.replaceChildren(element("tr", "", element("th", "number", "example"), ...columns.map(heading)));
    table.tBodies[0].replaceChildren(...shown.map(line));
    byId("chosen").textContent = menu.selectedOptions[0].text;
    status.textContent = `${counts}.`
      + (rows.length < total ? ` The page holds ${count(rows.length)} of these.` : "")
      + (last ? ` Shown: ${count(start + 1)} to ${count(start + shown.length)}.` : "");
    byId("pages").hidden = !last;
    earlier.setAttribute("aria-disabled", state.page === 0);
    later.setAttribute("aria-disabled", state.page === last);
    remember();
  };
  menu.addEventListener("change", () => show(menu.selectedIndex));
  earlier.addEventListener("click", () => show(state.selection, state.page - 1));
  later.addEventListener("click", () => show(state.selection, state.page + 1));
  for (const link of document.querySelectorAll("a[data-selection]")) {
    link.addEventListener("click", () => show(Number(link.dataset.selection)));
  }
  menu.parentElement.hidden = data.selections.length < 2;
  show(state.selection, state.page);
}

// Paper does not scroll. Return a wide table as several, each starting with its first column.
function splitForPaper(table) {
  const PAPER = 700; // pixels, in the screen's type
  const widths = [...table.rows[0].cells].map((cell) => Math.min(cell.offsetWidth, PAPER / 2));
  const groups = [];
  let room = 0;
  for (let at = 1; at < widths.length; at++) {
    if (widths[at] > room) {
      groups.push([0]);
      room = PAPER - widths[0];
    }
    groups.at(-1).push(at);
    room -= widths[at];
  }
  return groups.map((group) => {
    const copy = table.cloneNode(true);
    copy.removeAttribute("id");
    for (const row of copy.rows) row.replaceChildren(...group.map((at) => row.cells[at]));
    return copy;
  });
}

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const old of document.querySelectorAll(".paper")) old.remove();
  for (const table of document.querySelectorAll("table")) {
    if (table.rows[0]?.cells.length > 5) {
      table.parentElement.before(element("div", "paper", ...splitForPaper(table)));
    }
  }
});

// In a notebook's frame, a link to a section would load the notebook's own address.
if (location.protocol === "about:") {
  for (const link of document.querySelectorAll("a")) link.href = `about:srcdoc${link.hash}`;
}
if (byId("data")) setUpExamples(JSON.parse(byId("data").textContent));
if (byId("controls")) setUpTrace(byId("controls"));
