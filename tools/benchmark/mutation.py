"""What `covpath mutate` costs, beside a whole run of the suite per mutant."""

import json
import os
import random
import resource
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from projects import COVPATH, Workshop
from timing import Words, emptied, print_table, run

# The whole suite is timed on this share of the mutants, and that is scaled up.
SHARES = {"cjson": 1.0, "yaml-cpp": 0.015}
# The two methods take this many turns, since a machine's speed drifts.
ROUNDS = {"cjson": 5, "yaml-cpp": 1}
# A program is stopped after this many times its usual time, as in Mull.
TIMEOUT_FACTOR = 10
LEAST_TIMEOUT = 0.03

Command = tuple[list[str], str]  # With its directory.


def commands_of(build: Path) -> list[Command]:
    listing = run(["ctest", "--test-dir", build, "--show-only=json-v1"])
    return [(test["command"], next(
        entry["value"] for entry in test["properties"]
        if entry["name"] == "WORKING_DIRECTORY"))
        for test in json.loads(listing.output)["tests"]]


def time_program(command: Command, switch: str, timeout: float) -> float:
    """The program records nothing while COVPATH_MUTANT is set."""
    start = time.perf_counter()
    subprocess.run(
        ["timeout", "--signal=KILL", str(timeout), *command[0]] if timeout
        else command[0], cwd=command[1], check=False,
        env={**os.environ, "COVPATH_MUTANT": switch},
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_whole_suites(build: Path, mutants: list[Any]) -> float:
    """For one mutant, on all cores, less the time that `timeout` takes."""
    commands = commands_of(build)
    timeouts = [max(LEAST_TIMEOUT, TIMEOUT_FACTOR * time_program(one, "0", 0))
                for one in commands]
    idle: Command = (["true"], ".")
    overhead = (min(time_program(idle, "0", 1) for _ in range(20))
                - min(time_program(idle, "0", 0) for _ in range(20)))

    def try_mutant(mutant: Any) -> float:
        return sum(time_program(command, mutant["switch"], timeout) - overhead
                   for command, timeout in zip(commands, timeouts))

    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as pool:
        return statistics.mean(pool.map(try_mutant, mutants)) / cores


def measure_project(shop: Workshop, package: str) -> list[str]:
    build = shop.suite(package, "--mutants")
    mutate: Words = [COVPATH, "mutate", "--format", "json",
                     "--root", shop.source(package) / "debian"]
    rounds = ROUNDS[package]
    first = again = whole = 0.0
    for turn in range(rounds):
        folder = emptied(shop.folder / "data" / f"{package}-mutants")
        run([COVPATH, "run", "--ctest", build], folder)
        cost = run(mutate, folder)
        first += cost.seconds / rounds
        again += run(mutate, folder).seconds / rounds
        result = json.loads(cost.output)
        mutants = result["mutants"]
        sample = random.Random(1).sample(
            mutants, int(SHARES[package] * len(mutants)))[turn::rounds]
        whole += time_whole_suites(build, sample) * len(mutants) / rounds
    return [package, *(f"{count:,}" for count in result["totals"].values()),
            f"{first:.0f} s", f"{whole:,.0f} s", f"{first / whole:.3f}",
            f"{again:.2f} s"]


def measure(shop: Workshop) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    rows = [measure_project(shop, package) for package in SHARES]
    print_table("Mutation analysis", [
        "", "Mutants", "Killed", "Survived", "Not reached", "Equivalent",
        "`mutate`", "Whole suite for each", "Ratio", "`mutate` again"], rows)
