#!/usr/bin/env python3
"""Checks that generated tests catch changed comparisons.

Usage: comparison-mutants.py [--update] [SEED]

It generates tests for exercises.c, and gives each comparison each other
operator. A mutant changes behaviour if behaviour.c, which knows nothing of
covpath, gets another result from it under ASan. With --update, it also checks
that --update-answers makes the tests pass for each mutant that they kill.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "test/lit/generate/Inputs"
COVPATH = str(ROOT / "build/bin/covpath")
CLANG = ["clang-19", "-w"]
INSTRUMENT = [*CLANG, "-g", f"-fpass-plugin={ROOT}/build/lib/covpath.so", "-c",
              "exercises.c"]
GENERATE = [COVPATH, "generate", "--binary", "exercises.o", "*", "-o",
            "tests.c"]
OPERATORS = ["<", "<=", ">", ">=", "==", "!="]


def must(folder: Path, *command: str) -> None:
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def result_of(folder: Path, *arguments: str) -> Optional[bytes]:
    """What the program prints; None if it fails or hangs."""
    must(folder, *CLANG, *arguments, "exercises.c", "-o", "program")
    done = subprocess.run(["timeout", "3", "./program"], cwd=folder,
                          capture_output=True,
                          env={"ASAN_OPTIONS": "symbolize=0"})
    return done.stdout if done.returncode == 0 else None


def behaviour(folder: Path) -> Optional[bytes]:
    return result_of(folder, "-fsanitize=address", "../behaviour.o")


def main() -> None:
    updates = "--update" in sys.argv
    seed = sys.argv[-1] if sys.argv[-1].isdigit() else "1"
    text = (INPUTS / "exercises.c").read_text()
    mutants = [(match, other) for match
               in re.finditer(r"(?<= )(<=?|>=?|==|!=)(?= )", text)
               for other in OPERATORS if other != match[0]]
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        original = top / "original"
        original.mkdir()
        (original / "exercises.c").write_text(text)
        must(top, *CLANG, "-c", "-fsanitize=address",
             str(Path(__file__).resolve().with_name("behaviour.c")))
        must(original, *INSTRUMENT)
        must(original, *GENERATE, "--seed", seed)
        expected = behaviour(original)
        assert expected and result_of(original, "tests.c")

        def judge(index: int) -> str:
            match, other = mutants[index]
            folder = top / str(index)
            folder.mkdir()
            (folder / "exercises.c").write_text(
                text[:match.start()] + other + text[match.end():])
            shutil.copy(original / "tests.c", folder)
            if result_of(folder, "tests.c"):
                return ("equivalent" if behaviour(folder) == expected
                        else "survives")
            if not updates:
                return "killed"
            must(folder, *INSTRUMENT)
            must(folder, *GENERATE, "--update-answers", "--timeout", "0.2")
            return "killed" if result_of(folder, "tests.c") else "not updated"

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            fates = list(pool.map(judge, range(len(mutants))))
    for (match, other), fate in zip(mutants, fates):
        if fate in ("survives", "not updated"):
            line = text.count("\n", 0, match.start()) + 1
            print(f"line {line}: {match[0]} to {other}: {fate}")
    changing = len(fates) - fates.count("equivalent")
    killed = changing - fates.count("survives")
    print(f"{len(fates)} mutants, {changing} change behaviour, "
          f"{killed} killed")
    sys.exit(10 * killed < 9 * changing or "not updated" in fates)


if __name__ == "__main__":
    main()
