"""What an install needs. `.ci/install` checks real ones, which takes minutes."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder
from tests.support import ROOT

from fairtick_server.system.events import listen


def test_the_wheel_holds_every_file_of_every_package(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    packages = [each.parent for each in ROOT.glob("*/fairtick*/__init__.py")]
    written = {
        path.relative_to(package.parent).as_posix()
        for package in packages
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert packed == written
    assert {".txt", ".mapz", ".sea", ".html", ".js", ".css", ".toml"} <= {
        Path(name).suffix for name in packed
    }


@pytest.mark.skipif(sys.platform == "win32", reason="there, the home is not named by HOME")
def test_compiled_code_of_a_user_with_no_home_goes_to_a_private_folder(tmp_path):
    (tmp_path / "file").touch()

    def cache_folder() -> Path:
        program = "from fairtick_games.core.cache import cache_root; print(cache_root(), end='')"
        variables = {"HOME": str(tmp_path / "file/home"), "TMPDIR": str(tmp_path)}
        return Path(
            subprocess.check_output([sys.executable, "-c", program], env=variables, text=True)
        )

    usual = cache_folder()
    assert usual == tmp_path / f"fairtick-cache-{os.getuid()}"
    usual.chmod(0o777)
    other = cache_folder()
    assert other != usual
    assert (other.parent, other.stat().st_mode & 0o777) == (tmp_path, 0o700)


def test_the_compiler_is_not_imported_until_a_game_is_loaded():
    program = "import sys, fairtick, fairtick_cli.app; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_replies_are_sent_at_once_whatever_the_event_loop():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
