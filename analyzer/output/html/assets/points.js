// The points of a path query: in the address, and as a list to edit.
"use strict";

const usualCount = "1..";

/** @returns {Point[]} */
function currentPoints() {
  return (currentRoute().at ?? "").split("\n").filter(Boolean).map((text) => {
    const [, place, count, condition] = /^(.*?)(?: x(\S+))?(?: if (.*))?$/.exec(text) ?? [];
    return {place, count: count ?? usualCount, condition: condition ?? ""};
  });
}

/** @param {Point} point */
function pointText({place, count, condition}) {
  return `${place}${count === usualCount ? "" : ` x${count}`}${condition && ` if ${condition}`}`;
}

/**
 * Each change is an entry in the history, so Back undoes it.
 * @param {(points: Point[]) => unknown} change
 */
function editPoints(change) {
  const points = currentPoints();
  change(points);
  location.assign(linkWith({at: points.map(pointText).join("\n"), pick: ""}));
}

/**
 * Requires the place, then forbids it, and then drops it.
 * @param {string} place
 * @param {boolean} forbids It skips the first step.
 */
function cyclePoint(place, forbids) {
  editPoints((points) => {
    const at = points.map((point) => point.place).lastIndexOf(place);
    if (at < 0) {
      points.push({place, count: forbids ? "0" : usualCount, condition: ""});
    } else if (points[at].count === "0") {
      points.splice(at, 1);
    } else {
      points[at].count = "0";
    }
  });
}

/**
 * @param {Point} point
 * @param {number} at
 * @param {number} length Of the list.
 */
function pointItem(point, at, length) {
  /** @type {(part: "count" | "condition", label: string, attributes: Attributes) => Child} */
  const field = (part, label, attributes) => html("label", {class: part}, label, html("input", {
    ...attributes, value: point[part], spellcheck: "false", "data-key": `${part} ${at}`,
    "aria-label": `${part} of point ${at + 1}`,
    change: ({target}) => editPoints((points) =>
      points[at][part] = target.value.trim().replace(part === "count" ? /^x|\s/g : /^if /, "") ||
        (part === "count" ? usualCount : "")),
  }));
  /** @type {(label: string, sign: string, to: number | null) => Child} */
  const mover = (label, sign, to) => html("button", {
    "aria-label": `${label} point ${at + 1}`, title: label, "data-key": `${label} ${point.place}`,
    disabled: to === -1 || to === length,
    click: () => editPoints((points) => {
      const moved = points.splice(at, 1);
      points.splice(to ?? 0, 0, ...to === null ? [] : moved);
    }),
  }, sign);
  return html("li", {class: point.count === "0" ? "forbidden" : "required"},
    html("div", {}, html("b", {}, at + 1), html("span", {class: "meaning"}, `line ${point.place}`),
      mover("Move up", "↑", at - 1), mover("Move down", "↓", at + 1), mover("Remove", "×", null)),
    html("div", {},
      field("count", "visits", {title: "2 is exactly twice, 2..3 a range, 2.. at least twice, and 0 never"}),
      field("condition", "if", {placeholder: "any values"})));
}

/** A field that takes a point as the command line does. */
function pointAdder() {
  const field = html("input", {
    placeholder: "Click a line, or type: 14 true", "aria-label": "Add a point", spellcheck: "false",
  });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const place = field.value.trim();
    field.value = "";
    if (place) {
      editPoints((points) => points.push({place, count: usualCount, condition: ""}));
    }
  };
  return html("form", {class: "line-form", submit}, field, html("button", {}, "Add"));
}
