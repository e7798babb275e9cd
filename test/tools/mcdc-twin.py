#!/usr/bin/env python3
"""Checks both kinds of MC/DC, with their proofs, on random decisions.

Usage: mcdc-twin.py SEED COUNT COMPILER [FLAG]...

The twin works from each decision's syntax tree and tries every input, so it
shares nothing with covpath, which works from the compiled branches.
"""

import itertools
import json
import random
import shutil
import subprocess
import sys
from typing import Any, NamedTuple, Union

Tree = Union[int, tuple[Any, ...]]  # A condition's position, or an operator.
Values = dict[int, bool]  # Of the conditions that were evaluated.
INPUTS = [(x, y) for x in range(8) for y in range(8)]
PLACES = ["if ({}) return 1; return 0;",
          "return {};",
          "int r = {}; return r;",
          "return same({});",
          "return ({}) ? x : y + 1;",
          "return ({}) ? 4 : 5;",
          "while ({}) return 1; return 0;",
          "for (int n = 0; {}; ++n) return n; return 2;",
          "if (__builtin_expect(!!({}), 0)) return 1; return 0;",
          "CHECK({}); return 0;"]
HEAD = """#include <stdlib.h>
#define CHECK(c) do { if (!(c)) return 3; } while (0)
static int same(int value) { return value; }
"""
MAIN = """
int main(int count, char **words) {
  static int (*const all[])(unsigned, unsigned) = {%s};
  for (int at = 1; at + 2 < count; at += 3)
    all[atoi(words[at])](atoi(words[at + 1]), atoi(words[at + 2]));
  return 0;
}
"""


class Sample(NamedTuple):
    tree: Tree
    conditions: list[str]  # Each reads alike in C and in Python.
    source: str


def random_tree(dice: random.Random, positions: range) -> Tree:
    if len(positions) == 1:
        return positions[0]
    cut = dice.randrange(1, len(positions))
    tree = (dice.choice(["&&", "||"]), random_tree(dice, positions[:cut]),
            random_tree(dice, positions[cut:]))
    return ("!", tree) if dice.random() < 0.15 else tree


def spell(tree: Tree, texts: list[str]) -> str:
    if isinstance(tree, int):
        return texts[tree]
    if tree[0] == "!":
        return "!" + spell(tree[1], texts)
    return f"({spell(tree[1], texts)} {tree[0]} {spell(tree[2], texts)})"


def random_sample(dice: random.Random, name: str) -> Sample:
    count = dice.choice([2, 2, 3, 3, 4, 4, 5, 6, 8, 11])
    conditions = [dice.choice(["{} < {}", "{} > {}", "{} == {}", "{} != {}",
                               "({} & {}) != 0"])
                  .format(dice.choice(["x", "y", "(x ^ y)"]),
                          dice.randrange(1, 7)) for _ in range(count)]
    # A call ends a step, so a vector can span several.
    texts = [f"same({text})" if dice.random() < 0.3 else text
             for text in conditions]
    tree = random_tree(dice, range(count))
    body = dice.choice(PLACES).format(spell(tree, texts))
    return Sample(tree, conditions, f"int {name}(unsigned x, unsigned y) {{\n"
                  f"  x &= 7; y &= 7;\n  {body}\n}}\n")


def evaluate(tree: Tree, truth: list[bool],
             seen: Values) -> tuple[bool, set[int]]:
    """The value, and the conditions that no later operand masks."""
    if isinstance(tree, int):
        seen[tree] = truth[tree]
        return truth[tree], {tree}
    left, deciding = evaluate(tree[1], truth, seen)
    if tree[0] == "!":
        return not left, deciding
    if left == (tree[0] == "||"):
        return left, deciding
    right, more = evaluate(tree[2], truth, seen)
    return right, more | deciding if right == left else more


def shown(sample: Sample, inputs: list[tuple[int, int]],
          criterion: str) -> set[tuple[int, Any]]:
    runs = []
    for x, y in inputs:
        seen: Values = {}
        truth = [eval(text, {"x": x, "y": y}) for text in sample.conditions]
        runs.append((*evaluate(sample.tree, truth, seen), seen))
    if criterion == "mcdc":
        return {(at, seen[at]) for _, deciding, seen in runs
                for at in deciding}
    found: set[tuple[int, Any]] = set()
    for (result, _, a), (other, _, b) in itertools.combinations(runs, 2):
        differing = [at for at in a if at in b and a[at] != b[at]]
        if result != other and len(differing) == 1:
            found.add((differing[0], None))
    return found


def check(sample: Sample, tried: list[tuple[int, int]], criterion: str,
          function: Any) -> list[str]:
    covered, possible = (shown(sample, inputs, criterion)
                         for inputs in (tried, INPUTS))
    outcomes: list[Any] = [True, False] if criterion == "mcdc" else [None]
    wanted = {key: "covered" if key in covered
              else "open" if key in possible else "infeasible"
              for key in itertools.product(range(len(sample.conditions)),
                                           outcomes)}
    found = {(one["position"], one.get("outcome")): one["status"]
             for one in function["requirements"]}
    if found != wanted or len(function["decisions"]) != 1:
        sys.exit(f"{criterion}: {sample.source}with {tried}\n"
                 f"wanted {wanted}\nfound  {found}")
    return list(found.values())


def main() -> None:
    dice = random.Random(int(sys.argv[1]))
    samples = {f"f{index}": random_sample(dice, f"f{index}")
               for index in range(int(sys.argv[2]))}
    with open("twin.c", "w", encoding="ascii") as file:
        file.write(HEAD + "".join(one.source for one in samples.values())
                   + MAIN % ", ".join(samples))
    subprocess.run([*sys.argv[3:], "-w", "twin.c", "-o", "twin"], check=True)
    shutil.rmtree("covpath-out", ignore_errors=True)
    tried = {name: dice.sample(INPUTS, dice.choice([1, 3, 6, 20]))
             for name in samples}
    for half in (0, 1):
        subprocess.run(["./twin", *(
            str(word) for name, inputs in tried.items()
            for x, y in inputs[half::2] for word in (name[1:], x, y))],
            check=True)
    for criterion in ("mcdc", "mcdc-unique"):
        report = json.loads(subprocess.run(
            ["covpath", "report", "--criterion", criterion, "--function", "f*",
             "--prove-budget", "1000", "--format", "json"], check=True,
            stdout=subprocess.PIPE).stdout)
        functions = {one["name"].split("(")[0]: one
                     for one in report["functions"]}
        statuses = [status for name, sample in samples.items() for status
                    in check(sample, tried[name], criterion, functions[name])]
        print(f"{criterion} agrees:", ", ".join(
            f"{statuses.count(status)} {status}"
            for status in ("covered", "open", "infeasible")))


if __name__ == "__main__":
    main()
