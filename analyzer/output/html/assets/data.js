// Loads the report's data, piece by piece, and decodes it.
"use strict";

/** @type {Map<string, Promise<any>>} */
const pieces = new Map();
/** @type {Map<string, (value: any) => void>} */
const receivers = new Map();

/** In the order of the analyzer's `WhyOpen`, then of its `Need`, and then for what is not known. */
const whyOpenTexts = [
  "No proof was attempted, so it may be infeasible.",
  "The prover found nothing that rules it out.",
  "The prover gave up on it, so it may be infeasible.",
  "The function is too big for the prover, so it may be infeasible.",
  "The prover does not support this code, so it may be infeasible.",
  "The prover failed on it, so it may be infeasible.",
  "It runs only if an allocation fails.",
  "It runs only if input or output fails.",
  "A long test that entered its nodes dropped its repeats. `COVPATH_ORDER=full` keeps them.",
];

/**
 * Each data file calls this.
 * @param {string} name
 * @param {unknown} value
 */
function receive(name, value) {
  receivers.get(name)?.(value);
}

/**
 * @param {string} name
 * @returns {Promise<any>}
 */
function load(name) {
  const file = `covpath-files/${name}.data.js`;
  const piece = pieces.get(name) ?? new Promise((resolve, reject) => {
    receivers.set(name, resolve);
    const fail = () => reject(new Error(`${file} is missing or damaged. Write the report again.`));
    document.head.append(html("script", {src: file, charset: "utf-8", error: fail, load: fail}));
  });
  pieces.set(name, piece);
  return piece;
}

/**
 * @param {string} prefix
 * @param {Address} address
 */
async function loadAt(prefix, [chunk, index]) {
  return (await load(`${prefix}-${chunk}`))[index];
}

/** @param {TestRuns} runs */
function testsIn(runs) {
  const tests = [];
  for (let index = 0, next = 0; index < runs.length; index += 2) {
    next += runs[index];
    for (const end = next + runs[index + 1]; next < end; ++next) {
      tests.push(next);
    }
  }
  return tests;
}

/**
 * @param {TestRuns} runs
 * @param {number} test
 */
function holdsTest(runs, test) {
  let end = 0;
  return runs.findIndex((length) => (end += length) > test) % 2 === 1;
}

/**
 * @param {FunctionSummary} summary
 * @param {number} criterion
 * @param {GraphNode[]} [nodes] Without them, a long path has no line and is named by its nodes.
 * @returns {Promise<{list: Requirement[], stored: StoredRequirements}>}
 */
async function loadRequirements(summary, criterion, nodes = []) {
  /** @type {StoredRequirements} */
  const stored = await loadAt(`requirements-${criterion}`, summary.requirements[criterion]);
  /** @type {number[]} */
  let path = [];
  const list = stored.list.map(([code, detail, shared, rest, line, text, pair, part]) => {
    const status = statuses[code];
    path = path.slice(0, shared).concat(rest);
    return {
      key: (part ? ["d", part[0], part[1], part[3]] : [...path, ...pair ?? []]).join("-"),
      status, path, pair: pair ?? undefined, part,
      line: line ?? nodes[path[0]]?.line ?? 0,
      text: text ?? path.map((node) => nodes[node]?.line || `n${node}`).join(" → "),
      tests: status === "covered" ? stored.testSets[detail] : [],
      isUnknown: status === "open" && detail === whyOpenTexts.length - 1,
      reason: status === "open" ? whyOpenTexts[detail] : stored.reasons[detail],
    };
  });
  return {list, stored};
}
