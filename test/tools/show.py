#!/usr/bin/env python3
"""Prints covpath's JSON, read from standard input, in forms fit for FileCheck.

Usage: show.py VIEW...

  graphs  NAME: 0(CONDITION)>1,2 1>2 2.   with `.` for exits, `^` for handlers
  starts  NAME: the line of each node
  open    NAME: its open paths, or `complete`; then its excluded ones
  covered NAME: its covered paths
  sizes   NAME: its nodes, edges, requirements and covered requirements
  pairs   NAME: each def-use pair as VARIABLE:LINE>LINE, with the sign below
  lines   NAME: each line, with + if covered, - if open and x if excluded;
          ! is for infeasible
  decisions NAME: each decision's conditions, and its vectors with that sign
  tests   each test, with its program and how many requirements it covers
  outcomes each test, with its outcome and how many requirements it covers
  dead    the lines on which dead code starts
  proofs  FILE:LINE SCOPE: REASON, for each piece of dead code
  pending the functions that the prover has still to try
  facts   the fields that concern the whole report
  calls   the calls of a trace, with a dot for each level of depth
"""

import json
import sys
from typing import Any, Callable, Iterator

Json = dict[str, Any]


def path_text(path: list[int]) -> str:
    return "-".join(map(str, path))


def graph(function: Json) -> str:
    words = []
    for node in function["nodes"]:
        ways = [(outcome, target) for (source, target), outcome
                in zip(function["edges"], function["outcomes"])
                if source == node["id"]]
        word = "^" * (node["id"] != 0 and "entry" in node) + str(node["id"])
        if len(ways) > 1:
            word += f"({node['condition'] or ''})"
        if {outcome for outcome, _ in ways} <= {"true", "false", None}:
            ways.sort(key=lambda way: str(way[0]) != "true")
            targets = [str(target) for _, target in ways]
        else:
            targets = [f"{target}[{outcome}]" for outcome, target in ways]
        words.append(word + (">" + ",".join(targets) if ways else "."))
    return " ".join(words)


def paths(function: Json, status: str) -> str:
    return " ".join(path_text(requirement["path"])
                    for requirement in function["requirements"]
                    if requirement["status"] == status)


def open_paths(function: Json) -> str:
    excluded = paths(function, "excluded")
    return (paths(function, "open") or "complete") + (
        f"; excluded {excluded}" if excluded else "")


def sizes(function: Json) -> str:
    totals = function["totals"]
    return (f"{len(function['nodes'])} nodes, {len(function['edges'])} edges, "
            f"{totals['requirements']} requirements, "
            f"{totals['covered']} covered")


SIGNS = {"covered": "+", "open": "-", "excluded": "x", "infeasible": "!"}
FUNCTION_VIEWS: dict[str, Callable[[Json], str]] = {
    "graphs": graph,
    "starts": lambda f: " ".join(str(node["line"]) for node in f["nodes"]),
    "open": open_paths,
    "covered": lambda f: paths(f, "covered") or "none",
    "sizes": sizes,
    "pairs": lambda f: " ".join(
        [f"{one['variable']}:{one['definition']['line']}>{one['use']['line']}"
         f"{SIGNS[one['status']]}" for one in f["requirements"]]
        + [f"({name})" for name in f["untracked_variables"]]) or "none",
    "decisions": lambda f: "; ".join(
        f"[{', '.join(one['condition'] for one in decision['conditions'])}] "
        + " ".join(one["vector"] + SIGNS[one["status"]]
                   for one in decision["vectors"])
        for decision in f["decisions"]),
    "lines": lambda f: " ".join(f"{line['line']}{SIGNS[line['status']]}"
                                for line in f["lines"]),
}


def whole_view(view: str, data: Json) -> Iterator[str]:
    if view == "tests":
        for test in data["tests"]:
            yield (f"test {json.dumps(test['name'])} of {test['program']}: "
                   f"{test['covered']}" + " stale" * test["stale"])
    elif view == "outcomes":
        for test in data["tests"]:
            yield f"{test['name']}: {test['outcome']} {test['covered']}"
    elif view == "mutants":
        for mutant in data["mutants"]:
            killers = ", ".join(mutant["killed_by"])
            yield (f"{mutant['line']}: {mutant['description']}: "
                   + mutant["status"] + f" by {killers}" * bool(killers)
                   + f", {mutant.get('reason')}" * ("reason" in mutant))
    elif view == "switches":
        for mutant in data["mutants"]:
            yield f"{mutant['description']}: {mutant['switch']}"
    elif view == "dead":
        yield from map(str, sorted({
            dead["line"] for function in data["functions"]
            for dead in function["dead_code"]}))
    elif view == "proofs":
        for function in data["functions"]:
            for dead in function["dead_code"]:
                yield (f"{function['file']}:{dead['line']} {dead['scope']}: "
                       + dead["reason"])
    elif view == "pending":
        for function in data["functions"]:
            if any(one.get("why_open") == "not-attempted"
                   for one in function["requirements"]):
                yield function["name"]
    elif view == "facts":
        yield f"exact: {data['exact']}"
        yield "totals: " + json.dumps(data["totals"])
        yield "files: " + " ".join(
            sorted({function["file"] for function in data["functions"]}))
        for skipped in data["skipped"]:
            yield f"skipped {skipped['name']}: {skipped['reason']}"
    elif view == "calls":
        yield f"complete: {data['complete']}"
        for call in data["calls"]:
            yield (f"t{call['thread']} {'.' * call['depth']}"
                   f"{call['function']} {path_text(call['path'])}"
                   + " resumed" * ("resumed" in call))
    else:
        raise SystemExit(f"show.py: no view {view}")


def main() -> None:
    data = json.load(sys.stdin)
    views = sys.argv[1:]
    for view in views:
        if view not in FUNCTION_VIEWS:
            for line in whole_view(view, data):
                print(line)
    chosen = [FUNCTION_VIEWS[view] for view in views if view in FUNCTION_VIEWS]
    for function in data["functions"] if chosen else []:
        print(f"{function['name']}:",
              " | ".join(view(function) for view in chosen))


if __name__ == "__main__":
    main()
