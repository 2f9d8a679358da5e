"""Follows a page of the manual from top to bottom, as one shell script in an empty folder.

| A block of | Is |
| --- | --- |
| `sh` | Typed in, with the functions of `shortcuts.sh`, which cut matches to a few ticks |
| `console` | Typed in, and must print what the page shows |
| `python` | Run. An agent is also saved as a file, and a later block may use its class |
| `toml` | Saved under its `name`, with short matches, and played if no command names it |
| `csv` | Saved as `roster.csv` |
"""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.support import PATIENCE, ROOT, toml

PAGES = [path.relative_to(ROOT) for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))]
# However busy the machine, no match is void and no agent too slow to start.
SHORT = {"max_ticks": 3, "repeats": 1, "levels": [0], "stall_share": 1.0, "join_seconds": 300}
_REST_OF_A_LEAGUE = {"name": "part", "agents": ["idle", "random"], "games": ["arcade/orchard"]}
_SHORTCUTS = Path(__file__).with_name("shortcuts.sh")


class Example(NamedTuple):
    language: str
    code: str


def examples_of(page: str | Path) -> list[Example]:
    """A block with no language is a diagram, or a sample of output."""
    blocks = re.findall(r"(?ms)^ *```(\w*)\n(.*?)^ *```$", (ROOT / page).read_text())
    return [Example(*each) for each in blocks if each[0]]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        for name in (".venv", "examples", "experiments"):
            (folder / name).symlink_to(ROOT / name)
        self._agents: dict[str, str] = {}

    def follow(
        self,
        examples: list[Example],
        *,
        first: str = "",
        stand_ins: Mapping[str, str] = {},
        last: str = "",
    ) -> str:
        """Returns what was printed. `stand_ins` replace text that a reader would fill in."""
        for old in stand_ins:
            assert any(old in each.code for each in examples), f"The page no longer has {old!r}."
        # In one pass, so that no stand-in is itself changed.
        stand_ins = {"http://127.0.0.1:8000": self.url, **stand_ins}
        pattern = re.compile("|".join(map(re.escape, stand_ins)))
        examples = [
            Example(language, pattern.sub(lambda found: stand_ins[found[0]], code))
            for language, code in examples
        ]
        typed = "".join(each.code for each in examples if each.language == "sh")
        steps = [step for each in examples for step in self._steps(each, typed)]
        return self._run("\n".join([f"source {_SHORTCUTS}", first, *steps, last]))

    def _steps(self, example: Example, typed: str) -> Iterator[str]:
        language, code = example
        if language == "sh":
            yield code
        elif language == "console":
            command, _, shown = code.removeprefix("$ ").partition("\n")
            yield f"diff <({command} 2>&1 || true) <(printf %s {shlex.quote(shown)})"
        elif language == "python":
            yield f"python -c {shlex.quote(self._with_agents(code))}"
        elif language == "toml":
            file = self._save_shortened(tomllib.loads(code))
            yield "" if file in typed else f"fairtick league run {file}"
        else:
            assert language == "csv", f"Nothing runs a block of {language}."
            (self.folder / "roster.csv").write_text(code)

    def _with_agents(self, code: str) -> str:
        imports = [f"from {file} import {name}\n" for name, file in self._agents.items()]
        for name in re.findall(r"class (\w+)\(Agent\)", code):
            self._agents[name] = re.sub(r"\B([A-Z])", r"_\1", name).lower()
            (self.folder / f"{self._agents[name]}.py").write_text(code)
        return "".join(imports) + code

    def _save_shortened(self, keys: dict[str, object]) -> str:
        if "phases" in keys:
            keys["phases"] = [phase | SHORT for phase in keys["phases"]]
        else:
            keys = _REST_OF_A_LEAGUE | keys | SHORT
        path = self.folder / f"{keys['name']}.toml"
        path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in keys.items()))
        return path.name

    def _run(self, script: str) -> str:
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        variables = {"PATH": path, "CHECKOUT": str(ROOT), "PORT": str(self.port), "NO_PROXY": "*"}
        log = self.folder / "printed.log"
        with log.open("w") as output:
            shell = subprocess.Popen(
                ["bash", "-Eeuo", "pipefail", "-c", script],
                cwd=self.folder,
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            assert shell.wait(PATIENCE) == 0, log.read_text()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)  # the servers that it left running
        return log.read_text()
