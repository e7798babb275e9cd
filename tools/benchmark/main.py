"""Measures covpath beside the plain build and its peers."""

import argparse
from pathlib import Path
from typing import Callable

import agreement
import analysis
import cross
import exercises
import faults
import generation
import libraries
import merging
import mutation
import parsers
import proofs
import queries
import selection
from projects import BUILD, Workshop
from recording import Recording

PARTS = ["compile", "O2", "threads", "O0", "full", "start", "suite", "many",
         "long", "huge", "prove", "audit", "generate", "libraries",
         "exercises", "parsers", "queries", "affected", "selection", "merges",
         "undirected", "mutate", "faults", "mcdc", "site", "cross", "gcc"]
PROJECTS = ["Lua", "bzip2", "SQLite", "yaml-cpp", "zlib", "JSON"]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench", description=__doc__,
        epilog="It prints Markdown tables. Run nothing else meanwhile.")
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--project", action="append", choices=PROJECTS,
                        help="record only this one; can be repeated")
    parser.add_argument("--library", action="append",
                        choices=libraries.LIBRARIES,
                        help="generate only for this one; can be repeated")
    parser.add_argument("--seconds", type=int, default=600, metavar="N",
                        help="to generate for a library or a parser "
                        "(default: 600)")
    parser.add_argument("--exercises", action="append", choices=exercises.SETS,
                        help="only this set of them; can be repeated")
    parser.add_argument("--suite", action="append", choices=selection.SUBJECTS,
                        help="edit only this one; can be repeated")
    parser.add_argument("--merges", action="append", choices=merging.SETS,
                        help="only this set of them; can be repeated")
    parser.add_argument("--seed", type=int, default=1, metavar="N",
                        help="for the random edits (default: 1)")
    parser.add_argument("--model-url", metavar="URL",
                        help="also ask this service about the exercises")
    parser.add_argument("--model", default="", metavar="NAME",
                        help="as that service names it")
    parser.add_argument("--rounds", type=int, default=7, metavar="N",
                        help="how often each program runs (default: 7)")
    parser.add_argument("--gcc", metavar="PATH",
                        help="a GCC of 15 or newer, for the parts gcc and "
                        "mcdc")
    parser.add_argument("--folder", type=Path, default=BUILD / "bench",
                        help="for sources and builds (default: build/bench)")
    options = parser.parse_args()
    for part in options.parts:
        if part not in PARTS:
            parser.error(f"there is no part '{part}'. Use {', '.join(PARTS)}")
    if "gcc" in options.parts and not options.gcc:
        parser.error("the part gcc needs --gcc")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main() -> None:
    options = parse_options()
    shop = Workshop(options.folder.resolve(), options.gcc)
    recording = Recording(
        shop, [project for project in shop.projects() + shop.untuned_projects()
               if project.name in (options.project or PROJECTS)],
        options.rounds)
    parts: dict[str, Callable[[], None]] = {
        "compile": recording.compile_time,
        "O2": recording.optimised,
        "threads": recording.threads,
        "O0": recording.unoptimised,
        "full": recording.full_order,
        "start": recording.start_up,
        "suite": lambda: analysis.real_suite(shop, options.rounds),
        "many": lambda: analysis.many_tests(shop),
        "long": lambda: analysis.long_criteria(shop, options.rounds),
        "huge": lambda: analysis.huge_functions(shop),
        "prove": lambda: proofs.measure(shop),
        "audit": lambda: proofs.audit(shop, options.seconds),
        "generate": lambda: generation.measure(shop, options.rounds),
        "libraries": lambda: libraries.measure(
            shop, options.library or list(libraries.LIBRARIES),
            options.seconds),
        "exercises": lambda: exercises.measure(
            shop, options.exercises or exercises.SETS,
            ["--model", options.model, "--model-url", options.model_url]
            if options.model_url else []),
        "parsers": lambda: parsers.measure(shop, options.seconds),
        "queries": lambda: queries.measure(shop),
        "affected": lambda: selection.check(
            shop, options.suite or list(selection.SUBJECTS), options.seed),
        "selection": lambda: selection.time_selection(shop, options.seed),
        "merges": lambda: merging.measure(
            shop, options.merges or merging.SETS, is_undirected=False),
        "undirected": lambda: merging.measure(
            shop, options.merges or merging.SETS, is_undirected=True),
        "mutate": lambda: mutation.measure(shop),
        "faults": lambda: faults.measure(shop),
        "mcdc": lambda: agreement.measure(shop),
        "site": lambda: analysis.sites(shop, options.rounds),
        "cross": lambda: cross.compare(shop),
        "gcc": recording.gcc_paths}
    for part in options.parts or PARTS:
        if part != "gcc" or options.gcc:
            parts[part]()


if __name__ == "__main__":
    main()
