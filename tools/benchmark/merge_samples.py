"""Reads the sample of merges, and makes a git repository of each.

Git merges every sample cleanly, and the result compiles. A sample has a
conflict if some sequence of public calls, which all four versions offer, shows
a value that one side changed and the merge does not keep, or that only the
merge changes. Calls may share objects and buffers, but the numbers passed to
them are constants. The samples are model-written and model-labelled.

A sample is a file of sections, each after a line `== HEAD`:

    about       Lines `KEY: VALUE`.
    file PATH   A file of the base. Real projects bring their own.
    left PATH   Whole lines that occur once in that file, and that the left
                side replaces. Likewise `right PATH`.
    becomes     What replaces the lines of the section before.
    witness     A program that prints a value which shows the conflict.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

# What is copied from the top folder of a real project.
NEEDED = {"cjson": ["cJSON.c", "cJSON.h", "tests/inputs"],
          "yaml-cpp": ["src", "include"]}


@dataclass(frozen=True)
class Edit:
    path: str
    old: str
    new: str

    def apply(self, folder: Path) -> None:
        file = folder / self.path
        # With a newline in front, only whole lines match.
        text, old = "\n" + file.read_text(), "\n" + self.old
        if text.count(old) != 1:
            raise ValueError(f"{file} must hold this once:{old}")
        file.write_text(text.replace(old, "\n" + self.new)[1:])


@dataclass(frozen=True)
class Side:
    message: str  # Of its commit.
    edits: list[Edit]


@dataclass(frozen=True)
class Sample:
    name: str
    has_conflict: bool
    kind: str
    header: str  # As a program would include it.
    project: Optional[str]  # None for a small library.
    files: dict[str, str]  # The base of a small library, by path.
    left: Side
    right: Side
    witness: Optional[str]

    @property
    def is_cpp(self) -> bool:
        return self.project == "yaml-cpp" or any(
            path.endswith(".cpp") for path in self.files)


def parse(file: Path) -> Sample:
    parts = re.split(r"^== (.*)\n", file.read_text(), flags=re.MULTILINE)
    sections = list(zip(parts[1::2], parts[2::2]))
    about: dict[str, str] = {}
    files: dict[str, str] = {}
    edits: dict[str, list[Edit]] = {"left": [], "right": []}
    witness = None
    while sections:
        head, text = sections.pop(0)
        word, _, path = head.partition(" ")
        if word == "about":
            about = dict(re.findall(r"^(\w+): (.*)", text, re.MULTILINE))
        elif word == "file":
            files[path] = text
        elif word in edits and sections and sections[0][0] == "becomes":
            edits[word].append(Edit(path, text, sections.pop(0)[1]))
        elif word == "witness":
            witness = text
        else:
            raise ValueError(f"{file}: unexpected section `{head}`")
    return Sample(file.stem, about["conflict"] == "yes", about["kind"],
                  about["header"], about.get("project"), files,
                  Side(about["left"], edits["left"]),
                  Side(about["right"], edits["right"]), witness)


def read(folder: Path) -> list[Sample]:
    return [parse(file) for file in sorted(folder.glob("*.txt"))]


def git(folder: Path, *words: str) -> None:
    # The user's own settings, such as hooks and signing, stay out.
    variables = {name: value for name, value in os.environ.items()
                 if not name.startswith("GIT_")}
    variables.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    subprocess.run(["git", *words], cwd=folder, env=variables, check=True)


def commit(folder: Path, message: str) -> None:
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", message)


def make_repository(sample: Sample, folder: Path,
                    sources: dict[str, Path]) -> None:
    """Makes the branches `base`, `left` and `right`, and ends on `base`.

    `folder` must be empty or missing. `sources` maps the name of a real
    project to its top folder.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in sample.files.items():
        (folder / path).write_text(text)
    if sample.project:
        for path in NEEDED[sample.project]:
            source = sources[sample.project] / path
            if source.is_dir():
                shutil.copytree(source, folder / path)
            else:
                shutil.copyfile(source, folder / path)
    git(folder, "init", "--quiet", "--initial-branch", "base")
    git(folder, "config", "user.name", "Benchmark")
    git(folder, "config", "user.email", "benchmark@example.invalid")
    commit(folder, "Add the library")
    for branch, side in [("left", sample.left), ("right", sample.right)]:
        git(folder, "checkout", "--quiet", "-b", branch)
        for edit in side.edits:
            edit.apply(folder)
        commit(folder, side.message)
        git(folder, "checkout", "--quiet", "base")


def build_command(sample: Sample) -> str:
    """For /bin/sh in the repository's top folder, where it leaves objects."""
    cpp = "${CXX:-clang++} -std=c++17 $CXXFLAGS"
    if sample.project == "yaml-cpp":
        files, compiler = "src/*.cpp", f"{cpp} -Iinclude"
    elif sample.is_cpp:
        files, compiler = "*.cpp", cpp
    else:
        files, compiler = "*.c", "${CC:-clang} $CFLAGS"
    return f'for f in {files}; do {compiler} -c "$f" || exit; done'
