"""Compares cJSON's suite on x86-64 with the same under qemu-aarch64."""

import json
from pathlib import Path
from typing import Any

from projects import COVPATH, Workshop
from timing import emptied, print_table, run

CRITERIA = ["edge-pair", "mcdc", "prime-path", "def-use"]
SETTINGS = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
            "-DCMAKE_CROSSCOMPILING_EMULATOR="
            "qemu-aarch64;-L;/usr/aarch64-linux-gnu"]


def requirements(folder: Path, criterion: str) -> dict[str, Any]:
    report = json.loads(run([COVPATH, "report", "--no-prove", "--criterion",
                             criterion, "--format", "json"], folder).output)
    return {f"{function['name']} #{index}": requirement
            for function in report["functions"]
            for index, requirement in enumerate(function["requirements"])}


def compare(shop: Workshop) -> None:
    builds = [shop.suite("cjson"), shop.suite(
        "cjson", "--target=aarch64-linux-gnu", settings=SETTINGS)]
    folders = [emptied(shop.folder / "data" / one.name) for one in builds]
    for build, folder in zip(builds, folders):
        run([COVPATH, "run", "--ctest", build], folder)
    rows = []
    for criterion in CRITERIA:
        host, target = (requirements(one, criterion) for one in folders)
        differing = [name for name in host.keys() | target.keys()
                     if host.get(name) != target.get(name)]
        rows.append([criterion, *(
            f"{sum(bool(one['tests']) for one in side.values())} of "
            f"{len(side)}" for side in (host, target)),
            ", ".join(sorted(differing)) or "none"])
    print_table("cJSON's suite on two processors", [
        "", "Covered on x86-64", "On AArch64",
        "Requirements whose tests differ"], rows)
