import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panel_live_server.errors import Failure
from panel_live_server.screenshots.plan import Plan
from panel_live_server.settings import Settings

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=5
)
FIELDS = st.sampled_from(["click", "select", "fill", "key", "drag", "wait", "value", "nth", "other"])


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"width": -5}, "`width` must be"),
        ({"height": 10**9}, "`height` must be"),
        ({"do": [{"wait": 1}] * 21}, "the limit is 20"),
        ({"do": [{"wait": 10**12}]}, "may add up to 30000 ms"),
        ({"do": [{"wait": float("inf")}]}, "malformed"),
        ({"do": [{"wait": 10**400}, {"wait": 1.5}]}, "malformed"),
        ({"do": [{"wait": -1}]}, "malformed"),
        ({"do": [{"wait": 1}, {"hover": "x"}]}, "Step 2"),
        ({"do": ["click"]}, "must be one of"),
        ({"do": [{"click": "a", "key": "b"}]}, "must be one of"),
        ({"do": [{"click": ""}]}, "malformed"),
        ({"do": [{"click": "a", "nth": -1}]}, "malformed"),
        ({"do": [{"select": "a"}]}, '"value": v'),
        ({"do": [{"drag": [1, 2, 3]}]}, "x0, y0, x1, y1"),
    ],
)
def test_refusals(options, text):
    with pytest.raises(Failure) as refusal:
        Plan.checked(Settings(), **options)
    assert text in refusal.value.message


@given(st.lists(st.dictionaries(FIELDS, VALUES, max_size=3) | VALUES, max_size=3))
def test_any_script_is_read_whole_or_refused(script):
    with contextlib.suppress(Failure):
        assert len(Plan.checked(Settings(), do=script).steps) == len(script)
