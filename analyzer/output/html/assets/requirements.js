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

/** @param {Requirement} requirement */
function requirementSign({status, isUnknown}) {
  return isUnknown ? html("span", {class: "sign partial", role: "img", "aria-label": "not known"}, "?") : signOf(status);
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
    href: linkWith({pick: requirement.key, line: ""}), "data-key": requirement.key,
    "aria-current": requirement === picked,
    tabindex: requirement === requirements[Math.max(position, 0)] ? 0 : -1,
  },
  requirementSign(requirement),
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
    if (step > 0 && step === path.length - 1) {
      return html("li", {class: "muted"}, `which leads to ${node.place}`);
    }
    return html("li", {}, html("span", {class: "muted"}, `${node.place} `),
      clause ? prose(clause) : html("code", {}, node.code));
  }));
}

/**
 * @param {number[]} ids
 * @param {Test[]} tests
 * @param {(name: string) => string} linkOf
 * @returns {Child}
 */
function testList(ids, tests, linkOf) {
  const list = html("ul", {class: "tests"});
  return [list, fillInParts(list, ids, (id) =>
    html("li", {}, html("a", {href: linkOf(tests[id][0]), title: tests[id][0]}, tests[id][0])))];
}

/**
 * Lights what a test ran in this function.
 * @param {string} test
 */
function linkToRun(test) {
  return linkWith({test, pick: "", show: "", line: ""});
}

/**
 * @param {Requirement} requirement
 * @param {Test[]} tests
 * @returns {Child}
 */
function verdictOn({status, reason, isUnknown, tests: runs}, tests) {
  if (status === "infeasible") {
    return html("p", {class: "reason"}, "It can never run, because ", prose(reason), ".");
  }
  if (status === "excluded") {
    return html("p", {class: "reason"}, reason ? ["It does not count, because ", prose(reason)]
      : "It does not count: a marker, a failed assertion or unreachable code lies on it.");
  }
  if (status === "open") {
    return html("p", {}, isUnknown ? "Whether a test covers it is not known. " : "No test covers it. ", prose(reason));
  }
  const covering = testsIn(runs);
  return [html("p", {}, `${counted(covering.length, "test")} ${covering.length === 1 ? "covers" : "cover"} it:`),
    testList(covering, tests, linkToRun)];
}

/**
 * @param {FunctionPage} page
 * @param {Requirement} requirement
 * @param {StoredRequirements} stored
 * @param {Test[]} tests
 * @returns {Child}
 */
function requirementDetails(page, requirement, stored, tests) {
  const {status, path, pair, part, text, isUnknown, reason} = requirement;
  const steps = part ? decisionTable(requirement, stored, tests) : pair ? html("p", {}, prose(text)) : stepList(page, path);
  const verdict = verdictOn(requirement, tests);
  const title = isUnknown ? "not known" : status === "excluded" && reason ? "justified" : status;
  return [
    html("h3", {}, requirementSign(requirement), title[0].toUpperCase() + title.slice(1),
      html("a", {href: linkWith({pick: ""}), "aria-keyshortcuts": "Escape"}, "Clear")),
    status === "covered" && (part || path.length <= 4) ? [steps, verdict] : [verdict, steps],
  ];
}
