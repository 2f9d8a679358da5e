"""Hypothesis strategies that spoil good input a little, which reaches further than noise does."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

quickly = settings(
    derandomize=True, max_examples=100, deadline=None, suppress_health_check=list(HealthCheck)
)
_ODD_VALUES = st.sampled_from(
    [0, 1, 2, -1, 255, 2**31, 10**30, 0.5, float("nan"), None, True, "", "\ud800", [], [0], {}]
)


@st.composite
def damaged_bytes(draw, good):
    debris = st.sampled_from([bytes([each]) for each in good]) | st.binary(max_size=2)
    for _ in range(draw(st.integers(1, 3))):
        place = draw(st.integers(0, len(good)))
        good = good[:place] + draw(debris) + good[place + draw(st.integers(0, 2)) :]
    return good


@st.composite
def damaged_json(draw, good):
    """One value, at any depth, is replaced, dropped or repeated."""
    whole = part = copy.deepcopy(good)
    while True:
        key = draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and draw(st.integers(0, 9)) < 9):
            break
        part = part[key]
    harm = draw(st.sampled_from(["replace", "drop", "repeat"]))
    if harm == "drop":
        del part[key]
    elif harm == "repeat" and isinstance(part, list):
        part.append(part[key])
    else:
        part[key] = draw(_ODD_VALUES)
    return whole
