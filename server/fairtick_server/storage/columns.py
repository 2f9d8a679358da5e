"""Column types that give back the same from both databases."""

import re
from datetime import UTC, datetime

import sqlalchemy
from sqlalchemy import DateTime, Dialect, TypeDecorator

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Postgres refuses NUL, and both databases refuse half a surrogate pair."""
    return _UNSTORABLE.sub("\ufffd", text)


class Instant(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets the zone, and Postgres answers in its own."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Text(TypeDecorator[str]):
    """Any text. Each database sorts it in its own way, so sort names in Python."""

    impl = sqlalchemy.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)
