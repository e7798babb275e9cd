"""Runs `covpath merge-check` on the sample of merges."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import merge_samples
from merge_samples import Sample
from projects import COVPATH, HERE, Workshop
from timing import emptied, print_table

SETS = ["tuning", "held-out"]


def check(sample: Sample, folder: Path, *options: str) -> tuple[bool, float]:
    """Whether it reports a conflict, and the seconds beyond the builds."""
    clock = folder / ".git" / "clock"
    clock.write_text("")
    stamp = f"date +%s.%N >> '{clock}'"
    start = time.perf_counter()
    done = subprocess.run(
        [COVPATH, "merge-check", "left", "right", "--header", sample.header,
         "--build", f"{stamp}; export CC=clang-19 CXX=clang++-19; "
         f"{merge_samples.build_command(sample)}; {stamp}", "--format", "json",
         *options], cwd=folder, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode not in (0, 1):
        print(f"bench: {sample.name}: {done.stderr}", file=sys.stderr)
        return not sample.has_conflict, seconds
    stamps = [float(line) for line in clock.read_text().split()]
    seconds -= sum(stamps[1::2]) - sum(stamps[::2])
    found = bool(json.loads(done.stdout)["conflicts"])
    print(f"bench: {' '.join([sample.name, *options])}: "
          f"{'conflict' if found else 'none'} in {seconds:.1f} s"
          f"{'' if found == sample.has_conflict else ', WRONG'}",
          file=sys.stderr)
    return found, seconds


def measure(shop: Workshop, sets: list[str], is_undirected: bool) -> None:
    """A failure of the command counts as the wrong answer."""
    sources = {name: shop.source(name) / "debian"
               for name in merge_samples.NEEDED}
    options = ["--undirected"] if is_undirected else []
    rows = []
    for name in sets:
        found: dict[bool, list[bool]] = {True: [], False: []}
        times = []
        for sample in merge_samples.read(HERE / "merges" / name):
            if is_undirected and not sample.has_conflict:
                continue
            folder = emptied(shop.folder / "merges" / sample.name)
            merge_samples.make_repository(sample, folder, sources)
            is_reported, seconds = check(sample, folder, *options)
            found[sample.has_conflict].append(is_reported)
            times.append(seconds)
        rows.append([name, *(f"{sum(one)} of {len(one)}"
                             for one in found.values()),
                     f"{statistics.median(times):.1f} s",
                     f"{max(times):.0f} s"])
    print_table(" ".join(["covpath merge-check", *options]), [
        "", "Conflicts found", "Others reported", "Median beyond the builds",
        "Longest"], rows)
