"""What recording costs: run time, compile time and start-up."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from projects import BUILD, COMPILE_LIMIT, HERE, Project, Workshop
from timing import Race, TooSlow, bytes_in, emptied, print_table, race, run

WAYS = ["plain", "clang", "covpath"]
MEAN = "Geometric mean"
COUNT_STEPS = BUILD / "tools/covpath/count_steps"


class Recording:
    def __init__(self, shop: Workshop, projects: list[Project],
                 rounds: int) -> None:
        self.shop = shop
        self.projects = projects
        self.rounds = rounds
        self.outputs: dict[str, bytes] = {}

    def data(self, way: str) -> Path:
        return self.shop.folder / "data" / way

    def time(self, project: Project, level: str, way: str,
             keeps_data: bool = False) -> float:
        """The way `full` is covpath's, with the order of every step."""
        data = self.data(way) if keeps_data else emptied(self.data(way))
        program = self.shop.program(
            project, "covpath" if way == "full" else way, level)
        cost = run([program, *project.arguments], data, {
            "COVPATH_DIR": str(data), "GCOV_PREFIX": str(data),
            "COVPATH_ORDER": "full" if way == "full" else ""})
        output = project.steady(cost.output)
        key = " ".join([project.name, *project.arguments])
        if self.outputs.setdefault(key, output) != output:
            sys.exit(f"bench: {program} printed something else")
        return cost.seconds

    def race(self, project: Project, level: str, ways: list[str]) -> Race:
        return race({way: partial(self.time, project, level, way)
                     for way in ways}, self.rounds)

    def compare(self, title: str, projects: list[Project], level: str) -> None:
        self.shop.build(projects, WAYS, level)
        rows, ratios = [], []
        for project in projects:
            times = self.race(project, level, WAYS)
            ratios.append([times.ratio("clang", "plain"),
                           times.ratio("covpath", "plain"),
                           times.ratio("covpath", "clang"),
                           times.best_ratio("covpath", "clang")])
            rows.append([project.name, f"{times.median('plain'):.2f} s",
                         *(f"{ratio:.2f}" for ratio in ratios[-1]),
                         f"{bytes_in(self.data('covpath')) / 1e6:.1f} MB"])
        if len(rows) > 1:
            rows.append([MEAN, "", *(
                f"{geometric_mean(column):.2f}" for column in zip(*ratios)),
                ""])
        print_table(title, ["", "Plain", "clang / plain", "covpath / plain",
                            "covpath / clang", "The same, fastest runs",
                            "covpath's data"], rows)

    def optimised(self) -> None:
        self.compare("Run time at -O2", self.projects, "-O2")

    def unoptimised(self) -> None:
        self.compare("Run time at -O0", self.projects, "-O0")

    def threads(self) -> None:
        self.compare("Two threads in the same code, at -O2",
                     [replace(project, arguments=["2"]) for project
                      in self.projects if project.name == "yaml-cpp"], "-O2")

    def full_order(self) -> None:
        self.shop.build(self.projects, ["plain", "covpath"], "-O2")
        rows, ratios = [], []
        for project in self.projects:
            times = self.race(project, "-O2", ["plain", "full"])
            ratios.append(times.ratio("full", "plain"))
            data = self.data("full")
            steps = int(run([COUNT_STEPS, data]).output)
            rows.append([project.name, f"{ratios[-1]:.2f}",
                         f"{steps / 1e6:.0f} million",
                         f"{bytes_in(data / 'traces') / steps:.2f}"])
        rows.append([MEAN, f"{geometric_mean(ratios):.2f}", "", ""])
        print_table("COVPATH_ORDER=full, at -O2",
                    ["", "covpath / plain", "Steps", "Bytes a step"], rows)

    def compile_time(self) -> None:
        rows, ratios = [], []
        for project in self.projects:
            times = race({way: partial(self.shop.compile, project, way, "-O2")
                          for way in WAYS[1:]}, max(1, self.rounds // 5))
            ratios.append(times.ratio("covpath", "clang"))
            rows.append([project.name, f"{times.median('clang'):.1f} s",
                         f"{ratios[-1]:.2f}"])
        rows.append([MEAN, "", f"{geometric_mean(ratios):.2f}"])
        print_table("Compile time at -O2 -g",
                    ["", "clang", "covpath / clang"], rows)

    def gcc_paths(self) -> None:
        rows = []
        for project in self.projects:
            ways = ["gcc", "gcc-paths"]
            plain = self.shop.compile(project, ways[0], "-O2")
            try:
                paths = self.shop.compile(project, ways[1], "-O2")
            except TooSlow:
                rows.append([project.name, "-",
                             f"over {COMPILE_LIMIT / plain:.0f}; stopped"])
                continue
            times = self.race(project, "-O2", ways)
            rows.append([project.name, f"{times.ratio(ways[1], 'gcc'):.2f}",
                         f"{paths / plain:.1f}"])
        print_table("GCC's -fpath-coverage at -O2, over its plain build",
                    ["", "Run time", "Compile time"], rows)

    def start_up(self) -> None:
        empty = Project("An empty program", [HERE / "inputs/empty.c"], [], [])
        projects = [empty, *(replace(project, arguments=["-v"]) for project
                             in self.projects if project.name == "Lua")]
        self.shop.build(projects, WAYS, "-O2")
        rows = []
        for project in projects:
            for way in WAYS:
                self.time(project, "-O2", way)
            times = race({way: partial(self.time, project, "-O2", way, True)
                          for way in WAYS}, 100 * self.rounds)
            extra = [times.median(way) - times.median("plain")
                     for way in WAYS[1:]]
            rows.append([" ".join([project.name, *project.arguments]),
                         *(f"{1000 * time:+.2f} ms" for time in extra)])
        print_table("Start-up, beside the plain build", ["", *WAYS[1:]], rows)
