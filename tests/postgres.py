"""Private Postgres servers for tests and benchmarks. `.ci/postgres` installs the programs.

Mark a test `on_both_databases`, or ask for the `database_url` fixture, to run it on SQLite and on
Postgres. Either sets `FAIRTICK_DATABASE_URL`, so `open_database` and commands follow. A test of
Postgres alone is marked `needs_postgres` and asks for `postgres_url`; to restart the server, it
also asks for `postgres` and calls `kill` and `start`.
"""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

PASSWORD = "not-for-the-logs"
_START_SECONDS = 300
_FOLDERS = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
_INITDB = shutil.which("initdb", path=os.pathsep.join(_FOLDERS))

needs_postgres = pytest.mark.skipif(
    _INITDB is None and os.environ.get("CI") != "true",
    reason="needs Postgres 15 or later; as root on Debian: .ci/postgres",
)
DATABASES = ["sqlite", pytest.param("postgres", marks=needs_postgres)]
on_both_databases = pytest.mark.usefixtures("database_url")


class Postgres:
    """It listens only on a socket in its folder, so no restart can find its port taken.

    Its time zone and its order of text are unlike SQLite's, to show up code that relies on them.
    """

    def __init__(self, folder: Path, *, durable: bool = False) -> None:
        assert _INITDB, "Postgres is not installed."
        self.folder, self._programs = folder, Path(_INITDB).resolve().parent
        self._settings = {
            "listen_addresses": "",
            "unix_socket_directories": folder,
            "timezone": "Asia/Kathmandu",
            "fsync": "on" if durable else "off",  # a killed process loses nothing without it
        }
        # Postgres refuses to run as root.
        self._options = {"cwd": folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        self._numbers = count()
        self._process = None
        if not (folder / "data").exists():
            self._initialise()

    def url(self, database: str) -> str:
        return f"postgresql://fairtick:{PASSWORD}@/{database}?host={self.folder}"

    def start(self) -> None:
        """Returns once it answers. Does nothing more if it is running."""
        deadline = time.monotonic() + _START_SECONDS
        while True:
            # After a kill, a new server exits for as long as the old one's children linger.
            if self._process is None or self._process.poll() is not None:
                self._process = self._spawn()
            try:
                return self.execute("SELECT 1")
            except psycopg.OperationalError:
                assert time.monotonic() < deadline, (self.folder / "log").read_text()[-2000:]
                time.sleep(0.05)

    def kill(self) -> None:
        """With SIGKILL. The next start recovers from the write-ahead log."""
        self._end(signal.SIGKILL)

    def stop(self) -> None:
        self._end(signal.SIGINT)

    def execute(self, statement: str, database: str = "postgres") -> None:
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def database(self, options: str = "") -> Iterator[str]:
        """The URL of a new, empty database."""
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield self.url(name)
        finally:
            self.start()
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _initialise(self) -> None:
        (self.folder / "password").write_text(PASSWORD)
        if user := self._options.get("user"):
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, user)
        command = [self._programs / "initdb", "data", "--no-sync", "--encoding=UTF8"]
        command += ["--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        command += ["--username=fairtick", "--pwfile=password", "--auth=password"]
        done = subprocess.run(command, capture_output=True, text=True, **self._options)
        assert done.returncode == 0, done.stderr

    def _spawn(self) -> subprocess.Popen[bytes]:
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        command = [self._programs / "postgres", "-D", "data", *settings]
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(command, stdout=log, stderr=log, **self._options)

    def _end(self, how: signal.Signals) -> None:
        if self._process:
            self._process.send_signal(how)
            self._process.wait()


@contextmanager
def running_postgres(folder: Path | None = None, *, durable: bool = False) -> Iterator[Postgres]:
    """With no folder, its data is thrown away afterwards."""
    # Not in pytest's temporary folder, which only its owner may enter.
    with nullcontext(folder) if folder else TemporaryDirectory(prefix="fairtick-pg-") as place:
        server = Postgres(Path(place), durable=durable)
        try:
            server.start()
            yield server
        finally:
            server.stop()


def new_database(request: pytest.FixtureRequest):
    """For a fixture of any scope whose `params` are `DATABASES`: a context that gives the URL."""
    if request.param == "sqlite":
        return nullcontext("")
    return request.getfixturevalue("postgres").database()


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres_url(home, postgres, monkeypatch):
    with postgres.database() as url:
        monkeypatch.setenv("FAIRTICK_DATABASE_URL", url)
        yield url


@pytest.fixture(params=DATABASES)
def database_url(home, request, monkeypatch):
    """Empty for SQLite, whose file is in the test's data folder."""
    with new_database(request) as url:
        monkeypatch.setenv("FAIRTICK_DATABASE_URL", url)
        yield url
