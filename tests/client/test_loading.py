import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import Field

from fairtick import Agent
from fairtick.errors import AgentError
from fairtick.loading import class_in_source
from fairtick.parameters import checked_params, parameters_of

HEADER = "from fairtick import Agent\n"


@dataclass(frozen=True, kw_only=True)
class Tuned(Agent):
    depth: Annotated[int, Field(ge=1, description="How far.")] = 10
    loop: Literal["open", "closed"] = "open"

    def act(self, state, budget):
        return "NIL"


class Plain(Agent):
    def __init__(self, rate: float, label="x"):
        pass

    def act(self, state, budget):
        return "NIL"


def test_parameters_are_described_by_their_annotations():
    depth, loop = parameters_of(Tuned).values()
    assert (depth.default, depth.description, depth.choices) == (10, "How far.", ())
    assert loop.choices == ("open", "closed")
    assert checked_params(Plain, {"rate": 1, "label": [2]}) == {"rate": 1.0, "label": [2]}


@pytest.mark.parametrize(
    ("agent", "params", "message"),
    [
        (Tuned, {"dept": 3}, "unknown parameter 'dept'. The nearest is 'depth'"),
        (Tuned, {"depth": 0}, "'depth' cannot be 0.*greater than or equal to 1"),
        (Tuned, {"loop": "ajar"}, "'open' or 'closed'"),
        (Plain, {}, "'rate' has no default"),
    ],
)
def test_a_bad_parameter_is_named(agent, params, message):
    with pytest.raises(AgentError, match=message):
        checked_params(agent, params)


def test_a_frozen_dataclass_can_attach_figures():
    agent = Tuned()
    agent.attach(a=1)
    agent.attach(b=2)
    assert agent.take_figures() == {"a": 1, "b": 2}
    assert agent.take_figures() == {}


def test_a_files_agent_may_have_a_base_class_of_its_own():
    source = HEADER + "class Base(Agent): ...\nclass Mine(Base): ...\nAlias = Mine"
    assert class_in_source(source, Path("/agent.py")).__name__ == "Mine"


@pytest.mark.parametrize(
    ("source", "found"), [("", "none"), ("class A(Agent): ...\nclass B(Agent): ...", "A, B")]
)
def test_a_file_needs_exactly_one_agent(source, found):
    with pytest.raises(AgentError, match=f"found {found}"):
        class_in_source(HEADER + source, Path("/agent.py"))


def test_importing_the_client_loads_no_server_library():
    code = "import sys, fairtick, fairtick.loop, fairtick.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "fairtick.loop" in loaded
    assert not {"fastapi", "sqlalchemy", "uvicorn", "fairtick_server"} & set(loaded)
