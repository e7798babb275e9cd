// The table of vectors of one decision, under MC/DC.
"use strict";

/**
 * A long list is made only when someone opens it.
 * @param {number[]} ids
 * @param {Test[]} tests
 */
function runners(ids, tests) {
  const list = html("div");
  return ids.length === 1 ? testLink(tests[ids[0]])
    : html("details", {toggle: () => refill(list, testList(ids, tests, linkToRun))},
      html("summary", {}, counted(ids.length, "test")), list);
}

/**
 * @param {Requirement} requirement It must be a part of a decision.
 * @param {StoredRequirements} stored
 * @param {Test[]} tests
 * @returns {Child}
 */
function decisionTable({part}, {decisions, testSets, reasons}, tests) {
  const [decision, condition, missing] = /** @type {Part} */ (part);
  const {conditions, vectors, hidden} = decisions[decision];
  const body = html("tbody");
  const more = fillInParts(body, vectors, ([number, pattern, result, code, detail]) =>
    html("tr", {class: missing.includes(number) && "missing"},
      [...pattern].map((value, at) => html("td", {class: at === condition && "own"}, value)),
      html("td", {}, `${result}`),
      html("td", {title: statuses[code] !== "covered" && reasons[detail]}, signOf(statuses[code]),
        statuses[code] === "covered" ? runners(testsIn(testSets[detail]), tests)
          : missing.includes(number) ? "missing" : statuses[code] === "open" ? "no test" : statuses[code])));
  return [
    html("ol", {class: "path"}, conditions.map((text, at) => html("li", {class: at === condition && "own"}, prose(text)))),
    html("table", {class: "vectors"},
      html("thead", {}, html("tr", {}, [...conditions.map((_, at) => at + 1), "Result", "Run by"]
        .map((title) => html("th", {scope: "col"}, title)))), body), more,
    hidden > 0 && html("p", {class: "muted"}, `No test runs the other ${counted(hidden, "vector")}.`),
  ];
}
