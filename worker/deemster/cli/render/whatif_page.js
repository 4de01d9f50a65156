const control = (id) => document.getElementById(id);
// In the order of the columns that they filter.
const menus = ["transition", "policy", "verdict"].map(control);
const rows = Array.from(control("changed").tBodies[0].rows, (element) => {
  const cells = Array.from(element.cells, (cell) => cell.textContent);
  return { element, cells, text: cells.join("\n").toLowerCase() };
});

function filter() {
  const text = control("text").value.trim().toLowerCase();
  let shown = 0;
  for (const row of rows) {
    const chosen = menus.every((menu, column) => !menu.value || menu.value === row.cells[column]);
    row.element.hidden = !(chosen && row.text.includes(text));
    if (!row.element.hidden) shown += 1;
  }
  const count = (number) => number.toLocaleString("en");
  control("shown").value = `${count(shown)} of ${count(rows.length)} rows`;
}

control("filters").addEventListener("input", filter);
control("filters").addEventListener("change", filter);
addEventListener("pageshow", filter);
