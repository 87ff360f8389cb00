import datetime as dt
import decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panel_live_server.runtime.pack import CannotCopy, pack_values
from panel_live_server.runtime.unpack import unpack_values

DAYS = pd.date_range("2024-03-30", periods=3, name="day")
COLUMNS = {
    "int8": np.array([1, 2, 3], "int8"),
    "float32": np.array([1.5, np.nan, np.inf], "float32"),
    "text": ["a", None, "é"],
    "string": pd.array(["a", None, ""], dtype="string"),
    "mixed": pd.array([1, "a", (2, dt.date(2020, 1, 1))], dtype=object),
    "nullable": pd.array([2**62 + 1, None, 3], dtype="Int64"),
    "boolean": pd.array([True, None, False]),
    "category": pd.Categorical(["b", None, "a"], categories=["b", "a", "z"], ordered=True),
    "bins": pd.cut([1, 5, 9], 2),
    "naive": DAYS.as_unit("s"),
    "zoned": DAYS.tz_localize("Europe/Oslo"),
    "utc": DAYS.tz_localize("UTC"),
    "span": pd.to_timedelta([1, None, 3], unit="h"),
    "period": pd.PeriodIndex(["2024-01", None, "2024-03"], freq="M"),
    "arrow": pd.array([1, None, 3], dtype="int64[pyarrow]"),
    7: [True, False, True],
}
PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary() | st.datetimes(),
    lambda parts: st.lists(parts) | st.tuples(parts, parts) | st.dictionaries(st.text() | st.integers(), parts),
    max_leaves=8,
)


def copied(value, folder, max_bytes=10**9):
    pack_values({"value": value}, ["value"], "", str(folder / "values.zip"), max_bytes)
    unpack_values(folder / "values.zip", namespace := {})
    return namespace["value"]


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(5, 11, 2, name="n"),
        DAYS,
        DAYS.tz_localize("America/New_York"),
        pd.Index(["x", "x", "y"], dtype=object),
        pd.CategoricalIndex(["x", "y", "x"]),
        pd.MultiIndex.from_arrays([["a", "a", None], DAYS], names=["key", None]),
    ],
    ids=lambda index: type(index).__name__,
)
def test_a_frame_keeps_its_index_and_dtypes(index, tmp_path):
    frame = pd.DataFrame(COLUMNS).set_axis(index)
    frame.attrs["unit"] = "kg"
    copy = copied(frame, tmp_path)
    pd.testing.assert_frame_equal(copy, frame, check_index_type=True, check_exact=True)
    assert copy.attrs == {"unit": "kg"}
    pd.testing.assert_series_equal(copied(frame["zoned"], tmp_path), frame["zoned"])


@pytest.mark.parametrize(
    "frame",
    [pd.DataFrame(), pd.DataFrame([[1, 2]], columns=["a", "a"]), pd.DataFrame({("a", 1): [1], ("a", 2): [2.0]})],
)
def test_odd_frames(frame, tmp_path):
    pd.testing.assert_frame_equal(copied(frame, tmp_path), frame)


def test_ordinary_data_is_stored_without_a_pickle(tmp_path):
    frame = pd.DataFrame(COLUMNS)
    value = {
        "frame": frame,
        "grid": np.eye(2),
        "polars": pl.DataFrame({"a": [1]}),
        "n": np.float32(2),
        "d": decimal.Decimal(1),
    }
    copy = copied({**value, "path": Path("a"), "set": {1}}, tmp_path)
    assert copy["polars"].equals(value["polars"])
    assert (type(copy["n"]), copy["grid"].tolist(), copy["path"]) == (np.float32, [[1, 0], [0, 1]], Path("a"))
    assert b".pickle" not in (tmp_path / "values.zip").read_bytes()


@given(value=PLAIN)
def test_plain_values_come_back_equal(value, tmp_path_factory):
    assert repr(copied(value, tmp_path_factory.getbasetemp())) == repr(value)


@pytest.mark.parametrize(("value", "cause"), [((n for n in "a"), "generator"), (np.zeros(200_000), "limit of 1 MB")])
def test_a_refusal_names_the_value_and_the_cause_and_leaves_no_file(value, cause, tmp_path):
    with pytest.raises(CannotCopy, match=f"`value`.*{cause}"):
        copied(value, tmp_path, max_bytes=10**6)
    assert not list(tmp_path.iterdir())
