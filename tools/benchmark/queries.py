"""Measures how the time of path queries grows, and how fast `serve` is."""

import json
import statistics
import subprocess
import time
import urllib.request
from random import Random
from typing import Any

from projects import COVPATH, FLAGS, Workshop
from timing import emptied, print_table, run

QUERIES = 60
PAUSE = 20  # Seconds between the server's start and the first query.


def family(size: int) -> str:
    """Line 3 is in one arm, and independent decisions are in the other."""
    tests = "".join(f"    if (v[{index}] > {index}) sum += {index};\n"
                    for index in range(size))
    return (f"int f(int arm, const int v[{size}]) {{\n  if (arm)\n"
            f"    return -1;\n  else {{\n    int sum = 0;\n{tests}"
            "    return sum;\n  }\n}\n")


def growth(shop: Workshop) -> None:
    folder = emptied(shop.folder / "query-family")
    rows = []
    for size in (10, 20, 40, 80):
        (folder / "f.c").write_text(family(size))
        run(["clang-19", *FLAGS["covpath"], "-g", "-c", "f.c"], folder)
        row = [str(size)]
        for points in (["3"], ["5"], ["6 true", f"{5 + size} false"]):
            costs = [run([COVPATH, "query", "f", "--binary", "f.o", "--format",
                          "json", *(f"--at={point}" for point in points)],
                         folder) for _ in range(3)]
            assert b'"unknown"' not in costs[0].output
            seconds = statistics.median(cost.seconds for cost in costs)
            row.append(f"{seconds:.2f} s")
        rows.append(row)
    print_table("Queries on n decisions", [
        "n", "A point in the other arm", "In their arm", "On two of them"],
        rows)


def post(address: str, path: str, **body: Any) -> Any:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(urllib.request.Request(
            address + path, json.dumps(body).encode(),
            {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def clicks(address: str, functions: list[Any]) -> list[str]:
    """Each query requires or forbids one to three random edges."""
    dice = Random(1)
    firsts, lasts, answers = [], [], []
    for function in dice.sample(functions, QUERIES):
        choices = sorted(post(address, "choices", function=function["id"])
                         .values())
        points = [dice.choice(choices) + dice.choice(["", "", " x0"])
                  for _ in range(dice.choice([1, 1, 2, 3]))]
        start = time.perf_counter()
        answer = post(address, "query", function=function["id"], points=points)
        firsts.append(time.perf_counter() - start)
        while answer["stage"]:
            answer = post(address, "answer", serial=answer["serial"],
                          version=answer["version"])
        lasts.append(time.perf_counter() - start)
        answers.append(answer)
    edges = [edge["status"] for one in answers for edge in one["edges"]]
    whole = sum(one["verdict"] != "unknown" and all(
        edge["status"] != "unknown" for edge in one["edges"])
        for one in answers)
    return [f"{1000 * statistics.median(firsts):.0f} ms",
            f"{1000 * max(firsts):.0f} ms",
            f"{statistics.median(lasts):.2f} s", f"{max(lasts):.1f} s",
            f"{whole} of {QUERIES}",
            f"{100 * edges.count('unknown') / len(edges):.1f}%"]


def serving(shop: Workshop) -> None:
    build = shop.suite("cjson")
    folder = emptied(shop.folder / "query-serve")
    run([COVPATH, "run", "--ctest", build], folder)
    data: list[Any] = ["--binary", build, "--include", "*/cJSON.c"]
    report = json.loads(run([COVPATH, "report", "--no-prove", "--format",
                             "json", *data], folder).output)
    with subprocess.Popen([COVPATH, "serve", "--header", "cJSON.h", *data],
                          cwd=folder, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            time.sleep(PAUSE)
            row = clicks(address, [function for function in report["functions"]
                                   if any(function["outcomes"])])
        finally:
            server.terminate()
    print_table("Queries in `serve`, on cJSON", [
        "First answer, median", "Longest", "Last answer, median", "Longest",
        "With nothing unknown", "Unknown edges"], [row])


def measure(shop: Workshop) -> None:
    growth(shop)
    serving(shop)
