"""What `runner.py` has workers call in place of playing. They import it, so it stands apart."""

from fairtick_server.playing.play import play_match
from fairtick_server.playing.spec import MatchRecord, MatchSpec

_records: dict[tuple[str, object], MatchRecord] = {}


def no_op(spec: MatchSpec) -> MatchRecord:
    """The record of the first match on that game, so that what is stored has a real size."""
    key = spec.level.game, type(spec.conditions.clock)
    if key not in _records:
        _records[key] = play_match(spec)
    return _records[key]
