#!/usr/bin/env python3
"""Compares a covpath JSON report of a real project with a second opinion.

Usage: compare.py graphs REPORT REPORT   functions in both have one graph
       compare.py llvm-cov REPORT EXPORT the outcomes covered are the same

Make each REPORT with `--criterion edge --format json`, and EXPORT with
`llvm-cov export`. It prints each difference, then a count.
"""

import json
import os
import sys
from collections import Counter, defaultdict
from typing import Any, Iterator

Json = dict[str, Any]
Position = tuple[int, int]


def shapes(report: Json) -> dict[tuple[str, int, str], str]:
    return {(function["file"], function["line"], name):
            json.dumps([function["edges"], function["outcomes"],
                        [[node["line"], node["condition"]]
                         for node in function["nodes"]]])
            for function in report["functions"]
            for name in function["instances"]}


def compare_graphs(first: Json, second: Json) -> int:
    a, b = shapes(first), shapes(second)
    different = [key for key in a if key in b and a[key] != b[key]]
    for key in different:
        print(*key, a[key], b[key], sep="\n  ")
    print(f"{len(a.keys() & b.keys())} functions in both, "
          f"{len(different)} differ")
    return len(different)


def our_branches(report: Json) -> dict[str, dict[Position, set[str]]]:
    """The outcomes covered at each two-way decision, by file and place."""
    found: dict[str, dict[Position, set[str]]] = defaultdict(dict)
    for function in report["functions"]:
        covered = {tuple(entry["path"]) for entry in function["requirements"]
                   if entry["status"] == "covered"}
        for edge, outcome in zip(function["edges"], function["outcomes"]):
            node = function["nodes"][edge[0]]
            if outcome in ("true", "false"):
                path = os.path.join(report["root"],
                                    node.get("file", function["file"]))
                taken = found[path].setdefault(
                    (node["condition_line"], node["condition_column"]), set())
                if tuple(edge) in covered:
                    taken.add(outcome)
    return found


def their_branches(export: Json) -> Iterator[
        tuple[str, Position, Position, set[str]]]:
    """Those outside macros, with the copies of each added up."""
    found: dict[tuple[str, Position, Position], set[str]] = defaultdict(set)
    for function in export["data"][0]["functions"]:
        path = os.path.realpath(function["filenames"][0])
        for branch in function["branches"]:
            if branch[6] == 0:
                taken = found[path, tuple(branch[0:2]), tuple(branch[2:4])]
                taken |= {outcome for outcome, count
                          in zip(("true", "false"), branch[4:6]) if count}
    for (path, start, end), taken in sorted(found.items()):
        yield path, start, end, taken


def compare_with_llvm_cov(report: Json, export: Json) -> int:
    ours = our_branches(report)
    files = {os.path.join(report["root"], function["file"])
             for function in report["functions"]}
    tally: Counter[str] = Counter()
    for path, start, end, taken in their_branches(export):
        if path not in files:
            continue
        with open(path, errors="replace") as source:
            line = source.readlines()[start[0] - 1]
        text = line[start[1] - 1:].strip()
        # Clang may place a test at the keyword or operator before its operand.
        places = [place for place in ours[path] if start <= place < end] or [
            place for place in ours[path]
            if (start[0] - 1, 0) <= place < start][-1:]
        if text.startswith(("case", "default")) or "switch" in line:
            verdict = "switch labels"
        elif any(ours[path][place] == taken for place in places):
            verdict = "agree"
        else:
            verdict = "differ" if places else "only in llvm-cov"
            print(f"{path}:{start[0]}: {verdict}: {text}: {sorted(taken)}",
                  *(sorted(ours[path][place]) for place in places))
        tally[verdict] += 1
    print(dict(tally))
    return tally["differ"]


def main() -> int:
    if len(sys.argv) != 4 or sys.argv[1] not in ("graphs", "llvm-cov"):
        raise SystemExit(__doc__)
    with open(sys.argv[2]) as first, open(sys.argv[3]) as second:
        compare = (compare_graphs if sys.argv[1] == "graphs"
                   else compare_with_llvm_cov)
        return 1 if compare(json.load(first), json.load(second)) else 0


if __name__ == "__main__":
    sys.exit(main())
