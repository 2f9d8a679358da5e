"""From a league file to a plan: every name looked up and every file read, before any play."""

import json
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from pydantic import BaseModel

import fairtick_games
from fairtick.errors import unknown_name
from fairtick_games import Game, GameSource
from fairtick_server.leagues.file import Entry, LeagueFile, LeagueSource, check_name
from fairtick_server.leagues.games import check_sides, find_games
from fairtick_server.leagues.pairing import opponents_each
from fairtick_server.playing.agents import AgentSpec, resolve_agent
from fairtick_server.playing.play import check_clock
from fairtick_server.playing.spec import Conditions, LevelSpec

MAX_MATCHES = 2_000_000
OPPONENTS = 24
SUBMISSION = "submission:"
NO_SEED = "an entrant that knew the seed could foresee its chance; with submissions, leave it out."


class Plan(BaseModel):
    name: str
    entrants: list[AgentSpec]
    levels: list[LevelSpec]
    conditions: Conditions
    repeats: int
    seed: str | None
    weights: list[tuple[float, ...]] = []
    ranking: str = "gvgai"
    opponents: int | None = None
    """How many each entrant is to meet; None in single-player games."""
    code: str | None = None
    """A hash of the installed agents, where finished runs may be used again."""

    @property
    def matches(self) -> int:
        # Two entrants meet twice, so each is first in one match for each of its opponents.
        entrants = len(self.entrants)
        each = opponents_each(entrants, self.opponents) if self.opponents else 1
        return entrants * each * len(self.levels) * max(len(self.weights), 1) * self.repeats

    def fingerprint(self) -> str:
        """Equal for plans whose results may be mixed. How a game's file was saved is no matter."""
        implied = {"files", "players", "cooperative", "keeps_secrets"}
        plan = self.model_dump(mode="json", exclude={"levels": {"__all__": implied}})
        if not self.opponents:
            del plan["opponents"]  # so that stored runs keep their fingerprints
        if not self.code:
            del plan["code"]
        content = json.dumps([fairtick_games.RULES_VERSION, plan], sort_keys=True)
        return sha256(content.encode()).hexdigest()


def plan_file(path: Path) -> Plan:
    return plan_league(LeagueSource.read(path), path.absolute().parent)


def plan_league(source: LeagueSource, base: Path | None) -> Plan:
    """Raises `InvalidError` with the file's mistakes. With no `base`, it may name no path."""
    plan = plan_of(source, source.parse(LeagueFile), base)
    if not plan.matches:
        source.note(("agents",), "two-player games need two entrants or more.")
    source.raise_mistakes()
    return plan


def plan_of(source: LeagueSource, league: LeagueFile, base: Path | None) -> Plan:
    entrants, games = _entrants(source, league, base), find_games(source, league, base)
    source.raise_mistakes()  # before loading a game, which may have to compile its engine

    levels, checks = [], [entrant.game_check() for entrant in entrants]
    for name, (index, game) in games.items():
        with source.checking("games", index):
            numbers = league.levels or game.levels
            levels += [level_of(game, name, each, league.max_ticks, checks) for each in numbers]
    check_sides(source, league, levels)
    source.raise_mistakes()
    plan = Plan(
        name=league.name,
        entrants=entrants,
        levels=levels,
        conditions=Conditions(
            clock=league.clock, join_seconds=league.join_seconds, stall_share=league.stall_share
        ),
        repeats=league.repeats,
        seed=league.seed,
        weights=_weights(source, league, levels),
        ranking=_ranking(source, league, levels),
        opponents=_opponents(source, league, levels),
    )
    if plan.matches > MAX_MATCHES:
        source.note(("repeats",), f"{plan.matches:,} matches; a run may have {MAX_MATCHES:,}.")
    source.raise_mistakes()
    return plan


def _entrants(source: LeagueSource, league: LeagueFile, base: Path | None) -> list[AgentSpec]:
    entrants: dict[str, AgentSpec] = {}
    for index, entry in enumerate(league.agents):
        with source.checking("agents", index):
            agent = _agent(entry, base)
            check_clock(agent, league.clock)
            agent = agent.model_copy(update={"name": check_name(agent.name)})
            # They are stored as JSON, in which an infinity would silently become None.
            if agent.model_dump(mode="json")["params"] != agent.params:
                raise ValueError("a parameter cannot be infinite, NaN, a date or a time.")
            if agent.name in entrants:
                raise ValueError(
                    f"two entrants are called {agent.name!r}. "
                    'Name one, as in { name = "other", agent = "..." }.'
                )
            entrants[agent.name] = agent
    if league.seed and any(entry.agent.startswith(SUBMISSION) for entry in league.agents):
        source.note(("seed",), NO_SEED)
    return list(entrants.values())


def _agent(entry: Entry, base: Path | None) -> AgentSpec:
    if not entry.agent.startswith(SUBMISSION):
        return resolve_agent(entry.agent, base, name=entry.name, params=entry.params)
    from fairtick_server.submissions.queries import ready_agent

    if entry.params:
        raise ValueError("a submission takes no `params`.")
    agent = ready_agent(entry.agent.removeprefix(SUBMISSION))
    return agent.model_copy(update={"name": entry.name or agent.name})


def _opponents(source: LeagueSource, league: LeagueFile, levels: list[LevelSpec]) -> int | None:
    if levels[0].players == 2:
        return league.opponents or OPPONENTS
    if league.opponents:
        source.note(("opponents",), "this key is for two-player games.")
    return None


def _weights(
    source: LeagueSource, league: LeagueFile, levels: list[LevelSpec]
) -> list[tuple[float, ...]]:
    vectors = list(map(tuple, league.weights))
    if vectors and levels[0].players == 2:
        source.note(("weights",), "in a two-player game, a player has only its score to weigh.")
        return []
    for index, weights in enumerate(vectors):
        if weights in vectors[:index]:
            source.note(("weights", index), "this vector is listed twice; raise `repeats` instead.")
        elif misfit := next((at for at in levels if len(at.objectives) != len(weights)), None):
            names = ", ".join(objective.name for objective in misfit.objectives)
            source.note(("weights", index), f"{misfit.game} needs a weight for each of: {names}.")
    return vectors


def _ranking(source: LeagueSource, league: LeagueFile, levels: list[LevelSpec]) -> str:
    misfits, usual = _misfits(levels), usual_ranking(levels)
    if league.ranking is None:
        return usual
    if league.ranking not in misfits:
        source.note(("ranking",), unknown_name("ranking", league.ranking, misfits))
    elif reason := misfits[league.ranking]:
        source.note(("ranking",), f'{reason}. Leave it out for "{usual}".')
    return league.ranking


def usual_ranking(levels: Sequence[LevelSpec]) -> str:
    return next(name for name, misfit in _misfits(levels).items() if not misfit)


def _misfits(levels: Sequence[LevelSpec]) -> dict[str, str | None]:
    """Every ranking, with any reason why it does not suit these levels."""
    from fairtick_server.rankings.methods import METHODS, DuelMethod  # which is slow to import

    def misfit(name: str) -> str | None:
        method, is_duel = METHODS[name], levels[0].players == 2
        if isinstance(method, DuelMethod):
            return None if is_duel else f"it needs two players, and {levels[0].game} has one"
        if is_duel:
            return f"it needs one player, and {levels[0].game} has two"
        scalar = next((level.game for level in levels if len(level.objectives) < 2), None)
        if scalar and method.weighs_objectives:
            return f"it needs several objectives, and {scalar} has only one"
        return None

    return {name: misfit(name) for name in METHODS}


def level_of(
    source: GameSource,
    name: str,
    level: int,
    max_ticks: int | None,
    checks: Iterable[Callable[[Game], None]] = (),
) -> LevelSpec:
    game = source.load(level, max_ticks=max_ticks)
    for check in checks:
        check(game)
    return LevelSpec.of(game, name, file_hashes(source, level))


def file_hashes(source: GameSource, level: int) -> dict[str, str]:
    return {path.name: sha256(path.read_bytes()).hexdigest() for path in source.files(level)}
