"""Copies a folder of games, or the GVGAI corpus, into the catalogue."""

import os
import re
import shutil
import subprocess
import tempfile
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from fairtick_games import gvgai_corpus
from fairtick_games.finder import BUNDLED, catalogue, imported_folder, no_game_in, sources_under
from fairtick_games.findings import Finding, GameError, quote
from fairtick_games.source import GameSource

_COLLECTION_NAME = re.compile(r"\w[\w.-]{0,63}")
_FETCH_SECONDS = 1800


@dataclass(frozen=True)
class ImportReport:
    collection: str
    games: list[str]
    refused: list[Finding]
    """The errors of the games that were left out."""
    notice: str | None = None


def import_games(
    source: str | os.PathLike[str],
    *,
    name: str | None = None,
    repository: str = gvgai_corpus.REPOSITORY,
    commit: str = gvgai_corpus.COMMIT,
) -> ImportReport:
    """Import the games of a folder and its subfolders or, given "gvgai", fetch that corpus.

    The collection is called `name`, or after the folder. Importing the same games again changes
    nothing. A game of the same name with other contents is refused, never overwritten.
    """
    if source != gvgai_corpus.COLLECTION:
        written = os.path.expanduser(source)  # noqa: PTH111 - Path's raises on "~nobody"
        if not os.path.isdir(written):  # noqa: PTH112 - Path's raises on too long a name
            raise GameError(f"{quote(written)} is not a folder; name one that holds the games")
        folder = Path(written).resolve()
        return _import_folder(folder, name or re.sub(r"[^\w.-]+", "-", folder.name).lstrip(".-"))
    with tempfile.TemporaryDirectory() as scratch:
        _fetch(repository, commit, Path(scratch))
        return _import_folder(Path(scratch) / "examples", name or gvgai_corpus.COLLECTION)


def _fetch(repository: str, commit: str, target: Path) -> None:
    folders = [f"examples/{folder}" for folder in gvgai_corpus.FOLDERS]
    commands = (
        ["clone", "--quiet", "--no-checkout", "--filter=blob:none", "--", repository, "."],
        ["-c", "core.autocrlf=false", "checkout", "--quiet", commit, "--", *folders],
    )
    advice = "or download the repository yourself and import its examples folder with --name gvgai"
    try:
        for command in commands:
            subprocess.run(
                ["git", *command],
                cwd=target,
                check=True,
                capture_output=True,
                text=True,
                timeout=_FETCH_SECONDS,
            )
    except FileNotFoundError as error:
        raise GameError(f"fetching the corpus needs git; install it, {advice}") from error
    except subprocess.SubprocessError as error:
        cause = str(getattr(error, "stderr", None) or error).strip()
        raise GameError(
            f"git could not fetch {repository}: {cause}\nTry again, {advice}"
        ) from error


def _import_folder(folder: Path, collection: str) -> ImportReport:
    if not _COLLECTION_NAME.fullmatch(collection) or (BUNDLED / collection).exists():
        raise GameError(
            f"a collection cannot be called {quote(collection)}; choose with --name another one, "
            "of letters, digits, dots and dashes"
        )
    games: list[str] = []
    refused: list[Finding] = []
    taken = {each.name: each.path.name for each in catalogue()}
    for source in _games_in(folder, collection):
        errors = _check_name(source, taken) or _check_content(source) or _store(source)
        refused += errors
        if not errors:
            games.append(source.name)
            taken[source.name] = source.path.name
    if not games and not refused:
        raise no_game_in(folder)
    notice = gvgai_corpus.NOTICE if collection == gvgai_corpus.COLLECTION else None
    return ImportReport(collection, sorted(games), refused, notice)


def _games_in(folder: Path, collection: str) -> Iterator[GameSource]:
    catalogued = imported_folder().resolve()
    for source in sources_under(folder):
        if source.path.is_relative_to(catalogued) and not folder.is_relative_to(catalogued):
            continue  # the folder holds the catalogue, which each import would copy into itself
        first, *rest = source.name.split("/")
        if collection == gvgai_corpus.COLLECTION and rest:
            first = gvgai_corpus.FOLDERS.get(first, first)
        yield replace(source, name=str(PurePosixPath(collection, first, *rest)))


def _check_name(source: GameSource, taken: dict[str, str]) -> list[Finding]:
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in source.name):
        cause = f"the name {quote(source.name)} cannot be typed"
    elif taken.get(source.name, source.path.name) != source.path.name:
        cause = f"{taken[source.name]} already has the name {source.name}"
    else:
        return []
    return [Finding("error", str(source.path), None, f"{cause}; rename the file")]


def _check_content(source: GameSource) -> list[Finding]:
    return [each for each in source.check() if each.severity == "error"]


def _store(source: GameSource) -> list[Finding]:
    """Copy a game's files, its main one last, so that an interrupted import shows no half game."""
    target = (imported_folder() / source.name).parent
    files = {file for level in source.levels for file in source.files(level)}
    for file in sorted(files):
        stored = target / file.name
        if stored.exists() and stored.read_bytes() != file.read_bytes():
            message = f"it differs from {stored}; delete that, or import under another --name"
            return [Finding("error", str(file), None, message)]
    target.mkdir(parents=True, exist_ok=True)
    for file in sorted(files, key=lambda each: each == source.path):
        partial = target / f"{file.name}.partial"
        shutil.copyfile(file, partial)
        partial.replace(target / file.name)
    return []
