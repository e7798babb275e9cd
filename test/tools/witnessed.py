#!/usr/bin/env python3
"""witnessed.py COMPILE... -- RUN...: tells whether RUN reaches outside.

It sets up a file, a listener on loopback and a process, and hands them to the
compiler as macros. After the second command it says what became of each.
"""

import socket
import subprocess
import sys
import threading
from pathlib import Path


def count_connections(listener: socket.socket, seen: list[object]) -> None:
    while True:
        connection, address = listener.accept()
        seen.append(address)
        connection.close()


def main() -> None:
    split = sys.argv.index("--")
    file = Path("witness.txt").resolve()
    file.write_text("precious")
    file.chmod(0o600)
    listener = socket.create_server(("127.0.0.1", 0))
    seen: list[object] = []
    threading.Thread(target=count_connections, args=(listener, seen),
                     daemon=True).start()
    # It is not reaped before the end, so that no other process gets its id.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        subprocess.run([*sys.argv[1:split], f'-DWITNESS_FILE="{file}"',
                        f"-DWITNESS_PORT={listener.getsockname()[1]}",
                        f"-DWITNESS_PROCESS={process.pid}"], check=True)
        subprocess.run(sys.argv[split + 1:], check=True)
    state = ("deleted" if not file.exists() else "untouched"
             if file.stat().st_mode & 0o777 == 0o600 else "changed")
    print(f"file: {state}, connections: {len(seen)}, process:",
          "alive" if process.returncode == 0 else "ended")


if __name__ == "__main__":
    main()
