"""Finds games by name, pattern or path."""

import fnmatch
import glob
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from fairtick_games.findings import Finding, GameError, quote, suggestion
from fairtick_games.game import Game
from fairtick_games.gvgai_corpus import COLLECTION, GAME_SETS
from fairtick_games.source import GameSource

BUNDLED = Path(__file__).parent / "bundled"


def home() -> Path:
    """Where Fairtick keeps its data."""
    chosen = os.environ.get("FAIRTICK_HOME")
    if chosen:
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 - Path's raises on "~nobody"
    try:
        return platformdirs.user_data_path("fairtick")
    except RuntimeError:
        raise GameError("this user has no home; name a data folder in FAIRTICK_HOME") from None


def imported_folder() -> Path:
    return home() / "games"


def _sources_among(files: list[Path], name_of: Callable[[Path], str]) -> list[GameSource]:
    """The games that these files make up, in the order of their paths. Some may have no level."""
    from fairtick_games.kinds import KINDS

    sources = [
        kind.source(name_of(path), path, levels)
        for kind in KINDS.values()
        for path, levels in kind.source.levels_among(files).items()
    ]
    return sorted(sources, key=lambda source: source.path)


def _files_under(root: Path) -> Iterator[Path]:
    """Hidden folders are not entered: they can be vast, and may hold Fairtick's own data."""
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from (Path(folder, name) for name in files if not name.startswith("."))


def sources_under(root: Path) -> list[GameSource]:
    """The games in a folder and its subfolders, named by their place. Some may lack levels."""

    def name_of(path: Path) -> str:
        return path.relative_to(root).with_suffix("").as_posix()

    sources = _sources_among(list(_files_under(root)), name_of)
    return [each for each in sources if each.looks_like_a_game()]


def no_game_in(folder: str | os.PathLike[str]) -> GameError:
    return GameError(
        f"{folder} holds no game, such as maze.txt with maze_lvl0.txt beside it, or a .map file"
    )


def _sources_at(paths: set[Path]) -> list[GameSource]:
    """The games whose main files are among these."""
    # All of a game's files start with its stem, so the rest of a large folder need no look.
    start = os.path.commonprefix([path.stem.casefold() for path in paths])  # noqa: RUF071
    beside = [
        file
        for folder in {path.parent for path in paths}
        for file in folder.glob("*")
        if file.name.casefold().startswith(start)
    ]
    sources = _sources_among(list({*beside, *paths}), lambda path: path.stem)
    return [source for source in sources if source.path in paths]


def catalogue() -> list[GameSource]:
    """The bundled games, and then the imported ones."""
    sources = (*sources_under(BUNDLED), *sources_under(imported_folder()))
    return [source for source in sources if source.levels]


def find(
    pattern: str, base: Path | None = Path(), listing: Callable[[], list[GameSource]] = catalogue
) -> list[GameSource]:
    """The games that a name, a named set, a path or a pattern of either stands for.

    Paths are relative to `base`. With `base=None` only the catalogue is searched. To look for
    many, pass a `listing` that remembers the catalogue.
    """
    if base is not None and (found := _find_files(pattern, base)):
        return found
    known = {source.name: source for source in listing()}
    if pattern in known:  # a name may hold brackets
        return [known[pattern]]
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
        if found := _sources_at({base / written}):
            return found
        raise GameError(
            f"{quote(pattern)} is not a game file; name the game, such as maze.txt, "
            "and keep its levels beside it as maze_lvl0.txt and so on; a map ends in .map, "
            "and a sea in .sea"
        )
    paths = {base / each for each in glob.glob(written, root_dir=base)}  # noqa: PTH207
    return [source for source in _sources_at(paths) if source.levels]


def _not_found(pattern: str, names: list[str], base: Path | None) -> str:
    if base is not None and pattern and os.path.isdir(base / pattern):  # noqa: PTH112
        inside = f"{pattern.rstrip('/')}/*"
        return f"{quote(pattern)} is a folder; name a game in it, or all with {quote(inside)}"
    if pattern.startswith(f"{COLLECTION}/"):
        if not any(name.startswith(f"{COLLECTION}/") for name in names):
            return f"{quote(pattern)} needs the GVGAI corpus; run: fairtick games import gvgai"
        names = [*names, *GAME_SETS]
    names = [*names, *{f"{name.rpartition('/')[0]}/*" for name in names}]
    if base is not None and "\0" not in pattern:
        beside = os.path.join(glob.escape(os.path.dirname(pattern)), "*")  # noqa: PTH118, PTH120
        files = list(map(Path, glob.glob(beside, root_dir=base)))  # noqa: PTH207
        names += [source.name for source in _sources_among(files, str)]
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
    """Every error and trap in a game and its levels, or in all the games of a folder."""
    if not os.path.isdir(name_or_path):  # noqa: PTH112
        sources = find(os.fspath(name_or_path))
    elif not (sources := sources_under(Path(name_or_path))):
        raise no_game_in(name_or_path)
    return [finding for source in sources for finding in source.check()]
