"""What the analysis costs, on many tests and on huge functions."""

import json
import re
import statistics
from pathlib import Path

from projects import COVPATH, FLAGS, HERE, Project, Workshop
from timing import Words, bytes_in, emptied, print_table, race, run


def summary(command: Words, folder: Path, rounds: int) -> str:
    costs = [run(command, folder) for _ in range(rounds)]
    return (f"{statistics.median(cost.seconds for cost in costs):.2f} s, "
            f"{max(cost.megabytes for cost in costs):.0f} MB")


def analyse(folder: Path, rounds: int) -> list[str]:
    """The size of the folder's data, and the cost of report and prune."""
    report: Words = [COVPATH, "report", "--no-prove"]
    reports = [summary(report, folder, 1), summary(report, folder, rounds)]
    choice = json.loads(
        run([COVPATH, "prune", "--format", "json"], folder).output)
    kept, dropped = len(choice["kept"]), len(choice["dropped"])
    bound = "least" if choice["optimal"] else f"bound {choice['lower_bound']}"
    whole = bytes_in(folder / "covpath-out")
    maps = bytes_in(folder / "covpath-out/maps")
    return [f"{kept + dropped:,}", f"{maps / 1e6:.1f} MB",
            f"{(whole - maps) / (kept + dropped) / 1e3:.1f} KB", *reports,
            summary([COVPATH, "prune"], folder, rounds),
            f"{kept} ({bound})"]


HEAD = ["", "Tests", "Maps", "Other data for each test", "`report --no-prove`",
        "Again", "`prune`", "Kept"]


def real_suite(shop: Workshop, rounds: int) -> None:
    program = shop.suite("yaml-cpp") / "test/yaml-cpp-tests"
    folder = shop.folder / "data/suite"
    times = race({
        "once": lambda: run([program], emptied(shop.folder / "data/once"))
        .seconds,
        "run": lambda: run([COVPATH, "run", "--", program], emptied(folder))
        .seconds}, rounds)
    print_table("A real suite", [*HEAD, "`run`", "Over one process"], [[
        "yaml-cpp", *analyse(folder, rounds), f"{times.median('run'):.1f} s",
        f"{times.ratio('run', 'once'):.1f}"]])


def many_tests(shop: Workshop) -> None:
    sqlite = shop.amalgamation()
    project = Project("SQL", [sqlite, HERE / "inputs/sql_tests.c"],
                      [f"-I{sqlite.parent}",
                       f"-I{HERE.parent.parent}/rt/include"], [])
    shop.build([project], ["covpath"], "-O0")
    rows = []
    recorder: Words = [COVPATH, "run", "--"]
    for name, count, front in [("SQLite, by hand", 10_000, []),
                               ("SQLite", 10_000, recorder),
                               ("SQLite", 100_000, recorder)]:
        folder = emptied(shop.folder / "data/many")
        seconds = run([*front, shop.program(project, "covpath", "-O0"),
                       str(count)], folder).seconds
        rows.append([name, *analyse(folder, 3), f"{seconds:.1f} s"])
    print_table("Many generated tests", [*HEAD, "Recording"], rows)


def long_criteria(shop: Workshop, rounds: int) -> None:
    """On one run of each program's work."""
    projects = shop.projects()
    shop.build(projects, ["covpath"], "-O2")
    report: Words = [COVPATH, "report", "--no-prove"]
    rows = []
    for project in projects:
        folder = emptied(shop.folder / "data/long")
        run([shop.program(project, "covpath", "-O2"), *project.arguments],
            folder)
        primes = [*report, "--criterion", "prime-path"]
        times = [summary(primes, folder, rounds),
                 summary([*report, "--criterion", "def-use"], folder, rounds)]
        text = run(primes, folder).output.decode()
        counts = re.findall(r"(\d+) (?:covered|open|excluded)[,)]", text)
        rows.append([project.name, f"{sum(map(int, counts)):,}",
                     str(text.count(": it is too complex")), *times])
    print_table("Longer criteria, with --no-prove", [
        "", "Prime paths", "Functions too complex", "`prime-path`",
        "`def-use`"], rows)


def sites(shop: Workshop, rounds: int) -> None:
    """After a first report has filled the caches."""
    cjson = emptied(shop.folder / "data/site-cjson")
    run([COVPATH, "run", "--ctest", shop.suite("cjson")], cjson)
    project = next(one for one in shop.projects() if one.name == "SQLite")
    shop.build([project], ["covpath"], "-O2")
    sqlite = emptied(shop.folder / "data/site-sqlite")
    run([shop.program(project, "covpath", "-O2"), *project.arguments], sqlite)
    html: Words = [COVPATH, "report", "--format", "html"]
    rows = [[name, summary(command, folder, 1),
             summary(command, folder, rounds),
             f"{bytes_in(folder / 'covpath-report') / 1e6:.1f} MB"]
            for name, folder, command in [
                ("cJSON", cjson, html),
                ("SQLite, --no-prove", sqlite, [*html, "--no-prove"])]]
    print_table("The HTML report", ["", "First", "Again", "The site"], rows)


def branches(count: int) -> str:
    return "".join(f"if (cells[{index}] > {index % 7}) sink += {index};\n"
                   for index in range(count))


def cases(count: int) -> str:
    body = "".join(f"case {index}: sink += {index}; sink ^= n; break;\n"
                   for index in range(count))
    return f"switch (n) {{\n{body}}}\n"


def huge_functions(shop: Workshop) -> None:
    rows = []
    for what, write, count in [("branches", branches, 1000),
                               ("branches", branches, 10_000),
                               ("cases", cases, 500), ("cases", cases, 5000)]:
        folder = emptied(shop.folder / "data/huge")
        (folder / "huge.c").write_text(
            f"volatile unsigned sink;\nint cells[{count}];\n"
            f"int main(int n, char **words) {{\n{write(count)}return 0;\n}}\n")
        row = [f"{count:,} {what}"]
        for level in ["-O0", "-O2"]:
            row.append(" / ".join(
                f"{run(command, folder).seconds:.1f}" for command in (
                    ["clang-19", "-g", level, *FLAGS[way], "huge.c"]
                    for way in ["clang", "covpath"])) + " s")
        run([folder / "a.out"], folder)
        rows.append([*row,
                     summary([COVPATH, "report", "--no-prove"], folder, 1)])
    print_table("One huge function", [
        "", "Compile at -O0, clang / covpath", "At -O2",
        "`report --no-prove`"], rows)
