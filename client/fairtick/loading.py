"""Finding agent classes, installed or in a Python file, and checking their parameters."""

import dataclasses
import inspect
import os
import sys
import typing
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from fairtick.agent import Agent
from fairtick.errors import AgentError, unknown_name

_MODULE_NAME = "_fairtick_agent"
_agent_folders: list[str] = []


@dataclasses.dataclass(frozen=True)
class Parameter:
    """A keyword argument of an agent's constructor."""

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
        kind = FieldInfo.from_annotation(self.annotation).annotation
        return typing.get_args(kind) if typing.get_origin(kind) is typing.Literal else ()


@cache
def installed_agents() -> dict[str, EntryPoint]:
    """The `fairtick.agents` entry points of every installed package, by name."""
    return {point.name: point for point in entry_points(group="fairtick.agents")}


def installed_class(name: str) -> type[Agent]:
    if name not in installed_agents():
        raise AgentError(unknown_name("agent", name, installed_agents()))
    agent_class: type[Agent] = installed_agents()[name].load()
    return agent_class


def agent_file_in(folder: Path) -> Path:
    """The folder's agent.py, or else its only Python file."""
    files = list(folder.glob("agent.py")) or list(folder.glob("*.py"))
    if len(files) != 1:
        raise AgentError(f"the folder needs an agent.py, or one Python file; it has {len(files)}.")
    return files[0]


def class_in_source(source: str, path: Path) -> type[Agent]:
    """Run `source` as a fresh module that lives at `path`, and return the one agent it defines."""
    _import_from(str(path.parent))
    module = sys.modules[_MODULE_NAME] = ModuleType(_MODULE_NAME)
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))

    defined = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Agent) and value.__module__ == _MODULE_NAME
    }
    leaves = [each for each in defined if not defined.intersection(each.__subclasses__())]
    if len(leaves) != 1:
        found = ", ".join(sorted(each.__name__ for each in leaves)) or "none"
        raise AgentError(f"{path.name} must define one subclass of fairtick.Agent; found {found}.")
    return leaves[0]


def _import_from(folder: str) -> None:
    """Let an agent import the modules beside it, and not those of the agent loaded before it."""
    while _agent_folders:
        earlier = _agent_folders.pop()
        sys.path.remove(earlier)
        for name, module in list(sys.modules.items()):
            stem = f"{earlier}{os.sep}{name.partition('.')[0]}"
            if str(getattr(module, "__file__", "")).startswith((f"{stem}.", stem + os.sep)):
                del sys.modules[name]
    if folder not in sys.path:
        # Last, so that a contestant's random.py cannot shadow the standard library.
        sys.path.append(folder)
        _agent_folders.append(folder)


def parameters_of(agent_class: type[Agent]) -> dict[str, Parameter]:
    annotated = agent_class if dataclasses.is_dataclass(agent_class) else agent_class.__init__
    annotations = typing.get_type_hints(annotated, include_extras=True)
    return {
        name: Parameter(annotations.get(name, Any), parameter.default)
        for name, parameter in inspect.signature(agent_class).parameters.items()
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD)
    }


def checked_params(agent_class: type[Agent], params: Mapping[str, Any]) -> dict[str, Any]:
    """`params` as the constructor's annotations want them. Raises `AgentError` for a bad one."""
    parameters = parameters_of(agent_class)
    checked = {}
    for name, value in params.items():
        if name not in parameters:
            raise AgentError(unknown_name("parameter", name, parameters))
        try:
            checked[name] = TypeAdapter(parameters[name].annotation).validate_python(value)
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            raise AgentError(f"parameter {name!r} cannot be {value!r}. {cause}.") from None
    for name, parameter in parameters.items():
        if parameter.required and name not in checked:
            raise AgentError(f"parameter {name!r} has no default, and needs a value.")
    return checked
