"""Fixed-size records that Python and compiled code read and write under the same names.

A record is declared like a dataclass and laid out as a C structure. Compiled code holds it by
reference, so passing one costs a pointer, and `world.sprites[slot].x` is a single load.
"""

import ctypes
import inspect
import mmap
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, get_args, get_origin

Int8 = Annotated[int, ctypes.c_int8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
UInt8 = Annotated[int, ctypes.c_uint8]
UInt16 = Annotated[int, ctypes.c_uint16]

_PLAIN = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}

Item = TypeVar("Item")


class Array(Protocol[Item]):
    """A field of fixed length, declared as `Annotated[Array[Item], length]`."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Item: ...
    def __setitem__(self, index: int, value: Item, /) -> None: ...


if TYPE_CHECKING:

    class Record:
        """Hides from the type checker that a ctypes structure accepts any attribute."""

else:
    Record = ctypes.Structure

AnyRecord = TypeVar("AnyRecord", bound=Record)


def _storage(annotation: Any) -> Any:
    if get_origin(annotation) is not Annotated:
        return _PLAIN.get(annotation, annotation)
    declared, detail = get_args(annotation)
    if get_origin(declared) is Array:
        return _storage(get_args(declared)[0]) * detail
    return detail


def record(layout: type[AnyRecord]) -> type[AnyRecord]:
    """Lay out the annotated fields of a `Record` subclass, after those of its base."""
    fields = [(name, _storage(hint)) for name, hint in inspect.get_annotations(layout).items()]
    layout._fields_ = fields  # type: ignore[attr-defined]
    return layout


def size_of(layout: type[Record]) -> int:
    return ctypes.sizeof(layout)  # type: ignore[arg-type]


def offset_of(layout: type[Record], field: str) -> int:
    return int(getattr(layout, field).offset)


def allocate(layout: type[AnyRecord]) -> AnyRecord:
    """A zeroed record. Pages that are never written cost nothing, so capacities can be generous."""
    pages = mmap.mmap(-1, size_of(layout), access=mmap.ACCESS_COPY)
    return layout.from_buffer(pages)  # type: ignore[attr-defined, no-any-return]


def read(layout: type[AnyRecord], data: bytearray, offset: int = 0) -> AnyRecord:
    """A copy of the record that stands in `data` at `offset`."""
    return layout.from_buffer_copy(data, offset)  # type: ignore[attr-defined, no-any-return]
