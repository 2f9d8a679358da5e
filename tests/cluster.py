"""Real Dask clusters on loopback, started as users start them. Each process has its own folder."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support import wait_until

DASK = [sys.executable, "-m", "dask"]
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder, self.environment = folder, environment
        self.processes: list[subprocess.Popen[bytes]] = []
        self.address = ""
        self.protocol = "tls" if "DASK_DISTRIBUTED__COMM__TLS__CA_FILE" in environment else "tcp"

    def start_scheduler(self) -> subprocess.Popen[bytes]:
        """On its earlier port, if it has had one."""
        file = self.folder / "scheduler.json"
        file.unlink(missing_ok=True)
        port = self.address.rpartition(":")[2] or "0"
        process = self._start("scheduler", "scheduler", "--port", port, "--scheduler-file", file)
        wait_until(lambda: process.poll() or (file.exists() and file.read_text().endswith("}")))
        assert process.poll() is None, self.log("scheduler")
        self.address = json.loads(file.read_text())["address"]
        return process

    def start_worker(self, name: str, *options: str, threads: int = 1, **variables: str):
        """Its data folder is `folder / name`. Killing its process group kills it whole."""
        options = ("--nthreads", str(threads), "--name", f"{name}-{len(self.processes)}", *options)
        return self._start(name, "worker", self.address, *options, **variables)

    def log(self, name: str) -> str:
        return (self.folder / name / "log").read_text()

    def wait_for_worker(self, name: str) -> None:
        wait_until(lambda: "Registered to" in self.log(name))

    def _start(self, name: str, *arguments: object, **variables: str) -> subprocess.Popen[bytes]:
        home = self.folder / name
        home.mkdir(exist_ok=True)
        environment = os.environ | self.environment | variables
        environment |= {"FAIRTICK_HOME": str(home), "DASK_TEMPORARY_DIRECTORY": str(home)}
        environment.pop("FAIRTICK_DATABASE_URL", None)
        command = [*DASK, *map(str, arguments), *_LOOPBACK, "--protocol", self.protocol]
        with (home / "log").open("ab") as log:
            process = subprocess.Popen(
                command, env=environment, cwd=home, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process


def kill_group(process: subprocess.Popen) -> None:
    if process.returncode is None:  # or its id may be another's by now
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def running_dask(folder: Path, environment: dict[str, str] | None = None) -> Iterator[Dask]:
    """A scheduler, with no workers yet."""
    folder.mkdir(exist_ok=True)
    dask = Dask(folder, environment or {})
    try:
        dask.start_scheduler()
        yield dask
    finally:
        for process in dask.processes:
            kill_group(process)


def make_certificate(folder: Path) -> dict[str, str]:
    """As docs/cluster.md says to. Returns the variables with which every process uses it."""
    folder.mkdir()
    key, certificate = str(folder / "key.pem"), str(folder / "cert.pem")
    command = "openssl req -x509 -newkey ed25519 -nodes -days 1 -subj /CN=fairtick"
    subprocess.run(
        [*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    settings = {"REQUIRE_ENCRYPTION": "True", "TLS__CA_FILE": certificate}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        settings |= {f"TLS__{role}__CERT": certificate, f"TLS__{role}__KEY": key}
    return {f"DASK_DISTRIBUTED__COMM__{name}": value for name, value in settings.items()}
