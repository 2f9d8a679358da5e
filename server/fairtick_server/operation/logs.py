"""The server's log, on standard error."""

import logging
import os
import re
from collections.abc import Iterable

from fairtick.errors import FairtickError

_ACCOUNT_TOKEN = r"ft_[0-9a-f]{48}"
_AFTER_BEARER = r"(?<=Bearer )[\w.~+/=-]{16,}"


class _Discreet(logging.Formatter):
    """No code logs a token, but an error that it passes on could quote one."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        patterns = (_ACCOUNT_TOKEN, _AFTER_BEARER, *map(re.escape, secrets))
        self._secret = re.compile("|".join(patterns))

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[token]", super().format(record))


def start_logging(admin_token: str) -> None:
    level = os.environ.get("FAIRTICK_LOG_LEVEL", "").strip().upper() or "INFO"
    if level not in logging.getLevelNamesMapping():
        raise FairtickError("FAIRTICK_LOG_LEVEL must be debug, info, warning or error.")
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet([admin_token]))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("fairtick_server").setLevel(level)
