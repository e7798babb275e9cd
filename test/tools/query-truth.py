#!/usr/bin/env python3
"""Checks `covpath query` against the truth, on random functions.

Each function has two arguments of 8 bits, or two `int`s that it folds into 8
bits, so that covpath cannot try them all. A twin of it logs each line that it
runs, and tries all 65,536 inputs. That gives, for each random query, the
outcomes that the satisfying calls take, and which of some recorded tests
satisfy it. Any wrong answer fails, and so do more than 2% unknown ones.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

TESTS = 12
JUDGE = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static struct { int line, outcome; unsigned long held; } events[100000];
static int count, open_event;
static char taken[4096], ever[QUERIES][4096];
static void run(int line, unsigned long held) {
  open_event = count++;
  events[open_event].line = line;
  events[open_event].outcome = -1;
  events[open_event].held = held;
}
static int outcome(int value) { return events[open_event].outcome = !!value; }
static int atom(int id, int truth) {
  taken[2 * id + !!truth] = 1;
  return truth;
}
static int visits(int point, int event) {
  return events[event].line == points[point].line &&
         (points[point].outcome < 0 ||
          points[point].outcome == events[event].outcome) &&
         (events[event].held >> point & 1);
}
static int satisfies(int query) {
  for (int point = 0, next = 0; point < POINTS; point++) {
    int seen = 0, after = -1;
    for (int at = 0; points[point].query == query && at < count; at++)
      if (visits(point, at) && ++seen && at >= next && after < 0)
        after = at + 1;
    if (points[point].query != query)
      continue;
    if (seen < points[point].least || seen > points[point].most)
      return 0;
    if (ordered[query] && points[point].least > 0 && (next = after) < 0)
      return 0;
  }
  return 1;
}
CODE
int main(int argc, char **argv) {
  for (int input = 0; input < (argc > 1 ? 1 : 65536); input++) {
    count = 0;
    memset(taken, 0, ATOMS);
    subject(argc > 1 ? atoi(argv[1]) : input >> 8,
            argc > 1 ? atoi(argv[2]) : input);
    taken[0] = 1;
    for (int query = 0; query < QUERIES; query++)
      for (int id = satisfies(query) ? ATOMS : 0; id-- > 0;)
        ever[query][id] |= taken[id];
  }
  for (int query = 0; query < QUERIES; query++, puts(""))
    for (int id = 0; id < ATOMS; id++)
      if (ever[query][id])
        printf("%d ", id);
}
"""


@dataclass
class Line:
    text: str
    twin: str  # `@` stands for the call that logs a run of the line.
    names: list[str]  # In scope. None, if no point can lie on it.
    decides: bool = False
    is_for: bool = False


@dataclass
class Point:
    line: int
    outcome: Optional[bool]
    least: int
    most: Optional[int]
    condition: str

    def __str__(self) -> str:
        outcome = {None: "", True: " true", False: " false"}[self.outcome]
        count = (f" x{self.least}" if self.least == self.most else
                 f" x{self.least}..{'' if self.most is None else self.most}")
        return (f"{self.line}{outcome}{'' if count == ' x1..' else count}"
                f"{self.condition and ' if ' + self.condition}")


@dataclass
class Program:
    dice: random.Random
    lines: list[Line] = field(default_factory=list)
    # For a line's decisions in order, the twin's number for each outcome.
    outcomes: dict[int, list[dict[str, int]]] = field(default_factory=dict)
    atoms: int = 1

    def value(self, names: list[str]) -> str:
        one, other = self.dice.choices(names, k=2)
        number = self.dice.randint(1, 9)
        return self.dice.choice([
            one, one, one, f"{one} + {other}", f"{one} - {number}",
            f"({one} & {number})", f"{one} % {number + 1}",
            f"({one} ^ {other})", f"{one} * {number}", f"{one} / {number}"])

    def comparison(self, names: list[str]) -> str:
        sign = self.dice.choice(["<", "<=", ">", ">=", "==", "!="])
        right = self.dice.choice([0, 1, 2, 3, 5, self.dice.randint(-20, 120),
                                  self.dice.choice(names)])
        return f"{self.value(names)} {sign} {right}"

    def atom(self, text: str) -> tuple[str, str]:
        self.atoms += 1
        self.outcomes.setdefault(len(self.lines) + 1, []).append(
            {"false": 2 * self.atoms, "true": 2 * self.atoms + 1})
        return text, f"atom({self.atoms}, {text})"

    def condition(self, names: list[str], depth: int = 0) -> tuple[str, str]:
        if depth == 2 or self.dice.random() < 0.65:
            return self.atom(self.comparison(names))
        form = self.dice.choice(["({} && {})", "({} || {})", "!({} && {})",
                                 "!({} || {})"])
        left, right = (self.condition(names, depth + 1) for _ in range(2))
        return (form.format(left[0], right[0]), form.format(left[1], right[1]))

    def add(self, text: str, names: Optional[list[str]] = None) -> None:
        self.lines.append(Line(text, f"@; {text}" if names else text,
                               names or []))

    def head(self, form: str, test: tuple[str, str], names: list[str]) -> None:
        self.lines.append(Line(form.format(test[0]),
                               form.format(f"(@, outcome({test[1]}))"), names,
                               True, form.startswith("for")))

    def loop(self, names: list[str], depth: int) -> None:
        own = f"i{len(self.lines)}"
        bound = self.dice.choice([
            f"({self.dice.choice('ab')} & 7)", "3",
            f"{self.dice.choice('ab')} % 5", "a" if depth == 0 else "2"])
        inner = [*names, own]
        kind = self.dice.choice(["for", "for", "while", "do"])
        if kind == "for":
            self.head(f"for (int {own} = 0; {{}}; {own}++) {{{{",
                      self.atom(f"{own} < {bound}"), inner)
        else:
            self.add(f"int {own} = {bound};", names)
            if kind == "while":
                self.head("while ({}) {{", self.atom(f"{own} > 0"), inner)
            else:
                self.add("do {")
            self.add(self.dice.choice([f"{own}--;", f"{own} /= 2;"]), inner)
        self.block(inner, depth + 1, ["break;", "continue;"])
        if kind == "do":
            self.head("}} while ({});", self.atom(f"{own} > 0"), inner)
        else:
            self.add("}")

    def switch(self, names: list[str], depth: int) -> None:
        value = f"{self.dice.choice(names)} & 3"
        self.atoms += 2
        first = 2 * self.atoms - 2
        self.outcomes[len(self.lines) + 1] = [
            {"case 0": first, "case 1": first + 1, "default": first + 2}]
        self.lines.append(Line(
            f"switch ({value}) {{",
            f"@; taken[{first} + (({value}) > 2 ? 2 : {value})] = 1; "
            f"switch ({value}) {{", names))
        for label in ["case 0:", "case 1:", "default:"]:
            self.add(label + " {")
            self.add(f"x = ({self.value(names)}) & 63;", names)
            self.block(names, depth + 2, [])
            self.add("}")
            if self.dice.random() < 0.7:
                self.add("break;", names)
        self.add("}")

    def block(self, names: list[str], depth: int, jumps: list[str]) -> None:
        for _ in range(self.dice.randint(3, 5) if depth == 0 else
                       self.dice.randint(1, 2)):
            kind = self.dice.random() if depth < 3 else 1
            if kind < 0.42:
                self.head("if ({}) {{", self.condition(names), names)
                if self.dice.random() < 0.3:
                    self.add(self.dice.choice([*jumps, "return x;"]), names)
                else:
                    self.block(names, depth + 1, jumps)
                if self.dice.random() < 0.4:
                    self.add("} else {")
                    self.block(names, depth + 1, jumps)
                self.add("}")
            elif kind < 0.6 and depth < 2:
                self.loop(names, depth)
            elif kind < 0.65 and depth < 2:
                self.switch(names, depth)
            else:
                value = self.value(names)
                self.add(f"{self.dice.choice('xy')} = " + self.dice.choice([
                    f"helper({value}) & 31;", f"({value}) & 63;",
                    f"({value}) % 7;"]), names)

    def write(self, is_wide: bool) -> None:
        self.add("int helper(int v) {")
        self.head("if ({}) {{", self.condition(["v"]), ["v"])
        self.add("return v & 15;", ["v"])
        self.add("}")
        self.add("return 3;", ["v"])
        self.add("}")
        if is_wide:
            self.add("int subject(int p, int q) {")
            self.add("unsigned char a = p ^ p >> 24;"
                     " signed char b = q ^ q >> 24;")
        else:
            self.add("int subject(unsigned char a, signed char b) {")
        self.add("int x = 0, y = 1;", ["a", "b"])
        self.block(["a", "b", "x", "y"], 0, [])
        self.add("return x + y;", ["a", "b", "x", "y"])
        self.add("}")

    def point(self) -> Point:
        number, line = self.dice.choice([
            one for one in enumerate(self.lines, 1) if one[1].names])
        decides = line.is_for or line.decides and self.dice.random() < 0.8
        least, most = self.dice.choice([
            (1, None), (1, None), (1, None), (1, None), (0, 0), (0, 0), (1, 1),
            (2, 2), (3, 3), (2, None), (1, 3), (0, 2)])
        return Point(number, self.dice.random() < 0.5 if decides else None,
                     least, most, self.comparison(line.names)
                     if self.dice.random() < 0.25 else "")


def twin_of(program: Program, queries: list[tuple[list[Point], bool]]) -> str:
    points = [(number, point) for number, (own, _) in enumerate(queries)
              for point in own]
    code = ""
    for number, line in enumerate(program.lines, 1):
        held = "".join(f" | (unsigned long)({point.condition or 1}) << {bit}"
                       for bit, (_, point) in enumerate(points)
                       if point.line == number)
        code += line.twin.replace("@", f"run({number}, 0{held})") + "\n"
    rows = "".join(
        f"{{{query}, {one.line}, {-1 if one.outcome is None else +one.outcome}"
        f", {one.least}, {10**6 if one.most is None else one.most}}},"
        for query, one in points)
    return (f"enum {{ QUERIES = {len(queries)}, POINTS = {len(points)}, "
            f"ATOMS = {2 * program.atoms + 4} }};\n"
            "static const struct { int query, line, outcome, least, most; } "
            f"points[] = {{{rows}}};\nstatic const int ordered[] = "
            f"{{{', '.join(str(+ordered) for _, ordered in queries)}}};"
            + JUDGE.replace("CODE", code))


def output(folder: Path, *command: Any, **variables: str) -> str:
    result = subprocess.run(list(map(str, command)), cwd=folder, text=True,
                            capture_output=True, check=False,
                            env=os.environ | variables)
    assert result.returncode == 0, (folder, command, result.stderr)
    assert "warning" not in result.stderr, (folder, command, result.stderr)
    return result.stdout


def edges_taken(program: Program, graph: Any, taken: set[int]) -> set[Any]:
    """Those of a decision are known, and the others follow."""
    numbers: dict[int, dict[str, int]] = {}
    for line, own in program.outcomes.items():
        nodes = sorted((node["condition_column"], node["id"])
                       for node in graph["nodes"]
                       if node.get("condition_line") == line)
        numbers.update(zip((node for _, node in nodes), own))
    found: set[Any] = set()
    reached = [0] if taken else []
    for node in reached:
        for (start, end), outcome in zip(graph["edges"], graph["outcomes"]):
            if start == node and (node not in numbers
                                  or numbers[node][outcome] in taken):
                found.add((node, end))
                reached += [] if end in reached else [end]
    return found


def check(seed: int, count: int) -> list[tuple[str, str]]:
    """Gives each answer's kind, and "right", "unknown" or "wrong"."""
    folder = Path(f"random-{seed}")
    folder.mkdir()
    program = Program(random.Random(seed))
    is_wide = seed % 3 == 0
    program.write(is_wide)
    dice = program.dice
    queries = [([program.point() for _ in range(dice.choice([1, 1, 2, 2, 3]))],
                dice.random() < 0.5) for _ in range(count)]
    (folder / "subject.c").write_text(
        "".join(line.text + "\n" for line in program.lines))
    (folder / "twin.c").write_text(twin_of(program, queries))
    (folder / "main.c").write_text(
        "int atoi(const char *), subject("
        + ("int, int" if is_wide else "unsigned char, signed char") + ");\n"
        "int main(int n, char **w) { subject(atoi(w[1]), atoi(w[2])); }\n")
    clang = os.environ.get("CLANG", "clang-19")
    output(folder, clang, "-w", "-O1", "twin.c", "-o", "twin")
    output(folder, clang, "-w", f"-O{seed % 2 * 2}",
           *output(folder, "covpath", "flags").split(), "subject.c", "main.c")

    def truth(*arguments: Any) -> list[set[int]]:
        return [set(map(int, line.split())) for line in
                output(folder, "./twin", *arguments).split("\n")]

    tests = {}
    for number in range(TESTS):
        arguments = [dice.randrange(256 >> number % 6), dice.randint(-9, 30)]
        output(folder, "./a.out", *arguments, COVPATH_TEST=f"t{number}")
        tests[f"t{number}"] = truth(*arguments)
    graph, = json.loads(output(folder, "covpath", "report", "--no-prove",
                               "--function=subject", "--format=json")
                        )["functions"]
    results = []
    for index, ((points, ordered), taken) in enumerate(zip(queries, truth())):
        words = [f"--at={point}" for point in points] + ["--ordered"] * ordered
        answer = json.loads(output(folder, "covpath", "query", "subject",
                                   "--format=json", *words))
        edges = edges_taken(program, graph, taken)
        satisfying = {name for name, own in tests.items() if own[index]}
        unchecked = {test["test"] for test in answer["unchecked_tests"]}
        claims = [("verdict", answer["verdict"], bool(taken)), *(
            ("edge", edge["status"], (edge["from"], edge["to"]) in edges)
            for edge in answer["edges"])]
        own = [(kind, "unknown" if claim == "unknown" else
                "right" if (claim == "possible") == fact else "wrong")
               for kind, claim, fact in claims]
        own.append(("tests", "right" if satisfying - unchecked
                    == set(answer["tests"]) else "wrong"))
        for witness in filter(lambda one: one["input"], answer["witnesses"]):
            path = witness["path"]
            ran = truth(*(value for _, value in
                          sorted(witness["input"].items())))[index]
            own.append(("witness", "right" if ran and set(zip(path, path[1:]))
                        == edges_taken(program, graph, ran) else "wrong"))
        for kind, result in sorted({one for one in own if one[1] != "right"}):
            print(f"{folder}: {own.count((kind, result))} {result} ({kind}) "
                  f"for {words}", file=sys.stderr)
        results += own + [(answer["verdict"] + " query", "right")]
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int)
    parser.add_argument("--queries", type=int, default=5, help="for each")
    options = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        results = [result for own in pool.map(
            lambda seed: check(seed, options.queries),
            range(options.first, options.last + 1)) for result in own]
    has_failed = False
    for kind in sorted({kind for kind, _ in results}):
        right, unknown, wrong = (results.count((kind, result)) for result in
                                 ("right", "unknown", "wrong"))
        print(f"{kind}: {right} right, {unknown} unknown, {wrong} wrong")
        has_failed |= wrong > 0 or unknown > 0.02 * (right + unknown)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
