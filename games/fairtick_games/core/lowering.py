"""Teaches Numba about records: each is a pointer, and each index into it is checked.

Numba's own record arrays build an array object for every nested access and allow negative
indices, which costs both compile time and speed in code that does little else.
"""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_cast, lower_getattr_generic, lower_setattr_generic
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_builtin, models, register_model, type_callable, unbox

_WORD = ir.IntType(64)


class Reference(types.Type):  # type: ignore[misc]
    """The Numba type of a record or array. `field` names the field that an array is."""

    def __init__(self, storage: Any, field: str = "") -> None:
        self.storage, self.field = storage, field
        super().__init__(field or f"{storage.__module__}.{storage.__name__}")

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        is_base = isinstance(other, Reference) and issubclass(self.storage, other.storage)
        return Conversion.safe if is_base else None


register_model(Reference)(models.OpaqueModel)


def numba_type(storage: Any, field: str = "") -> Any:
    """What compiled code sees when it reads `storage`: every integer widens to 64 bits."""
    if issubclass(storage, ctypes.Array):
        return Reference(storage, field)
    if issubclass(storage, ctypes.Structure):
        return Reference(storage)
    plain = {ctypes.c_double: types.float64, ctypes.c_bool: types.boolean}
    return plain.get(storage, types.int64)


def _find_field(layout: Any, name: str) -> tuple[Any, str] | None:
    for owner in layout.__mro__:
        for field_name, storage in vars(owner).get("_fields_", ()):
            if field_name == name:
                return storage, f"{owner.__module__}.{owner.__name__}.{name}"
    return None


def _cell(builder: Any, address: Any, storage: Any) -> Any:
    bits = 8 * ctypes.sizeof(storage)
    kind = ir.DoubleType() if storage is ctypes.c_double else ir.IntType(bits)
    return builder.bitcast(address, kind.as_pointer())


def _tag(builder: Any, access: Any, field: str) -> Any:
    """Tell LLVM that different fields never overlap, so that it can keep them in registers."""
    add, zero = builder.module.add_metadata, _WORD(0)
    node = add([field, add(["fairtick"]), zero])
    access.set_metadata("tbaa", add([node, node, zero]))
    return access


def _load(builder: Any, address: Any, storage: Any, field: str) -> Any:
    if isinstance(numba_type(storage, field), Reference):
        return address
    value = _tag(builder, builder.load(_cell(builder, address, storage)), field)
    if storage is ctypes.c_double:
        return value
    if storage is ctypes.c_bool:
        return builder.icmp_unsigned("!=", value, value.type(0))
    return (builder.sext if storage(-1).value < 0 else builder.zext)(value, _WORD)


def _store(builder: Any, address: Any, storage: Any, field: str, value: Any) -> None:
    cell = _cell(builder, address, storage)
    if storage is not ctypes.c_double:
        resize = builder.zext if storage is ctypes.c_bool else builder.trunc
        value = resize(value, ir.IntType(8 * ctypes.sizeof(storage)))
    _tag(builder, builder.store(value, cell), field)


def _field_address(builder: Any, reference: Any, pointer: Any, name: str) -> tuple[Any, Any, str]:
    found = _find_field(reference.storage, name)
    assert found is not None
    offset = getattr(reference.storage, name).offset
    return builder.gep(pointer, [_WORD(offset)], inbounds=True), *found


def _item_address(
    context: Any, builder: Any, signature: Any, arguments: Any
) -> tuple[Any, Any, str]:
    array = signature.args[0]
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    outside = builder.icmp_unsigned(">=", index, _WORD(array.storage._length_))
    with cgutils.if_unlikely(builder, outside):
        context.call_conv.return_user_exc(builder, IndexError, (array.field,))
    offset = builder.mul(index, _WORD(ctypes.sizeof(array.storage._type_)))
    return builder.gep(arguments[0], [offset], inbounds=True), array.storage._type_, array.field


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, reference: Any, name: str) -> Any:
        found = _find_field(reference.storage, name)
        return found and numba_type(*found)


def _get_field(context: Any, builder: Any, reference: Any, pointer: Any, name: str) -> Any:
    return _load(builder, *_field_address(builder, reference, pointer, name))


def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    address, storage, field = _field_address(builder, signature.args[0], arguments[0], name)
    value = context.cast(builder, arguments[1], signature.args[1], numba_type(storage))
    _store(builder, address, storage, field, value)


def _type_get_item(typing_context: Any) -> Any:
    def item_type(array: Any, index: Any) -> Any:
        if isinstance(array, Reference) and isinstance(index, types.Integer):
            return numba_type(array.storage._type_)
        return None

    return item_type


def _type_set_item(typing_context: Any) -> Any:
    return lambda array, index, value: types.none if isinstance(array, Reference) else None


def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _load(builder, *_item_address(context, builder, signature, arguments))


def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    address, storage, field = _item_address(context, builder, signature, arguments)
    value = context.cast(builder, arguments[2], signature.args[2], numba_type(storage))
    _store(builder, address, storage, field, value)


def _unbox(reference: Any, value: Any, call: Any) -> Any:
    """Python passes a record as any object with a buffer, and keeps it alive during the call."""
    view = call.pyapi.alloca_buffer()
    failed = cgutils.is_not_null(call.builder, call.pyapi.get_buffer(value, view))
    start = call.builder.load(call.builder.bitcast(view, cgutils.voidptr_t.as_pointer()))
    return NativeValue(start, is_error=failed, cleanup=lambda: call.pyapi.release_buffer(view))


lower_getattr_generic(Reference)(_get_field)
lower_setattr_generic(Reference)(_set_field)
lower_cast(Reference, Reference)(lambda context, builder, source, target, pointer: pointer)
unbox(Reference)(_unbox)
type_callable(operator.getitem)(_type_get_item)
type_callable(operator.setitem)(_type_set_item)
lower_builtin(operator.getitem, Reference, types.Integer)(_get_item)
lower_builtin(operator.setitem, Reference, types.Integer, types.Any)(_set_item)
