"""Sets `covpath generate --program` beside AFL++, on programs that parse.

Both start from the same example and run at the same time, on one core each.
llvm-cov then counts the branches that each one's inputs take.
"""

import bz2
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from libraries import LIBRARIES
from projects import COVPATH, Project, Workshop
from timing import emptied, print_table, run

YAML = b"name: demo\nitems:\n  - 1\n  - {a: b}\n"
EXAMPLE_PROGRAMS = ("example-reformatter", "example-reformatter-alt",
                    "example-deconstructor", "example-deconstructor-alt")
AFL_VARIABLES = {"AFL_NO_UI": "1", "AFL_SKIP_CPUFREQ": "1",
                 "AFL_NO_AFFINITY": "1",
                 "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1"}


def parsers(shop: Workshop) -> list[tuple[Project, bytes]]:
    library = LIBRARIES["libyaml"]
    root = shop.source(library.package) / "debian"
    bzip2 = next(one for one in shop.projects() if one.name == "bzip2")
    return [*((Project(name, [*sorted(root.glob(library.sources)),
                              root / "tests" / f"{name}.c"],
                       library.flags_in(root), []), YAML)
              for name in EXAMPLE_PROGRAMS),
            (replace(bzip2, name="bunzip", arguments=["-d"]),
             bz2.compress(YAML * 3))]


def branches(program: Path, project: Project, inputs: list[Path]) -> str:
    folder = emptied(program.parent / "profiles")
    for file in inputs:
        with file.open("rb") as text:
            subprocess.run(
                ["timeout", "5", program, *project.arguments], stdin=text,
                cwd=folder, env={"LLVM_PROFILE_FILE": "%m.profraw"},
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                check=False)
    run(["llvm-profdata-19", "merge", *folder.iterdir(), "-o", "all"], folder)
    export = run(["llvm-cov-19", "export", "--summary-only", program,
                  "--instr-profile=all"], folder)
    taken = json.loads(export.output)["data"][0]["totals"]["branches"]
    return f"{taken['covered']:,}"


def measure_one(shop: Workshop, project: Project, example: bytes,
                seconds: int) -> list[str]:
    shop.build([project], ["covpath", "clang"], "-O0")
    folder = emptied(shop.folder / "data" / f"{project.name}-inputs")
    (emptied(folder / "examples") / "first.in").write_bytes(example)
    run(["afl-clang-fast", "-w", *project.flags,
         *project.sources, "-o", "fuzzed"], folder)
    with ThreadPoolExecutor() as pool:
        fuzzing = pool.submit(
            run, ["afl-fuzz", "-i", "examples", "-o", "afl", "-V",
                  str(seconds), "--", "./fuzzed", *project.arguments],
            folder, AFL_VARIABLES)
        run([COVPATH, "generate", "--program",
             shop.program(project, "covpath", "-O0"), "--examples", "examples",
             "-o", "tests", "-j", "1", "--total-budget", str(seconds), "--",
             *project.arguments], folder)
        fuzzing.result()
    row = [project.name]
    for inputs in ("examples/*", "tests/*.in", "afl/default/queue/id*"):
        files = sorted(folder.glob(inputs))
        row += [str(len(files)), branches(
            shop.program(project, "clang", "-O0"), project, files)]
    return [row[0], *row[2:]]


def measure(shop: Workshop, seconds: int) -> None:
    print_table("Parsers, from one example", [
        "", "The example's branches", "covpath's tests", "Branches",
        "AFL++'s inputs", "Branches"],
        [measure_one(shop, project, example, seconds)
         for project, example in parsers(shop)])
