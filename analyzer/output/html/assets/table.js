// A table that sorts by any column, and shows long lists a part at a time.
"use strict";

const rowsAtOnce = 200;

/**
 * Adds elements to `parent` until all of `items` have one, each time that the
 * returned button is pressed.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T) => Element} make
 * @param {number} least How many it must show from the start.
 */
function fillInParts(parent, items, make, least = 0) {
  let shown = 0;
  /** @param {number} count */
  const add = (count) => {
    const elements = items.slice(shown, shown += count).map(make);
    addChild(parent, elements);
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${figure(items.length - shown)} left)`;
    return elements;
  };
  const button = html("button", {
    class: "more",
    click: () => add(5 * rowsAtOnce)[0].querySelector("a")?.focus(),
  });
  add(Math.max(least, rowsAtOnce));
  return button;
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {string} sort A column's key, with `-` in front for falling order.
 * @param {string} ifEmpty
 */
function tableOf(columns, rows, sort, ifEmpty) {
  if (rows.length === 0) {
    return html("p", {class: "empty"}, ifEmpty);
  }
  const falls = sort.startsWith("-");
  const sorted = columns.find((column) => column.key === sort.slice(falls ? 1 : 0));
  const valueOf = sorted?.value ?? (() => 0);
  const ordered = rows.map((row) => ({row, value: valueOf(row)})).sort((a, b) =>
    (a.value < b.value ? -1 : a.value > b.value ? 1 : 0) * (falls ? -1 : 1));

  /** @param {Column<Row>} column */
  const heading = (column) => {
    const fallsNext = column === sorted ? !falls : column !== columns[0] && !column.rises;
    return html("th", {
      scope: "col", class: column.className,
      "aria-sort": column === sorted && (falls ? "descending" : "ascending"),
    }, !column.value ? column.title : html("button", {
      "data-key": `sort=${column.key}`,
      click: () => amendRoute({sort: (fallsNext ? "-" : "") + column.key}),
    }, column.title));
  };
  const body = html("tbody");
  const more = fillInParts(body, ordered, ({row}) => html("tr", {}, columns.map((column) =>
    html("td", {class: column.className}, column.cell(row)))));
  return html("div", {class: "table"},
    html("table", {}, html("thead", {}, html("tr", {}, columns.map(heading))), body), more);
}

/**
 * @param {Column<any>[]} columns
 * @param {Route} route
 */
function canSortBy(columns, {sort}) {
  return columns.some(({key, value}) => value && (sort === key || sort === `-${key}`));
}

/**
 * @template Row
 * @param {string} key
 * @param {string} title
 * @param {(row: Row) => number} value Negative where there is none.
 * @returns {Column<Row>}
 */
function numberColumn(key, title, value) {
  return {
    key, title, value, className: "number",
    cell: (row) => value(row) > 0 ? figure(value(row))
      : html("span", {class: "muted"}, value(row) < 0 ? "–" : "0"),
  };
}
