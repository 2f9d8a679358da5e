import re

import pytest
from tests.support import ROOT

EXAMPLES = [
    pytest.param(code, id=f"{page}, example {number}")
    for page in ("README.md", "docs/vgdl.md", "docs/multi-objective-games.md")
    for number, code in enumerate(re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text()))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs_and_plays_or_defines_something(code):
    names = {}
    exec(code, names)
    assert {"state", "environment", "Agent"} & set(names)
