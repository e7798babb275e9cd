#!/usr/bin/env python3
"""Compares covpath's def-use pairs with a brute-force twin.

Usage: def-use-twin.py FIRST_SEED COUNT

It writes random C functions, and with each a list of instructions that does
the same. Trying every way through the list gives the pairs, and running it
with the program's own random choices gives those that a test covers.
"""

import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass, field
from typing import Optional

Pair = tuple[str, int, int]  # A variable, and the lines of its two ends.
FUNCTIONS, TESTS, FUEL = 12, 6, 60

DRIVER = f"""#include <stdlib.h>
static unsigned state, fuel = {FUEL};
int f0(int, int);
void rest(void) {{}}
int pick(void) {{
  if (fuel-- == 0) exit(0);
  state = state * 1103515245 + 12345;
  return state >> 16 & 1;
}}
int main(int count, char **words) {{
  for (state = atoi(words[1]);; pick()) f0(1, 2);
}}
"""


@dataclass
class Step:
    kind: str  # use, set, end, pick, jump, call or return
    name: str = ""
    line: int = 0
    target: int = 0  # Of a jump, of a false pick, or the function to call.


@dataclass
class Function:
    line: int
    steps: list[Step] = field(default_factory=list)


@dataclass
class Loop:
    start: int
    known: int  # How many variables are in scope outside it.
    breaks: list[Step]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        # To pass an unset value to a call would let code vanish.
        self.lines = ["volatile int out; int pick(void); void rest(void);"]
        self.lines += [" ".join(
            f"int f{index}(int, int);" for index in range(FUNCTIONS))]
        self.functions: list[Function] = []
        self.locals = 0
        for index in range(FUNCTIONS):
            self.lines.append(f"int f{index}(int a, int b) {{")
            self.functions.append(Function(len(self.lines)))
            if index + 1 < FUNCTIONS:
                self.call(index + 1, "a")
            self.block(["a", "b"], 0, None)
            self.leave("b")
            self.lines.append("}")

    def add(self, kind: str, name: str = "", target: int = 0) -> Step:
        step = Step(kind, name, len(self.lines), target)
        self.functions[-1].steps.append(step)
        return step

    def here(self) -> int:
        return len(self.functions[-1].steps)

    def test(self, start: str, name: str) -> Step:
        self.lines.append(f"{start} (out = {name}, pick()) {{")
        self.add("use", name)
        return self.add("pick")

    def call(self, callee: int, name: str) -> None:
        skip = self.test("if", name)
        self.lines.append(f"out = {name}; f{callee}(0, 0); }}")
        self.add("use", name)
        self.add("call", target=callee)
        skip.target = self.here()

    def leave(self, name: str) -> None:
        self.lines.append(f"return {name};")
        self.add("use", name)
        self.add("return")

    def block(self, outer: list[str], depth: int,
              loop: Optional[Loop]) -> None:
        names = list(outer)
        if self.random.random() < 0.5:
            self.locals += 1
            names.append(f"v{self.locals}")
            self.lines.append(f"int {names[-1]};")
        for _ in range(self.random.randint(1, 5 - depth)):
            self.statement(names, depth, loop)
        for name in names[len(outer):]:
            self.add("end", name)

    def statement(self, names: list[str], depth: int,
                  loop: Optional[Loop]) -> None:
        name, other = self.random.choice(names), self.random.choice(names)
        kind = self.random.choice(["set", "set", "copy", "use", "call", "jump"]
                                  + ["if", "if", "while"] * (depth < 3))
        if kind == "set":
            self.lines.append(f"{name} = 7;")
            self.add("set", name)
        elif kind == "copy":
            self.lines.append(f"{name} = {other} ^ 1;")
            self.add("use", other)
            self.add("set", name)
        elif kind == "use":
            self.lines.append(f"rest(); out = {name};")
            self.add("use", name)
        elif kind == "call":
            self.call(self.random.randrange(FUNCTIONS), name)
        elif kind == "jump":
            self.jump(names, loop)
        elif kind == "if":
            skip = self.test("if", "a")
            self.block(names, depth + 1, loop)
            end = self.add("jump")
            skip.target = self.here()
            self.lines.append("} else {")
            self.block(names, depth + 1, loop)
            self.lines.append("}")
            end.target = self.here()
        else:
            inner = Loop(self.here(), len(names), [])
            inner.breaks.append(self.test("while", "b"))
            self.block(names, depth + 1, inner)
            self.add("jump", target=inner.start)
            self.lines.append("}")
            for step in inner.breaks:
                step.target = self.here()

    def jump(self, names: list[str], loop: Optional[Loop]) -> None:
        skip = self.test("if", "a")
        if loop:
            word = self.random.choice(["break", "continue"])
            self.lines.append(f"{word};")
            for name in names[loop.known:]:
                self.add("end", name)
            step = self.add("jump", target=loop.start)
            loop.breaks += [step] * (word == "break")
        else:
            self.leave(self.random.choice(names))
        self.lines.append("}")
        skip.target = self.here()


def all_pairs(function: Function) -> set[Pair]:
    pairs = set()
    for name in {step.name for step in function.steps}:
        todo = [(0, function.line if name in ("a", "b") else 0)]
        seen = set(todo)
        while todo:
            at, defined = todo.pop()
            step = function.steps[at]
            if step.name == name and step.kind == "use" and defined:
                pairs.add((name, defined, step.line))
            elif step.name == name and step.kind != "use":
                defined = step.line if step.kind == "set" else 0
            ways = ([at + 1] * (step.kind not in ("return", "jump"))
                    + [step.target] * (step.kind in ("jump", "pick")))
            fresh = {(way, defined) for way in ways} - seen
            seen |= fresh
            todo += fresh
    return pairs


class Run:
    """One test. It ends in the middle of its calls, as the program does."""

    def __init__(self, functions: list[Function], state: int) -> None:
        self.functions, self.state, self.fuel = functions, state, FUEL
        self.pairs: set[Pair] = set()
        try:
            while True:
                self.call(functions[0])
                self.pick()
        except EOFError:
            pass

    def pick(self) -> bool:
        self.fuel -= 1
        if self.fuel < 0:
            raise EOFError
        self.state = (self.state * 1103515245 + 12345) % 2**32
        return self.state >> 16 & 1 == 1

    def call(self, function: Function) -> None:
        defined = {"a": function.line, "b": function.line}
        at = 0
        while (step := function.steps[at]).kind != "return":
            at += 1
            if step.kind == "use" and defined.get(step.name):
                self.pairs.add((step.name, defined[step.name], step.line))
            elif step.kind in ("set", "end"):
                defined[step.name] = step.line if step.kind == "set" else 0
            elif step.kind == "call":
                self.call(self.functions[step.target])
            elif step.kind == "jump" or (step.kind == "pick"
                                         and not self.pick()):
                at = step.target


def measure(seed: int, level: str) -> dict[Pair, list[str]]:
    compiler, folder = os.environ["CLANG"], f"data{seed}{level}"
    subprocess.run([compiler, "-w", "-g", level, "subject.c", "driver.o",
                    f"-fpass-plugin={os.environ['PLUGIN']}"], check=True)
    for test in range(TESTS):
        subprocess.run(["./a.out", str(test)], check=True,
                       env={"COVPATH_DIR": folder, "COVPATH_TEST": str(test)})
    report = json.loads(subprocess.run(
        ["covpath", "report", "--criterion", "def-use", "--no-prove", "--dir",
         folder, "--format", "json"], check=True, capture_output=True).stdout)
    return {(one["variable"], one["definition"]["line"], one["use"]["line"]):
            one["tests"] for function in report["functions"]
            for one in function["requirements"]}


def main() -> None:
    first, count = map(int, sys.argv[1:])
    subprocess.run([os.environ["CLANG"], "-xc", "-c", "-", "-o", "driver.o"],
                   input=DRIVER.encode(), check=True)
    total = covered = 0
    for seed in range(first, first + count):
        writer = Writer(seed)
        with open("subject.c", "w") as file:
            file.write("\n".join(writer.lines) + "\n")
        runs = [Run(writer.functions, test) for test in range(TESTS)]
        expected = {pair: [str(test) for test, run in enumerate(runs)
                           if pair in run.pairs]
                    for function in writer.functions
                    for pair in all_pairs(function)}
        for level in ["-O0", "-O2"]:
            found = measure(seed, level)
            for pair in sorted({*expected, *found}):
                if found.get(pair) != expected.get(pair):
                    sys.exit(f"seed {seed} at {level}: {pair} has "
                             f"{found.get(pair)}, not {expected.get(pair)}")
        total += len(expected)
        covered += sum(bool(tests) for tests in expected.values())
    print(f"{total} pairs agree, of which {covered} are covered")


if __name__ == "__main__":
    main()
