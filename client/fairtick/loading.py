"""Finding agent classes, installed or in a Python file."""

from functools import cache
from hashlib import sha256
from importlib.metadata import EntryPoint, entry_points
from importlib.util import decode_source, find_spec
from pathlib import Path

from fairtick.agent import Agent
from fairtick.errors import AgentError, unknown_name
from fairtick.imports import MODULE_NAME, ImportScope

_SCOPE = "_import_scope"


@cache
def installed_agents() -> dict[str, EntryPoint]:
    """The `fairtick.agents` entry points of every installed package, by name."""
    return {point.name: point for point in entry_points(group="fairtick.agents")}


def installed_class(name: str) -> type[Agent]:
    if name not in installed_agents():
        raise AgentError(unknown_name("agent", name, installed_agents()))
    agent_class: type[Agent] = installed_agents()[name].load()
    return agent_class


def installed_code_digest() -> str:
    """A hash of the source of every package that has an installed agent."""
    packages = {point.module.partition(".")[0] for point in installed_agents().values()}
    digest = sha256()
    for spec in filter(None, map(find_spec, sorted(packages))):
        folders = map(Path, spec.submodule_search_locations or ())
        files = [path for folder in folders for path in folder.rglob("*.py")]
        for path in sorted(files) or [Path(spec.origin or "")]:
            digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()


def agent_file_in(folder: Path) -> Path:
    """The folder's agent.py, or else its only Python file."""
    files = list(folder.glob("agent.py")) or list(folder.glob("*.py"))
    if len(files) != 1:
        raise AgentError(f"the folder needs an agent.py, or one Python file; it has {len(files)}.")
    return files[0]


def source_of(path: Path) -> str:
    try:
        return decode_source(path.read_bytes())
    except (SyntaxError, UnicodeDecodeError):
        raise AgentError(f"{path.name} is not UTF-8 text.") from None


def class_in_source(source: str, path: Path) -> type[Agent]:
    """Run `source` as a fresh module that lives at `path`, and return the one agent it defines."""
    scope = ImportScope(path)
    scope.enter()
    exec(compile(source, path, "exec"), vars(scope.module))

    defined = {
        value
        for value in vars(scope.module).values()
        if isinstance(value, type) and issubclass(value, Agent) and value.__module__ == MODULE_NAME
    }
    leaves = [each for each in defined if not defined.intersection(each.__subclasses__())]
    if len(leaves) != 1:
        found = ", ".join(sorted(each.__name__ for each in leaves)) or "none"
        raise AgentError(f"{path.name} must define one subclass of fairtick.Agent; found {found}.")
    setattr(leaves[0], _SCOPE, scope)
    return leaves[0]


def scope_of(agent: Agent) -> ImportScope | None:
    """That of the file from which the agent's class was loaded, if it was."""
    return getattr(type(agent), _SCOPE, None)
