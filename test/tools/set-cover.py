#!/usr/bin/env python3
"""Has `covpath prune` solve a set-cover instance in OR-Library's format.

Usage: set-cover.py INSTANCE [PRUNE_OPTION...]

Each row becomes a function, and each column a test that calls its rows.
covpath must be on the PATH. CLANG names the compiler (default: clang-19).
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def covpath(*arguments: str) -> str:
    return subprocess.check_output(["covpath", *arguments], text=True)


def write_suite(numbers: list[int]) -> list[set[str]]:
    """Returns the tests of each row."""
    rest = iter(numbers)
    row_count, column_count = next(rest), next(rest)
    columns = [str(column + 1) for column in range(column_count)]
    Path("costs").write_text(
        "".join(f"{column},{next(rest)}\n" for column in columns))
    rows = [{str(next(rest)) for _ in range(next(rest))}
            for _ in range(row_count)]
    os.mkdir("inputs")
    for column in columns:
        Path("inputs", column).write_text(" ".join(
            str(index) for index, row in enumerate(rows) if column in row))
    names = [f"row{index}" for index in range(row_count)]
    Path("rows.c").write_text(
        "#include <stdio.h>\n"
        + "".join(f"void {name}(void) {{}}\n" for name in names)
        + f"void (*rows[])(void) = {{{', '.join(names)}}};\n"
        + 'int main(void) { for (int i; scanf("%d", &i) == 1;) rows[i](); }\n')
    return rows


def main() -> None:
    numbers = [int(word) for word in Path(sys.argv[1]).read_text().split()]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        rows = write_suite(numbers)
        subprocess.check_call([os.environ.get("CLANG", "clang-19"), "rows.c",
                               *shlex.split(covpath("flags")), "-o", "rows"])
        covpath("run", "--dir", "data", "--inputs", "inputs", "--", "./rows")
        started = time.monotonic()
        result = json.loads(covpath(
            "prune", "--dir", "data", "--function", "row*", "--cost", "costs",
            "--format", "json", *sys.argv[2:]))
        print(f"prune took {time.monotonic() - started:.1f} s",
              file=sys.stderr)
    if any(row.isdisjoint(result["kept"]) for row in rows):
        sys.exit("set-cover.py: the kept tests leave a row uncovered")
    print(f"cost {result['cost']}, lower bound {result['lower_bound']},",
          "optimal" if result["optimal"] else "not optimal")


if __name__ == "__main__":
    main()
