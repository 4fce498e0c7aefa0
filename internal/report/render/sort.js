"use strict";

/**
 * Orders numbers before text in either direction, so that a gap never comes first.
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 * @param {1 | -1} direction
 * @returns {number}
 */
function compare(a, b, direction) {
  const x = a.dataset.value, y = b.dataset.value;
  if (x !== undefined && y !== undefined) return direction * (Number(x) - Number(y));
  if (x !== undefined || y !== undefined) return x === undefined ? 1 : -1;
  return direction * a.textContent.localeCompare(b.textContent, "en", {numeric: true});
}

for (const header of document.querySelectorAll("th")) {
  header.addEventListener("click", () => {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = direction > 0 ? "ascending" : "descending";
    const body = header.closest("table").tBodies[0], column = header.cellIndex;
    body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column], direction)));
  });
}
