"""The fuzzer's targets, on their seeds and on a few changes to each."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
@given(st.data())
def test_a_target_holds(name, data):
    target, seeds = TARGETS[name]
    seed = data.draw(st.sampled_from(seeds))
    at = data.draw(st.integers(0, len(seed)))
    target(seed[:at] + data.draw(st.binary(max_size=8)) + seed[at:])
