"""`fairtick agents`."""

import json
from typing import Annotated, Any

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import show, show_json


def agents(
    names: Annotated[list[str] | None, typer.Argument(help="By default, all of them.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the built-in agents and their parameters."""
    from fairtick.loading import installed_agents

    described = [_describe(name) for name in names or installed_agents()]
    if as_json:
        show_json(described)
        return
    for agent in described:
        show(f"{agent['name']}: {agent['description']}")
        settings = [f"{each['name']} = {json.dumps(each['default'])}" for each in agent["params"]]
        width = max(map(len, settings), default=0)
        for setting, parameter in zip(settings, agent["params"], strict=True):
            allowed = ", ".join(map(str, parameter["choices"])) or parameter["range"]
            meaning = parameter["description"] + f" ({allowed})" * bool(allowed)
            show(f"    {setting:{width}}  {meaning}".rstrip())


def _describe(name: str) -> dict[str, Any]:
    from fairtick.loading import installed_class
    from fairtick.parameters import parameters_of

    agent_class = installed_class(name)
    return {
        "name": name,
        "description": (agent_class.__doc__ or "").strip().partition("\n")[0],
        "params": [
            {
                "name": key,
                "default": None if parameter.required else parameter.default,
                "description": parameter.description,
                "choices": parameter.choices,
                "range": parameter.range,
            }
            for key, parameter in parameters_of(agent_class).items()
        ],
    }
