"""The one error that the database raises, whichever it is."""

from sqlalchemy.engine.interfaces import ExceptionContext
from sqlalchemy.exc import IntegrityError

from fairtick.errors import FairtickError

_DISK_FULL = ("SQLITE_FULL", "53100")
_MAKE_ROOM = "Make room on it; nothing that was stored is lost."


class StorageError(FairtickError):
    """The database cannot be opened, read or written."""


class UnreachableError(StorageError):
    """The database's server has gone away, and may soon be back."""


def explain(context: ExceptionContext) -> None:
    """A listener for `handle_error`. A failed ping is the pool's affair: it connects again."""
    if context.is_pre_ping or isinstance(context.sqlalchemy_exception, IntegrityError | None):
        return
    # Only the first line: the rest may quote a row or the parameters, which may be secrets.
    cause = str(context.original_exception).partition("\n")[0]
    error = context.original_exception
    code = str(getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None))
    if code in _DISK_FULL:
        raise StorageError(f"The database's disk is full ({cause}). {_MAKE_ROOM}") from None
    if code.startswith("SQLITE_IOERR"):  # as at a quota, or a limit on a file's size
        raise StorageError(f"The database's disk may be full ({cause}). {_MAKE_ROOM}") from None
    has_server = context.dialect.name != "sqlite"
    is_gone = has_server and (context.is_disconnect or context.connection is None)
    kind = UnreachableError if is_gone else StorageError
    raise kind(f"The database failed: {cause}") from None
