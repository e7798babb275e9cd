#!/usr/bin/env python3
"""prover-truth.py CLANG PLUGIN FIRST_SEED COUNT [LEAST_PERCENT]

Writes COUNT random programs of several modules, with globals, pointers,
function pointers, loops and recursion. Each is so small that it can be run on
every input, so the pairs that stay uncovered are just the infeasible ones.

Fails if the prover proves a pair that ran, with or without --closed-world, or
if with it less than LEAST_PERCENT of the others are proved.
"""

import json
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

MODULES = 3
INPUTS = 8  # Each of main's two numbers is less than this.


@dataclass
class Function:
    name: str
    module: int
    is_static: bool
    takes_pointer: bool
    recurses: bool

    def head(self) -> str:
        second = "struct pair *p" if self.takes_pointer else "int b"
        return (f"{'static ' * self.is_static}int {self.name}"
                f"(int a, {second})")


class Body:
    """The statements of one function, which calls only `callees`."""

    def __init__(self, chance: random.Random, module: int,
                 callees: list[Function], has_pointer: bool) -> None:
        self.chance = chance
        self.callees = callees
        self.called: set[str] = set()
        self.has_pointer = has_pointer
        self.module = module
        self.targets = ["r", "s.x", "s.y", "shared", f"own{module}"]
        self.targets += ["p->x", "p->y"] if has_pointer else ["b"]

    def atom(self) -> str:
        if self.chance.random() < 0.25:
            return str(self.chance.randrange(8))
        return self.chance.choice(["a", "a", *self.targets])

    def value(self) -> str:
        a, b = self.atom(), self.atom()
        return self.chance.choice([
            a, a, str(self.chance.randrange(8)), f"({a} + {b}) & 7",
            f"({a} ^ {b})", f"({a} & {b})", f"table{self.module}[{a} & 3]"])

    def condition(self) -> str:
        def simple() -> str:
            left = self.chance.choice(["a", *self.targets])
            sign = self.chance.choice(["<", ">", "==", "!=", "<=", ">="])
            right = self.chance.choice(
                [self.atom(), str(self.chance.randrange(8))])
            return f"{left} {sign} {right}"
        joint = self.chance.choice(["", "", "", "&&", "||"])
        return f"{simple()} {joint} {simple()}" if joint else simple()

    def call(self, callee: Function) -> str:
        self.called.add(callee.name)
        second = self.value()
        if callee.takes_pointer:
            second = self.chance.choice(
                ["&s", "&s", "0", "&record", *["p"] * 2 * self.has_pointer])
        arguments = f"({self.value()}, {second})"
        rivals = [one for one in self.callees if one is not callee and
                  one.takes_pointer == callee.takes_pointer]
        if not rivals or self.chance.random() < 0.75:
            return f"r = {callee.name}{arguments};"
        rival = self.chance.choice(rivals)
        self.called.add(rival.name)
        kind = f"__typeof__(&{callee.name})"
        if self.chance.random() < 0.5:
            return (f"{{ {kind} f = {callee.name};\nif ({self.condition()})\n"
                    f"f = {rival.name};\nr = f{arguments}; }}")
        return (f"{{ static {kind} const fs[] = "
                f"{{{callee.name}, {rival.name}}};\n"
                f"r = fs[{self.atom()} & 1]{arguments}; }}")

    def block(self, depth: int) -> str:
        count = self.chance.randint(1, 2)
        return "{\n" + "".join(self.statement(depth) + "\n"
                               for _ in range(count)) + "}"

    def statement(self, depth: int) -> str:
        kinds = ["set"] * 4 + ["call"] * bool(self.callees)
        if depth < 2:
            kinds += ["if"] * 3 + ["else", "return", "loop", "switch"]
        kind = self.chance.choice(kinds)
        if kind == "set":
            return f"{self.chance.choice(self.targets)} = {self.value()};"
        if kind == "call":
            return self.call(self.chance.choice(self.callees))
        if kind == "return":
            return f"if ({self.condition()})\nreturn {self.value()};"
        if kind == "loop":
            bound = self.chance.choice(["2", "3", f"({self.atom()} & 3)"])
            return (f"for (int i = 0, n = {bound}; i < n; i++) " +
                    self.block(2))
        if kind == "switch":
            first, second = self.chance.sample(range(8), 2)
            return (f"switch ({self.chance.choice(['a', *self.targets])}) {{\n"
                    f"case {first}: {self.block(2)} break;\n"
                    f"case {second}: {self.block(2)}\n}}")
        text = f"if ({self.condition()}) {self.block(depth + 1)}"
        return text + f" else {self.block(depth + 1)}" * (kind == "else")

    def text(self, must_call: list[Function], recursion: str = "") -> str:
        lines = [self.statement(0) for _ in range(self.chance.randint(2, 3))]
        for callee in must_call:
            if callee.name not in self.called:
                guard = f"if ({self.condition()})\n"
                guard *= self.chance.randint(0, 1)
                lines.insert(self.chance.randint(0, len(lines)),
                             guard + self.call(callee))
        return "\n".join([
            "int r = 0;",
            f"struct pair s = {{a, {self.chance.randrange(8)}}};",
            *["if (!p)\nreturn 0;"] * self.has_pointer, recursion, *lines,
            f"return {self.value()};"])


def write_program(seed: int, folder: Path) -> None:
    chance = random.Random(seed)
    main = Function("main", 0, False, False, False)
    functions = [main]
    children: dict[str, list[Function]] = {"main": []}
    for number in range(1, chance.randint(4, 7)):
        parent = chance.choice(functions)
        is_static = chance.random() < 0.5
        functions.append(Function(
            f"f{number}", parent.module if is_static else
            chance.randrange(MODULES), is_static, chance.random() < 0.4,
            chance.random() < 0.1))
        children[parent.name].append(functions[-1])
        children[functions[-1].name] = []
    for module in range(MODULES):
        table = ", ".join(str(chance.randrange(8)) for _ in range(4))
        parts = ["struct pair { int x, y; };", "extern struct pair record;",
                 "extern int shared;",
                 f"static int own{module} = {chance.randrange(8)};",
                 f"static const int table{module}[] = {{{table}}};"]
        if module == 1:
            parts += ["struct pair record = {1, 2};", "int shared;"]
        parts += [one.head() + ";" for one in functions[1:]
                  if one.module == module or not one.is_static]
        for index, one in enumerate(functions):
            if one.module != module:
                continue
            body = Body(chance, module,
                        [other for other in functions[index + 1:]
                         if other.module == module or not other.is_static],
                        one.takes_pointer)
            second = "p" if one.takes_pointer else "b"
            text = body.text(children[one.name], one.recurses * (
                f"if (a > 5)\nr = {one.name}(a - 3, {second});"))
            start = ("int main(int count, char **words) {\n"
                     f"int a = words[1][0] & {INPUTS - 1}, "
                     f"b = words[1][1] & {INPUTS - 1};")
            parts.append(f"{start if one is main else one.head() + ' {'}\n"
                         f"{text}\n}}")
        (folder / f"m{module}.c").write_text("\n".join(parts) + "\n")


def check(clang: str, plugin: Path, seed: int) -> tuple[int, int, int]:
    """Returns how many pairs are infeasible, and how many of them are proved
    without and with a closed world."""
    covpath = plugin.parent.parent / "bin/covpath"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_program(seed, folder)
        subprocess.run([clang, "-w", "-g", f"-O{seed % 2 * 2}",
                        f"-fpass-plugin={plugin}", "-o", "program",
                        *sorted(folder.glob("*.c"))], cwd=folder, check=True)
        for a in range(INPUTS):
            for b in range(INPUTS):
                run = subprocess.run(["./program", f"{a}{b}"], cwd=folder)
                if run.returncode < 0:
                    sys.exit(f"the program of seed {seed} crashes")
        totals = []
        worlds: list[list[str]] = [[], ["--closed-world"]]
        for flags in worlds:
            run = subprocess.run(
                [covpath, "prove", "--audit", "--format", "json", "-j", "1",
                 *flags], cwd=folder, capture_output=True)
            if run.returncode != 0:
                proofs = run.stdout and json.loads(run.stdout)["false_proofs"]
                sys.exit(f"seed {seed} {flags}: {run.stderr!r} {proofs!r}")
            totals.append(json.loads(run.stdout)["totals"])
    return (totals[1]["infeasible"] + totals[1]["open"],
            totals[0]["infeasible"], totals[1]["infeasible"])


def main() -> None:
    clang, plugin = sys.argv[1], Path(sys.argv[2]).resolve()
    first, count = int(sys.argv[3]), int(sys.argv[4])
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda seed: check(clang, plugin, seed),
                                range(first, first + count)))
    infeasible, plainly, closed = (sum(column) for column in zip(*results))
    percent = 100 * closed / infeasible
    print(f"Of {infeasible} infeasible pairs in {count} programs, {closed} "
          f"({percent:.1f}%) are proved in a closed world, and {plainly} "
          f"({100 * plainly / infeasible:.1f}%) without")
    if sys.argv[5:] and percent < float(sys.argv[5]):
        sys.exit(1)


if __name__ == "__main__":
    main()
