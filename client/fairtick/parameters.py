"""An agent's parameters: the keyword arguments of its constructor, and what they may be."""

import dataclasses
import inspect
import reprlib
import typing
from collections.abc import Mapping
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from fairtick.agent import Agent
from fairtick.errors import AgentError, unknown_name

_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "over",
    "maximum": "at most",
    "exclusiveMaximum": "under",
}


@dataclasses.dataclass(frozen=True)
class Parameter:
    name: str
    annotation: Any
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    @property
    def description(self) -> str:
        return FieldInfo.from_annotation(self.annotation).description or ""

    @property
    def choices(self) -> tuple[Any, ...]:
        """The values of a `Literal`; empty for any other type."""
        return tuple(self._schema.get("enum", ()))

    @property
    def range(self) -> str:
        """Such as "over 0, at most 1"; empty if it has no bounds."""
        bounds = ((words, self._schema.get(key)) for key, words in _BOUNDS.items())
        return ", ".join(f"{words} {bound:,.15g}" for words, bound in bounds if bound is not None)

    def checked(self, value: Any) -> Any:
        """`value` as the annotation wants it. Raises `AgentError` if it cannot be."""
        try:
            [result] = self._adapter.validate_python([value])
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        else:
            if not isinstance(value, bool) or type(result) not in (int, float):
                return result
            cause = "Input should be a number"
        raise AgentError(f"parameter {self.name!r} cannot be {reprlib.repr(value)}. {cause}.")

    @cached_property
    def _adapter(self) -> TypeAdapter[list[Any]]:
        # In a list, because pydantic refuses settings for a type that may have its own.
        in_list: Any = list[self.annotation]  # type: ignore[name-defined]
        return TypeAdapter(in_list, config=ConfigDict(arbitrary_types_allowed=True))

    @cached_property
    def _schema(self) -> dict[str, Any]:
        """Of the type itself, where None is allowed too."""
        try:
            schema = self._adapter.json_schema()["items"]
        except PydanticUserError:  # JSON has no such type
            return {}
        first: dict[str, Any] = schema.get("anyOf", [schema])[0]
        return first


def parameters_of(agent_class: type[Agent]) -> dict[str, Parameter]:
    names = getattr(inspect.unwrap(agent_class.__init__), "__globals__", {})
    return {
        name: Parameter(name, _resolved(parameter.annotation, names), parameter.default)
        for name, parameter in inspect.signature(agent_class).parameters.items()
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    }


def _resolved(annotation: Any, names: dict[str, Any]) -> Any:
    if annotation is inspect.Parameter.empty:
        return Any
    holder = SimpleNamespace(__annotations__={"it": annotation})
    try:
        return typing.get_type_hints(holder, names, include_extras=True)["it"]
    except NameError:  # imported only for type checkers
        return Any


def checked_params(agent_class: type[Agent], params: Mapping[str, Any]) -> dict[str, Any]:
    """`params` as the constructor's annotations want them. Raises `AgentError` for a bad one."""
    parameters, checked = parameters_of(agent_class), dict(params)
    for name, value in params.items():
        if name in parameters:
            checked[name] = parameters[name].checked(value)
        elif not inspect.getfullargspec(agent_class).varkw:
            raise AgentError(unknown_name("parameter", name, parameters))
    for name, parameter in parameters.items():
        if parameter.required and name not in checked:
            raise AgentError(f"parameter {name!r} has no default, and needs a value.")
    return checked
