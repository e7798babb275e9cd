// The list of a function's requirements, and the details of the picked one.
"use strict";

/**
 * The arrow keys, Home and End pick a neighbour.
 * @param {KeyboardEvent} event
 */
function stepThroughList(event) {
  const item = /** @type {Element} */ (event.target).closest("li");
  /** @type {Record<string, Element | null | undefined>} */
  const targets = {
    ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling,
    Home: item?.parentElement?.firstElementChild, End: item?.parentElement?.lastElementChild,
  };
  const link = targets[event.key]?.querySelector("a");
  if (link) {
    event.preventDefault();
    link.focus();
    location.replace(link.hash);
  }
}

/**
 * @param {Requirement[]} requirements
 * @param {Requirement | undefined} picked
 * @param {string} ifEmpty
 * @returns {Child}
 */
function requirementList(requirements, picked, ifEmpty) {
  if (requirements.length === 0) {
    return html("p", {class: "empty"}, ifEmpty);
  }
  const position = picked ? requirements.indexOf(picked) : -1;
  const list = html("ul", {class: "requirements", keydown: stepThroughList});
  const more = fillInParts(list, requirements, (requirement) => html("li", {}, html("a", {
    href: linkWith({pick: requirement.key}), "data-key": requirement.key,
    "aria-current": requirement === picked,
    tabindex: requirement === requirements[Math.max(position, 0)] ? 0 : -1,
  },
  signOf(requirement.status),
  html("span", {class: "line"}, requirement.line || ""),
  html("span", {}, prose(requirement.text)))), position + 20);
  return [list, more];
}

/**
 * @param {FunctionPage} page
 * @param {number[]} path
 */
function stepList(page, path) {
  return html("ol", {class: "path"}, path.map((id, step) => {
    const node = page.nodes[id];
    const clause = node.edges.find(([to]) => to === path[step + 1])?.[2];
    return html("li", {}, html("span", {class: "muted"}, `${node.place} `),
      clause ? prose(clause) : html("code", {}, node.code));
  }));
}

/**
 * @param {Requirement} requirement
 * @param {Test[]} tests
 * @returns {Child}
 */
function verdictOn({status, reason, tests: runs}, tests) {
  if (status === "infeasible") {
    return html("p", {class: "reason"}, "It can never run, because ", prose(reason), ".");
  }
  if (status !== "covered") {
    return html("p", {}, status === "open" ? `No test covers it. ${reason}`
      : "It does not count: a marker, a failed assertion or unreachable code lies on it.");
  }
  const covering = testsIn(runs);
  const list = html("ul", {class: "tests"});
  const more = fillInParts(list, covering, (test) => html("li", {},
    html("a", {href: linkWith({test: tests[test][0], pick: "", show: ""}), title: tests[test][0]}, tests[test][0])));
  return [html("p", {}, `${counted(covering.length, "test")} ${covering.length === 1 ? "covers" : "cover"} it:`),
    list, more];
}

/**
 * @param {FunctionPage} page
 * @param {Requirement} requirement
 * @param {Test[]} tests
 * @returns {Child}
 */
function requirementDetails(page, requirement, tests) {
  const {status, path, pair, text} = requirement;
  const steps = pair ? html("p", {}, prose(text)) : stepList(page, path);
  const verdict = verdictOn(requirement, tests);
  return [
    html("h3", {}, signOf(status), status[0].toUpperCase() + status.slice(1),
      html("a", {href: linkWith({pick: ""}), "aria-keyshortcuts": "Escape"}, "Clear")),
    status === "covered" && path.length <= 4 ? [steps, verdict] : [verdict, steps],
  ];
}
