"""Runs covpath generate, and interrupts it after two rounds of its search."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

log = Path("debug/sequences.log")
with subprocess.Popen(
        sys.argv[1:], env={**os.environ, "COVPATH_DEBUG": "debug"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
) as job:
    while job.poll() is None and not (
            log.exists() and log.read_text().count(" runs: ") >= 2):
        time.sleep(0.01)
    job.send_signal(signal.SIGINT)
print("status", job.returncode)
