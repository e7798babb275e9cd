"""What `covpath prove` proves in real code, at what cost, and if it errs."""

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, Callable

import pools
from libraries import LIBRARIES
from projects import COVPATH, FLAGS, HERE, Project, Workshop
from timing import Words, emptied, print_table, run

POOL_SIZE = 300


@dataclass
class Program:
    """A library with a `main` that is no test, so its world can be closed."""
    project: Project
    header: str
    main: str  # The stem of the source that holds `main`.


def pool_program(shop: Workshop, name: str, handler: str,
                 make_input: Callable[[Random], str]) -> Program:
    library = LIBRARIES[name]
    root = shop.source(library.package) / "debian"
    folder, rng = emptied(shop.folder / f"{name}-pool"), Random(1)
    inputs = [folder / str(index) for index in range(POOL_SIZE)]
    for file in inputs:
        file.write_text(make_input(rng))
    sources = [*sorted(root.glob(library.sources)), HERE / "inputs" / handler,
               HERE / "inputs/pool_main.c"]
    return Program(Project(name, sources, library.flags_in(root),
                           list(map(str, inputs))),
                   library.header, "pool_main")


def programs(shop: Workshop) -> dict[str, Program]:
    projects = {project.name: project for project in shop.projects()}
    library, driver = projects["SQLite"].sources
    # In the folder `test`, its `main` would be taken for a test's.
    driver = Path(shutil.copy(driver, library.parent))
    sqlite = replace(projects["SQLite"], sources=[library, driver],
                     arguments=["--memdb", "--size", "5"])
    return {
        "cJSON": pool_program(shop, "cJSON", "pool_json.c", pools.json_input),
        "libyaml": pool_program(shop, "libyaml", "pool_yaml.c",
                                pools.yaml_input),
        "yaml-cpp": Program(projects["yaml-cpp"], "yaml-cpp/yaml.h",
                            "YamlWork"),
        "Lua": Program(projects["Lua"], "lauxlib.h", "lua"),
        "SQLite": Program(sqlite, "sqlite3.h", "speedtest1")}


def record(shop: Workshop, project: Project, folder: Path) -> Path:
    """Runs the program in `folder`, and returns its path."""
    shop.build([project], ["covpath"], "-O0")
    program = shop.program(project, "covpath", "-O0")
    run([program, *project.arguments], folder)
    return program


def totals_of(output: bytes) -> Any:
    return json.loads(output)["totals"]


def audit_both_worlds(folder: Path) -> list[str]:
    """The benchmark ends if a covered edge pair is proved infeasible."""
    module, program = (
        totals_of(run([COVPATH, "prove", "--audit", "--format", "json",
                       *world.split()], folder).output)
        for world in ("", "--closed-world"))
    return [f"{count:,}" for count in (
        module["covered"], module["infeasible"], program["infeasible"])]


def measure(shop: Workshop) -> None:
    rows = []
    for name, program in programs(shop).items():
        folder = emptied(shop.folder / "data" / f"{name}-proofs")
        prove: Words = [COVPATH, "prove", "--format", "json"]
        if name in LIBRARIES:
            package = LIBRARIES[name].package
            run([COVPATH, "run", "--ctest", shop.suite(package)], folder)
            prove = [*prove, "--root", shop.source(package) / "debian"]
        else:
            record(shop, program.project, folder)
        cost = run(prove, folder)
        totals = totals_of(cost.output)
        rows.append([name, f"{totals['open'] + totals['infeasible']:,}",
                     f"{totals['infeasible']:,}", f"{cost.seconds:.1f} s",
                     f"{cost.megabytes:.0f} MB",
                     f"{run(prove, folder).seconds:.1f} s"])
    print_table("Proofs", ["", "Uncovered edge pairs", "Proved infeasible",
                           "Time", "Largest process", "Again"], rows)


def record_generated(shop: Workshop, program: Program, binary: Path,
                     folder: Path, seconds: int) -> None:
    project = program.project
    tests = folder / f"more_tests{project.sources[0].suffix}"
    run([COVPATH, "generate", "--binary", binary, "--header", program.header,
         "*", "-o", tests, "--framework", "c", "--total-budget", str(seconds)],
        folder)
    objects = [file for file in sorted(binary.parent.glob("*.o"))
               if file.stem != program.main]
    run([shop.compiler(project, "covpath"), "-g", "-w", *FLAGS["covpath"],
         *project.flags, f"-I{project.sources[0].parent}", tests, *objects,
         "-lm", "-pthread", "-o", "tests"], folder)
    run([folder / "tests"], folder)


def audit(shop: Workshop, seconds: int) -> None:
    rows = []
    for name, program in programs(shop).items():
        folder = emptied(shop.folder / "data" / f"{name}-audit")
        binary = record(shop, program.project, folder)
        before = audit_both_worlds(folder)
        record_generated(shop, program, binary, folder, seconds)
        rows.append([name, *before, *audit_both_worlds(folder)])
    print_table("Audits, none of which found a false proof", [
        "", "Covered", "Proved", "In a closed world",
        "Covered with generated tests", "Proved", "In a closed world"], rows)
