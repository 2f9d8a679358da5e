"""Finds games by name, pattern or path."""

import fnmatch
import glob
import os
from pathlib import Path

import platformdirs

from fairtick_games.findings import Finding, GameError, quote, suggestion
from fairtick_games.game import Game
from fairtick_games.gvgai_corpus import COLLECTION, GAME_SETS
from fairtick_games.kinds import KINDS
from fairtick_games.source import GameSource

BUNDLED = Path(__file__).parent / "bundled"


def home() -> Path:
    """Where Fairtick keeps its data."""
    chosen = os.environ.get("FAIRTICK_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("fairtick")


def imported_folder() -> Path:
    return home() / "games"


def source_at(path: Path, name: str | None = None) -> GameSource | None:
    """The game whose main file this is, if it can be one."""
    sources = (kind.source for kind in KINDS.values() if kind.source.recognises(path))
    return next((source(name or path.stem, path) for source in sources), None)


def catalogue() -> list[GameSource]:
    """The bundled games, and then the imported ones."""
    sources = []
    for root in (BUNDLED, imported_folder()):
        for path in sorted(root.rglob("*")):
            name = path.relative_to(root).with_suffix("").as_posix()
            if not name.startswith(".") and (source := source_at(path, name)) and source.levels:
                sources.append(source)
    return sources


def find(pattern: str, base: Path | None = Path()) -> list[GameSource]:
    """The games that a name, a named set, a path or a pattern of either stands for.

    Paths are relative to `base`. With `base=None` only the catalogue is searched.
    """
    if base is not None and (found := _find_files(pattern, base)):
        return found
    known = {source.name: source for source in catalogue()}
    if pattern in GAME_SETS and any(name.startswith(f"{COLLECTION}/") for name in known):
        if missing := [name for name in GAME_SETS[pattern] if name not in known]:
            raise GameError(f"the set {pattern} needs games that are missing: {', '.join(missing)}")
        return [known[name] for name in GAME_SETS[pattern]]
    # As in a shell, a star stays within one folder.
    depth = pattern.count("/")
    names = [name for name in known if name.count("/") == depth]
    if matches := [name for name in names if fnmatch.fnmatchcase(name, pattern)]:
        return [known[name] for name in matches]
    raise GameError(_not_found(pattern, list(known), base))


def _find_files(pattern: str, base: Path) -> list[GameSource]:
    if "\0" in pattern:
        return []
    written = os.path.expanduser(pattern)  # noqa: PTH111 - Path.expanduser raises on "~nobody"
    if os.path.isfile(base / written):  # noqa: PTH113 - Path.is_file raises on too long a name
        if source := source_at(base / written):
            return [source]
        raise GameError(
            f"{quote(pattern)} is not a game file; name the game, such as maze.txt, "
            "and keep its levels beside it as maze_lvl0.txt and so on"
        )
    paths = sorted(base / each for each in glob.glob(written, root_dir=base))  # noqa: PTH207
    return [source for path in paths if (source := source_at(path)) and source.levels]


def _not_found(pattern: str, names: list[str], base: Path | None) -> str:
    if pattern.startswith(f"{COLLECTION}/"):
        if not any(name.startswith(f"{COLLECTION}/") for name in names):
            return f"{quote(pattern)} needs the GVGAI corpus; run: fairtick games import gvgai"
        names = [*names, *GAME_SETS]
    names = [*names, *{f"{name.rpartition('/')[0]}/*" for name in names}]
    if base is not None and "\0" not in pattern:
        beside = os.path.join(glob.escape(os.path.dirname(pattern)), "*")  # noqa: PTH118, PTH120
        files = glob.glob(beside, root_dir=base)  # noqa: PTH207
        names += [name for name in files if source_at(Path(name))]
    hint = suggestion(pattern, names, "'fairtick games list' shows the catalogue")
    return f"no game matches {quote(pattern)}{hint}"


def _find_one(name_or_path: str | os.PathLike[str]) -> GameSource:
    first, *others = find(os.fspath(name_or_path))
    if others:
        raise GameError(f"{name_or_path} stands for {1 + len(others)} games; name one of them")
    return first


def load(
    name_or_path: str | os.PathLike[str], level: int = 0, *, max_ticks: int | None = None
) -> Game:
    """One level of a game, by its file or by its name in the catalogue.

    With `max_ticks`, a game that has lasted so long is lost. Raises `GameError`.
    """
    return _find_one(name_or_path).load(level, max_ticks=max_ticks)


def check(name_or_path: str | os.PathLike[str]) -> list[Finding]:
    """Every error and trap in a game and its levels."""
    return _find_one(name_or_path).check()
