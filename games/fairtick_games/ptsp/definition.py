"""A map as plain data: what the reader makes, and what agents are sent.

Every definition is validated here before the engine sees it, wherever it came from.
"""

import re
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator

from fairtick_games.ptsp.engine.layout import MAX_CANISTERS, MAX_SIDE, MAX_WAYPOINTS

SYMBOLS = ".@DL:"
"""The character of each `Terrain`."""

Pixels = NDArray[np.uint8]
Place = tuple[int, int]
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]

_LENGTHS_ONLY = str.maketrans(SYMBOLS, " " * len(SYMBOLS))
_CODES_ONLY = str.maketrans(SYMBOLS, bytes(range(len(SYMBOLS))).decode(), "0123456789")
_RUN = f"([1-9][0-9]{{0,6}})([{SYMBOLS}])"
_TICKS_PER_WAYPOINT = {30: 700, 40: 550, 50: 400}


class Map(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["ptsp"] = "ptsp"
    width: Side
    height: Side
    terrain: Annotated[str, Field(max_length=2 * MAX_SIDE**2, pattern=f"^({_RUN})+$")]
    """Runs of pixels in reading order: "3@2:" is three walls and then two pixels of lava."""
    start: Place
    waypoints: Annotated[tuple[Place, ...], Field(min_length=1, max_length=MAX_WAYPOINTS)]
    canisters: Annotated[tuple[Place, ...], Field(max_length=MAX_CANISTERS)] = ()
    max_ticks: Annotated[int, Field(ge=1)] | None = None

    @model_validator(mode="after")
    def _fits_its_size(self) -> Self:
        area = sum(map(int, re.findall("[0-9]+", self.terrain)))
        if area != self.width * self.height:
            raise ValueError(f"the terrain has {area} pixels, not {self.width} x {self.height}")
        for x, y in (self.start, *self.pick_ups):
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise ValueError(f"({x}, {y}) is off the map")
        return self

    @property
    def pick_ups(self) -> tuple[Place, ...]:
        """The waypoints, and then the canisters. A route is a list of indices into this."""
        return self.waypoints + self.canisters

    @property
    def ticks_per_waypoint(self) -> int:
        return _TICKS_PER_WAYPOINT.get(len(self.waypoints), 800)

    def pixels(self) -> Pixels:
        """The `Terrain` at [y, x]."""
        lengths = np.fromstring(self.terrain.translate(_LENGTHS_ONLY), np.intp, sep=" ")
        codes = np.frombuffer(self.terrain.translate(_CODES_ONLY).encode(), np.uint8)
        return np.repeat(codes, lengths).reshape(self.height, self.width)


def encode_terrain(pixels: Pixels) -> str:
    flat = pixels.ravel()
    starts = np.flatnonzero(np.r_[True, flat[1:] != flat[:-1]])
    runs = zip(np.diff(starts, append=flat.size).tolist(), flat[starts].tolist(), strict=True)
    return "".join(f"{length}{SYMBOLS[code]}" for length, code in runs)
