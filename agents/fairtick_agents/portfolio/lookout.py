"""The risk of each action: how often, over many futures, no way is found to stay alive after it.

An iteration is one trial. It is a depth-first search that knows the chance to come, and would
dodge anything. So near the root a step counts as safe only if it also survives other chance.

With p the share of samples in which the action loses at once, a trial's risk is p; or, if the
search finds a way through only t ticks of the horizon, p + (1 - p) x 0.5 x 0.9^(t + 1).
"""

from fairtick_agents.portfolio.frontier import count_meeting
from fairtick_agents.portfolio.layout import STACK_BYTES, Lookout
from fairtick_agents.portfolio.options import draw_action, open_actions
from fairtick_agents.search.simulation import outcome_sign, play, resume
from fairtick_games.core.chance import draw_bits, reseed
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import MAX_ACTIONS, Model, Status
from fairtick_games.core.model import measure, restore, save
from fairtick_games.core.pointers import address_of

_FIRST_SAMPLES, _NEAR_SAMPLES, _NEAR_TICKS = 4, 2, 3
_STEPS_PER_TICK = 12  # of the horizon, after which a trial gives up
_TRIES_PER_PLACE = 2  # at each depth; two states in one place may differ in facing
_TRAP_RISK, _DECAY = 0.5, 0.9  # a trap may be the search's own failure, the more so if it is far


@kernel
def _losses(lookout: Lookout, model: Model, snapshot: int, action: int, samples: int) -> int:
    losses = 0
    for _ in range(samples):
        resume(lookout, model, snapshot)
        play(lookout, model, action)
        losses += outcome_sign(lookout, model) < 0
    lookout.deaths += losses
    return losses


@kernel
def _is_worth_trying(lookout: Lookout, model: Model, depth: int) -> bool:
    player = model.players[lookout.seat]
    return count_meeting(lookout.met, depth, player.x << 20 ^ player.y) < _TRIES_PER_PLACE


@kernel
def _survival(lookout: Lookout, model: Model, action: int) -> int:
    """For how many ticks the avatar can be kept alive from the present state, up to the horizon."""
    lookout.met.salt += 1 << 32
    last_step, stack = model.steps + _STEPS_PER_TICK * lookout.horizon, address_of(lookout.stack)
    lookout.frames[0].snapshot = stack
    depth, deepest, descending = 0, 0, True
    while depth >= 0 and model.steps < last_step and lookout.calls_left >= _NEAR_SAMPLES:
        frame = lookout.frames[depth]
        if descending:
            if model.over or depth == lookout.horizon or frame.snapshot > stack + STACK_BYTES:
                return lookout.horizon
            deepest = max(deepest, depth)
            save(model, frame.snapshot)
            lookout.frames[depth + 1].snapshot = frame.snapshot + (measure(model) + 63 & ~63)
            frame.untried = open_actions(model, lookout.seat)
        if not frame.untried:
            depth, descending = depth - 1, False
            continue
        # Mostly going straight on covers more ground than a random walk.
        if not (descending and frame.untried >> action & 1 and draw_bits(lookout.chance, 2)):
            action = draw_action(lookout.chance, frame.untried)
        frame.untried ^= 1 << action
        samples = _NEAR_SAMPLES if depth < _NEAR_TICKS else 1
        survived = _losses(lookout, model, frame.snapshot, action, samples) == 0
        descending = survived and _is_worth_trying(lookout, model, depth)
        depth += descending
    return deepest


@kernel
def _try(lookout: Lookout, model: Model, root: int, action: int) -> bool:
    """Returns false if the calls ran out first, in which case the trial does not count."""
    risk = _losses(lookout, model, root, action, _FIRST_SAMPLES) / _FIRST_SAMPLES
    # The first round looks one tick ahead, so that the smallest budget covers every action.
    if lookout.rounds > 1 and outcome_sign(lookout, model) >= 0:
        survived = _survival(lookout, model, action)
        if survived < lookout.horizon:
            if lookout.calls_left < _NEAR_SAMPLES:
                return False
            risk += (1 - risk) * _TRAP_RISK * _DECAY ** (survived + 1.0)
    lookout.risks[action] += risk
    lookout.trials[action] += 1
    return True


@entry("the portfolio")
def look_out(lookout: Lookout, model: Model, root: Status, iterations: int) -> None:
    if lookout.fresh:
        lookout.fresh, lookout.rounds, lookout.untried, lookout.deaths = False, 0, 0, 0
        for action in range(MAX_ACTIONS):
            lookout.risks[action], lookout.trials[action] = 0.0, 0
    while iterations > 0 and lookout.calls_left >= _FIRST_SAMPLES and not lookout.finished:
        if not lookout.untried:
            restore(model, address_of(root))
            lookout.untried = open_actions(model, lookout.seat)
            lookout.round_seed = draw_bits(lookout.chance, 48)
            lookout.rounds += 1
        action = draw_action(lookout.chance, lookout.untried)
        reseed(lookout.chance, lookout.round_seed)  # which pairs the trials of one round
        lookout.untried ^= _try(lookout, model, address_of(root), action) << action
        rounds = lookout.most_rounds if lookout.deaths else lookout.calm_rounds
        lookout.finished = not lookout.untried and lookout.rounds >= rounds
        lookout.iterations += 1
        iterations -= 1
