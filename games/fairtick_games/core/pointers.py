"""The few operations on raw addresses that compiled code needs. None of them is checked."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fairtick_games.core.lowering import numba_type
from fairtick_games.core.records import AnyRecord, Record

if TYPE_CHECKING:
    from collections.abc import Callable

    def address_of(place: object) -> int: ...
    def copy_bytes(target: int, source: int, size: int) -> None: ...
    def call_at(address: int, subject: Record, first: int, second: int, third: int) -> int: ...
    def viewer(layout: type[AnyRecord]) -> Callable[[int], AnyRecord]: ...

else:

    @intrinsic
    def address_of(typing_context: Any, place: Any) -> Any:
        """The address of a record or of an array's first item."""

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.ptrtoint(arguments[0], ir.IntType(64))

        return types.int64(place), build

    @intrinsic
    def copy_bytes(typing_context: Any, target: Any, source: Any, size: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            ends = [builder.inttoptr(end, cgutils.voidptr_t) for end in arguments[:2]]
            cgutils.raw_memcpy(builder, *ends, arguments[2], itemsize=1)
            return context.get_dummy_value()

        return types.none(types.int64, types.int64, types.int64), build

    @intrinsic
    def call_at(
        typing_context: Any, address: Any, subject: Any, first: Any, second: Any, third: Any
    ) -> Any:
        """Call the entry point at `address`. This is how one compiled search plays any game."""
        parameters = (subject, types.int64, types.int64, types.int64)

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            convention = context.call_conv
            shape = convention.get_function_type(types.int64, parameters)
            function = builder.inttoptr(arguments[0], shape.as_pointer())
            status, result = convention.call_function(
                builder, function, types.int64, parameters, arguments[1:]
            )
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result

        return types.int64(types.int64, *parameters), build

    def viewer(layout: Any) -> Any:
        """A compiled function that gives the record of this layout at an address."""

        @intrinsic
        def view(typing_context: Any, address: Any) -> Any:
            def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
                return builder.inttoptr(arguments[0], cgutils.voidptr_t)

            return numba_type(layout)(types.int64), build

        return view
