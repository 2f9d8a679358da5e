"""What `runner.py` has workers call in place of playing. They import it, so it stands apart."""

from fairtick_server.playing.play import play_match
from fairtick_server.playing.spec import MatchRecord, MatchSpec

_records: dict[str, MatchRecord] = {}


def no_op(spec: MatchSpec) -> MatchRecord:
    """The record of the first match on that game, so that what is stored has a real size."""
    if spec.level.game not in _records:
        _records[spec.level.game] = play_match(spec)
    return _records[spec.level.game]
