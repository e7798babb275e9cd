"""Gets the programs that are measured, and builds them in each way."""

import hashlib
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from timing import emptied, run

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
PLUGIN = BUILD / "lib/covpath.so"
# What PLUGIN loads for the clang that the benchmark uses.
PASSES = BUILD / "lib/covpath/llvm-19.so"
COVPATH = BUILD / "bin/covpath"
COMPILE_LIMIT = 600  # Seconds for one project.
FLAGS: dict[str, list[str]] = {
    "plain": [],
    "clang": ["-fprofile-instr-generate", "-fcoverage-mapping"],
    "covpath": [f"-fpass-plugin={PLUGIN}"],
    # Without macros, llvm-cov lists the conditions in source order.
    "clang-mcdc": ["-fprofile-instr-generate", "-fcoverage-mapping",
                   "-fcoverage-mcdc", "-save-temps"],
    "gcc": [],
    "gcc-mcdc": ["--coverage", "-fcondition-coverage"],
    "gcc-paths": ["--coverage", "-fpath-coverage"]}
CMAKE_OPTIONS: dict[str, list[str]] = {
    "cjson": ["-DENABLE_CJSON_UTILS=ON", "-DENABLE_CUSTOM_COMPILER_FLAGS=OFF"],
    "libyaml": [],
    "yaml-cpp": ["-DYAML_CPP_BUILD_TESTS=ON", "-DYAML_CPP_BUILD_TOOLS=OFF"]}


@dataclass
class Project:
    name: str
    sources: list[Path]
    flags: list[str]
    arguments: list[str]
    # Matches the parts of its output that vary from run to run.
    varying: bytes = b"^$"

    def steady(self, output: bytes) -> bytes:
        return re.sub(self.varying, b"", output)


class Workshop:
    """A folder of sources and builds, which later runs use again."""

    def __init__(self, folder: Path, gcc: Optional[str]) -> None:
        self.folder = folder
        self.gcc = gcc

    def source(self, package: str) -> Path:
        folder = self.folder / "sources" / package
        run([HERE.parent / "get-source", package, folder])
        return folder

    def amalgamation(self) -> Path:
        folder = self.source("sqlite3") / "upstream"
        if not (folder / "sqlite3.c").exists():
            run(["sh", "-c", "./configure && make sqlite3.c"], folder)
        return folder / "sqlite3.c"

    def suite(self, package: str, *options: str,
              settings: Sequence[str] = ()) -> Path:
        """A package's own build, with `covpath flags OPTIONS`."""
        build = self.folder / "".join([package, "-suite", *options])
        stamp = build / "stamp"
        if (not stamp.exists()
                or stamp.stat().st_mtime < PASSES.stat().st_mtime):
            flags = run([COVPATH, "flags", *options]).output.decode().strip()
            run(["cmake", "-S", self.source(package) / "debian", "-B",
                 emptied(build), "-GNinja", *CMAKE_OPTIONS[package],
                 *settings,
                 "-DCMAKE_C_COMPILER=clang-19",
                 "-DCMAKE_CXX_COMPILER=clang++-19",
                 f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_CXX_FLAGS={flags}"])
            run(["cmake", "--build", build])
            stamp.touch()
        return build

    def projects(self) -> list[Project]:
        lua = self.source("lua5.4") / "upstream/src"
        bzip2 = self.source("bzip2") / "upstream"
        yaml = self.source("yaml-cpp") / "debian"
        sqlite = self.amalgamation()
        return [
            Project("Lua", sorted(set(lua.glob("*.c")) - {lua / "luac.c"}),
                    ["-DLUA_USE_POSIX"], [str(HERE / "inputs/work.lua")]),
            Project("bzip2", [bzip2 / f"{name}.c" for name in (
                "blocksort bzip2 bzlib compress crctable decompress huffman "
                "randtable").split()], [], ["-c", str(sqlite), str(sqlite)]),
            Project("SQLite", [sqlite, sqlite.parent / "test/speedtest1.c"],
                    [f"-I{sqlite.parent}"],
                    ["--memdb", "--size", "40", "--verify"],
                    rb"\.* *\d+\.\d+s"),
            Project("yaml-cpp", [*sorted(yaml.glob("src/*.cpp")),
                                 HERE / "inputs/YamlWork.cpp"],
                    [f"-I{yaml}/include", "-std=c++17", "-includecstdint"],
                    ["1"])]

    def untuned_projects(self) -> list[Project]:
        """The probes and the runtime have not been tuned on these."""
        zlib = self.source("zlib") / "debian"
        json = self.source("nlohmann-json3") / "debian"
        return [
            Project("zlib", [*sorted(zlib.glob("*.c")),
                             zlib / "test/minigzip.c"],
                    [f"-I{zlib}", "-DHAVE_UNISTD_H"],
                    ["-9", "-c", str(self.amalgamation())]),
            Project("JSON", [HERE / "inputs/JsonWork.cpp"],
                    [f"-I{json}/include", "-std=c++17"], [])]

    def compiler(self, project: Project, way: str) -> str:
        is_cxx = project.sources[0].suffix == ".cpp"
        if not way.startswith("gcc"):
            return "clang++-19" if is_cxx else "clang-19"
        assert self.gcc
        return re.sub(r"gcc(?=[^/]*$)", "g++" if is_cxx else "gcc", self.gcc)

    def program(self, project: Project, way: str, level: str) -> Path:
        return self.folder / f"{project.name}{level}-{way}" / "program"

    def compile(self, project: Project, way: str, level: str) -> float:
        """Builds afresh, and returns the compiler's processor time."""
        program = self.program(project, way, level)
        print(f"bench: building {program.parent.name}", file=sys.stderr)
        folder = emptied(program.parent)
        command = [self.compiler(project, way), "-g", "-w", level, *FLAGS[way]]
        cost = run(["timeout", str(COMPILE_LIMIT), *command, *project.flags,
                    "-c", *project.sources], folder)
        run([*command, *sorted(folder.glob("*.o")), "-lm", "-pthread", "-o",
             program])
        (folder / "stamp").write_text(self.stamp(project, way))
        return cost.cpu_seconds

    def stamp(self, project: Project, way: str) -> str:
        digest = hashlib.sha256(self.compiler(project, way).encode())
        for file in project.sources + ([PASSES] if way == "covpath" else []):
            digest.update(file.read_bytes())
        return digest.hexdigest()

    def build(self, projects: list[Project], ways: list[str],
              level: str) -> None:
        """Builds what is out of date, on all cores."""
        def update(project: Project, way: str) -> None:
            stamp = self.program(project, way, level).with_name("stamp")
            if (not stamp.exists()
                    or stamp.read_text() != self.stamp(project, way)):
                self.compile(project, way, level)

        def size(project: Project) -> int:
            return sum(file.stat().st_size for file in project.sources)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for job in [pool.submit(update, project, way) for project
                        in sorted(projects, key=size, reverse=True)
                        for way in ways]:
                job.result()
