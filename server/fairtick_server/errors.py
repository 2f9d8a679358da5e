"""Refusals. Each has the HTTP status and the code with which `web.create_api` answers it."""

from collections.abc import Sequence
from typing import Any

from fairtick.errors import FairtickError
from fairtick.protocol import Problem


class RefusalError(FairtickError):
    status: int
    code: str

    def problem(self) -> Problem:
        return Problem(code=self.code, message=str(self))


class UnauthorizedError(RefusalError):
    status, code = 401, "unauthorized"


class ForbiddenError(RefusalError):
    status, code = 403, "forbidden"


class WithheldError(RefusalError):
    status, code = 403, "withheld"


class NotFoundError(RefusalError):
    status, code = 404, "not_found"


class ConflictError(RefusalError):
    status, code = 409, "conflict"


class OutOfOrderError(RefusalError):
    status, code = 409, "out_of_order"


class RulesMismatchError(RefusalError):
    status, code = 409, "rules_mismatch"


class WrongTickError(RefusalError):
    status, code = 409, "wrong_tick"

    def __init__(self, sent: int, current: int) -> None:
        super().__init__(f"The move is for tick {sent}, but the match is at tick {current}.")
        self.current = current

    def problem(self) -> Problem:
        return Problem(code=self.code, message=str(self), tick=self.current)


class TooLargeError(RefusalError):
    status, code = 413, "too_large"


class InvalidError(RefusalError):
    status, code = 422, "invalid"


class BusyError(RefusalError):
    status, code = 429, "busy"


class QuotaError(RefusalError):
    status, code = 429, "quota"


class UnavailableError(RefusalError):
    status, code = 503, "unavailable"


def invalid(errors: Sequence[Any]) -> InvalidError:
    """From the errors of pydantic's validation."""
    causes = (f"{'.'.join(map(str, each['loc'])) or 'body'}: {each['msg']}" for each in errors[:5])
    return InvalidError("; ".join(dict.fromkeys(causes)))
