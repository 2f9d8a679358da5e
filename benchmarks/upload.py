"""How much memory a large upload adds to the server, and how fast it arrives.

    python -m benchmarks.upload [MEGABYTES]

It starts a server of its own on loopback, and needs Linux and a container engine. The upload is a
folder with an agent and a data file, and is followed until its check match has been played.
"""

import os
import re
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from fairtick.api import Client
from fairtick.competitions import MEGABYTE

COMPETITION = 'name = "cup"\n[[phases]]\nname = "final"\nkind = "final"\ngames = ["arcade/floe"]'
AGENT = b"""
from fairtick import Agent

class Still(Agent):
    def act(self, state, budget):
        return "NIL"
"""


def folder_of(megabytes: int) -> Iterator[bytes]:
    """A tar file, made as it is sent."""
    block = os.urandom(MEGABYTE)
    for name, chunks in (("agent.py", [AGENT]), ("data", [block] * megabytes)):
        header = tarfile.TarInfo(name)
        header.size = sum(map(len, chunks))
        yield header.tobuf()
        yield from chunks
        yield bytes(-header.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def memory(process_id: int, field: str) -> float:
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024 / MEGABYTE


def measure(url: str, token: str, process_id: int, megabytes: int) -> None:
    with Client(url, token) as admin:
        admin.apply(COMPETITION)
        [member] = admin.enrol("cup", "Username\nada").members
    with Client(url, member.token) as client:
        Path(f"/proc/{process_id}/clear_refs").write_text("5")  # resets the peak
        before, started_at = memory(process_id, "VmRSS"), time.monotonic()

        def report(stage: str) -> None:
            seconds, added = time.monotonic() - started_at, memory(process_id, "VmHWM") - before
            print(f"{stage} after {seconds:.1f} s; peak memory {before:.0f} + {added:.0f} MB")

        submission = client.submit("cup", "folder", folder_of(megabytes))
        report(f"{submission.size / MEGABYTE:,.0f} MB stored")
        while submission.status == "checking":
            time.sleep(0.2)
            submission = client.submission(submission.id)
        report(submission.status)


def main(megabytes: int) -> None:
    command = [sys.executable, "-m", "fairtick_cli", "serve", "--port", "0", "--workers", "1"]
    with TemporaryDirectory() as home:
        environment = {**os.environ, "FAIRTICK_HOME": home, "FAIRTICK_DATABASE_URL": ""}
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as server:
            try:
                server.stderr.readline()  # it listens
                url = Path(home, "server.url").read_text()
                token = Path(home, "admin.token").read_text()
                measure(url, token.strip(), server.pid, megabytes)
            finally:
                server.terminate()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
