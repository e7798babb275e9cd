"""Measures how well `covpath generate --program` tells wrong solutions.

An exercise is a file of parts, each after a line `#--- KIND`: a statement, two
examples, three right solutions of which the first is the model, and the wrong
ones. Each of those is a line `N ## OLD ## NEW`, which changes right solution
number N. Further pairs may follow.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from projects import COVPATH, FLAGS, HERE, Workshop
from timing import Words, emptied, print_table, run

SETS = ["tuning", "further", "held-out"]
SECONDS = 10
PRELUDES = {
    ".c": "".join(f"#include <{name}.h>\n" for name in (
        "ctype", "math", "stdio", "stdlib", "string")),
    ".cpp": "".join(f"#include <{name}>\n" for name in (
        "algorithm", "cmath", "iostream", "string", "vector"))
    + "using namespace std;\n"}


@dataclass
class Solution:
    suffix: str
    text: str

    def edited(self, edits: list[str]) -> "Solution":
        text = self.text
        for old, new in zip(edits[::2], edits[1::2]):
            if old not in text:
                old, new = (one.replace("\\n", "\n") for one in (old, new))
            assert old in text, old
            text = text.replace(old, new, 1)
        return Solution(self.suffix, text)

    def build(self, program: Path, flags: list[str]) -> Path:
        source = program.with_suffix(self.suffix)
        text = PRELUDES[self.suffix] + self.text
        if (flags or not program.exists() or source.read_text() != text):
            source.write_text(text)
            run(["clang-19" if self.suffix == ".c" else "clang++-19", "-g",
                 "-w", *flags, source, "-lm", "-o", program])
        return program


@dataclass
class Exercise:
    folder: Path
    right: list[Path]  # Without the model solution.
    wrong: list[Path]


def prepare(shop: Workshop, file: Path) -> Exercise:
    folder = shop.folder / "exercises" / file.stem
    examples = emptied(folder / "examples")
    right: list[Solution] = []
    wrong: list[Solution] = []
    for index, part in enumerate(file.read_text().split("#--- ")[1:]):
        kind, _, text = part.partition("\n")
        if kind == "statement":
            (folder / "statement.md").write_text(text)
        elif kind == "example":
            (examples / f"{index}.in").write_text(text)
        elif kind == "wrong":
            for line in text.splitlines():
                number, *edits = re.split(" ##(?: |$)", line)
                wrong.append(right[int(number) - 1].edited(edits))
        else:
            right.append(Solution(Path(kind).suffix, text))
    right[0].build(folder / "solution", FLAGS["covpath"])
    return Exercise(folder, *(
        [one.build(folder / f"{kind}{index + 1}", [])
         for index, one in enumerate(solutions)]
        for kind, solutions in [("right", right[1:]), ("wrong", wrong)]))


def failing(programs: list[Path], tests: Path) -> list[Path]:
    return [program for program in programs if subprocess.run(
        [COVPATH, "run", "--inputs", tests, "--answers", "--timeout", "1",
         "--dir", emptied(tests.with_name("data")), "--", program],
        capture_output=True, check=False).returncode != 0]


def generate(exercise: Exercise, options: Words) -> Any:
    tests = emptied(exercise.folder / "tests")
    cost = run([COVPATH, "generate", "--program", "./solution", "--examples",
                "examples", "-o", tests, "--format", "json", *options],
               exercise.folder)
    return json.loads(cost.output) | {"seconds": cost.seconds}


def examples_alone(exercise: Exercise) -> int:
    examples = emptied(exercise.folder / "answered")
    for file in (exercise.folder / "examples").iterdir():
        (examples / file.name).write_text(file.read_text())
        (examples / file.name).with_suffix(".out").write_bytes(run(
            ["sh", "-c", '"$0" <"$1"', exercise.right[0], file]).output)
    return len(failing(exercise.wrong, examples))


def measure_set(exercises: list[Exercise], options: Words) -> list[str]:
    summaries = []
    caught = harmed = 0
    for exercise in exercises:
        summaries.append(generate(exercise, options))
        wrong, right = (failing(programs, exercise.folder / "tests")
                        for programs in (exercise.wrong, exercise.right))
        caught += len(wrong)
        harmed += len(right)
        for program in sorted(set(exercise.wrong) - set(wrong) | set(right)):
            print(f"bench: misjudged {program}", file=sys.stderr)
    row = [f"{caught} of {sum(len(one.wrong) for one in exercises)}",
           f"{harmed} of {sum(len(one.right) for one in exercises)}",
           str(max(len(one["tests"]) for one in summaries)),
           f"{max(one['seconds'] for one in summaries):.1f} s"]
    if "model" in summaries[0]:
        row += [str(sum(one["model"][field] for one in summaries)) for field in
                ("search_alone", "model_alone", "both", "inputs", "illegal")]
    return row


def measure(shop: Workshop, names: list[str], model: list[str]) -> None:
    """`model` has the options that name a language model, if any."""
    statement = ["--statement", "statement.md"]
    budget = ["--total-budget", str(SECONDS)]
    ways = ({"With the model": [*statement, *model]} if model else
            {"Examples": budget, "And the statement": [*statement, *budget]})
    rows = []
    for name in names:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            exercises = list(pool.map(
                lambda file: prepare(shop, file),
                sorted((HERE / "exercises" / name).glob("*.txt"))))
        alone = str(sum(map(examples_alone, exercises)))
        rows += [[name, way, alone, *measure_set(exercises, options)]
                 for way, options in ways.items()]
    print_table("Exercises", [
        "Set", "Given", "Failed by the examples", "Wrong solutions failed",
        "Right ones failed", "Most tests", "Longest", *(
            ["Search alone", "Model alone", "Both", "Its inputs", "Illegal"]
            if model else [])], rows)
