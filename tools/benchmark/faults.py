"""How many seeded faults a pruned pool of inputs still finds."""

import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Callable

import pools
from projects import COVPATH, HERE, Workshop
from seeding import KINDS, Spot, faults_of
from timing import Words, emptied, print_table, run

POOL_SIZE = 2000
FAULTS_PER_KIND = 26
RANDOM_SETS = 10
# A fault must be one that a careful build would let through.
STRICT = ["-Werror=int-conversion", "-Werror=incompatible-pointer-types",
          "-Werror=pointer-integer-compare", "-Werror=uninitialized",
          "-Werror=compare-distinct-pointer-types", "-Werror=unused-value"]


@dataclass
class Subject:
    name: str
    file: Path  # The faults and the mutants lie in these functions of it.
    functions: list[str]
    others: list[Path]
    flags: list[str]
    make_input: Callable[[Random], str]


def subjects(shop: Workshop) -> list[Subject]:
    cjson = shop.source("cjson") / "debian"
    lua = shop.source("lua5.4") / "upstream/src"
    yaml = shop.source("libyaml") / "debian"
    inputs = HERE / "inputs"
    return [
        Subject("cJSON's parser", cjson / "cJSON.c",
                ["parse_*", "utf16_*", "buffer_skip_whitespace"],
                [inputs / "pool_json.c"], [f"-I{cjson}"], pools.json_input),
        Subject("Lua's patterns", lua / "lstrlib.c",
                ["match*", "singlematch", "class*", "*_expand", "*capture*",
                 "add_s", "str_gsub", "str_find_aux", "lmemfind"],
                [inputs / "pool_lua.c", *(
                    file for file in sorted(lua.glob("*.c")) if file.stem
                    not in ("lua", "luac", "lstrlib"))],
                [f"-I{lua}"], pools.lua_input),
        Subject("libyaml's scalars", yaml / "src/scanner.c",
                ["*scan_block_scalar*", "*scan_plain_scalar"],
                [inputs / "pool_yaml.c", yaml / "src/api.c",
                 yaml / "src/reader.c"],
                [f"-I{yaml}/include", f"-I{yaml}/src",
                 '-DYAML_VERSION_STRING=""', *(
                     f"-DYAML_VERSION_{part}=0"
                     for part in ("MAJOR", "MINOR", "PATCH"))],
                pools.yaml_input)]


class Study:
    def __init__(self, shop: Workshop, subject: Subject) -> None:
        self.subject = subject
        self.folder = emptied(shop.folder / "data" / subject.file.stem)
        self.rng = Random(1)
        self.pool = [f"{number:04}" for number in range(POOL_SIZE)]
        inputs = emptied(self.folder / "pool")
        for name in self.pool:
            (inputs / name).write_bytes(subject.make_input(self.rng).encode())
        run(["clang-19", "-c", *subject.flags, *subject.others,
             HERE / "inputs/pool_main.c"], self.folder)
        self.objects = sorted(self.folder.glob("*.o"))

    def link(self, source: Path, program: str, flags: Words) -> bool:
        return subprocess.run(
            ["clang-19", *self.subject.flags, *flags, source, *self.objects,
             "-lm", "-o", self.folder / program], stderr=subprocess.DEVNULL,
            check=False).returncode == 0

    def covpath(self, *arguments: str) -> Any:
        return json.loads(run(
            [COVPATH, *arguments, "--format", "json", *(
                f"--function={glob}" for glob in self.subject.functions)],
            self.folder).output)

    def prune(self) -> list[list[str]]:
        """By mutants, by edge pairs, and then at random."""
        self.link(self.subject.file, "measured",
                  run([COVPATH, "flags", "--mutants"]).output.decode().split())
        run([COVPATH, "run", "--inputs", "pool", "--", "./measured"],
            self.folder)
        kept = self.covpath("prune", "--mutants", "--compare-output")["kept"]
        return [kept, self.covpath("prune")["kept"], *(
            self.rng.sample(self.pool, len(kept)) for _ in range(RANDOM_SETS))]

    def spots(self) -> list[Spot]:
        lines = self.subject.file.read_text().split("\n")
        spots = []
        for function in self.covpath("report", "--no-prove", "--criterion",
                                     "def-use")["functions"]:
            variables = sorted({
                *function["untracked_variables"],
                *(pair["variable"] for pair in function["requirements"])})
            spots += [Spot(lines, line["line"] - 1, variables)
                      for line in function["lines"]
                      if line["line"] != function["line"]]
        return spots

    def start(self, program: str, names: list[str]) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            ["setarch", "-R", self.folder / program, *names],
            cwd=self.folder / "pool", stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL, text=True)

    def finds(self, names: list[str], right: dict[str, str]) -> bool:
        with self.start("faulty", names) as faulty:
            assert faulty.stdout
            found = any(line.strip() != right[name]
                        for name, line in zip(names, faulty.stdout))
            faulty.kill()
        return found

    def try_faults(self, suites: list[list[str]]) -> list[list[bool]]:
        """For each fault, whether the pool finds it, and then each suite."""
        self.link(self.subject.file, "right", [])
        hashes = self.start("right", self.pool).communicate()[0].split()
        right = dict(zip(self.pool, hashes))
        source, spots = self.folder / "faulty.c", self.spots()
        results: list[list[bool]] = []
        for kind in KINDS:
            end = len(results) + FAULTS_PER_KIND
            for lines in faults_of(kind, spots, self.rng):
                source.write_text("\n".join(lines))
                if self.link(source, "faulty", STRICT):
                    found = [self.finds(suite, right) for suite in suites]
                    results.append(
                        [any(found) or self.finds(self.pool, right), *found])
                if len(results) == end:
                    break
        return results


def row_of(name: str, sizes: list[int],
           results: list[list[bool]]) -> list[str]:
    by_pool, by_mutants, by_pairs, *by_chance = map(sum, zip(*results))
    return [name, str(len(results)), str(by_pool), *(
        f"{found / by_pool:.1%} with {size}" for found, size in zip(
            [by_mutants, by_pairs, sum(by_chance) / RANDOM_SETS], sizes))]


def measure(shop: Workshop) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    studies = [Study(shop, subject) for subject in subjects(shop)]
    suites = []
    for study in studies:
        print(f"bench: pruning for {study.subject.name}", file=sys.stderr)
        suites.append(study.prune())
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(Study.try_faults, studies, suites))
    sizes = [[len(suite) for suite in own[:3]] for own in suites]
    print_table("Seeded faults that pruned suites find", [
        "", "Faults", "Found by the pool", "`--mutants`", "Edge pairs",
        "Random"], [
        *(row_of(study.subject.name, own, found)
          for study, own, found in zip(studies, sizes, results)),
        row_of("All", list(map(sum, zip(*sizes))), sum(results, []))])
