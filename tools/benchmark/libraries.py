"""Measures the sequences that `covpath generate --header` writes.

Each library starts with no tests, and with no hint but its header. The written
file is then built anew with ASan and UBSan, must pass, and is measured by
llvm-cov over the library's sources and headers.
"""

import json
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from projects import COVPATH, FLAGS, Workshop
from timing import emptied, print_table, run

CHECKED = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all",
           *FLAGS["clang"]]


@dataclass
class Library:
    package: str
    header: str
    sources: str  # A glob, within the package.
    flags: list[str]  # `{}` stands for the package's folder.

    def flags_in(self, root: Path) -> list[str]:
        return [flag.replace("{}", str(root)) for flag in self.flags]


LIBRARIES = {
    "cJSON": Library("cjson", "cJSON.h", "cJSON.c", ["-I{}"]),
    "libyaml": Library("libyaml", "yaml.h", "src/*.c", [
        "-I{}/include", "-DYAML_VERSION_MAJOR=0", "-DYAML_VERSION_MINOR=2",
        "-DYAML_VERSION_PATCH=5", '-DYAML_VERSION_STRING="0.2.5"']),
    "yaml-cpp": Library("yaml-cpp", "yaml-cpp/yaml.h", "src/*.cpp",
                        ["-I{}/include", "-std=c++17", "-includecstdint"]),
    # The generator has not been tuned on these two.
    "libconfig": Library("libconfig", "libconfig.h", "lib/*.c", ["-I{}/lib"]),
    "TinyXML-2": Library("tinyxml2", "tinyxml2.h", "tinyxml2.cpp", ["-I{}"])}


def compile_all(command: list[str], sources: list[Path], folder: Path) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda source: run([*command, "-c", source], folder),
                      sources))


def branches(program: Path, root: Path) -> Any:
    profile = program.with_suffix(".profdata")
    run([program], program.parent, {"LLVM_PROFILE_FILE": "run.profraw"})
    run(["llvm-profdata-19", "merge", program.with_name("run.profraw"), "-o",
         profile])
    export = run(["llvm-cov-19", "export", "--summary-only", program,
                  f"--instr-profile={profile}", root])
    return json.loads(export.output)["data"][0]["totals"]["branches"]


def measure_one(shop: Workshop, name: str, seconds: int) -> list[str]:
    library = LIBRARIES[name]
    root = (shop.source(library.package) / "debian").resolve()
    sources = sorted(root.glob(library.sources))
    is_cxx = sources[0].suffix == ".cpp"
    command = ["clang++-19" if is_cxx else "clang-19", "-g", "-w",
               *library.flags_in(root)]
    folder = emptied(shop.folder / f"{library.package}-sequences")
    objects = emptied(folder / "objects")
    compile_all([*command, *FLAGS["covpath"]], sources, objects)
    tests = folder / ("tests.cpp" if is_cxx else "tests.c")
    cost = run([COVPATH, "generate", "--binary", objects, "--header",
                library.header, "*", "-o", tests, "--framework", "c",
                "--total-budget", str(seconds), "--format", "json"], folder)
    (folder / "summary.json").write_bytes(cost.output)
    summary = json.loads(cost.output)
    checked = emptied(folder / "checked")
    compile_all([*command, *CHECKED], [tests, *sources], checked)
    run([*command, *CHECKED, *sorted(checked.glob("*.o")), "-lm", "-o",
         checked / "tests"])
    taken = branches(checked / "tests", root)
    calls = [test["calls"] for test in summary["tests"]]
    return [name, f"{cost.seconds:.0f} s", str(len(calls)),
            f"{statistics.median(calls):g}",
            f"{summary['called_functions']} of {summary['public_functions']}",
            f"{taken['covered']} of {taken['count']}",
            f"{taken['percent']:.1f}%"]


def measure(shop: Workshop, names: list[str], seconds: int) -> None:
    print_table("Sequences of calls, from no tests",
                ["Library", "Time", "Tests", "Median calls",
                 "Functions called", "Branches", "Share"],
                [measure_one(shop, name, seconds) for name in names])
