// Shows the view that the address names, under the bar that all views share.
"use strict";

/** @type {{key: string, view: Promise<View>} | undefined} */
let current;

function toggleTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  storage()?.setItem("covpath-theme", root.dataset.theme);
}

/** A browser may refuse it to a page that was opened from disk. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/**
 * @param {Index} index
 * @param {number} shown
 * @param {Route} route
 */
function topBar(index, shown, route) {
  const isSuite = !route.function && (route.view === "suite" || "test" in route);
  const [isMutants, isSearch] = [route.view === "mutants", route.view === "search"];
  return [
    html("a", {class: "brand", href: linkTo({})},
      svg("svg", {viewBox: "0 0 24 24", width: 22, height: 22, "aria-hidden": true},
        svg("path", {d: "M8 4 18 12 8 20"}), svg("path", {class: "faint", d: "M8 4V20"}),
        [[8, 4], [18, 12], [8, 20]].map(([cx, cy]) => svg("circle", {cx, cy, r: 3}))),
      "covpath", html("span", {}, index.title)),
    html("nav", {class: "views", "aria-label": "Pages"},
      html("a", {href: linkTo({}), "aria-current": !isSuite && !isMutants && !isSearch, "data-key": "code"}, "Code"),
      html("a", {href: linkTo({view: "suite"}), "aria-current": isSuite, "data-key": "suite"}, "Suite"),
      index.hasMutants &&
        html("a", {href: linkTo({view: "mutants"}), "aria-current": isMutants, "data-key": "mutants"}, "Mutants"),
      html("a", {href: linkTo({view: "search"}), "aria-current": isSearch, "aria-keyshortcuts": "/"}, "Search")),
    switchOf("Criterion", "criterion", index.criteria.map(({name}) => [name, name]), index.criteria[shown].name,
      route.function ? {show: "", pick: ""} : {}),
    html("button", {click: toggleTheme, "data-key": "theme", "aria-label": "Switch between light and dark"}, "◑"),
  ];
}

/**
 * @param {Index} index
 * @param {number} shown
 * @param {Route} route
 * @returns {[key: string, make: () => View | Promise<View>]}
 */
function chooseView(index, shown, route) {
  if (route.function && route.view === "scenario" && index.isLive) {
    return [`scenario ${route.function}`, () => scenarioView(index, shown, route.function)];
  }
  if (route.function) {
    return [`function ${route.function}`, () => functionView(index, shown, route.function)];
  }
  if (route.test) {
    return [`test ${route.test}`, () => testView(index, shown, route.test)];
  }
  if (route.file) {
    return [`file ${route.file}`, () => fileView(index, route.file)];
  }
  if (route.view === "search") {
    return ["search", () => searchView(index)];
  }
  if (route.view === "mutants" && index.hasMutants) {
    return ["mutants", () => mutantsView(index)];
  }
  return route.view === "suite" ? ["suite", () => suiteView(index, shown)]
    : [`in ${route.in}`, () => overviewView(index, shown, route.in ?? "")];
}

/** Notes in the history how far the reader has got, before a link leads away. */
function keepPlace() {
  history.replaceState({
    top: scrollY, rows: document.querySelectorAll("tbody tr").length,
    panes: [...document.querySelectorAll(".scroll")].map((pane) => pane.scrollTop),
  }, "");
}

/** @param {{top: number, rows: number, panes: number[]}} place */
function restorePlace({top, rows, panes}) {
  const more = document.querySelector(".table .more");
  while (more instanceof HTMLElement && !more.hidden && document.querySelectorAll("tbody tr").length < rows) {
    more.click();
  }
  document.querySelectorAll(".scroll").forEach((pane, at) => pane.scrollTop = panes[at] ?? 0);
  scrollTo(0, top);
}

async function render() {
  const place = history.state;
  const [top, unknown, main] = ["top", "unknown", "main"]
    .map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
  try {
    /** @type {Index} */
    const index = await load("index");
    const route = currentRoute();
    const named = index.criteria.findIndex(({name}) => name === route.criterion);
    const shown = named < 0 ? index.shownFirst : named;
    const [name, make] = chooseView(index, shown, route);
    refill(top, topBar(index, shown, route));
    if (current?.key !== `${shown} ${name}`) {
      current = {key: `${shown} ${name}`, view: Promise.resolve(make())};
    }
    const wanted = current;
    const view = await wanted.view;
    if (wanted !== current) {
      return;
    }
    const isNew = !view.element.isConnected;
    if (isNew) {
      const hadFocus = main.contains(document.activeElement);
      main.replaceChildren(view.element);
      document.title = `${view.title} · ${index.title} · covpath`;
      scrollTo(0, 0);
      if (hadFocus) {
        main.focus({preventScroll: true});
      }
    }
    const parts = [...view.update(currentRoute()) ?? [], ...unknownParts(route, {
      criterion: named >= 0, view: [route.view, `${route.view} ${route.function}`].includes(name),
    })];
    refill(unknown, noticeOf(parts.map((part) =>
      `This report has nothing for \`${part}=${route[part]}\` in the link, so that part is ignored.`)));
    if (place && isNew) {
      restorePlace(place);
    }
  } catch (error) {
    refill(unknown);
    refill(main, html("div", {class: "page"}, noticeOf([/** @type {Error} */ (error).message])));
  }
}

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  const search = document.getElementById("search");
  const {pick, line} = currentRoute();
  if (event.key === "Escape" && (pick || line)) {
    amendRoute({pick: "", line: ""});
  }
  if (event.ctrlKey || event.metaKey || event.altKey ||
      (event.target instanceof Element && event.target.matches("input, textarea, select"))) {
    return;
  }
  const control = event.key.length === 1 && document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (control instanceof HTMLElement) {
    event.preventDefault();
    if (event.key === "/" && search) {
      search.focus();
    } else {
      control.click();
    }
  }
}

history.scrollRestoration = "manual";
addEventListener("click", (event) => event.target instanceof Element && event.target.closest("a") && keepPlace());
furnish(document.documentElement, {"data-theme": storage()?.getItem("covpath-theme")}, []);
addEventListener("hashchange", render);
addEventListener("keydown", onShortcut);
render();
