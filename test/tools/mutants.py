#!/usr/bin/env python3
"""Measures how many faults in cJSON.c its pruned suites still find.

Usage: mutants.py CJSON_SOURCE COUNT [SEED]

It works on a copy of the source. covpath and clang-19 must be on the PATH.
"""

import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CRITERIA = ["node", "edge", "edge-pair"]
OPERATORS = [
    (r" < ", " <= "), (r" <= ", " < "), (r" > ", " >= "), (r" >= ", " > "),
    (r" == ", " != "), (r" != ", " == "), (r" && ", " || "),
    (r" \|\| ", " && "), (r" \+ ", " - "), (r" - ", " + "), (r"\+\+", "--"),
    (r"\btrue\b", "false"), (r"\bfalse\b", "true"), (r"!(?!=)", ""),
    (r"(?<![\w.'\\%])(\d+)(?![\w.'])", r"(\1 + 1)"),
    (r"^ +(?!return|break|goto)[^ ]+( [-+|&]?= .*|\(.*\)|\+\+|--);$", ";")]

# Skips a Unity test, as deleting its RUN_TEST line would.
SKIPPER = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void __real_UnityDefaultTestRun(void *, const char *, int)
    __attribute__((weak));
void __wrap_UnityDefaultTestRun(void *test, const char *name, int line) {
  char word[256];
  snprintf(word, sizeof word, " %s ", name);
  if (!strstr(getenv("SKIP"), word))
    __real_UnityDefaultTestRun(test, name, line);
}
"""

Skips = dict[str, list[str]]  # The names of dropped tests, by program.


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def build(folder: str) -> bool:
    return subprocess.run(["cmake", "--build", folder],
                          capture_output=True).returncode == 0


def configure(folder: str, *options: str) -> None:
    output("cmake", "-Wno-deprecated", "-S", "source", "-B", folder, "-GNinja",
           "-DCMAKE_C_COMPILER=clang-19", "-DENABLE_CJSON_UTILS=ON",
           "-DENABLE_CUSTOM_COMPILER_FLAGS=OFF", "-DBUILD_SHARED_LIBS=OFF",
           *options)
    if not build(folder):
        sys.exit(f"mutants.py: the build in {folder} failed")


def covpath(*arguments: str) -> Any:
    return json.loads(output("covpath", *arguments, "--dir", "data",
                             "--format", "json"))


def skips_of(criterion: str, report: Any) -> Skips:
    programs = {test["name"]: test["program"] for test in report["tests"]}
    skips: Skips = {}
    for dropped in covpath("prune", "--criterion", criterion)["dropped"]:
        skips.setdefault(programs[dropped["test"]], []).append(
            dropped["test"].split(":")[-1])
    return skips


def mutants_of(lines: list[str], report: Any) -> list[tuple[int, str]]:
    """Every change of one operator on a line that has code."""
    indexes = {line["line"] - 1 for function in report["functions"]
               if function["file"] == "cJSON.c" for line in function["lines"]}
    return [(index, lines[index][:match.start()] + match.expand(new)
             + lines[index][match.end():])
            for index in sorted(indexes) for old, new in OPERATORS
            for match in re.finditer(old, lines[index].split("/*")[0])]


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def fails(tests: Any, skips: Skips) -> bool:
    for test in tests:
        program = Path(test["command"][0])
        skipped = skips.get(program.name, [])
        if test["name"] not in skipped and subprocess.run(
                test["command"], cwd=program.parent,
                env={"SKIP": f" {' '.join(skipped)} "},
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                preexec_fn=limit_resources).returncode != 0:
            return True
    return False


def study(count: int, seed: int) -> None:
    configure("measured",
              "-DCMAKE_C_FLAGS=" + output("covpath", "flags").strip())
    output("covpath", "run", "--dir", "data", "--ctest", "measured")
    report = covpath("report", "--no-prove")
    suites = {name: skips_of(name, report) for name in CRITERIA}
    Path("skipper.c").write_text(SKIPPER)
    output("clang-19", "-c", "skipper.c")
    configure("plain", f"-DCMAKE_EXE_LINKER_FLAGS={os.getcwd()}/skipper.o "
              "-Wl,--wrap=UnityDefaultTestRun")
    tests = json.loads(output("ctest", "--test-dir", "plain",
                              "--show-only=json-v1"))["tests"]
    if fails(tests, {}) or any(fails(tests, one) for one in suites.values()):
        sys.exit("mutants.py: a suite fails without any mutant")

    source = Path("source/cJSON.c")
    lines = source.read_text().split("\n")
    mutants = mutants_of(lines, report)
    random.Random(seed).shuffle(mutants)
    tried, killed, kills = 0, 0, dict.fromkeys(CRITERIA, 0)
    while tried < count:
        index, text = mutants.pop()
        source.write_text("\n".join([*lines[:index], text,
                                     *lines[index + 1:]]))
        if not build("plain"):
            continue
        tried += 1
        if fails(tests, {}):
            killed += 1
            for name, skips in suites.items():
                kills[name] += fails(tests, skips)
    print(f"The whole suite kills {killed} of {tried} mutants")
    for name, number in kills.items():
        print(f"{name}: {number} ({number / killed:.1%})")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(sys.argv[1], Path(folder, "source"))
        os.chdir(folder)
        study(int(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 1)


if __name__ == "__main__":
    main()
