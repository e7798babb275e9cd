// A whole file's page: each line with its state, and the details of one.
"use strict";

/** Only the blocks in sight get their rows, so that a huge file opens at once. */
const blockLines = 200;

/** @type {Record<string, string>} */
const remarkTitles = {
  open: "No test does this", infeasible: "This can never happen", excluded: "Justified", survived: "A mutant survived",
};

/**
 * The tests that ran a line.
 * @param {LineState | ""} state
 * @param {TestRuns} runs
 * @param {Test[]} tests
 * @param {(name: string) => string} linkOf
 * @returns {Child}
 */
function lineVerdict(state, runs, tests, linkOf) {
  const ran = testsIn(runs);
  if (ran.length > 0) {
    return [html("p", {}, `${counted(ran.length, "test")} ran it:`), testList(ran, tests, linkOf)];
  }
  return html("p", {}, {
    "": "It has no code of its own.", open: "No test ran it.", infeasible: "It can never run.",
    excluded: "It does not count: a marker or a justification excludes it.", covered: "", partial: "",
  }[state]);
}

/**
 * @param {Index} index
 * @param {string} path
 * @param {string} chosen
 */
function fileModes(index, path, chosen) {
  return index.files.some((file) => file.path === path) && html("nav", {class: "switch modes", "aria-label": "View"},
    html("a", {href: linkTo({file: path}), "aria-current": chosen === "file"}, "Source"),
    html("a", {href: linkTo({in: path}), "aria-current": chosen === "in"}, "Functions"));
}

/**
 * @param {Index} index
 * @param {FilePage} page
 * @param {string[]} lines
 * @param {Map<number, LineState>} states
 */
function fileSource(index, page, lines, states) {
  const tokens = tokensOf(lines);
  const survivors = new Set(page.remarks.filter(([, kind]) => kind === "survived").map(([line]) => line));
  const starts = Map.groupBy(page.functions.map(([at]) => index.functions[at]), ({line}) => line);
  /** @param {number} line */
  const rowOf = (line) => html("div", {class: `row ${states.get(line) ?? ""}`, "data-line": line},
    html("a", {class: "line", href: linkWith({line: `${line}`}), tabindex: -1}, line), stateSign(states.get(line) ?? ""),
    html("span", {class: "steps"}, survivors.has(line) && html("b", {class: "survivor", title: "A mutant survived"}, "M")),
    html("code", {}, codeOf(tokens[line - 1])),
    starts.get(line)?.map(({id, name}) =>
      html("a", {class: "paths", href: linkTo({function: id}), title: name}, "paths →")));
  /** @param {number} at */
  const fill = (at) => {
    if (!blocks[at].firstChild) {
      addChild(blocks[at], lines.slice(at * blockLines, (at + 1) * blockLines)
        .map((_, row) => rowOf(at * blockLines + row + 1)));
    }
    return blocks[at];
  };
  const blocks = Array.from({length: Math.ceil(lines.length / blockLines)}, (_, at) =>
    html("div", {style: `height:${20 * Math.min(blockLines, lines.length - at * blockLines)}px`}));
  const pane = html("div", {class: "scroll", tabindex: 0, role: "group", "aria-label": "Source", click: pickLine},
    html("div", {class: "source"}, blocks));
  const watcher = new IntersectionObserver((entries) => entries.filter((entry) => entry.isIntersecting)
    .forEach(({target}) => fill(blocks.findIndex((block) => block === target))), {root: pane, rootMargin: "100%"});
  blocks.forEach((block) => watcher.observe(block));
  return {
    element: pane,
    /** @param {number} line 0 for none. */
    show(line) {
      pane.querySelector(".picked")?.classList.remove("picked");
      const row = line > 0 && fill(Math.floor((line - 1) / blockLines)).children[(line - 1) % blockLines];
      if (row) {
        row.classList.add("picked");
        reveal(pane, [row.children[0]]);
      }
    },
  };
}

/**
 * The first line of each stretch that is missed or has an open outcome.
 * @param {FilePage} page
 */
function missesIn({marks}) {
  return marks.filter(([, state], at) => state === "partial" || (state === "open" && marks[at - 1]?.[1] !== "open"))
    .map(([line]) => line);
}

/**
 * @param {Index} index
 * @param {string} path
 * @returns {Promise<View>}
 */
async function fileView(index, path) {
  const summary = index.files.find((file) => file.path === path);
  if (!summary) {
    throw new Error("This report has no such file.");
  }
  /** @type {[FilePage, Test[]]} */
  const [page, tests] = await Promise.all([loadAt("files", summary.page), load("tests")]);
  const lines = page.text.split("\n").slice(0, -1);
  const source = fileSource(index, page, lines, new Map(page.marks.map(([line, state]) => [line, state])));
  const details = html("div", {class: "scroll details", id: "details", "aria-live": "polite"});
  const misses = missesIn(page);
  /** @param {number} way 1 or -1. It goes round at the ends. */
  const goToMiss = (way) => {
    const line = Number(currentRoute().line) || 0;
    const next = way > 0 ? misses.find((miss) => miss > line) ?? misses[0]
      : misses.findLast((miss) => miss < line) ?? misses.at(-1);
    amendRoute({line: next ? `${next}` : ""});
  };
  /** @param {number} line */
  const detailsOf = (line) => {
    const [, state, set] = page.marks.find(([number]) => number === line) ?? [];
    const owners = page.functions.filter(([at, last]) => index.functions[at].line <= line && line <= last)
      .map(([at]) => index.functions[at]);
    return [
      html("h3", {}, stateSign(state ?? ""), `Line ${line}`),
      owners.map(({id, name}) => html("p", {}, "In ", html("a", {href: linkTo({function: id, line: `${line}`})}, name))),
      page.remarks.filter(([number]) => number === line).map(([, kind, text]) =>
        html("p", {class: "remarked"}, html("b", {}, `${remarkTitles[kind]}: `), prose(text))),
      lineVerdict(state ?? "", set === undefined ? [] : page.testSets[set], tests, (test) => linkTo({test})),
    ];
  };
  return {
    title: path,
    element: html("div", {class: "function file"},
      html("div", {class: "heading"}, html("div", {}, trailOf(index, path), html("h1", {}, path)),
        fileModes(index, path, "file"), lineScores(summary)),
      html("div", {class: "panels"},
        panelOf("Source", [stateKey(), html("span", {class: "zoom"}, [[-1, "p", "Previous miss"], [1, "n", "Next miss"]]
          .map(([way, key, label]) => html("button", {
            click: () => goToMiss(Number(way)), disabled: misses.length === 0, "aria-keyshortcuts": key,
          }, label, " ", html("kbd", {}, key))))], source.element),
        panelOf("Line", null, details))),
    update(route) {
      const line = Number(route.line);
      const isKnown = Number.isInteger(line) && line >= 1 && line <= lines.length;
      source.show(isKnown ? line : 0);
      refill(details, isKnown ? detailsOf(line) : html("p", {class: "muted"},
        `Click a line to see the tests that ran it. The file has ${counted(misses.length, "place")} with a miss.`));
      // In a narrow window the details lie below the source.
      if (isKnown) {
        details.closest(".panels")?.scrollIntoView();
      }
      return unknownParts(route, {line: isKnown});
    },
  };
}
