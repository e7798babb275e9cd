// The overview: coverage by folder, file and function.
"use strict";

/**
 * @typedef {object} Group
 * @property {string} name
 * @property {string} [remark]
 * @property {string} href
 * @property {string} [path] Of a file or a folder.
 * @property {(Counts | null)[]} counts
 * @property {number[]} skipped How many of its functions each criterion leaves out.
 */

/** @param {FunctionSummary} summary */
function placeOf({file, line}) {
  return line ? `${file}:${line}` : file;
}

/**
 * A file's source, or else a folder's overview.
 * @param {Index} index
 * @param {string} path
 */
function linkToPath(index, path) {
  return linkTo(index.files.some((file) => file.path === path) ? {file: path} : {in: path});
}

/**
 * The lines and branches of a file, or of the files in a folder.
 * @param {Index} index
 * @param {string} scope
 */
function tallyOf({files}, scope) {
  const within = files.filter(({path}) => scope === "" || scope.endsWith("/") ? path.startsWith(scope) : path === scope);
  /** @param {"lines" | "branches"} kind */
  const sum = (kind) => /** @type {Counts} */ (statuses.map((_, at) =>
    within.reduce((total, file) => total + file[kind][at], 0)));
  return {lines: sum("lines"), branches: sum("branches")};
}

/** @param {{lines: Counts, branches: Counts}} tally */
function lineScores({lines, branches}) {
  return html("div", {class: "scores"}, Object.entries({lines, branches}).map(([name, counts]) =>
    html("div", {class: "score"}, html("span", {}, `${name} `, html("b", {}, percentOf(counts))), barOf(counts))));
}

/**
 * What has nothing to cover sorts after the best.
 * @param {Counts | null} counts
 */
function rankOf(counts) {
  return permilleOf(counts) < 0 ? 1001 : permilleOf(counts);
}

/**
 * Links to the overview of each folder on the way to `path`.
 * @param {Index} index
 * @param {string} path
 */
function trailOf(index, path) {
  let scope = "";
  return html("nav", {class: "trail", "aria-label": "Folders"},
    html("a", {href: linkTo({})}, index.title || "All"),
    (path.match(/\/?[^/]+\/?/g) ?? []).map((part) =>
      [" / ", html("a", {href: linkToPath(index, scope += part)}, part.replace(/\/$/, ""))]));
}

/**
 * @param {FunctionSummary[]} functions
 * @param {(summary: FunctionSummary) => string} pathOf A folder's ends in `/`.
 * @param {string} scope
 * @param {number} shown
 */
function groupsOf(functions, pathOf, scope, shown) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const summary of functions) {
    const path = pathOf(summary);
    const group = groups.get(path) ?? {
      name: path.slice(scope.lastIndexOf("/") + 1), path, href: "",
      counts: summary.counts.map(() => null), skipped: [],
    };
    group.counts = group.counts.map((sum, criterion) => {
      const own = summary.counts[criterion];
      return sum && own ? /** @type {Counts} */ (sum.map((count, at) => count + own[at])) : sum ?? own;
    });
    group.skipped = summary.counts.map((own, criterion) => (group.skipped[criterion] ?? 0) + (own ? 0 : 1));
    group.remark = group.skipped[shown] ? `${counted(group.skipped[shown], "function")} not measured` : "";
    groups.set(path, group);
  }
  return [...groups.values()];
}

/**
 * @param {FunctionSummary[]} functions
 * @param {string} by
 * @param {string} scope
 * @param {number} shown
 * @returns {Group[]}
 */
function overviewRows(functions, by, scope, shown) {
  if (by === "file") {
    return groupsOf(functions, ({file}) => file, scope, shown);
  }
  if (by === "folder") {
    return groupsOf(functions, ({file}) =>
      file.slice(0, file.indexOf("/", scope.length + 1) + 1 || file.length), scope, shown);
  }
  return functions.map((summary) => ({
    name: summary.name, remark: placeOf(summary), counts: summary.counts, skipped: [],
    href: linkTo({function: summary.id}),
  }));
}

/**
 * @param {Index} index
 * @param {number} shown
 * @param {string} by
 * @returns {Column<Group>[]}
 */
function overviewColumns(index, shown, by) {
  return [
    {
      key: "name", title: by === "folder" ? "Folder or file" : by === "file" ? "File" : "Function",
      className: "name", value: (row) => row.name.toLowerCase(),
      cell: (row) => [html("a", {href: row.path ? linkToPath(index, row.path) : row.href, title: row.name}, row.name),
        row.remark && html("span", {class: "remark"}, row.remark)],
    },
    {
      key: "coverage", title: index.criteria[shown].name, className: "coverage",
      rises: true, value: (row) => rankOf(row.counts[shown]),
      cell: (row) => {
        const counts = row.counts[shown];
        return counts ? html("div", {}, barOf(counts), html("b", {}, percentOf(counts)))
          : html("span", {class: "muted"}, "not measured");
      },
    },
    ...[0, 3, 1, 2].filter((at) => at !== 2 || index.criteria[shown].counts[2]).map((at) =>
      numberColumn(statuses[at], statuses[at][0].toUpperCase() + statuses[at].slice(1),
        (/** @type {Group} */ row) => row.counts[shown]?.[at] ?? -1)),
    ...(by === "function" ? [] : /** @type {const} */ (["lines", "branches"])).map((kind) => ({
      key: kind, title: kind, className: "number", rises: true,
      value: (/** @type {Group} */ row) => rankOf(tallyOf(index, row.path ?? "")[kind]),
      cell: (/** @type {Group} */ row) => percentOf(tallyOf(index, row.path ?? "")[kind]),
    })),
    ...index.criteria.map(({name}, other) => ({
      key: name, title: name, className: "number other",
      rises: true, value: (/** @type {Group} */ row) => rankOf(row.counts[other]),
      cell: (/** @type {Group} */ row) => [row.skipped[other] > 0 &&
        html("abbr", {title: `${counted(row.skipped[other], "function")} not measured`}, "*"),
      percentOf(row.counts[other])],
    })).filter((_, other) => other !== shown),
  ];
}

/**
 * @param {Criterion} criterion
 * @param {Counts} counts
 * @param {number} skipped
 * @param {boolean} isShown
 */
function cardOf({name, exact}, counts, skipped, isShown) {
  return html("a", {
    class: "card", href: linkWith({criterion: name}), "aria-current": isShown, "data-key": `card=${name}`,
  },
  html("span", {class: "label"}, name),
  html("strong", {}, !exact && html("small", {}, "at least "), percentOf(counts)),
  barOf(counts),
  [0, 3, 1].map((at) => html("span", {class: "count"},
    signOf(statuses[at]), statuses[at], html("b", {}, figure(counts[at])))),
  skipped > 0 && html("span", {class: "remark"}, `* ${counted(skipped, "function")} not measured`));
}

/**
 * The shown criterion has its own caveats.
 * @param {Index} index
 * @param {number} shown
 */
function boundsNote({criteria}, shown) {
  const names = criteria.filter(({lostOrder}) => lostOrder).map(({name}) => name);
  return names.length > 0 && !criteria[shown].lostOrder && html("p", {class: "remark"}, prose(
    `The figures for ${names.join(" and ")} are lower bounds, as a long test dropped its repeats. ` +
    "`COVPATH_ORDER=full` keeps them."));
}

/** @param {Criterion} criterion */
function skippedList({name, skipped}) {
  return skipped.length > 0 && html("details", {class: "skipped"},
    html("summary", {}, `${counted(skipped.length, "function")} not measured under ${name}`),
    html("ul", {}, skipped.map(([symbol, place, reason]) =>
      html("li", {}, html("code", {}, symbol), ` at ${place}: ${reason}`))));
}

/**
 * @param {Index} index
 * @param {number} shown
 * @param {string} scope A file, or a folder with its `/`; or empty.
 * @returns {View}
 */
function overviewView(index, shown, scope) {
  const isFile = scope !== "" && !scope.endsWith("/");
  const functions = index.functions.filter(({file}) => isFile ? file === scope : file.startsWith(scope));
  const sums = groupsOf(functions, () => "", "", shown)[0]?.counts ?? [];
  const fileCount = new Set(functions.map(({file}) => file)).size;
  const [cards, choices, table] = [html("div", {class: "cards"}), html("div"), html("div")];
  const search = searchField("Search files and functions");
  const elsewhere = searchResults(index, ["Functions"]);
  return {
    title: scope || "Overview",
    element: html("div", {class: "page"},
      scope && trailOf(index, scope),
      html("div", {class: "heading"},
        html("h1", {}, scope || (index.revision ? `Lines changed since ${index.revision}` : "Coverage")),
        fileModes(index, scope, "in") ||
          (fileCount === 1 && html("a", {href: linkToPath(index, functions[0].file)}, "The whole source")),
        lineScores(tallyOf(index, scope))),
      html("p", {class: "lead"},
        `${counted(functions.length, "function")} in ${counted(fileCount, "file")}, from ` +
        counted(index.testCount, "test"), index.failedCount > 0 && `, of which ${index.failedCount} failed`),
      cards, boundsNote(index, shown), noticeOf(index.criteria[shown].caveats), skippedList(index.criteria[shown]),
      html("div", {class: "tools"}, choices, search), elsewhere.element, table),
    update(route) {
      const query = route.q ?? "";
      const knowsRows = ["folder", "file", "function"].includes(route.by);
      const by = knowsRows ? route.by : (query || fileCount === 1 ? "function" : "folder");
      search.value = query;
      refill(cards, index.criteria.map((criterion, at) =>
        cardOf(criterion, sums[at] ?? [0, 0, 0, 0], functions.filter(({counts}) => !counts[at]).length, at === shown)));
      refill(choices, switchOf("Rows", "by",
        [["folder", "Folders"], ["file", "Files"], ["function", "Functions"]], by));
      const found = functions.filter((summary) =>
        by === "function" ? functionFits(summary, query) : fitsQuery(summary.file, query));
      const columns = overviewColumns(index, shown, by);
      refill(table, tableOf(columns, overviewRows(found, by, scope, shown),
        canSortBy(columns, route) ? route.sort : "-open",
        index.revision && !index.functions.length ? "No requirement touches a changed line." : "No file or function matches."));
      elsewhere.show(query);
      return unknownParts(route, {in: functions.length > 0, by: knowsRows, sort: canSortBy(columns, route)});
},
  };
}
