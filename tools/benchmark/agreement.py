"""Compares covpath's MC/DC with that of llvm-cov and of GCC, on the same runs.

A decision is compared if the peer has one of as many conditions on its lines.
GCC may turn a condition round, so there a condition agrees if both have seen
as many of its two outcomes.
"""

import json
import re
import subprocess
from collections import Counter, defaultdict
from functools import cache
from operator import itemgetter
from pathlib import Path
from random import Random
from typing import Iterator, NamedTuple

import pools
from projects import COVPATH, HERE, Project, Workshop
from timing import emptied, print_table, run

INPUTS = 60


class Decision(NamedTuple):
    file: str
    lines: range
    shown: list[int]  # For each condition, its requirements that are covered.


def subjects(shop: Workshop) -> Iterator[tuple[Project, list[str]]]:
    """Each with the texts that it reads, one in each run."""
    dice = Random(1)
    main = HERE / "inputs/pool_main.c"
    cjson = shop.source("cjson") / "debian"
    yield (Project("cJSON-mcdc", [cjson / "cJSON.c", main,
                                  HERE / "inputs/pool_json.c"],
                   [f"-I{cjson}"], []),
           [pools.json_input(dice) for _ in range(INPUTS)])
    yaml = shop.source("libyaml") / "debian"
    versions = [f"-DYAML_VERSION_{part}=0"
                for part in ("MAJOR", "MINOR", "PATCH")]
    yield (Project("libyaml-mcdc", [*sorted(yaml.glob("src/*.c")), main,
                                    HERE / "inputs/pool_yaml.c"],
                   [f"-I{yaml}/include", '-DYAML_VERSION_STRING="0"',
                    *versions], []),
           [pools.yaml_input(dice) for _ in range(INPUTS)])
    lua = next(one for one in shop.projects() if one.name == "Lua")
    # Its hashes must not depend on the time.
    yield (Project("Lua-mcdc", lua.sources,
                   [*lua.flags, "-Dluai_makeseed(L)=0"], lua.arguments), [""])


def record(shop: Workshop, project: Project, way: str,
           texts: list[str]) -> Path:
    shop.build([project], [way], "-O0")
    program = shop.program(project, way, "-O0")
    for counts in program.parent.glob("*.gcda"):
        counts.unlink()
    folder = emptied(shop.folder / "data" / way)
    for text in texts:
        subprocess.run([program, *project.arguments], cwd=folder,
                       input=text.encode(), capture_output=True, check=False,
                       env={"LLVM_PROFILE_FILE": "%m.profraw"})
    return folder


def from_covpath(folder: Path, criterion: str) -> list[Decision]:
    report = json.loads(run([COVPATH, "report", "--no-prove", "--criterion",
                             criterion, "--format", "json"], folder).output)
    found = []
    for function in report["functions"]:
        covered = Counter((one["decision"], one["position"])
                          for one in function["requirements"]
                          if one["status"] == "covered")
        for index, decision in enumerate(function["decisions"]):
            lines = [one["line"] for one in decision["conditions"]]
            found.append(Decision(
                Path(function["file"]).name, range(min(lines), max(lines) + 1),
                [covered[index, at] for at in range(len(lines))]))
    return found


@cache
def origins(preprocessed: Path) -> list[tuple[str, int]]:
    """For each of its lines, from 1, the file and line that it came from."""
    found = [("", 0)]
    file, line = "", 0
    for text in preprocessed.read_text(errors="replace").split("\n"):
        found.append((file, line))
        line += 1
        if marker := re.match(r'# (\d+) "(.*)"', text):
            file, line = Path(marker[2]).name, int(marker[1])
    return found


def from_llvm(program: Path, folder: Path) -> list[Decision]:
    run(["llvm-profdata-19", "merge", *folder.glob("*.profraw"), "-o", "all"],
        folder)
    data = json.loads(run(["llvm-cov-19", "export", program,
                           "-instr-profile=all"], folder).output)["data"][0]
    found = []
    for function in data["functions"]:
        places = origins(program.parent / function["filenames"][0])
        for entry in sorted(function["mcdc_records"], key=itemgetter(0, 1)):
            (file, first), (_, last) = places[entry[0]], places[entry[2]]
            shown = next(part for part in entry if isinstance(part, list))
            found.append(Decision(file, range(first, last + 1),
                                  list(map(int, shown))))
    return found


def from_gcc(gcc: str, program: Path) -> list[Decision]:
    output = run([gcc[:gcc.rindex("gcc")] + "gcov", "--conditions", "--stdout",
                  "--json-format", *sorted(program.parent.glob("*.gcno"))],
                 program.parent).output
    return [Decision(Path(file["file"]).name,
                     range(line["line_number"], line["line_number"] + 1),
                     [2 - (at in one["not_covered_true"])
                      - (at in one["not_covered_false"])
                      for at in range(one["count"] // 2)])
            for text in output.splitlines()
            for file in json.loads(text)["files"] for line in file["lines"]
            for one in line["conditions"]]


def compare(ours: list[Decision], theirs: list[Decision]) -> list[str]:
    """Prints the decisions that differ. Several on a line pair up if equal."""
    waiting = defaultdict(list)
    for decision in ours:
        waiting[decision.file, len(decision.shown)].append(decision)
    compared = differing = alone = 0
    for needs_equal in (True, False):
        left = []
        for peer in theirs:
            rivals = waiting[peer.file, len(peer.shown)]
            own = next((one for one in rivals if set(one.lines) & set(
                peer.lines) and (one.shown == peer.shown) == needs_equal),
                None)
            if not own:
                left.append(peer)
                continue
            rivals.remove(own)
            compared += len(own.shown)
            differing += sum(a != b for a, b in zip(own.shown, peer.shown))
            if not needs_equal:
                print(f"{own.file}:{own.lines[0]}: covpath has {own.shown}, "
                      f"and its peer {peer.shown}")
        theirs = left
    for peer in theirs:
        alone += len(peer.shown)
        sizes = [len(one.shown) for one in ours if one.file == peer.file
                 and set(one.lines) & set(peer.lines)]
        print(f"{peer.file}:{peer.lines[0]}: only the peer has a decision of "
              f"{len(peer.shown)}; covpath has {sizes}")
    return [f"{compared:,}", str(differing), str(alone)]


def measure(shop: Workshop) -> None:
    rows = []
    for project, texts in subjects(shop):
        name = project.name.removesuffix("-mcdc")
        data = record(shop, project, "covpath", texts)
        rows.append([name, "llvm-cov", *compare(
            from_covpath(data, "mcdc-unique"),
            from_llvm(shop.program(project, "clang-mcdc", "-O0"),
                      record(shop, project, "clang-mcdc", texts)))])
        if shop.gcc:
            record(shop, project, "gcc-mcdc", texts)
            rows.append([name, "GCC", *compare(
                from_covpath(data, "mcdc"), from_gcc(
                    shop.gcc, shop.program(project, "gcc-mcdc", "-O0")))])
    print_table("MC/DC beside its peers", [
        "", "Peer", "Conditions in both", "That differ", "Only in the peer"],
        rows)
