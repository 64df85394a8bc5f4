"""Runs the examples of a page of the manual."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def run_page(name: str, folder: Path) -> str:
    """The output of its `sh` and `python` blocks, run in order in a stand-in for the checkout."""
    for entry in ("datasets", "build-arm"):
        (folder / entry).symlink_to(CHECKOUT / entry)
    page = (CHECKOUT / "docs" / name).read_text(encoding="utf-8").replace("8080", str(free_port()))
    script = "export no_proxy=localhost\n" + "".join(
        code if language == "sh" else f"'{sys.executable}' - <<'END'\n{code}END\n"
        for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    )
    output = folder / "output.txt"
    with output.open("w") as file:
        shell = subprocess.Popen(["bash", "-ec", script], cwd=folder, stdout=file, start_new_session=True)
    try:
        assert shell.wait() == 0, output.read_text()
    finally:
        # An example that fails may leave its server running.
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    return output.read_text()
