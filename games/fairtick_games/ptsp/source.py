"""An MO-PTSP game on disk: one map file."""

from pathlib import Path

from fairtick_games.findings import Findings
from fairtick_games.ptsp.game import PtspGame
from fairtick_games.ptsp.map_file import SUFFIXES, line_of, read_map
from fairtick_games.solo.game import SingleFileSource


class PtspSource(SingleFileSource):
    @staticmethod
    def recognises(path: Path) -> bool:
        return path.suffix.lower() in SUFFIXES

    def summary(self) -> str:
        return (
            "Steer the ship through every waypoint, in any order, before its timer runs out. "
            "Time, fuel and damage all count against you. Thrust burns fuel, and canisters refill "
            "the tank. Walls and lava do damage: red walls the most, but blue ones only bounce."
        )

    def _read(self, findings: Findings, max_ticks: int | None) -> PtspGame:
        return PtspGame(read_map(self.path, findings, max_ticks), self.name)

    def _find_traps(self, game: PtspGame, findings: Findings) -> None:
        from fairtick_games.ptsp.navigation import Navigation

        navigation = Navigation(game.rules)
        for index, place in enumerate(game.rules.waypoints):
            if not navigation.is_reachable(index):
                message = f"no passage wide enough for the ship leads to the waypoint at {place}"
                findings.warn(line_of(place), message)
