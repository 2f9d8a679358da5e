"""Which games a league file stands for, and whether they can be ranked together."""

import json
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import fairtick_games
from fairtick.errors import unknown_name
from fairtick_games import GameSource
from fairtick_server.leagues.file import LeagueFile, LeagueSource
from fairtick_server.playing.spec import LevelSpec


def find_games(
    source: LeagueSource, league: LeagueFile, base: Path | None
) -> dict[str, tuple[int, GameSource]]:
    """By their names in the standings, each with the index of the pattern that found it."""
    # By path, so that a game that two patterns match is played once.
    found: dict[Path, tuple[int, GameSource]] = {}
    listing = cache(fairtick_games.catalogue)
    for index, pattern in enumerate(league.games):
        with source.checking("games", index):
            for game in fairtick_games.find(pattern, base, listing):
                found.setdefault(game.path.resolve(), (index, game))

    namesakes = Counter(game.name for _, game in found.values())
    names = {
        path: game.name if namesakes[game.name] == 1 else f"{path.parent.name}/{path.stem}"
        for path, (_, game) in found.items()
    }
    excluded = _excluded(source, league, set(names.values()))
    games = {}
    for path, (index, game) in found.items():
        if (name := names[path]) in excluded:
            continue
        if name in games:
            source.note(("games", index), f"two games are called {name!r}; rename one's file.")
        elif not game.levels:
            source.note(("games", index), f"{name} has no level files beside it.")
        elif missing := sorted(set(league.levels or ()) - set(game.levels)):
            source.note(
                ("levels",), f"{name} has no level {missing[0]}; it has {list(game.levels)}."
            )
        games[name] = index, game
    return games


def _excluded(source: LeagueSource, league: LeagueFile, names: set[str]) -> set[str]:
    excluded = set()
    for index, pattern in enumerate(league.exclude):
        matching = {name for name in names if name == pattern or fnmatchcase(name, pattern)}
        if names and not matching:
            source.note(("exclude", index), unknown_name("game", pattern, sorted(names)))
        excluded |= matching
    if names and excluded == names:
        source.note(("exclude",), "it leaves no game to play.")
    return excluded


def check_sides(source: LeagueSource, league: LeagueFile, levels: list[LevelSpec]) -> None:
    """One message names every game that has to go, as a line to copy."""
    solo, duels = ({at.game for at in levels if at.players == count} for count in (1, 2))
    unfair = {level.game for level in levels if level.keeps_secrets}

    def refuse(reason: str, games: Iterable[str]) -> None:
        line = json.dumps([*league.exclude, *sorted(games)], ensure_ascii=False)
        source.note(("games",), f"{reason} To leave them out, write: exclude = {line}")

    if solo and duels:
        fewer, games = ("one player", solo | unfair) if len(solo) < len(duels) else ("two", duels)
        refuse(
            "games for one player and for two are ranked differently, so each kind needs a league "
            f"of its own. Fewer of these games are for {fewer}.",
            games,
        )
    elif unfair:
        refuse(
            "a game that hides sprites from only one player cannot be ranked fairly, because both "
            f"agents hold the whole state. These do so: {', '.join(sorted(unfair))}.",
            unfair,
        )
