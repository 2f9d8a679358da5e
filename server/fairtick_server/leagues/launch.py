"""Putting a plan into the database as a run, with all its matches."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice, product

from sqlalchemy import Connection, Engine, Table, func, insert, select, update

from fairtick import chance
from fairtick_games import RULES_VERSION
from fairtick_server.errors import ConflictError
from fairtick_server.leagues.pairing import Pair, pair_field, top_up
from fairtick_server.leagues.plan import Plan
from fairtick_server.leagues.runs import ENDED, RunKind, revise
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.storage.tables import entrants, leagues, levels, matches, phases, runs, seats

_MATCHES_PER_INSERT = 20_000

Lineup = tuple[int, ...]
"""The ids of a match's entrants, by seat."""


def launch(database: Engine, plan: Plan, *, reuse_finished: bool = False) -> int:
    """Queue the unfinished run of this very plan, or else a new one. Returns the run's id.

    With `reuse_finished`, a finished run of the plan will do, so a series of runs can be resumed.
    """
    with database.begin() as connection:
        league_id = locked_league(connection, plan.name)
        if _belongs_to_a_competition(connection, league_id):
            raise ConflictError(f"The name {plan.name!r} is taken by a competition.")
        run_id: int | None = connection.scalar(
            select(runs.c.id).where(
                runs.c.league_id == league_id,
                runs.c.fingerprint == plan.fingerprint(),
                runs.c.status.not_in(["cancelled"] if reuse_finished else ENDED),
            )
        )
        if run_id is None:
            run_id = create_run(connection, league_id, plan)
        this_run = update(runs).where(runs.c.id == run_id)
        connection.execute(this_run.values(launched_at=datetime.now(UTC)))
        stopped = runs.c.status.in_(["paused", "incomplete"])
        connection.execute(this_run.where(stopped).values(status="queued"))
    return run_id


def locked_league(connection: Connection, name: str) -> int:
    """The id of the league, which is made if need be."""
    # An update that changes nothing takes the lock, so that two launches make one run.
    lock = update(leagues).where(leagues.c.name == name).values(name=name).returning(leagues.c.id)
    create = insert(leagues).values(name=name).returning(leagues.c.id)
    league_id: int = connection.scalar(lock) or connection.execute(create).scalar_one()
    return league_id


def _belongs_to_a_competition(connection: Connection, league_id: int) -> bool:
    phase = select(phases.c.id).where(phases.c.league_id == league_id)
    checks = select(runs.c.id).where(runs.c.league_id == league_id, runs.c.kind == "checks")
    return bool(connection.scalar(phase) or connection.scalar(checks))


def create_run(connection: Connection, league_id: int, plan: Plan, kind: RunKind = "league") -> int:
    earlier = connection.scalar(
        select(func.max(runs.c.number)).where(runs.c.league_id == league_id)
    )
    now = datetime.now(UTC)
    seed = secrets.token_hex(32) if plan.seed is None else plan.seed
    run = insert(runs).values(
        league_id=league_id,
        number=(earlier or 0) + 1,
        kind=kind,
        status="finished",  # until it has entrants
        fingerprint=plan.fingerprint(),
        seed=seed,
        rules_version=RULES_VERSION,
        conditions=plan.conditions.model_dump(),
        repeats=plan.repeats,
        weights=plan.weights,
        ranking=plan.ranking,
        opponents=plan.opponents,
        environments=[],
        planned=0,
        played=0,
        created_at=now,
        launched_at=now,
    )
    run_id: int = connection.execute(run.returning(runs.c.id)).scalar_one()
    rows = [
        {"game": each.game, "level": each.level, "spec": each.model_dump()} for each in plan.levels
    ]
    _add(connection, run_id, levels, rows)
    ids = _add_entrants(connection, run_id, plan.entrants, ranked=True)
    if plan.opponents:
        pairs = pair_field(ids, plan.opponents, chance.secret_of(seed))
        _add_matches(connection, run_id, _both_ways(pairs, ids))
    else:
        _add_matches(connection, run_id, [(each,) for each in ids.values()])
    return run_id


def add_newcomer(connection: Connection, run_id: int, agent: AgentSpec) -> int:
    """Add an unranked entrant to a run that grows, and return its id.

    In a check it takes every seat. In a two-player ladder it has no matches until it is ranked.
    """
    [entrant_id] = _add_entrants(connection, run_id, [agent], ranked=False).values()
    kind, opponents = connection.execute(
        select(runs.c.kind, runs.c.opponents).where(runs.c.id == run_id)
    ).one()
    if not opponents:
        _add_matches(connection, run_id, [(entrant_id,)])
    elif kind == "checks":
        _add_matches(connection, run_id, [(entrant_id, entrant_id)])
    return entrant_id


def find_opponents(connection: Connection, run_id: int) -> None:
    """Give each ranked entrant of a two-player ladder its number of ranked opponents."""
    seed, opponents = connection.execute(
        select(runs.c.seed, runs.c.opponents).where(runs.c.id == run_id)
    ).one()
    if not opponents:
        return
    ranked = select(entrants.c.id, entrants.c.name).filter_by(run_id=run_id, ranked=True)
    names = {row.id: row.name for row in connection.execute(ranked)}
    # Every pair plays every level, so one play shows them all.
    first_level = select(func.min(levels.c.id)).where(levels.c.run_id == run_id).scalar_subquery()
    lineups = (
        select(func.min(seats.c.entrant_id), func.max(seats.c.entrant_id))
        .join(matches)
        .where(matches.c.level_id == first_level, matches.c.repeat == 0)
        .group_by(matches.c.id)
    )
    paired = [
        (names[first], names[second])
        for first, second in connection.execute(lineups)
        if first in names and second in names
    ]
    ids = {name: entrant_id for entrant_id, name in names.items()}
    pairs = top_up(ids, paired, opponents, chance.secret_of(seed))
    _add_matches(connection, run_id, _both_ways(pairs, ids))


def _both_ways(pairs: Iterable[Pair], ids: Mapping[str, int]) -> list[Lineup]:
    return [(ids[one], ids[other]) for pair in pairs for one, other in (pair, pair[::-1])]


def _add_entrants(
    connection: Connection, run_id: int, agents: Sequence[AgentSpec], *, ranked: bool
) -> dict[str, int]:
    """Returns their ids by name."""
    rows = [
        {"name": each.name, "spec": each.model_dump(mode="json"), "ranked": ranked}
        for each in agents
    ]
    ids = _add(connection, run_id, entrants, rows) if rows else []
    return dict(zip((agent.name for agent in agents), ids, strict=True))


def _add_matches(connection: Connection, run_id: int, lineups: Sequence[Lineup]) -> None:
    """Have each line-up play all that the run plays."""
    repeats, weights = connection.execute(
        select(runs.c.repeats, runs.c.weights).where(runs.c.id == run_id)
    ).one()
    level_ids = connection.scalars(
        select(levels.c.id).where(levels.c.run_id == run_id).order_by(levels.c.id)
    ).all()
    # Repeats outermost, so that the standings of a half-played run compare like with like.
    schedule = product(range(repeats if lineups else 0), level_ids, weights or [None], lineups)
    while batch := list(islice(schedule, _MATCHES_PER_INSERT)):
        plays = [{"repeat": each[0], "level_id": each[1], "weights": each[2]} for each in batch]
        match_ids = _add(connection, run_id, matches, plays)
        connection.execute(
            insert(seats),
            [
                {"match_id": match_id, "seat": seat, "entrant_id": entrant_id}
                for match_id, (*_, lineup) in zip(match_ids, batch, strict=True)
                for seat, entrant_id in enumerate(lineup)
            ],
        )
        revise(connection, run_id, planned=len(batch))


def _add(
    connection: Connection, run_id: int, table: Table, rows: Sequence[Mapping[str, object]]
) -> list[int]:
    """Insert rows of this run, and return their ids in order."""
    last_id = connection.scalar(select(func.max(table.c.id))) or 0
    connection.execute(insert(table).values(run_id=run_id), rows)
    new = select(table.c.id).where(table.c.run_id == run_id, table.c.id > last_id)
    return list(connection.scalars(new.order_by(table.c.id)))
