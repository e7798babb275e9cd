// A function's page for path queries: the points, and their projection on the source and the graph.
"use strict";

/** @type {Standing[]} From the best to the worst. */
const standings = ["possible", "unknown", "impossible"];
/** @type {Record<Standing, string>} */
const standingSigns = {possible: "✓", unknown: "?", impossible: "⊘"};

/**
 * Makes an element add a point, by mouse or by keyboard.
 * @param {Element} element
 * @param {string} place
 * @param {string} label
 */
function makePickable(element, place, label) {
  /** @param {MouseEvent | KeyboardEvent} event */
  const pick = (event) => {
    event.preventDefault();
    event.stopPropagation();
    cyclePoint(place, event.shiftKey);
  };
  return furnish(element, {
    "data-place": place, role: "button", tabindex: -1, "aria-label": label, click: pick,
    keydown: (event) => ["Enter", " "].includes(event.key) && pick(event),
  }, []);
}

/**
 * The arrow keys then move among what can be picked in the pane.
 * @param {Element} pane
 */
function addArrowKeys(pane) {
  furnish(pane, {
    keydown: (/** @type {KeyboardEvent} */ event) => {
      const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
      const all = /** @type {HTMLElement[]} */ ([...pane.querySelectorAll("[data-place]")]);
      if (step) {
        event.preventDefault();
        all[Math.max(all.findIndex((one) => one === event.target) + step, 0)]?.focus();
      }
    },
  }, []);
}

/**
 * @param {FunctionPage} page
 * @param {Record<string, string>} choices The point of each edge that a decision takes, by "from-to".
 * @param {Element} source
 * @param {Element} graph
 */
function addPicking(page, choices, source, graph) {
  const rows = [...source.querySelectorAll(".row")];
  /** @param {number} row */
  const placeOfRow = (row) => (page.rows[row][4] ? `${page.rows[row][4]}:` : "") + page.rows[row][0];
  page.rows.forEach(([line, text, state], row) => {
    if (state || /\b(break|continue|goto|return)\b/.test(text.replace(/\/[/*].*/, ""))) {
      makePickable(rows[row], placeOfRow(row), `Line ${line}: ${text.trim()}`);
    }
  });
  page.nodes.forEach((node, id) => {
    const box = graph.querySelector(`[data-node="${id}"]`);
    if (box && node.rows[0] >= 0) {
      makePickable(box, placeOfRow(node.rows[0]), node.place);
    }
    for (const [to, outcome, clause] of node.edges) {
      const [key, edge] = [`${id}-${to}`, graph.querySelector(`[data-edge="${id}-${to}"]`)];
      if (choices[key] && edge) {
        makePickable(edge, choices[key], clause).prepend(svg("path", {
          class: "target", d: edge.querySelector("path")?.getAttribute("d"),
        }));
      }
      if (choices[key] && node.decision >= 0) {
        const row = rows[node.decision];
        const chip = html("span", {class: `outcome ${to === node.edges[0][0] ? "first" : ""}`, "data-edge": key, title: clause}, outcome);
        (row.querySelector(".outcomes") ?? row.appendChild(html("span", {class: "outcomes"})))
          .append(makePickable(chip, choices[key], clause));
      }
    }
  });
  [source, graph].forEach(addArrowKeys);
}

/**
 * @param {FunctionPage} page
 * @param {Element} panels
 * @param {Answer} answer
 */
function paintProjection(page, panels, answer) {
  /** @type {(shape: Element, standing: Standing | undefined, isUntested: boolean) => void} */
  const paint = (shape, standing, isUntested) =>
    void furnish(shape, {"data-standing": standing ?? "", "data-untested": String(isUntested)}, []);
  for (const {from, to, status, covered} of answer.edges) {
    panels.querySelectorAll(`[data-edge="${from}-${to}"]`).forEach((shape) => paint(shape, status, !covered));
  }
  for (const {id, status} of answer.nodes) {
    panels.querySelectorAll(`[data-node="${id}"]`).forEach((shape) => paint(shape, status, false));
  }
  panels.querySelectorAll(".row").forEach((shape, row) => {
    const standing = standings.find((one) =>
      answer.nodes.some(({id, status}) => status === one && page.nodes[id].rows.includes(row)));
    paint(shape, standing, page.rows[row][2] === "open");
    shape.children[1].replaceWith(
      html("span", {class: "sign", role: standing && "img", "aria-label": standing}, standing && standingSigns[standing]));
  });
}

/** @param {Answer} answer */
function verdictOf({verdict, stage, edges, reason, notes}) {
  return [
    html("h3", {"data-standing": verdict},
      html("span", {class: "sign"}, standingSigns[verdict]),
      stage && verdict === "unknown" ? "Not yet known" : verdict[0].toUpperCase() + verdict.slice(1),
      html("span", {class: "stage"}, stage && `${stage}…`)),
    reason ? html("p", {}, prose(reason)) : verdict !== "impossible" && html("p", {class: "muted"}, "Edges: ",
      standings.map((one) => `${figure(edges.filter(({status}) => status === one).length)} ${one}`).join(", ")),
    noticeOf(notes),
  ];
}

/** @param {Answer} answer */
function recordedOf({verdict, tests, unchecked_tests: unchecked}) {
  /** @type {(title: string, names: string[]) => Child} */
  const list = (title, names) => names.length > 0 && html("details", {}, html("summary", {}, title),
    html("ul", {class: "tests"}, names.map((name) => html("li", {}, html("a", {href: linkTo({test: name})}, name)))));
  return verdict !== "impossible" && [
    list(`${counted(tests.length, "recorded test")} ${tests.length === 1 ? "satisfies" : "satisfy"} it`, tests),
    list(`${counted(unchecked.length, "test")} may, but ${unchecked[0]?.reason}`, unchecked.map(({test}) => test)),
    tests.length + unchecked.length === 0 && html("p", {class: "muted"}, "No recorded test satisfies it."),
  ];
}

/**
 * @param {Witness[]} witnesses
 * @param {Witness | undefined} picked
 */
function witnessList(witnesses, picked) {
  /** @param {Witness} witness */
  const causesOf = ({causes}) => html("ul", {class: "causes"}, causes.map(({variable, defined, used, passed_in: isPassed}) =>
    html("li", {}, `line ${used} uses `, html("code", {}, variable), isPassed ? " as it was passed in" : ` from line ${defined}`)));
  return witnesses.length > 0 && [html("h4", {}, "Witnesses"), html("ul", {class: "witnesses"}, witnesses.map((witness, at) =>
    html("li", {}, html("button", {
      "aria-pressed": String(witness === picked), "data-key": `witness ${at}`,
      click: () => amendRoute({pick: witness === picked ? "" : `${at + 1}`}),
    }, witness.code ?? `a call in the test ${witness.test}`), witness === picked && causesOf(witness))))];
}

/**
 * The controls that save the query and fetch its tests.
 * @param {() => Answer | undefined} answerNow
 * @param {() => void} searchLonger
 */
function scenarioActions(answerNow, searchLonger) {
  const outcome = html("p", {class: "outcome-note", role: "status"});
  /** @type {(doing: string, path: string, more: object, done: (reply: any) => string) => Promise<void>} */
  const act = async (doing, path, more, done) => {
    refill(outcome, doing);
    refill(outcome, await request(path, {serial: answerNow()?.serial, ...more}).then(done, ({message}) => message));
  };
  const name = html("input", {placeholder: "The requirement, in words", "aria-label": "Name of the query", required: true});
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    act("", "save", {name: name.value}, ({file}) => `Saved in ${file}.`);
  };
  const fetcher = html("button", {
    class: "primary",
    click: () => act("Writing the tests…", "tests", {}, (file) => {
      download(file.name, file.text);
      return `${file.name} has ${counted(file.count, "test")}. Put it where covpath serve runs; its head says how to run it.`;
    }),
  }, "Download tests");
  const longer = html("button", {click: searchLonger}, "Search longer");
  return {
    element: html("div", {class: "actions"},
      html("form", {class: "line-form", submit}, name, html("button", {}, "Save query")),
      html("div", {class: "line-form"}, fetcher, longer), outcome),
    clear: () => refill(outcome),
    refresh() {
      const answer = answerNow();
      fetcher.disabled = !answer?.witnesses.some(({code}) => code);
      longer.hidden = !answer || Boolean(answer.stage) || ![answer.verdict, ...answer.edges.map(({status}) => status)].includes("unknown");
    },
  };
}

/**
 * @param {Index} index
 * @param {number} shown
 * @param {string} id
 * @returns {Promise<View>}
 */
async function scenarioView(index, shown, id) {
  const summary = summaryOf(index, id);
  /** @type {[FunctionPage, Record<string, string>]} */
  const [page, choices] = await Promise.all([loadAt("functions", summary.page), request("choices", {function: id})]);
  const [source, graph] = [sourcePane(page), graphPane(page, new Map())];
  addPicking(page, choices, source.element, graph.element);
  /** @type {Answer | undefined} */
  let answer;
  let [asked, turn, lit] = ["", 0, ""];
  const points = html("ol", {class: "points"});
  const [verdict, findings] = [html("div", {class: "verdict", "aria-live": "polite"}), html("div", {})];
  const order = html("input", {
    type: "checkbox", change: () => location.assign(linkWith({ordered: order.checked ? "yes" : "", pick: ""})),
  });
  const actions = scenarioActions(() => answer, () => ask(true));
  const key = html("span", {class: "key"},
    standings.map((one) => [html("span", {class: "sign", "data-standing": one}, standingSigns[one]), one]),
    html("span", {class: "sign untested"}, "●"), "untested");
  const panels = html("div", {class: "panels"},
    panelOf("Source", key, source.element), panelOf("Graph", graph.controls, graph.element),
    panelOf("Scenario", html("label", {}, order, " in this order"),
      html("div", {class: "scroll"}, points, pointAdder(), verdict, findings), actions.element));

  function showAnswer() {
    const picked = answer?.witnesses[Number(currentRoute().pick) - 1];
    refill(findings, answer && [recordedOf(answer), witnessList(answer.witnesses, picked)]);
    actions.refresh();
    if (lit !== `${picked?.path}`) {
      lit = `${picked?.path}`;
      const light = picked && {
        nodes: picked.path, edges: picked.path.slice(1).map((to, step) => `${picked.path[step]}-${to}`), isPath: false,
      };
      [source, graph].forEach((pane) => pane.show(light ?? null));
    }
    if (answer) {
      const {conflict, points: meanings} = answer;
      paintProjection(page, panels, answer);
      refill(verdict, verdictOf(answer));
      points.querySelectorAll(".meaning").forEach((label, at) => {
        refill(label, html("span", {class: "muted"}, `${meanings[at].line} `), prose(meanings[at].meaning.replace(/ with `.*/, "")));
        points.children[at].classList.toggle("conflict", conflict.includes(at));
      });
    }
  }

  /** @param {boolean} longer */
  async function ask(longer) {
    const own = ++turn;
    const query = {function: id, points: currentPoints().map(pointText), ordered: order.checked, longer};
    actions.clear();
    panels.setAttribute("aria-busy", "true");
    try {
      for await (answer of answersTo(query, () => own === turn && panels.isConnected)) {
        showAnswer();
      }
    } catch (error) {
      if (own === turn) {
        answer = undefined;
        showAnswer();
        panels.querySelectorAll(".row, .node, [data-edge]").forEach((shape) => shape.removeAttribute("data-standing"));
        refill(verdict, html("pre", {class: "notice", role: "alert"}, /** @type {Error} */ (error).message));
      }
    }
    panels.setAttribute("aria-busy", String(own !== turn && panels.getAttribute("aria-busy") === "true"));
  }

  return {
    title: summary.name,
    element: html("div", {class: "function scenario"}, functionHeading(index, summary, page, shown), panels),
    update(route) {
      if (asked === `${route.ordered} ${route.at}`) {
        return showAnswer();
      }
      asked = `${route.ordered} ${route.at}`;
      order.checked = Boolean(route.ordered);
      const all = currentPoints();
      refill(points, all.map((point, at) => pointItem(point, at, all.length)));
      panels.querySelectorAll("[data-place]").forEach((shape) => {
        const own = all.find(({place}) => place === shape.getAttribute("data-place"));
        shape.setAttribute("data-point", !own ? "" : own.count === "0" ? "forbidden" : "required");
      });
      ask(false);
    },
  };
}
