"""Turns the states of one level into shapes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairtick_games.core.layout import EVENT_SIZE, STATUS_SIZE, AvatarReport
from fairtick_games.core.records import offset_of, size_of
from fairtick_games.forms import TURNING
from fairtick_games.shapes import Gauge, Layer, Look, Shape
from fairtick_games.state import State
from fairtick_games.vgdl.costumes import dress, is_tile
from fairtick_games.vgdl.definition import Definition
from fairtick_games.vgdl.engine.layout import Population, Progress, Sprite

_SEAT_COLORS = ("#fb923c", "#38bdf8")  # a lone player has the last
_HEALTH, _EMPTY = "#4ade80", "#3a4254"
_SMALLEST_FIGURE = 0.45  # of a cell; a form is not recognised below it
_BAR_HEIGHT = 0.13
_PROGRESS = offset_of(Progress, "fixed_digest")
_SLOT_END = offset_of(Progress, "slot_end") - _PROGRESS
_SPRITE = np.dtype(Sprite)


class Painter:
    """A layer for each type, then the bars. A type's layer is reused until its sprites change."""

    def __init__(self, rules: Definition, legend: Sequence[Look], first_live_slot: int) -> None:
        self._rules, self._legend, self._first_live_slot = rules, legend, first_live_slot
        self.costumes = dress(rules, legend)
        depths = {index: depth for depth, index in enumerate(rules.order)}
        shown = sorted(self.costumes, key=lambda index: depths.get(index, -1))
        # No avatar is ever lost under something else.
        self._order = sorted(shown, key=lambda index: rules.types[index].avatar)
        self._turning = {at for at in shown if self.costumes[at].form.split()[0] in TURNING}
        kinds = rules.types
        self._healthy = [at for at in shown if kinds[at].health > 0 and not kinds[at].avatar]
        self._last: dict[int, tuple[object, Layer]] = {}

    def layers(
        self, state: State, sightings: NDArray[np.int32], avatars: Sequence[AvatarReport]
    ) -> list[Layer]:
        """`sightings` has a row of type, x, y, category and id for each sprite, by type."""
        starts = sightings[:, 0].searchsorted(np.arange(len(self._rules.types) + 1)).tolist()
        live = self._live_sprites(state) if self._turning or self._healthy else None
        layers = [
            self._layer(index, sightings[starts[index] : starts[index + 1]], live)
            for index in self._order
        ]
        bars = []
        for index in self._healthy:
            kind, rows = self._rules.types[index], sightings[starts[index] : starts[index + 1]]
            for (_, x, y, _, _), (health,) in zip(
                rows.tolist(), _of(live, rows, ["health"], (kind.health,)), strict=True
            ):
                bars.append(self._bar(index, x, y, 0, health / max(kind.max_health, kind.health)))
        marks: list[Shape] = []
        for seat, avatar in enumerate(avatars):
            if avatar.alive and avatar.type in self.costumes:
                marks += self._marks(seat, avatar)
                for row, (gauge, color) in enumerate(self._gauges(avatar)):
                    share = gauge.value / gauge.limit
                    bars.append(self._bar(avatar.type, avatar.x, avatar.y, row, share, color))
        return [*layers, tuple(marks), *(tuple(bar[side] for bar in bars) for side in (0, 1))]

    def gauges(self, avatar: AvatarReport) -> list[Gauge]:
        return [gauge for gauge, _ in self._gauges(avatar)]

    def _gauges(self, avatar: AvatarReport) -> Iterator[tuple[Gauge, str]]:
        if avatar.max_health > 0:
            yield Gauge("health", max(avatar.health, 0), avatar.max_health), _HEALTH
        resources: Any = avatar.resources
        for index, amount in enumerate(resources[: len(self._legend)]):
            if amount > 0:
                look, limit = self._legend[index], self._rules.types[index].resource_limit
                yield Gauge(look.name, amount, max(limit, amount)), look.color

    def _layer(self, index: int, rows: NDArray[np.int32], live: Any) -> Layer:
        kind, costume, block = self._rules.types[index], self.costumes[index], self._rules.block
        angles = []
        if index in self._turning:
            facings = _of(live, rows, ["facing_x", "facing_y"], kind.facing)
            angles = [_angle(*facing) for facing in facings]
        content = (rows.tobytes(), angles)
        last_content, layer = self._last.get(index, (None, ()))
        if content != last_content:
            scale = self._scale(index)
            width, height = kind.width * scale, kind.height * scale
            margins = (kind.width - width) / 2, (kind.height - height) / 2
            corners = (rows[:, 1:3] / block + margins).round(3).tolist()
            layer = tuple(
                Shape(costume.form, costume.color, x, y, round(width, 3), round(height, 3), angle)
                for (x, y), angle in zip(corners, angles or [0] * len(rows), strict=True)
            )
            self._last[index] = content, layer
        return layer

    def _scale(self, index: int) -> float:
        if self._rules.types[index].avatar:
            return 0.9
        if is_tile(self.costumes[index]):
            return 1 if self._rules.types[index].static else 0.9
        # Files give sizes for images, which have margins of their own.
        return _SMALLEST_FIGURE + (0.95 - _SMALLEST_FIGURE) * math.pow(
            self._legend[index].scale, 1.5
        )

    def _marks(self, seat: int, avatar: AvatarReport) -> Iterator[Shape]:
        """A ring in the seat's colour, and a point where the avatar faces."""
        kind, block = self._rules.types[avatar.type], self._rules.block

        def around(form: str, scale: float, angle: int = 0) -> Shape:
            width, height = round(kind.width * scale, 3), round(kind.height * scale, 3)
            x = round(avatar.x / block + (kind.width - width) / 2, 3)
            y = round(avatar.y / block + (kind.height - height) / 2, 3)
            return Shape(form, _SEAT_COLORS[seat - self._rules.players], x, y, width, height, angle)

        yield around("halo", 1.06)
        if kind.oriented and (avatar.facing_x or avatar.facing_y):
            yield around("pointer", 1.5, _angle(avatar.facing_x, avatar.facing_y))

    def _bar(
        self, index: int, x: int, y: int, row: int, share: float, color: str = _HEALTH
    ) -> tuple[Shape, Shape]:
        """Its trough and its filling, stacked upward from the sprite's feet."""
        kind, block = self._rules.types[index], self._rules.block
        left, top = round(x / block, 3), round(y / block + kind.height - row * _BAR_HEIGHT, 3)
        filled = round(kind.width * min(max(share, 0), 1), 3)
        return (
            Shape("square", _EMPTY, left, top, kind.width, _BAR_HEIGHT),
            Shape("square", color, left, top, filled, _BAR_HEIGHT),
        )

    def _live_sprites(self, state: State) -> Any:
        """Surveys tell only what agents may know, so this reads what `snapshots` packed."""
        start = STATUS_SIZE + state.status.event_count * EVENT_SIZE
        count = np.frombuffer(state.snapshot, np.int32, 1, start + _SLOT_END)[0]
        start += offset_of(Progress, "populations") - _PROGRESS
        start += len(self._rules.types) * size_of(Population)
        return np.frombuffer(state.snapshot, _SPRITE, count - self._first_live_slot, start)


def _of(live: Any, rows: NDArray[np.int32], fields: list[str], fixed: Any) -> list[Any]:
    """Some fields of each sighted sprite. A fixed sprite has those of its type."""
    if not len(rows):
        return []
    own = live[live["type"] == rows[0, 0]]
    by_id = dict(zip(own["id"].tolist(), own[fields].tolist(), strict=True))
    return [by_id.get(each, fixed) for each in rows[:, 4].tolist()]


def _angle(x: float, y: float) -> int:
    return round(math.degrees(math.atan2(y, x))) % 360 if math.isfinite(x + y) else 0
