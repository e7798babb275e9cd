// Search across the pages: lines, files, functions, tests and mutants.
"use strict";

const hitsAtOnce = 5;

/**
 * By its symbol's name, by its declaration as the source spells it, or by its file.
 * @param {FunctionSummary} summary
 * @param {string} query
 */
function functionFits({name, declaration, file}, query) {
  return fitsQuery(`${name} ${declaration} ${file}`, query);
}

/**
 * @param {Index} index
 * @param {string} query
 * @returns {Promise<[kind: string, hits: [text: string, route: Route][]][]>}
 */
async function searchAll(index, query) {
  /** @type {[Test[], Mutation | null]} */
  const [tests, mutation] = await Promise.all([load("tests"), index.hasMutants ? load("mutants") : null]);
  const [, file, line] = /^\s*(.*?):(\d+)(?::\d*)?\s*$/.exec(query) ?? [];
  return [
    ["Lines", index.files.filter(({path}) => line && fitsQuery(path, file))
      .map(({path}) => [`${path}:${line}`, {file: path, line}])],
    ["Files", index.files.filter(({path}) => fitsQuery(path, query)).map(({path}) => [path, {file: path}])],
    ["Functions", index.functions.filter((summary) => functionFits(summary, query))
      .map(({id, name}) => [name, {function: id}])],
    ["Tests", tests.filter(([name]) => fitsQuery(name, query)).map(([name]) => [name, {test: name}])],
    ["Surviving mutants", (mutation?.list ?? [])
      .filter(([status, at, , , , change]) => status === "survived" &&
        fitsQuery(`${index.functions[at].name} ${change}`, query))
      .map(([, , path, number, , change]) => [`${path}:${number}: ${change}`, {file: path, line: `${number}`}])],
  ];
}

/**
 * Shows what the search field finds beyond a page's own table.
 * @param {Index} index
 * @param {string[]} own The kinds that the page lists itself.
 * @param {number} most Of each kind.
 */
function searchResults(index, own, most = hitsAtOnce) {
  const element = html("div", {class: "hits", "aria-live": "polite"});
  return {
    element,
    /** @param {string} query */
    async show(query) {
      const found = query.trim() ? await searchAll(index, query) : [];
      const kinds = found.filter(([kind, hits]) => hits.length > 0 && !own.includes(kind));
      if (query === (currentRoute().q ?? "")) {
        refill(element, kinds.map(([kind, hits]) => html("p", {}, html("b", {}, kind),
          hits.slice(0, most).map(([text, route]) => html("a", {href: linkTo(route)}, text)),
          hits.length > most &&
            html("a", {href: linkTo({view: "search", q: query})}, `and ${figure(hits.length - most)} more`))),
        own.length === 0 && kinds.length === 0 && query && html("p", {class: "empty"}, "Nothing matches."));
      }
    },
  };
}

/**
 * @param {Index} index
 * @returns {View}
 */
function searchView(index) {
  const field = searchField("A name, or a place such as main.c:12");
  const results = searchResults(index, [], rowsAtOnce);
  return {
    title: "Search",
    element: html("div", {class: "page search"}, html("h1", {}, "Search"),
      html("div", {class: "tools"}, field), results.element),
    update(route) {
      field.value = route.q ?? "";
      field.focus();
      results.show(field.value);
      return [];
    },
  };
}
