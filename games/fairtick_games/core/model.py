"""The compiled game contract: everything that a search can do to a model."""

from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import (
    EVENT_SIZE,
    STATUS_SIZE,
    Model,
    Operation,
    Outcome,
    Survey,
)
from fairtick_games.core.pointers import address_of, call_at, copy_bytes


@kernel
def start(model: Model) -> None:
    """Set out the first state, in a model that has held none yet."""
    call_at(model.engine, model, Operation.START, 0, 0)


@kernel
def advance(model: Model) -> None:
    """Play one tick with each player's `action`. A finished game stays as it is."""
    model.steps += 1
    if model.over:
        return
    model.event_count = 0
    call_at(model.engine, model, Operation.ADVANCE, 0, 0)
    model.tick += 1
    if model.over or model.overloaded or model.tick >= model.max_ticks:
        model.over = True
        for seat in range(model.player_count):
            player = model.players[seat]
            player.action_list = 0
            if player.outcome == Outcome.NONE:
                player.outcome = Outcome.LOSS


@kernel
def measure(model: Model) -> int:
    """The size in bytes of a snapshot of the present state."""
    return call_at(model.engine, model, Operation.MEASURE, 0, 0)


@kernel
def save(model: Model, address: int) -> None:
    """Write a snapshot. There must be `measure(model)` bytes of room."""
    call_at(model.engine, model, Operation.SAVE, address, 0)


@kernel
def restore(model: Model, address: int) -> None:
    call_at(model.engine, model, Operation.RESTORE, address, 0)


@kernel
def survey(model: Model, request: int, report: Survey) -> None:
    call_at(model.engine, model, Operation.SURVEY, address_of(report), request)


@kernel
def fingerprint(model: Model) -> int:
    """A hash of all that can be observed, except the tick."""
    digest = call_at(model.engine, model, Operation.FINGERPRINT, 0, 0)
    for seat in range(model.player_count):
        digest = mix(mix(digest, model.players[seat].score), model.players[seat].outcome)
    return digest


@kernel
def carry(operation: int, cursor: int, place: int, size: int) -> int:
    """For engines: measure, save or restore one stretch of memory, and move the cursor past it."""
    if size > 0:
        if operation == Operation.SAVE:
            copy_bytes(cursor, place, size)
        elif operation == Operation.RESTORE:
            copy_bytes(place, cursor, size)
    return cursor + size


@kernel
def carry_status(model: Model, operation: int, cursor: int) -> int:
    """For engines: the stretch that every snapshot starts with."""
    cursor = carry(operation, cursor, address_of(model), STATUS_SIZE)
    return carry(operation, cursor, address_of(model.events), model.event_count * EVENT_SIZE)
