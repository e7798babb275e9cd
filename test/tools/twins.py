#!/usr/bin/env python3
"""Checks the verdicts of `covpath mutate` against mutants made in the source.

It reads that command's JSON on standard input. For each mutant it edits the
source in a copy of the project, builds that without covpath, and runs the
whole suite. It lists each mutant with another verdict, and then exits with 1.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copy", type=Path, help="it stands for the root")
    parser.add_argument("build", help="a shell command, run in the copy")
    parser.add_argument("test", help="likewise; it fails on a kill")
    parser.add_argument("--sample", type=int, metavar="N",
                        help="take only so many, at random with seed 1")
    parser.add_argument("--timeout", default="10", metavar="SECONDS")
    return parser.parse_args()


def mutated(source: bytes, mutant: Any) -> bytes:
    lines = source.splitlines(keepends=True)
    start = sum(map(len, lines[:mutant["line"] - 1])) + mutant["column"] - 1
    end = start + len(mutant["original"].encode())
    if source[start:end] != mutant["original"].encode():
        sys.exit(f"twins.py: the source lacks the original of {mutant}")
    replacement: bytes = mutant["replacement"].encode()
    return source[:start] + replacement + source[end:]


def verdict(options: argparse.Namespace) -> str:
    def succeeds(command: str, *before: str) -> bool:
        return subprocess.run(
            [*before, "bash", "-o", "pipefail", "-c", command],
            cwd=options.copy, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            check=False).returncode == 0

    if not succeeds(options.build):
        return "does not compile"
    limit = ["timeout", "--signal=KILL", options.timeout]
    return "lives" if succeeds(options.test, *limit) else "is killed"


def main() -> None:
    options = parse_options()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
    mutants = json.load(sys.stdin)["mutants"]
    if options.sample:
        mutants = random.Random(1).sample(mutants, options.sample)
    if not mutants or verdict(options) != "lives":
        sys.exit("twins.py: there is no mutant, or the suite fails with none")
    agreed = 0
    for mutant in mutants:
        file = options.copy / mutant["file"]
        source = file.read_bytes()
        try:
            file.write_bytes(mutated(source, mutant))
            twin = verdict(options)
        finally:
            file.write_bytes(source)
        if twin == ("is killed" if mutant["status"] == "killed" else "lives"):
            agreed += 1
        else:
            print(f"{mutant['file']}:{mutant['line']}: "
                  f"{mutant['description']}: {mutant['status']}, but its twin "
                  f"{twin}", flush=True)
    print(f"{agreed} of {len(mutants)} verdicts agree")
    sys.exit(agreed != len(mutants))


if __name__ == "__main__":
    main()
