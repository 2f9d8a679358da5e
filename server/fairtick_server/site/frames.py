"""States as the data that the browser draws. docs/site.md gives the format."""

from collections import Counter
from typing import Any

from fairtick_games import Game, State
from fairtick_games.forms import polygons
from fairtick_games.shapes import BACKGROUND, Layer


class Film:
    """Each frame tells how its layers differ from the last one's, so they are read in order."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._stamps: dict[tuple[str, str], int] = {}
        self._stamps_sent = 0
        self._layers: dict[int, tuple[Layer, Layer]] = {}  # as given, and in the browser's order
        self._gauges: object = None

    def opening(self, state: State) -> dict[str, Any]:
        """The first frame, with what holds for all."""
        game = self._game
        key = [(each.name, self._stamp(each.form, each.color)) for each in game.costumes()]
        stage = {"size": game.size, "background": BACKGROUND, "pace": game.pace, "key": key}
        return stage | self.frame(state)

    def frame(self, state: State) -> dict[str, Any]:
        frame: dict[str, Any] = {"tick": state.tick, "scores": state.scores, "changes": []}
        for index, layer in enumerate(state.layers()):
            given, shown = self._layers.get(index, ((), ()))
            if layer != given:
                frame["changes"].append((index, *self._change(index, shown, layer)))
        gauges = [state.gauges(seat) for seat in range(self._game.players)]
        if gauges != self._gauges:
            frame["gauges"] = self._gauges = gauges
        if len(self._stamps) > self._stamps_sent:
            frame["stamps"] = [polygons(*each) for each in [*self._stamps][self._stamps_sent :]]
            self._stamps_sent = len(self._stamps)
        return frame

    def _change(self, index: int, shown: Layer, layer: Layer) -> tuple[list[int], list[Any]]:
        """The places of the shapes that are gone, and the shapes to add after the rest."""
        missing = Counter(layer)
        gone, kept = [], []
        for place, shape in enumerate(shown):
            if missing.get(shape):
                missing[shape] -= 1
                kept.append(shape)
            else:
                gone.append(place)
        added = list(missing.elements())
        self._layers[index] = layer, (*kept, *added)
        return gone, [(self._stamp(form, color), *place) for form, color, *place in added]

    def _stamp(self, form: str, color: str) -> int:
        return self._stamps.setdefault((form, color), len(self._stamps))
