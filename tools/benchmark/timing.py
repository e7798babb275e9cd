"""Runs commands, and measures their time and memory."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Optional, Sequence, Union

Words = Sequence[Union[str, Path]]


class TooSlow(Exception):
    """`timeout` stopped the command."""


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # At the peak.
    output: bytes


def run(command: Words, folder: Optional[Path] = None,
        variables: Optional[dict[str, str]] = None) -> Cost:
    """Ends the benchmark if the command fails."""
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("COVPATH_")}
    environment.update(variables or {}, CCACHE_DISABLE="1")
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as notes:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment,
                                   stdin=subprocess.DEVNULL, stdout=output,
                                   stderr=notes)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        notes.seek(0)
        if command[0] == "timeout" and process.returncode == 124:
            raise TooSlow(" ".join(map(str, command)))
        if process.returncode != 0:
            text = (output.read()[-1000:] + notes.read()[-3000:])
            sys.exit(f"bench: {' '.join(map(str, command))} ended with "
                     f"{process.returncode}:\n{text.decode(errors='replace')}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime,
                    usage.ru_maxrss / 1024, output.read())


@dataclass
class Race:
    """The times of several contestants, which take turns."""
    seconds: dict[str, list[float]] = field(default_factory=dict)

    def median(self, name: str) -> float:
        return statistics.median(self.seconds[name])

    def best_ratio(self, name: str, base: str) -> float:
        """Of the fastest runs, which a busy host disturbs least."""
        return min(self.seconds[name]) / min(self.seconds[base])

    def ratio(self, name: str, base: str) -> float:
        """The median of the rounds' ratios."""
        return statistics.median(
            a / b for a, b in zip(self.seconds[name], self.seconds[base]))


def race(contestants: dict[str, Callable[[], float]], rounds: int) -> Race:
    result = Race({name: [] for name in contestants})
    order = list(contestants)
    for _ in range(rounds):
        for name in order:
            result.seconds[name].append(contestants[name]())
        order.reverse()
    return result


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*")
               if file.is_file())


def print_table(title: str, head: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [head, ["---"] * len(head), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)
