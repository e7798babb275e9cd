// A function's source, with its syntax coloured and a path lit.
"use strict";

const keywords = new Set((
  "alignas alignof asm auto bool break case catch char class co_await co_return co_yield const " +
  "const_cast constexpr continue decltype default delete do double dynamic_cast else enum explicit " +
  "extern false float for friend goto if inline int long mutable namespace new noexcept nullptr " +
  "operator override register reinterpret_cast restrict return short signed sizeof static " +
  "static_assert static_cast struct switch template this throw true try typedef typename union " +
  "unsigned using virtual void volatile while").split(" "));

const tokenPattern = new RegExp([
  /(?<comment>\/\/[^\n]*|\/\*[^]*?(?:\*\/|$))/,
  /(?<string>R"(?<mark>[^(\s"]*)\([^]*?\)\k<mark>"|"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/,
  /(?<directive>(?<=(?:^|\n)[ \t]*)#[ \t]*\w+)/,
  /(?<literal>\d[\w.']*)/,
  /(?<word>[\p{L}_$][\p{L}\d_$]*)/u,
  /[^]/,
].map((part) => part.source).join("|"), "gu");

/**
 * @param {string[]} lines
 * @returns {[kind: string, text: string][][]} The tokens of each line.
 */
function tokensOf(lines) {
  /** @type {[string, string][][]} */
  const rows = [[]];
  for (const match of lines.join("\n").matchAll(tokenPattern)) {
    const kind = keywords.has(match[0]) ? "keyword"
      : ["comment", "string", "directive", "literal"].find((name) => match.groups?.[name]) ?? "";
    match[0].split("\n").forEach((text, index) => {
      if (index > 0) {
        rows.push([]);
      }
      const row = rows[rows.length - 1];
      if (row[row.length - 1]?.[0] === kind) {
        row[row.length - 1][1] += text;
      } else {
        row.push([kind, text]);
      }
    });
  }
  return rows;
}

/**
 * @param {[string, string][]} tokens
 * @param {string} [variable] Its occurrence nearest to each of `columns` is marked.
 * @param {number[]} [columns]
 * @returns {Child}
 */
function codeOf(tokens, variable = "", columns = []) {
  /** @type {{kind: string, text: string, column: number}[]} */
  const words = [];
  let column = 1;
  for (const [kind, whole] of tokens) {
    for (const text of variable && !kind ? whole.split(/([\p{L}\d_$]+)/u) : [whole]) {
      words.push({kind, text, column});
      column += text.length;
    }
  }
  const named = words.filter((word) => variable && word.text === variable && !word.kind);
  // A store has the column of its operator, which mostly follows the variable.
  const marked = columns.map((at) => named.filter((word) => word.column <= at + 2).pop() ?? named[0]);
  return words.map((word) => marked.includes(word) ? html("mark", {}, word.text)
    : word.kind ? html("span", {class: word.kind}, word.text) : word.text);
}

/** @param {LineState | ""} state */
function stateSign(state) {
  return state === "partial" ? html("span", {class: "sign partial", role: "img", "aria-label": "an outcome is open"}, "◐")
    : state ? signOf(state) : html("span", {class: "sign"});
}

function stateKey() {
  return html("span", {class: "key"}, signOf("covered"), "ran", stateSign("partial"), "partly", signOf("open"), "missed",
    signOf("infeasible"), "impossible");
}

/**
 * A click on a row or a node asks for the tests of its line, unless it selects text or follows a link.
 * @param {MouseEvent} event
 */
function pickLine({target}) {
  const line = target instanceof Element && !target.closest("a") && target.closest("[data-line]")?.getAttribute("data-line");
  if (line && getSelection()?.isCollapsed) {
    amendRoute({line, pick: ""});
  }
}

/**
 * @param {FunctionPage} page
 * @param {Light} light
 * @returns {Map<number, string[]>} What to write beside each lit row.
 */
function litRows(page, {nodes, isPath, pair}) {
  /** @type {Map<number, string[]>} */
  const lit = new Map();
  /** @type {(row: number, ...marks: string[]) => unknown} */
  const add = (row, ...marks) => lit.set(row, [...lit.get(row) ?? [], ...marks]);
  if (pair) {
    add(pair[1], "set");
    add(pair[3], "use");
  }
  (pair ? [] : nodes).forEach((id, step) => {
    const {rows, decision, line} = page.nodes[id];
    // A call can end within a node, and then its later lines have not run.
    const all = [...rows, decision].filter((row) => row >= 0 && (isPath || page.rows[row][2] !== "open"));
    all.forEach((row) => add(row));
    if (isPath) {
      add(all[0] ?? page.rows.findIndex(([number]) => number === line), `${step + 1}`);
    }
  });
  lit.delete(-1);
  return lit;
}

/**
 * Hides the long stretches between lit rows behind buttons.
 * @param {HTMLElement[]} rows
 * @param {number[]} lit Sorted.
 * @returns {(() => void)[]} What undoes each.
 */
function foldBetween(rows, lit) {
  const context = 2;
  return lit.slice(1).map((row, at) => rows.slice(lit[at] + 1 + context, Math.max(row - context, 0)))
    .filter((stretch) => stretch.length > 4).map((stretch) => {
      const unfold = () => {
        stretch.forEach((row) => row.hidden = false);
        button.remove();
      };
      const button = html("button", {class: "fold", click: unfold}, `⋯ ${stretch.length} lines`);
      stretch.forEach((row) => row.hidden = true);
      stretch[0].before(button);
      return unfold;
    });
}

/** @param {FunctionPage} page */
function sourcePane(page) {
  const tokens = tokensOf(page.rows.map(([, text]) => text));
  const rows = page.rows.map(([line, , state, , otherFile], row) => html("div", {class: `row ${state}`, "data-line": line},
    html("span", {class: "line", title: otherFile}, otherFile && "… ", line), stateSign(state),
    html("span", {class: "steps"}), html("code", {}, codeOf(tokens[row]))));
  const pane = html("div", {class: "scroll", tabindex: 0, role: "group", "aria-label": "Source"},
    rows.length > 0 ? html("div", {class: "source"}, rows)
      : html("p", {class: "empty"}, "The data has no source for this function. Compile with -g."));
  /** @type {number[]} */
  let lastLit = [];
  /** @type {(() => void)[]} */
  let folds = [];
  return {
    element: pane,
    /** @param {number} picked A row, or -1. */
    pick(picked) {
      rows.forEach((row, at) => row.classList.toggle("picked", at === picked));
      reveal(pane, picked < 0 ? [] : [rows[picked].children[0]]);
    },
    /** @param {Light | null} light */
    show(light) {
      const lit = light ? litRows(page, light) : new Map();
      const pair = light?.pair;
      for (const row of new Set([...lastLit, ...lit.keys()])) {
        const marks = lit.get(row) ?? [];
        rows[row].classList.toggle("lit", lit.has(row));
        refill(rows[row].children[2], marks.length > 0 &&
          html("b", {title: marks.join(", ")}, marks.length > 2 ? `${marks[0]}…` : marks.join(",")));
        refill(rows[row].children[3], codeOf(tokens[row], pair?.[0],
          pair && [...pair[1] === row ? [pair[2]] : [], ...pair[3] === row ? [pair[4]] : []]));
      }
      lastLit = [...lit.keys()];
      pane.classList.toggle("focused", light !== null);
      folds.forEach((unfold) => unfold());
      const sorted = [...lastLit].sort((a, b) => a - b);
      const extent = sorted.length && rows[sorted[sorted.length - 1]].offsetTop - rows[sorted[0]].offsetTop;
      folds = (light?.isPath || pair) && extent > pane.clientHeight - 40 ? foldBetween(rows, sorted) : [];
      reveal(pane, lastLit.map((row) => rows[row].children[0]));
    },
  };
}
