// A function's page: its source, its graph and its requirements, side by side.
"use strict";

/**
 * @param {Requirement} requirement
 * @returns {Light}
 */
function lightOfRequirement({path, pair}) {
  const edges = pair ? [] : path.slice(1).map((to, step) => `${path[step]}-${to}`);
  return {nodes: path, edges, isPath: !pair, pair};
}

/**
 * @param {number} test
 * @param {Requirement[]} nodes
 * @param {Requirement[]} edges
 * @returns {Light}
 */
function lightOfTest(test, nodes, edges) {
  /** @param {Requirement[]} all */
  const ran = (all) => all.filter(({tests}) => holdsTest(tests, test));
  return {nodes: ran(nodes).map(({path}) => path[0]), edges: ran(edges).map(({key}) => key), isPath: false};
}

/**
 * @param {Test[]} tests
 * @param {Requirement[]} nodes
 */
function testPicker(tests, nodes) {
  const callers = [...new Set([...new Set(nodes.map((node) => node.tests))].flatMap(testsIn))];
  const picker = html("select", {
    id: "test", "aria-label": "Show what one test ran", disabled: callers.length === 0,
    change: () => amendRoute({test: picker.value, pick: "", show: "", line: ""}),
  },
  html("option", {value: ""}, callers.length ? `All ${counted(callers.length, "test")}` : "No test calls it"),
  callers.sort((a, b) => a - b).map((test) => html("option", {value: tests[test][0]}, tests[test][0])));
  return picker;
}

/**
 * @param {Requirement[]} requirements
 * @param {string} chosen
 */
function statusSwitch(requirements, chosen) {
  /** @type {[string, Child][]} */
  const choices = [["", `All ${figure(requirements.length)}`]];
  for (const status of [3, 0, 1, 2].map((at) => statuses[at])) {
    const count = requirements.filter((requirement) => requirement.status === status).length;
    if (count > 0) {
      choices.push([status, [signOf(status), `${figure(count)} ${status}`]]);
    }
  }
  return switchOf("Status", "show", choices, chosen);
}

/**
 * @param {Index} index
 * @param {FunctionSummary} summary
 * @param {FunctionPage} page
 * @param {number} shown
 */
function functionHeading(index, summary, page, shown) {
  const counts = summary.counts[shown];
  const {name, exact} = index.criteria[shown];
  return html("div", {class: "heading"},
    html("div", {}, trailOf(index, summary.file),
      html("h1", {title: page.instances.join("\n")}, summary.name,
        page.instances.length > 1 && html("small", {}, ` and ${page.instances.length - 1} more`))),
    index.isLive && html("nav", {class: "switch modes", "aria-label": "View"},
      [["", "Coverage"], ["scenario", "Scenario"]].map(([view, title]) => html("a", {
        href: linkTo({function: summary.id, view}), "aria-current": (currentRoute().view ?? "") === view,
      }, title))),
    counts && html("div", {class: "score"},
      html("span", {}, `${name} coverage `, !exact && "at least ", html("b", {}, percentOf(counts))),
      barOf(counts)));
}

/**
 * @param {Index} index
 * @param {string} id
 */
function summaryOf(index, id) {
  const summary = index.functions.find((candidate) => candidate.id === id);
  if (!summary) {
    throw new Error("This report has no such function. Its file may have changed since the link was made.");
  }
  return summary;
}

/**
 * @param {string} title
 * @param {Child} controls
 * @param {Child[]} content
 */
function panelOf(title, controls, ...content) {
  return html("section", {class: "panel"}, html("header", {}, html("h2", {}, title), controls), content);
}

/**
 * @param {Index} index
 * @param {number} shown
 * @param {string} id
 * @returns {Promise<View>}
 */
async function functionView(index, shown, id) {
  const summary = summaryOf(index, id);
  /** @type {[FunctionPage, Test[]]} */
  const [page, tests] = await Promise.all([loadAt("functions", summary.page), load("tests")]);
  const [nodes, edges, own] = await Promise.all([0, 1, shown].map((at) => loadRequirements(summary, at, page.nodes)));
  const statusOf = new Map([...nodes.list, ...edges.list].map(({key, status}) => [key, status]));
  const all = own.list.sort((a, b) => a.line - b.line);
  const [source, graph] = [sourcePane(page), graphPane(page, statusOf)];
  const picker = testPicker(tests, nodes.list);
  const [filter, list] = [html("div", {class: "filter"}), html("div", {class: "scroll"})];
  const details = html("div", {class: "details", id: "details", "aria-live": "polite"});
  const criterion = index.criteria[shown];
  const skipReason = !summary.counts[shown] &&
    criterion.skipped.find(([name, place]) => name === summary.name && place === placeOf(summary))?.[2];
  const widener = html("button", {
    "aria-label": "Widen the source",
    click: () => setWide(!panels.classList.contains("wide")),
  }, "↔");
  const panels = html("div", {class: "panels", click: pickLine},
    panelOf("Source", [stateKey(), widener], source.element),
    panelOf("Graph", graph.controls, graph.element),
    panelOf("Requirements", picker, filter, list, details));
  /** @param {boolean} isWide */
  const setWide = (isWide) => {
    panels.classList.toggle("wide", isWide);
    widener.setAttribute("aria-pressed", `${isWide}`);
    storage()?.setItem("covpath-wide", isWide ? "yes" : "");
  };
  setWide(Boolean(storage()?.getItem("covpath-wide")));
  /** @param {number} row */
  const lineDetails = (row) => {
    const [line, , state, set, file] = page.rows[row];
    return [html("h3", {}, stateSign(state), `Line ${line}`,
      html("a", {href: linkTo({file: file ?? summary.file, line: `${line}`})}, "In its file")),
    lineVerdict(state, page.testSets[set], tests, linkToRun)];
  };
  const {untracked} = own.stored;
  let isFirst = true;
  return {
    title: summary.name,
    element: html("div", {class: "function"},
      functionHeading(index, summary, page, shown),
      noticeOf([...criterion.lostOrder
        ? ["This is a lower bound, as a long test dropped its repeats. `COVPATH_ORDER=full` keeps them."] : [],
        ...untracked.length ? [`These have no pairs, being arrays or structs or having their address taken: ${
          untracked.map((name) => `\`${name}\``).join(", ")}.`] : []]),
      panels),
    update(route) {
      const test = tests.findIndex(([name]) => name === route.test);
      const picked = all.find((requirement) => requirement.key === route.pick);
      const ofTest = all.filter((requirement) => test < 0 || holdsTest(requirement.tests, test));
      picker.value = route.test ?? "";
      const row = page.rows.findIndex(([line]) => `${line}` === route.line);
      const show = statuses.find((status) => status === route.show) ?? "";
      refill(filter, statusSwitch(ofTest, show));
      refill(list, requirementList(ofTest.filter(({status}) => !show || status === show), picked,
        skipReason ? `Not measured: ${skipReason}.` : "No requirement to show."));
      refill(details, picked ? requirementDetails(page, picked, own.stored, tests)
        : row >= 0 ? lineDetails(row) : html("p", {class: "muted"},
        test < 0 ? "Pick a requirement to light its path, a line to see its tests, or a test to see what it ran."
          : ["Lit: the nodes that ", testLink(tests[test]), " entered, and the edges that it took."]));
      const light = picked ? lightOfRequirement(picked)
        : test >= 0 ? lightOfTest(test, nodes.list, edges.list) : null;
      source.show(light);
      graph.show(light);
      source.pick(picked ? -1 : row);
      reveal(list, [...list.querySelectorAll("[aria-current]")]);
      // In a narrow window the panels lie below each other.
      if (picked ? isFirst : row >= 0) {
        details.scrollIntoView({block: "nearest"});
      }
      isFirst = false;
      return unknownParts(route, {test: test >= 0, pick: Boolean(picked), show: Boolean(show), line: row >= 0});
    },
  };
}
