// Builds elements and links. Text only ever becomes a text node, never markup.
"use strict";

/** @type {Status[]} */
const statuses = ["covered", "infeasible", "excluded", "open"];
/** @type {Record<Status, string>} */
const signs = {covered: "✓", infeasible: "⊘", excluded: "–", open: "✗"};

/**
 * @param {Element} parent
 * @param {Child} child
 */
function addChild(parent, child) {
  if (Array.isArray(child)) {
    child.forEach((inner) => addChild(parent, inner));
  } else if (child !== false && child !== null && child !== undefined) {
    parent.append(child instanceof Node ? child : String(child));
  }
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function is a listener for that event.
 * @param {Child} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, String(value));
    }
  }
  addChild(element, children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Keeps the focus on the control of the same `data-key`.
 * @param {Element} parent
 * @param {Child[]} children
 */
function refill(parent, ...children) {
  const active = document.activeElement;
  const key = active && parent.contains(active) ? active.getAttribute("data-key") : null;
  parent.replaceChildren();
  addChild(parent, children);
  const twin = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (twin instanceof HTMLElement) {
    twin.focus({preventScroll: true});
  }
}

/** @returns {Route} */
function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} route An empty value is left out. */
function addressOf(route) {
  return "#" + new URLSearchParams(Object.entries(route).filter(([, value]) => value));
}

/**
 * The address of another view, under the same criterion.
 * @param {Route} route
 */
function linkTo(route) {
  return addressOf({...route, criterion: currentRoute().criterion});
}

/**
 * This view's address, with some parameters changed.
 * @param {Route} changes
 */
function linkWith(changes) {
  return addressOf({...currentRoute(), ...changes});
}

/**
 * Changes parameters without a new entry in the history.
 * @param {Route} changes
 */
function amendRoute(changes) {
  location.replace(linkWith(changes));
}

/**
 * The parameters that the address has, but that name nothing.
 * @param {Route} route
 * @param {Record<string, boolean>} isKnown
 */
function unknownParts(route, isKnown) {
  return Object.keys(isKnown).filter((name) => route[name] && !isKnown[name]);
}

/** @param {number} number */
function figure(number) {
  return number.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * In thousandths, rounded down; -1 if nothing counts.
 * @param {Counts | null} counts
 */
function permilleOf(counts) {
  const wanted = counts ? counts[0] + counts[3] : 0;
  return counts && wanted ? Math.floor(counts[0] * 1000 / wanted) : -1;
}

/** @param {Counts | null} counts */
function percentOf(counts) {
  const permille = permilleOf(counts);
  return permille < 0 ? "–" : `${(permille / 10).toFixed(1)}%`;
}

/** @param {Counts} counts */
function barOf(counts) {
  const label = statuses.map((status, index) => `${figure(counts[index])} ${status}`).join(", ");
  return html("span", {class: "bar", role: "img", "aria-label": label, title: label},
    [0, 3, 1, 2].filter((index) => counts[index]).map((index) =>
      html("span", {class: statuses[index], style: `flex-grow:${counts[index]}`})));
}

/** @param {Status} status */
function signOf(status) {
  return html("span", {class: `sign ${status}`, role: "img", "aria-label": status}, signs[status]);
}

/**
 * Shows what stands between backticks as code.
 * @param {string} text
 */
function prose(text) {
  const parts = text.split("`");
  return parts.length % 2 === 0 ? text
    : parts.map((part, index) => index % 2 ? html("code", {}, part) : part);
}

/** @param {string[]} sentences */
function noticeOf(sentences) {
  return sentences.length > 0 &&
    html("div", {class: "notice", role: "note"}, sentences.map((text) => html("p", {}, prose(text))));
}

/**
 * A field for the parameter `q`.
 * @param {string} label
 */
function searchField(label) {
  const field = html("input", {
    type: "search", id: "search", placeholder: label, "aria-label": label, "aria-keyshortcuts": "/",
    value: currentRoute().q, input: () => amendRoute({q: field.value}),
    // Enter follows the first result.
    keydown: (/** @type {KeyboardEvent} */ {key}) => key === "Enter" &&
      /** @type {HTMLElement | null} */ (document.querySelector("td a") ?? document.querySelector(".hits a"))?.click(),
  });
  return field;
}

/**
 * @param {string} text
 * @param {string} query Each of its words must occur.
 */
function fitsQuery(text, query) {
  const lower = text.toLowerCase();
  return query.toLowerCase().split(/\s+/).every((word) => lower.includes(word));
}

/**
 * Links that set one parameter.
 * @param {string} label
 * @param {string} parameter
 * @param {[value: string, content: Child][]} choices
 * @param {string} chosen
 * @param {Route} [resets] What else each link changes.
 */
function switchOf(label, parameter, choices, chosen, resets = {}) {
  return html("nav", {class: "switch", "aria-label": label}, choices.map(([value, content]) =>
    html("a", {
      href: linkWith({...resets, [parameter]: value}), "aria-current": value === chosen,
      "data-key": `${parameter}=${value}`,
    }, content)));
}

/**
 * Scrolls `pane` alone, and only if some of `elements` are out of sight.
 * @param {Element} pane
 * @param {Element[]} elements
 */
function reveal(pane, elements) {
  const frame = pane.getBoundingClientRect();
  const boxes = elements.map((element) => element.getBoundingClientRect());
  /** @type {(low: "top" | "left", high: "bottom" | "right") => number} */
  const shift = (low, high) => {
    let start = Math.min(...boxes.map((box) => box[low]));
    let end = Math.max(...boxes.map((box) => box[high]));
    if (end - start > frame[high] - frame[low]) {
      [start, end] = [boxes[0][low], Math.min(boxes[0][high], boxes[0][low] + frame[high] - frame[low])];
    }
    return start >= frame[low] && end <= frame[high] ? 0 : (start + end - frame[low] - frame[high]) / 2;
  };
  if (boxes.length > 0) {
    pane.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }
}
