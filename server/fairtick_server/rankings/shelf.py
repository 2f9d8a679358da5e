"""Ended runs' leaderboards, kept on disk so that no command or new server ranks them again."""

import pickle
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import fairtick.results
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.rankings.computing import Computed
from fairtick_server.storage.database import data_folder


def fetch(run: StoredRun) -> Computed | None:
    # Whatever is wrong with the file, the results can be ranked again.
    with suppress(Exception), _path(run).open("rb") as file:
        if file.readline() == _label(run):
            computed: Computed = pickle.load(file)
            return computed
    return None


def put(run: StoredRun, computed: Computed) -> None:
    path = _path(run)
    with suppress(OSError):  # a full disk is no reason to withhold a leaderboard
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(_label(run) + pickle.dumps(computed))
            draft.replace(path)


def _path(run: StoredRun) -> Path:
    return data_folder() / "leaderboards" / str(run.id)


def _label(run: StoredRun) -> bytes:
    """What it was computed from, and by what. The times tell apart the runs of two databases."""
    return f"{run.model_dump_json()} {run.revision} {_source_digest()}\n".encode()


@cache
def _source_digest() -> str:
    files = [*sorted(Path(__file__).parent.glob("*.py")), Path(fairtick.results.__file__)]
    return sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
