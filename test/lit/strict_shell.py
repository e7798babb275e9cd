"""A lit test format in which every command of a RUN line counts.

lit joins RUN lines with `&&`, which turns `set -e` off, so a loop would fail
only by its last command. Here each line is a statement of its own. A command
that fails anywhere fails the test, also in a loop, a function or `$(...)`.
Write `command || true` where it may fail.
"""

import os
import re
import shlex
from typing import Any

import lit.formats
import lit.Test
import lit.TestRunner
import lit.util

# The trap leaves a file, as the status of `$(...)` in an argument is lost.
PROLOGUE = """\
chmod -Rf u+w {folder} || true
rm -rf {folder} {failed} && mkdir -p {folder} && cd {folder} || exit
set -Eeo pipefail
shopt -s inherit_errexit
covpath_test_failed={failed}
trap 'echo "$BASH_COMMAND" >>"$covpath_test_failed"' ERR
set -x
"""
QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\[\[.*?\]\]""")
# bash's `set -e` overlooks `! a`, and the `a` of `a && b`, unless they end the
# line or a function. Their status is also used if `||` or a condition follows.
OVERLOOKED = re.compile(
    r"(?:&&|(?:^|[;({]|\bdo|\bthen)\s*!\s)(?:(?!\|\|)[^;])*"
    r";(?!\s*(?:\}|then\b|do\b))")


class StrictShell(lit.formats.FileBasedTest):  # type: ignore[misc]
    """Runs a test's RUN lines with bash, in an empty folder of its own, %t."""

    def execute(self, test: Any, lit_config: Any) -> Any:
        lines = lit.TestRunner.parseIntegratedTestScript(test)
        if isinstance(lines, lit.Test.Result):
            return lines
        folder, base = lit.TestRunner.getTempPaths(test)
        lines = lit.TestRunner.applySubstitutions(
            lines, lit.TestRunner.getDefaultSubstitutions(test, folder, base))

        failed = base + ".failed"
        script = PROLOGUE.format(folder=shlex.quote(base + ".tmp"),
                                 failed=shlex.quote(failed))
        for line in lines:
            match = re.fullmatch(lit.TestRunner.kPdbgRegex, line)
            assert match, "lit marks each RUN line with its number"
            place, command = match.groups()
            if OVERLOOKED.search(QUOTED.sub("_", command)):
                return lit.Test.Result(
                    lit.Test.UNRESOLVED,
                    f"{place}: a failure would go unseen. Before a `;`, write "
                    f"`a; b` for `a && b`, and `not a` for `! a`:\n{command}")
            script += f": {shlex.quote(place)}\n{command}\n(($? == 0))\n"

        os.makedirs(folder, exist_ok=True)
        with open(base + ".script", "w", encoding="utf-8") as file:
            file.write(script)
        out, errors, status = lit.util.executeCommand(
            ["bash", base + ".script"], env=test.config.environment)
        log = (f"Exit status: {status}\n\nOutput:\n{out}\n"
               f"Commands and errors:\n{errors}")
        if os.path.exists(failed):
            with open(failed, encoding="utf-8", errors="replace") as file:
                log += f"\nFailed: {file.readline()}"
            status = 1
        return lit.Test.Result(lit.Test.FAIL if status else lit.Test.PASS, log)
