// The page on mutants: those that survive, and the tests that kill none.
"use strict";

/**
 * For each status: its name in the switch, and the heading of the last column.
 * @type {Record<string, [string, string]>}
 */
const mutantStatuses = {
  "survived": ["Survived", "Ran it and noticed nothing"],
  "not-reached": ["Not reached", ""],
  "equivalent": ["Equivalent", "Why no test can kill it"],
  "killed": ["Killed", "Killed by"],
  "untested": ["Untested", ""],
};

/**
 * The rest of a long list is made only when someone opens it.
 * @param {string[]} names
 */
function someNames(names) {
  /** @type {(part: string[]) => Child} */
  const links = (part) => part.map((name, at) => [at > 0 && ", ", testLink([name, "", null])]);
  const rest = html("span");
  return [links(names.slice(0, 3)), names.length > 3 && [" ",
    html("details", {toggle: () => refill(rest, links(names.slice(3)))},
      html("summary", {}, `and ${figure(names.length - 3)} more`), rest)]];
}

/**
 * @param {Index} index
 * @param {Mutation} mutation
 * @param {string} status
 * @returns {Column<Mutant>[]}
 */
function mutantColumns(index, mutation, status) {
  /** @type {Column<Mutant>[]} */
  const columns = [{
    key: "place", title: "Place", className: "place",
    value: ([, , file, line]) => `${file} ${String(line).padStart(10)}`,
    cell: ([, at, file, line]) => [html("a", {href: linkTo({function: index.functions[at].id, line: `${line}`})},
      `${file}:${line}`),
      html("span", {class: "remark"}, index.functions[at].name)],
  }, {
    key: "change", title: "Change", className: "change",
    cell: ([, , , , source, change]) => [prose(change), html("span", {class: "remark"}, source)],
  }, {
    key: "tests", title: mutantStatuses[status][1], className: "list",
    cell: ([, , , , , , reason, tests]) => reason || someNames(testsIn(tests).map((test) => mutation.tests[test])),
  }];
  return columns.filter((column) => column.title);
}

/**
 * @param {Index} index
 * @returns {Promise<View>}
 */
async function mutantsView(index) {
  /** @type {Mutation} */
  const mutation = await load("mutants");
  /** @type {(list: Mutant[], status: string) => Mutant[]} */
  const having = (list, status) => list.filter(([own]) => own === status);
  const {idle, list} = mutation;
  const [choices, table, search] = [html("div"), html("div"), searchField("Search mutants")];
  const elsewhere = searchResults(index, ["Surviving mutants"]);
  return {
    title: "Mutants",
    element: html("div", {class: "page"},
      html("h1", {}, "Mutants"),
      html("p", {class: "lead"}, "A mutant is a small change to the code. One that survives is a fault that no test would notice."),
      html("div", {class: "cards"},
        card("Mutation score", mutation.score, `${counted(having(list, "killed").length, "mutant")} killed`),
        card("Survived", figure(having(list, "survived").length), "tests ran these, and still passed"),
        idle && card("Tests that kill no mutant", figure(idle.length), "they may check nothing")),
      noticeOf(mutation.caveats),
      idle && idle.length > 0 && html("div", {class: "role"}, html("b", {}, "These kill no mutant: "), someNames(idle)),
      html("div", {class: "tools"}, choices, search), elsewhere.element, table),
    update(route) {
      const status = Object.keys(mutantStatuses).find((one) => one === route.show) ?? "survived";
      const found = list.filter(([, at, file, , , change]) =>
        fitsQuery(`${index.functions[at].name} ${file} ${change}`, route.q ?? ""));
      search.value = route.q ?? "";
      refill(choices, switchOf("Mutants", "show", Object.entries(mutantStatuses)
        .filter(([one]) => one === "survived" || having(list, one).length > 0)
        .map(([one, [label]]) => [one, `${label} ${figure(having(found, one).length)}`]), status));
      refill(table, tableOf(mutantColumns(index, mutation, status), having(found, status), route.sort ?? "place", "None."));
      elsewhere.show(search.value);
      return unknownParts(route, {show: status === route.show,
        sort: canSortBy(mutantColumns(index, mutation, status), route)});
    },
  };
}
