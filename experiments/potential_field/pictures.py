"""Looks inside the potential-field agent, through the figures that it attached to a replay."""

import itertools
from pathlib import Path

import numpy as np
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from fairtick.replay import Replay
from fairtick_agents import PotentialField
from fairtick_games.drawing import draw


def draw_pictures(replay: Replay, out: Path) -> None:
    weights_plot(replay).savefig(out / "weights.png", dpi=110)
    field_picture(replay).savefig(out / "field.png", dpi=110)


def weights_plot(replay: Replay) -> Figure:
    moves = replay.seats[0].figures.moves
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    last = moves[max(moves)]
    for index in last["weights"]:
        ticks = [tick for tick, figures in moves.items() if index in figures["weights"]]
        sign = "repels" if int(index) in last["repelling"] else "attracts"
        label = f"{replay.legend[int(index)]['name']} ({sign} at the end)"
        axes.plot(ticks, [moves[tick]["weights"][index] for tick in ticks], label=label, lw=1)
    if "USE" in replay.seats[0].actions:
        uses = [figures["action_weight"] for figures in moves.values()]
        axes.plot(list(moves), uses, label="USE", color="gray", lw=1)
    axes.set(xlabel="Tick", ylabel="Weight (cells)", title=f"The mutant's weights in {replay.game}")
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def field_picture(replay: Replay) -> Figure:
    tick = replay.ticks // 3
    state = next(itertools.islice(replay.states(), tick, None))
    view = PotentialField().view(state, replay.seats[0].figures.moves[tick])
    columns, rows = state.game.size
    figure = Figure(figsize=(8, 1 + 13 * rows / columns), layout="constrained")
    board, field = figure.subplots(2)
    board.imshow(np.array(draw(state)), extent=(0, columns, rows, 0))
    board.set_title(f"{replay.game} at tick {tick}")
    shades = field.imshow(
        view.potentials, cmap="RdBu", norm=CenteredNorm(), extent=(0, columns, rows, 0)
    )
    odds = ", ".join(f"{action} {share:.0%}" for action, share in view.odds.items())
    field.set_title(f"Its field. A rollout starts with {odds}")
    figure.colorbar(shades, ax=field, label="Potential")
    return figure
