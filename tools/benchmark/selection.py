"""Checks `covpath affected` and `run --affected` against full runs, after
random edits to real projects, and times the selection.

A test has changed if its outcome has, or the edge pairs that it runs, taken as
lines of the source. Test code counts too.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator, Optional

from edits import HARMLESS, Edit, all_edits
from projects import CMAKE_OPTIONS, COVPATH, Workshop
from timing import emptied, print_table, run

# For each kind of edit: how many, and in which files.
SUBJECTS: dict[str, dict[str, tuple[int, str]]] = {
    "cjson": {
        "statement": (35, "cJSON*.c"), "constant": (25, "cJSON*.c"),
        "macro": (10, "cJSON*.[ch]"), "field": (8, "cJSON*.[ch]"),
        "initialiser": (5, "cJSON*.c tests/*.c"),
        "header": (2, "tests/common.h"), "test code": (15, "tests/*.c"),
        "comment": (4, "cJSON*.c tests/*.c"),
        "moved function": (4, "cJSON*.c tests/*.c")},
    "yaml-cpp": {
        "statement": (40, "src/*.cpp"), "constant": (24, "src/*.cpp"),
        "macro": (1, "src/*.cpp"), "field": (4, "src/*.h"),
        "initialiser": (10, "src/*.cpp"),
        "header": (8, "src/*.h include/yaml-cpp/depthguard.h"),
        "overload": (5, "src/*.cpp"), "override": (1, "src/*.h"),
        "test code": (7, "test/*_test.cpp"),
        "comment": (3, "src/*.cpp test/*_test.cpp"),
        "moved function": (3, "src/*.cpp test/*_test.cpp")}}
# An edit that makes many tests hang is dropped.
SUITE_SECONDS = 40
Report = dict[str, Any]


class Project:
    """A copy of the sources, with its build and the data of its suite."""

    def __init__(self, shop: Workshop, package: str) -> None:
        self.package = package
        self.folder = shop.folder / f"{package}-edits"
        self.sources = self.folder / "sources"
        self.edited: Optional[Path] = None
        self.original = shop.source(package) / "debian"
        for file in self.original.rglob("*"):
            copy = self.sources / file.relative_to(self.original)
            if file.is_file() and not (
                    copy.exists() and copy.read_bytes() == file.read_bytes()):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
        # Ninja does not notice a new plugin. An object from an older one would
        # count as changed as soon as an edit rebuilds it.
        emptied(self.folder / "build")
        flags = run([COVPATH, "flags"]).output.decode().strip()
        run(["cmake", "-S", "sources", "-B", "build", "-GNinja",
             *CMAKE_OPTIONS[package], "-DCMAKE_C_COMPILER=clang-19",
             "-DCMAKE_CXX_COMPILER=clang++-19", f"-DCMAKE_C_FLAGS={flags}",
             f"-DCMAKE_CXX_FLAGS={flags}"], self.folder)
        run(["ninja", "-C", "build"], self.folder)
        emptied(self.folder / "before")
        self.record("before")

    def status_of(self, *command: Any) -> int:
        return subprocess.run(command, cwd=self.folder, capture_output=True,
                              check=False).returncode

    def record(self, data: str, *options: str) -> bool:
        return self.status_of(
            "timeout", str(SUITE_SECONDS), "prlimit", f"--as={4 << 30}",
            COVPATH, "run", "--ctest", "build", "--timeout", "2", "--dir",
            data, *options) in (0, 1)

    def ask(self, command: str, data: str, *options: str) -> Report:
        answer: Report = json.loads(run(
            [COVPATH, command, "--dir", data, "--format", "json", *options],
            self.folder).output)
        return answer

    def report(self, data: str) -> Report:
        return self.ask("report", data, "--no-prove", "--root", "sources",
                        "--include", "*", "--exclude", "*/unity/*")

    def builds(self, edit: Edit) -> bool:
        if self.edited:
            shutil.copy(self.original / self.edited,
                        self.sources / self.edited)
        self.edited = edit.file.relative_to(self.original)
        (self.sources / self.edited).write_text(edit.text)
        return self.status_of("ninja", "-C", "build") == 0

    def edits(self, kind: str, seed: int) -> Iterator[Edit]:
        """Those that build. Each is in place until the next is asked for."""
        files = [file for glob in SUBJECTS[self.package][kind][1].split()
                 for file in sorted(self.original.glob(glob))]
        return filter(self.builds, all_edits(kind, files, random.Random(seed)))


def behaviours(report: Report) -> dict[str, tuple[str, set[Any]]]:
    found: dict[str, tuple[str, set[Any]]] = {
        test["name"]: (test["outcome"], set()) for test in report["tests"]}
    for function in report["functions"]:
        for requirement in function["requirements"]:
            path = (function["file"], *(function["nodes"][node]["line"]
                                        for node in requirement["path"]))
            for test in requirement["tests"]:
                found[test][1].add(path)
    return found


def tests_in(report: Report, file: str,
             line: Optional[int] = None) -> set[str]:
    """Those that run the file, or the function round one of its lines."""
    return {test for function in report["functions"]
            if function["file"] == file
            and (line is None or function["line"] <= line <= max(
                node["line"] or 0 for node in function["nodes"]))
            for requirement in function["requirements"]
            for test in requirement["tests"]}


def without_times(report: Report) -> Report:
    for test in report["tests"]:
        del test["seconds"]
    return report


@dataclass
class Tally:
    missed: int = 0
    unequal: int = 0
    needless: int = 0
    # By node, by function and by file.
    shares: list[tuple[float, float, float]] = field(default_factory=list)


def check_edit(project: Project, edit: Edit, before: Report,
               tally: Tally) -> bool:
    """Returns whether the edit counts."""
    emptied(project.folder / "fresh")
    if not project.record("fresh"):
        return False
    answer = project.ask("affected", "before", "--binary", "build")
    spared = set(answer["unaffected"])
    shutil.rmtree(project.folder / "carried", ignore_errors=True)
    shutil.copytree(project.folder / "before", project.folder / "carried")
    if not project.record("carried", "--affected"):
        return False
    fresh = without_times(project.report("fresh"))
    is_equal = without_times(project.report("carried")) == fresh
    old, new = behaviours(before), behaviours(fresh)
    missed = [test for test in spared & set(old) if edit.kind not in HARMLESS
              and old[test] != new.get(test)]
    tally.missed += len(missed)
    tally.unequal += not is_equal
    listed = spared | {one["test"] for one in answer["affected"]}
    file = str(project.edited)
    # Any file may include a header.
    by_file = listed if file.endswith(".h") else tests_in(before, file)
    by_function = tests_in(before, file, edit.line) or by_file
    if edit.kind in HARMLESS:
        tally.needless += len(answer["affected"])
    else:
        tally.shares.append((len(answer["affected"]) / len(listed),
                             len(by_function & listed) / len(listed),
                             len(by_file & listed) / len(listed)))
    print(f"bench: {edit.kind} at {file}:{edit.line}: "
          f"{len(answer['affected'])} of {len(listed)} selected, missed "
          f"{missed[:3]}, {'equal' if is_equal else 'UNEQUAL'}",
          file=sys.stderr)
    return True


def check(shop: Workshop, packages: list[str], seed: int) -> None:
    rows = []
    for package in packages:
        project, tally = Project(shop, package), Tally()
        before = project.report("before")
        for kind, (count, _) in SUBJECTS[package].items():
            for edit in project.edits(kind, seed):
                count -= check_edit(project, edit, before, tally)
                if count == 0:
                    break
        rows.append([package, str(len(tally.shares)), str(tally.missed),
                     str(tally.unequal), str(tally.needless),
                     *(f"{statistics.median(shares):.1%}"
                       for shares in zip(*tally.shares))])
    print_table("Selecting tests after random edits", [
        "", "Edits", "Changed tests not selected", "Unequal reports",
        "Selected by comments and moves", "Median share", "By function",
        "By file"], rows)


def time_selection(shop: Workshop, seed: int) -> None:
    project = Project(shop, "yaml-cpp")
    rows = []
    for kind, count in (("statement", 9), ("header", 3), ("test code", 3)):
        seconds = [
            run([COVPATH, "affected", "--dir", "before", "--binary", "build"],
                project.folder).seconds
            for _ in zip(range(count), project.edits(kind, seed))]
        rows.append([kind, f"{statistics.median(seconds):.2f} s",
                     f"{max(seconds):.2f} s"])
    print_table("covpath affected on yaml-cpp", ["Edit", "Median", "Longest"],
                rows)
