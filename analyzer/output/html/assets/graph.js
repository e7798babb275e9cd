// Draws a function's graph, from the layout that Graphviz made.
"use strict";

const graphMargin = 14;

/**
 * @param {Layout["curves"][number]} curve
 * @param {string} outcome
 * @param {Status | undefined} status
 */
function edgeShape([from, to, labelX, labelY, points], outcome, status) {
  const [baseX, baseY, tipX, tipY] = points.slice(-4);
  const [acrossX, acrossY] = [(baseY - tipY) * 0.45, (tipX - baseX) * 0.45];
  return svg("g", {class: `edge ${status ?? ""}`, "data-edge": `${from}-${to}`},
    status && svg("title", {}, status),
    svg("path", {d: `M${points.slice(0, 2)}C${points.slice(2, -2)}`}),
    svg("polygon", {
      points: `${[tipX, tipY, baseX + acrossX, baseY + acrossY, baseX - acrossX, baseY - acrossY]}`,
    }),
    outcome && svg("text", {x: labelX, y: labelY + 4}, outcome));
}

/**
 * @param {GraphNode} node
 * @param {number} id
 * @param {Layout["boxes"][number]} box
 * @param {Status | undefined} status
 */
function nodeShape(node, id, [x, y, width, height], status) {
  return svg("g", {class: `node ${status ?? ""}`, "data-node": id, "data-line": node.line,
    transform: `translate(${x} ${y})`},
    status && svg("title", {}, status),
    svg("rect", {x: -width / 2, y: -height / 2, width, height, rx: node.edges.length > 1 ? 12 : 4}),
    svg("text", {class: "place", y: node.code ? -4 : 4}, status && `${signs[status]} `, node.place),
    node.code && svg("text", {y: 12}, node.code));
}

/**
 * @param {FunctionPage} page
 * @param {Map<string, Status>} statusOf By "node" and by "from-to".
 */
function graphPane({layout, nodes}, statusOf) {
  const pane = html("div", {class: "scroll", tabindex: 0, role: "group", "aria-label": "Graph"});
  if (!layout) {
    refill(pane, html("p", {class: "empty undrawn"},
      `This graph of ${counted(nodes.length, "node")} is too tangled to draw. Paths still light up in the source.`));
    return {element: pane, controls: null, show: () => {}};
  }
  const edges = new Map(layout.curves.map((curve) => {
    const key = `${curve[0]}-${curve[1]}`;
    const outcome = nodes[curve[0]].edges.find(([to]) => to === curve[1])?.[1] ?? "";
    return [key, edgeShape(curve, outcome, statusOf.get(key))];
  }));
  const boxes = nodes.map((node, id) => nodeShape(node, id, layout.boxes[id], statusOf.get(`${id}`)));
  const [width, height] = [layout.width + 2 * graphMargin, layout.height + 2 * graphMargin];
  const badges = svg("g", {class: "badges"});
  const picture = svg("svg", {
    class: "graph", role: "img", viewBox: `${[-graphMargin, -graphMargin, width, height]}`,
    "aria-label": `${counted(boxes.length, "node")} and ${counted(edges.size, "edge")}`,
  }, [...edges.values()], boxes, badges);
  pane.append(picture);

  let scale = 0;
  /** @type {Element[]} */
  let lit = [];
  /** @param {number} next */
  const zoom = (next) => {
    scale = Math.min(Math.max(next, 0.02), 3);
    furnish(picture, {width: width * scale, height: height * scale}, []);
    reveal(pane, lit.length > 0 ? lit : [boxes[0]]);
  };
  /** @type {(label: string, text: string, click: () => void) => Child} */
  const button = (label, text, click) => html("button", {"aria-label": label, title: label, click}, text);
  return {
    element: pane,
    controls: html("span", {class: "zoom"},
      button("Zoom out", "−", () => zoom(scale / 1.25)),
      button("Zoom in", "+", () => zoom(scale * 1.25)),
      button("Fit the whole graph", "Fit", () =>
        zoom(Math.min(1, (pane.offsetWidth - 4) / width, (pane.offsetHeight - 4) / height)))),
    /** @param {Light | null} light */
    show(light) {
      lit.forEach((shape) => shape.classList.remove("lit"));
      lit = [...light?.nodes.map((id) => boxes[id]) ?? [],
        ...light?.edges.flatMap((key) => edges.get(key) ?? []) ?? []];
      lit.forEach((shape) => shape.classList.add("lit"));
      picture.classList.toggle("focused", light !== null);
      refill(badges, light && badgesOf(layout, light));
      zoom(scale || Math.min(1, Math.max(0.75, (pane.clientWidth - 16) / width)));
    },
  };
}

/**
 * The number of each step, at its node's corner.
 * @param {Layout} layout
 * @param {Light} light
 */
function badgesOf(layout, {nodes, isPath, pair}) {
  const marks = pair ? (nodes.length > 1 ? ["set", "use"] : ["set,use"]) : nodes.map((_, step) => `${step + 1}`);
  return (isPath || pair) && [...new Set(nodes)].map((id) => {
    const [x, y, width, height] = layout.boxes[id];
    const text = marks.filter((_, step) => nodes[step] === id).join(",");
    const size = 11 + 7 * text.length;
    return svg("g", {transform: `translate(${x - width / 2 + size / 2 - 7} ${y - height / 2 - 1})`},
      svg("rect", {x: -size / 2, y: -9, width: size, height: 18, rx: 9}), svg("text", {y: 4}, text));
  });
}
