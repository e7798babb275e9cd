"""Configures lit. Each test starts in an empty folder of its own, %t."""

import importlib
import os
import platform
import subprocess
import sys
from typing import Any

config: Any = globals()["config"]
here = os.path.dirname(__file__)
plugin = os.path.join(config.build_dir, "lib", "covpath.so")

config.name = "covpath"
sys.path.insert(0, here)
config.test_format = importlib.import_module("strict_shell").StrictShell()
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = os.path.join(config.build_dir, "test", "lit")

config.environment["PATH"] = os.pathsep.join([
    os.path.join(config.build_dir, "bin"),
    os.path.join(config.build_dir, "test", "fuzz"),
    os.path.join(here, "..", "tools"),
    config.llvm_tools_dir,
    config.environment["PATH"]])
# A release of clang skips the verifier, and before 18 cannot be told not to.
version = subprocess.check_output([config.clang, "-dumpversion"], text=True)
verify = "-fverify-intermediate-code" * (int(version.split(".")[0]) >= 18)
processor = platform.machine()
if config.is_emulated:
    processor = "aarch64"
    config.available_features.add("emulated")
    config.environment.update(REAL_CLANG=config.clang, EMULATED="1")
    config.clang = os.path.join(here, "..", "tools", "aarch64-clang")
config.environment.update(CLANG=config.clang, PLUGIN=plugin, VERIFY=verify,
                          LC_ALL="C")

instrumented = f"{config.clang} -g {verify} -fpass-plugin={plugin}"
inputs = os.path.join(here, "run", "Inputs")
# Make %t a project of its own: sign.o, and then the program `signs` round it.
sign = f"git init -q . && cp {inputs}/sign.c . && {instrumented} -c sign.c"
signs = (f"{sign} && mkdir tests && cp {inputs}/signs.c tests && "
         f"{instrumented} sign.o tests/signs.c -o signs")
mutating = instrumented.replace("covpath.so", "covpath-mutants.so")
config.substitutions += [
    ("%mutating_cc", mutating),
    ("%mutating_cxx", f"{mutating} --driver-mode=g++ -std=c++20"),
    ("%mutants", "covpath mutate --format json"),
    ("%build", config.build_dir),
    ("%catch2", config.catch2_v3),
    ("%make_program", signs),
    ("%make_object", sign),
    ("%cc", instrumented),
    ("%cxx", f"{instrumented} --driver-mode=g++ -std=c++20"),
    ("%clang", config.clang),
    ("%examples", os.path.join(here, "..", "..", "examples")),
    ("%lib", os.path.dirname(plugin)),
    ("%llama", config.llama),
    ("%processor", processor),
    ("%runtime", os.path.join(os.path.dirname(plugin),
                              "covpath/aarch64" * config.is_emulated)),
    ("%lit", f"{sys.executable} -B {sys.argv[0]}"),
    # The input must be the CHECK lines and nothing else.
    ("%exactly", "FileCheck %s --match-full-lines --implicit-check-not={{.}}"),
    # A search does the work of so many seconds, however slow the machine is.
    ("%work", "--total-budget 3600 --budget"),
    ("%json", "covpath report --no-prove --format json"),
]
