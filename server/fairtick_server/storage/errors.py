"""The one error that the database raises, whichever it is."""

from sqlalchemy.engine.interfaces import ExceptionContext
from sqlalchemy.exc import IntegrityError

from fairtick.errors import FairtickError


class StorageError(FairtickError):
    """The database cannot be opened, read or written."""


def explain(context: ExceptionContext) -> None:
    """A listener for `handle_error`. A failed ping is the pool's affair: it connects again."""
    if context.is_pre_ping or isinstance(context.sqlalchemy_exception, IntegrityError | None):
        return
    # Only the first line: the rest may quote a row or the parameters, which may be secrets.
    cause = str(context.original_exception).partition("\n")[0]
    raise StorageError(f"The database failed: {cause}") from None
