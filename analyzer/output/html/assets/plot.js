// The plot of coverage against the number of tests.
"use strict";

const plotArea = {left: 48, right: 1080, top: 22, bottom: 250};

/**
 * About five round numbers from 0 to `most`.
 * @param {number} most
 */
function ticksUpTo(most) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(most / 5, 1)));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude * 8 >= most) ?? 10);
  return Array.from({length: Math.floor(most / step) + 1}, (_, index) => index * step);
}

/**
 * @param {Pruning} pruning
 * @param {Criterion} criterion
 */
function plotOf(pruning, {name, counts}) {
  const {left, right, top, bottom} = plotArea;
  const wanted = Math.max(counts[0] + counts[3], 1);
  const total = pruning.tests.length;
  const kept = pruning.tests.filter(([, isKept]) => isKept).length;
  /** @param {number} tests */
  const x = (tests) => left + (right - left) * tests / total;
  /** @param {number} covered */
  const y = (covered) => bottom - (bottom - top) * covered / wanted;
  /** @param {[number, number][]} points */
  const stairs = (points) =>
    `M${left} ${bottom}${points.map(([tests, covered]) => `H${x(tests)}V${y(covered)}`).join("")}H${right}`;
  const most = pruning.bestFirst[pruning.bestFirst.length - 1]?.[1] ?? 0;
  const reached = `${counted(kept, "test")}: ${percentOf([most, 0, 0, wanted - most])}`;
  const isLeft = kept < total * 0.8;
  /** @type {(className: string, text: string) => Child} */
  const legend = (className, text) => html("span", {},
    svg("svg", {width: 28, height: 8, "aria-hidden": true}, svg("path", {class: className, d: "M0 4H28"})), text);
  return html("figure", {class: "plot"},
    html("figcaption", {}, html("h2", {}, `${name} coverage as tests are added`),
      legend("best", "kept tests, best first"), legend("named", "all tests, by name")),
    svg("svg", {viewBox: `0 0 ${right + 20} ${bottom + 42}`, role: "img", "aria-label": reached},
      [0, 25, 50, 75, 100].map((percent) => [
        svg("path", {class: "grid", d: `M${left} ${y(wanted * percent / 100)}H${right}`}),
        svg("text", {x: left - 8, y: y(wanted * percent / 100) + 4, "text-anchor": "end"}, `${percent}%`)]),
      ticksUpTo(total).map((tests) =>
        svg("text", {x: x(tests), y: bottom + 18, "text-anchor": "middle"}, figure(tests))),
      svg("text", {x: (left + right) / 2, y: bottom + 38, "text-anchor": "middle"}, "tests"),
      svg("path", {class: "named", d: stairs(pruning.byName)}),
      svg("path", {class: "best", d: stairs(pruning.bestFirst)}),
      svg("circle", {cx: x(kept), cy: y(most), r: 5}),
      svg("text", {
        class: "reached", x: x(kept), y: y(most) - 10, "text-anchor": isLeft ? "start" : "end",
      }, reached)));
}
