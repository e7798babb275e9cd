// The pages on tests: the whole suite, and one test.
"use strict";

/** @param {Test} test */
function testLink([name]) {
  return html("a", {href: linkTo({test: name}), title: name}, name);
}

/** @param {number | null} microseconds */
function timeText(microseconds) {
  if (microseconds === null) {
    return "–";
  }
  return microseconds >= 1e6 ? `${(microseconds / 1e6).toFixed(2)} s` : `${(microseconds / 1e3).toFixed(1)} ms`;
}

/**
 * @param {number[]} ids
 * @param {Test[]} tests
 * @param {number} most
 */
function someTests(ids, tests, most) {
  return [ids.slice(0, most).map((id, at) => [at > 0 && ", ", testLink(tests[id])]),
    ids.length > most && ` and ${figure(ids.length - most)} more`];
}

/**
 * For each test, the redundant ones that it stands in for.
 * @param {Pruning} pruning
 * @param {Test[]} tests
 */
function wardsOf(pruning, tests) {
  /** @type {number[][]} */
  const wards = tests.map(() => []);
  for (const [test, , , , , standIns] of pruning.tests) {
    standIns.forEach((other) => wards[other].push(test));
  }
  return wards;
}

/**
 * @param {Test[]} tests
 * @param {number[][]} wards
 * @param {boolean} ofKept
 * @returns {Column<PrunedTest>[]}
 */
function suiteColumns(tests, wards, ofKept) {
  /** @type {Column<PrunedTest>[]} */
  const columns = [
    {
      key: "name", title: "Test", className: "name", value: ([test]) => test,
      cell: ([test, , , , reason]) => [testLink(tests[test]), reason && html("span", {class: "remark"}, reason)],
    },
    {
      key: "time", title: "Time", className: "number", value: ([test]) => tests[test][2] ?? -1,
      cell: ([test]) => timeText(tests[test][2]),
    },
    numberColumn("covers", "Covers", (row) => row[2]),
  ];
  return columns.concat(ofKept ? [
    numberColumn("alone", "No other kept test covers", (row) => row[3]),
    numberColumn("wards", "Stands in for", ([test]) => wards[test].length),
  ] : [{
    key: "by", title: "Covered by", className: "list",
    cell: (row) => row[5].length ? someTests(row[5], tests, 3) : "It covers no requirement.",
  }]);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} remark
 */
function card(label, value, remark) {
  return html("div", {class: "card"},
    html("span", {class: "label"}, label), html("strong", {}, value), html("span", {class: "muted"}, remark));
}

/**
 * @param {Pruning} pruning
 * @param {Test[]} tests
 * @param {Criterion} criterion
 */
function suiteSummary(pruning, tests, criterion) {
  const kept = pruning.tests.filter(([, isKept]) => isKept);
  const idle = kept.filter(([, , , alone, reason]) => reason && alone === 0).length;
  const [saved, total, unskippable] = pruning.savings ?? [0, 0, 0];
  return html("div", {class: "cards"},
    card("Kept", figure(kept.length), idle > 0 ? `${figure(idle)} of them not for coverage, but for the reason shown`
      : !pruning.optimal ? "a smaller set may exist"
        : kept.some((row) => row[4]) ? "the fewest, beside those that must stay" : "no smaller set covers as much"),
    card("Redundant", figure(tests.length - kept.length), `under ${criterion.name}, they add nothing`),
    total > 0 && card("Skipping them saves", timeText(saved), `of ${timeText(total)} in the tests themselves` +
      (unskippable > 0 ? `; no option skips ${figure(unskippable)} of them` : "")));
}

/**
 * @param {Index} index
 * @param {number} shown
 */
function suiteCaveats({isNarrowed, revision, criteria}, shown) {
  const part = revision ? `the lines changed since ${revision}` : "the selected code";
  return [...isNarrowed ? [`This counts only ${part}. A test that is redundant here may be needed elsewhere.`] : [],
    ...criteria[shown].caveats];
}

/**
 * @param {Index} index
 * @param {number} shown
 * @returns {Promise<View>}
 */
async function suiteView(index, shown) {
  /** @type {[Pruning, Test[]]} */
  const [pruning, tests] = await Promise.all([load(`pruning-${shown}`), load("tests")]);
  if (tests.length === 0) {
    throw new Error("No test has run.");
  }
  const criterion = index.criteria[shown];
  const wards = wardsOf(pruning, tests);
  const [choices, table, search] = [html("div"), html("div"), searchField("Search tests")];
  const elsewhere = searchResults(index, ["Tests"]);
  return {
    title: "Suite",
    element: html("div", {class: "page"},
      html("h1", {}, "Suite"),
      html("p", {class: "lead"}, "The smallest set of tests that covers as much as all. ",
        "Equal coverage does not mean equal assertions: a redundant test may check what no kept one does."),
      suiteSummary(pruning, tests, criterion), noticeOf(suiteCaveats(index, shown)), plotOf(pruning, criterion),
      html("div", {class: "tools"}, choices, search), elsewhere.element, table),
    update(route) {
      const ofKept = route.show !== "redundant";
      const found = pruning.tests.filter(([test]) => fitsQuery(tests[test][0], route.q ?? ""));
      const kept = found.filter(([, isKept]) => isKept).length;
      search.value = route.q ?? "";
      refill(choices, switchOf("Tests", "show", [["", `Kept ${figure(kept)}`],
        ["redundant", `Redundant ${figure(found.length - kept)}`]], ofKept ? "" : "redundant", {sort: ""}));
      const columns = suiteColumns(tests, wards, ofKept);
      refill(table, tableOf(columns, found.filter(([, isKept]) => isKept === ofKept),
        canSortBy(columns, route) ? route.sort : ofKept ? "-alone" : "name", "None."));
      elsewhere.show(search.value);
      return unknownParts(route, {show: !ofKept, sort: canSortBy(columns, route)});
},
  };
}

/**
 * @param {PrunedTest} row
 * @param {number[]} wards
 * @param {Test[]} tests
 */
function roleOf([, isKept, , alone, reason, standIns], wards, tests) {
  if (!isKept) {
    return html("p", {class: "role"}, html("b", {}, "Redundant. "), standIns.length === 0
      ? "It covers no requirement." : ["All that it covers is covered by ", someTests(standIns, tests, Infinity), "."]);
  }
  return html("div", {class: "role"},
    html("p", {}, html("b", {}, "Kept. "), reason && `It stays because ${reason}. `,
      alone > 0 && `No other kept test covers ${counted(alone, "requirement")} of it.`),
    wards.length > 0 && html("details", {},
      html("summary", {}, `It stands in for ${counted(wards.length, "redundant test")}`),
      someTests(wards, tests, Infinity)));
}

/**
 * @param {Index} index
 * @param {number} shown
 * @param {string} name
 * @returns {Promise<View>}
 */
async function testView(index, shown, name) {
  /** @type {[Pruning, Test[], TestRuns[]]} */
  const [pruning, tests, callers] = await Promise.all([load(`pruning-${shown}`), load("tests"), load("callers")]);
  const row = pruning.tests.find(([test]) => tests[test][0] === name);
  if (!row) {
    throw new Error("This report has no such test.");
  }
  const [test, , covered] = row;
  const [, outcome, microseconds] = tests[test];
  const called = await Promise.all(index.functions.filter((_, at) => holdsTest(callers[at], test)).map(async (summary) => {
    const covers = (await loadRequirements(summary, shown)).list.filter((one) => holdsTest(one.tests, test));
    return {summary, covers, alone: covers.filter((one) => one.tests.length === 2 && one.tests[1] === 1)};
  }));
  const [table, search] = [html("div"), searchField("Search functions")];
  const elsewhere = searchResults(index, ["Functions"]);
  /** @type {Column<typeof called[number]>[]} */
  const columns = [
    {
      key: "name", title: "Function", className: "name", value: ({summary}) => summary.name.toLowerCase(),
      cell: ({summary}) => html("a", {href: linkTo({function: summary.id, test: name})}, summary.name),
    },
    {key: "place", title: "Place", className: "list", rises: true, value: ({summary}) => summary.file,
      cell: ({summary}) => placeOf(summary)},
    numberColumn("covers", "Covers", ({covers}) => covers.length),
    numberColumn("alone", "No other test covers", ({alone}) => alone.length),
  ];
  const own = called.flatMap(({summary, alone}) => alone.map((requirement) => ({summary, requirement})));
  const ownList = html("ul", {class: "alone"});
  const more = fillInParts(ownList, own, ({summary, requirement: {key, line, text}}) => html("li", {},
    html("a", {href: linkTo({function: summary.id, pick: key})}, placeOf({...summary, line})), " ", prose(text)));
  return {
    title: name,
    element: html("div", {class: "page"},
      html("nav", {class: "trail"}, html("a", {href: linkTo({view: "suite"})}, "Suite")),
      html("h1", {}, name),
      html("p", {class: "lead"}, outcome && `${outcome} · `, microseconds !== null && `${timeText(microseconds)} · `,
        `covers ${counted(covered, `${index.criteria[shown].name} requirement`)}`),
      noticeOf(suiteCaveats(index, shown)), roleOf(row, wardsOf(pruning, tests)[test], tests),
      own.length > 0 && html("details", {class: "role", open: own.length <= 10},
        html("summary", {}, `No other test covers ${counted(own.length, "requirement")}`), ownList, more),
      html("div", {class: "tools"}, html("h2", {}, `It runs ${counted(called.length, "function")}`), search),
        elsewhere.element, table),
    update(route) {
      refill(table, tableOf(columns, called.filter(({summary}) => functionFits(summary, route.q ?? "")),
        canSortBy(columns, route) ? route.sort : "place", "No such function."));
      elsewhere.show(route.q ?? "");
      return unknownParts(route, {sort: canSortBy(columns, route)});
    },
  };
}
