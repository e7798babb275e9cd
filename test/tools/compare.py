#!/usr/bin/env python3
"""Compares a covpath JSON report of a real project with a second opinion.

Usage: compare.py graphs REPORT REPORT   functions in both have one graph
       compare.py llvm-cov REPORT EXPORT the outcomes covered are the same

Make each REPORT with `--criterion edge --format json`, and EXPORT with
`llvm-cov export`. It prints each difference, then a count.
"""

import functools
import json
import linecache
import os
import re
import sys
from collections import Counter, defaultdict
from typing import Any, Optional

Json = dict[str, Any]
Place = tuple[str, int, int]
EXPANSION = 1  # A kind of region in llvm-cov's export.


@functools.cache
def real_path(path: str) -> str:
    return os.path.realpath(path)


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


def our_branches(report: Json) -> dict[Place, list[set[str]]]:
    """The outcomes covered at each two-way decision, by place."""
    found: dict[Place, dict[tuple[int, ...], set[str]]] = defaultdict(dict)
    for function in report["functions"]:
        covered = {tuple(entry["path"]) for entry in function["requirements"]
                   if entry["status"] == "covered"}
        ranks: dict[Place, list[int]] = defaultdict(list)
        for edge, outcome in zip(function["edges"], function["outcomes"]):
            if outcome not in ("true", "false"):
                continue
            node = function["nodes"][edge[0]]
            place = (os.path.join(report["root"],
                                  node.get("file", function["file"])),
                     node["condition_line"], node["condition_column"])
            if edge[0] not in ranks[place]:
                ranks[place].append(edge[0])
            taken = found[place].setdefault((len(ranks[place]),), set())
            taken |= {outcome} if tuple(edge) in covered else set()
    return {place: list(each.values()) for place, each in found.items()}


def their_branches(export: Json) -> dict[Place, list[set[str]]]:
    """Likewise. A branch in a macro has the place where the macro is used."""
    found: dict[Place, dict[tuple[int, ...], set[str]]] = defaultdict(dict)
    for function in export["data"][0]["functions"]:
        uses = {region[6]: region for region in function["regions"]
                if region[7] == EXPANSION}
        for branch in function["branches"]:
            start, file = branch[0:2], branch[6]
            while file in uses:
                start, file = uses[file][0:2], uses[file][5]
            place = (real_path(function["filenames"][file]),
                     start[0], start[1])
            taken = found[place].setdefault((*branch[0:4], branch[6]), set())
            taken |= {outcome for outcome, count
                      in zip(("true", "false"), branch[4:6]) if count}
    return {place: list(each.values()) for place, each in found.items()}


def label_lines(path: str, line: int) -> dict[int, str]:
    """The labels of the switch on `line`, by line. Its own line stands for a
    default that is not written."""
    labels, depth, nested = {line: "default"}, 0, 0
    for number, text in enumerate(linecache.getlines(path)[line - 1:], line):
        text = re.sub(r"//.*|'\\?[{}]'", lambda m: m[0].translate(
            {ord("{"): "(", ord("}"): ")"}), text)
        label = re.match(r"\s*(?:case (.+?)|(default))(?<!:):(?!:)", text)
        if label and not nested:
            labels[number] = label[1] or label[2]
        if number > line and not nested and re.match(r"\s*switch\b", text):
            nested = depth
        depth += text.count("{") - text.count("}")
        if "}" in text and depth <= nested:
            if not nested:
                break
            nested = 0
    return labels


def compare_switches(report: Json, theirs: dict[Place, list[set[str]]],
                     tally: Counter[str]) -> None:
    """llvm-cov has a branch for each label, and covpath an edge for each
    target. So as many edges ran as targets of the labels that ran."""
    ran = {place[:2] for place, branches in theirs.items()
           if "true" in branches[0]}
    edges: dict[tuple[str, int], dict[str, bool]] = defaultdict(dict)
    for function in report["functions"]:
        path = os.path.join(report["root"], function["file"])
        covered = [entry["path"] for entry in function["requirements"]
                   if entry["status"] == "covered"]
        for edge, outcome in zip(function["edges"], function["outcomes"]):
            if outcome and outcome.startswith(("case", "default")):
                line = function["nodes"][edge[0]]["condition_line"]
                taken = edges[path, line]
                taken[outcome] = taken.get(outcome, False) or edge in covered
    for (path, line), taken in sorted(edges.items()):
        names = {name.translate({ord("("): "{", ord(")"): "}"})
                 for number, name in label_lines(path, line).items()
                 if (path, number) in ran}
        for outcome, is_covered in taken.items():
            ours = set(outcome.removeprefix("case ").split(", "))
            if not ours & set(label_lines(path, line).values()):
                verdict = "switch edges not matched by name"
            elif is_covered == bool(ours & names):
                verdict = "switch edges agree"
            else:
                verdict = "switch edges differ"
                print(f"{path}:{line}: {verdict}: {outcome}: {is_covered}",
                      sorted(names))
            tally[verdict] += 1


def our_place(ours: dict[Place, Any], place: Place) -> Optional[Place]:
    """covpath leaves out parentheses round a condition, and starts a
    declaration or a range-for at its type."""
    path, line, column = place
    before = linecache.getline(path, line)[:column - 1]
    text = linecache.getline(path, line)[column - 1:]
    columns = list(range(column, column + len(text) - len(text.lstrip("( "))))
    columns.append(column + len(columns))
    if re.match(r":|\w+ = ", text):
        columns.append(before.find("(") + 2)
    return next((found for column in columns
                 if (found := (path, line, column)) in ours), None)


def compare_with_llvm_cov(report: Json, export: Json) -> int:
    ours, theirs = our_branches(report), their_branches(export)
    files = {os.path.join(report["root"], function["file"])
             for function in report["functions"]}
    tally: Counter[str] = Counter()
    matched = set()
    for (path, line, column), expected in sorted(theirs.items()):
        text = linecache.getline(path, line).strip()
        if path not in files or re.match(r"(case|default|switch)\b", text):
            continue
        place = our_place(ours, (path, line, column))
        matched.add(place)
        if not place:
            verdict = "only in llvm-cov"
        elif (Counter(frozenset(one) for one in ours[place])
              == Counter(frozenset(one) for one in expected)):
            verdict = "agree"
        else:
            verdict = "differ"
        if verdict != "agree":
            print(f"{path}:{line}:{column}: {verdict}: {text}: {expected}",
                  ours[place] if place else "")
        tally[verdict] += 1
    for path, line, column in sorted(ours.keys() - matched):
        text = linecache.getline(path, line).strip()
        print(f"{path}:{line}:{column}: only in covpath: {text}")
        tally["only in covpath"] += 1
    compare_switches(report, theirs, tally)
    # llvm-cov's own summary takes a function's best instantiation instead.
    outcomes = [len(taken) for place, branches in theirs.items()
                if place[0] in files for taken in branches]
    print(f"llvm-cov, with instantiations joined: {sum(outcomes)} of "
          f"{2 * len(outcomes)} outcomes")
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
