"""Measures how much `covpath generate` closes in real functions.

The rule: of each library's functions that have at least 10 edge pairs, are
self-contained and have a supported signature, take the 15 whose names have the
least SHA-256. A function is self-contained if neither it nor anything that it
refers to uses a global variable that is not constant, or calls more of the C
library than its string, character, number and memory functions.
"""

import hashlib
import json
import re
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from projects import COVPATH, FLAGS, HERE, Workshop
from timing import emptied, print_table, run

LEAST_PAIRS = 10
PER_LIBRARY = 15
HARMLESS = re.compile(
    r"llvm\..*|(str|mem|ato|__ctype_|__isoc99_ss).*|to(upper|lower)|localeconv"
    r"|(m|c|re)alloc|free|s(n)?printf|abs|pow|floor|fmod|frexp|ldexp|log")
SYMBOL = r"@([\w.$]+)"
Json = dict[str, Any]


@dataclass
class Library:
    name: str
    sources: list[Path]


def libraries(shop: Workshop) -> list[Library]:
    cjson = shop.source("cjson") / "debian"
    programs = {"lua.c", "luac.c", "bzip2.c", "speedtest1.c"}
    return [Library("cJSON", [cjson / "cJSON.c", cjson / "cJSON_Utils.c"])] + [
        Library(project.name, [source for source in project.sources
                               if source.name not in programs])
        for project in shop.projects() if project.name != "yaml-cpp"]


def self_contained(listings: list[Path]) -> set[str]:
    """Reads the IR. Static names that two files share count as one."""
    uses: dict[str, set[str]] = {}
    for listing in listings:
        text = listing.read_text(errors="replace")
        definitions = re.findall(rf"^define [^@]*{SYMBOL}(.*?)^}}", text,
                                 re.M | re.S)
        definitions += re.findall(
            rf"^{SYMBOL} = (?!external)[\w ]*\bconstant (.*)", text, re.M)
        for name, body in definitions:
            body = re.sub(r'c"[^"]*"', "", body)
            uses.setdefault(name, set()).update(re.findall(SYMBOL, body))
    pure = set(uses)
    while tainted := {name for name in pure
                      if any(used in uses or not HARMLESS.fullmatch(used)
                             for used in uses[name] - pure)}:
        pure -= tainted
    return pure


def report(folder: Path, *options: str) -> list[Json]:
    output = run([COVPATH, "report", "--format", "json", *options],
                 folder).output
    functions: list[Json] = json.loads(output)["functions"]
    return functions


def generate(folder: Path, names: list[str], *options: str) -> str:
    """Writes tests.c, perhaps empty, and returns the summary."""
    # All of a source's functions may be refused, which is no fault.
    script = ('summary=$("$@" 2>&1 > tests.c); status=$?; '
              'printf "%s\\n" "$summary"; '
              'case $summary in *"can get tests") ;; *) exit $status;; esac')
    return run(["sh", "-c", script, "sh", COVPATH, "generate", "--binary",
                "objects", "--framework", "c", "-o", "-", *options, *names],
               folder).output.decode()


def by_file(functions: list[Json]) -> dict[str, list[Json]]:
    """A file of tests cannot include two sources that share a static name."""
    return {file: [one for one in functions if one["file"] == file]
            for file in sorted({one["file"] for one in functions})}


def choose(library: Library, folder: Path) -> tuple[list[Json], list[int]]:
    """Also returns how many functions each part of the rule leaves."""
    run(["clang-19", "-g", "-w", "-c", *FLAGS["covpath"], *library.sources],
        emptied(folder / "objects"))
    run(["clang-19", "-w", "-S", "-emit-llvm", *library.sources],
        emptied(folder / "ir"))
    pure = self_contained(sorted(folder.glob("ir/*.ll")))
    large = [function for function
             in report(folder, "--binary", "objects", "--no-prove")
             if len(function["requirements"]) >= LEAST_PAIRS]
    closed = [function for function in large if function["name"] in pure]
    summary = "".join(
        generate(folder, [function["name"] for function in group],
                 "--budget", "0.001", "--no-prove")
        for group in by_file(closed).values())
    accepted = set(re.findall(r"^(\w+)\s+\d+ +\S+% ", summary, re.M))
    supported = sorted(
        (function for function in closed if function["name"] in accepted),
        key=lambda one: hashlib.sha256(one["name"].encode()).digest())
    return supported[:PER_LIBRARY], [len(large), len(closed), len(supported)]


def has_loop(function: Json) -> bool:
    edges = {(source, target) for source, target in function["edges"]}
    while True:
        targets = {target for _, target in edges}
        rest = {edge for edge in edges if edge[0] in targets}
        if rest == edges:
            return bool(edges)
        edges = rest


def run_tests(folder: Path) -> None:
    """Builds them as their first comment says, but with the plugin."""
    command = re.findall(r"^//   (.*)", (folder / "tests.c").read_text(),
                         re.M)[0]
    run(["sh", "-c", f'cc() {{ clang-19 -g -w {FLAGS["covpath"][0]} "$@"; }}; '
         + command], folder)


def real_functions(shop: Workshop) -> None:
    rows: list[list[str]] = []
    sums = [0] * 8
    for library in libraries(shop):
        folder = emptied(shop.folder / f"{library.name}-generate")
        chosen, counts = choose(library, folder)
        statuses: list[str] = []
        involved = 0
        for file, group in by_file(chosen).items():
            names = [function["name"] for function in group]
            summary = generate(folder, names)
            (folder / f"{Path(file).stem}.txt").write_text(summary)
            involved += sum(has_loop(one) or f"\n{one['name']}:" in summary
                            for one in group)
            emptied(folder / "covpath-out")
            if (folder / "tests.c").read_text():
                run_tests(folder)
            for function in report(folder, "--binary", "objects", *(
                    f"--function={name}" for name in names)):
                statuses += [one["status"] for one in function["requirements"]]
        figures = [*counts, len(chosen), involved, *(
            statuses.count(status)
            for status in ("covered", "infeasible", "open"))]
        sums = [a + b for a, b in zip(sums, figures)]
        rows.append(row_of(library.name, figures))
    print_table("Generated tests for real functions",
                ["Library", "10 pairs", "Self-contained", "Supported",
                 "Chosen", "Loop or pointer", "Covered", "Proved", "Open",
                 "Closed"], [*rows, row_of("All", sums)])


def exercises(shop: Workshop, rounds: int) -> None:
    """Times the whole command, for one function at a time."""
    lit = HERE.parent.parent / "test/lit"
    sources = [lit / "generate/Inputs/exercises.c",
               HERE.parent.parent / "examples/prime.c",
               *lit.glob("textbook/Inputs/*.c")]
    folder = emptied(shop.folder / "exercises")
    # Below test/ they would count as test code.
    copies = [shutil.copy(source, folder) for source in sources]
    run(["clang-19", "-g", "-c", *FLAGS["covpath"], *copies],
        emptied(folder / "objects"))
    rows = []
    for function in report(folder, "--binary", "objects", "--no-prove"):
        if function["name"] != "main":
            seconds = statistics.median(
                run([COVPATH, "generate", "--binary", "objects", "--framework",
                     "c", "-o", "-", function["name"]], folder).seconds
                for _ in range(rounds))
            rows.append([function["name"], f"{seconds:.2f}"])
    print_table("Generating for exercises", ["Function", "Seconds"], rows)


def measure(shop: Workshop, rounds: int) -> None:
    exercises(shop, rounds)
    real_functions(shop)


def row_of(name: str, figures: list[int]) -> list[str]:
    covered, proved, left = figures[-3:]
    share = 1000 * (covered + proved) // max(covered + proved + left, 1)
    return [name, *map(str, figures), f"{share / 10}%"]
