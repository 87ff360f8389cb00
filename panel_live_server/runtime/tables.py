"""Arrays and tables for `pack.py`, a column at a time, in forms that outlive the libraries' own."""

import io
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .pack import Packer

Node = dict[str, Any]


def node(packer: "Packer", value: Any) -> Node | None:
    """None for anything else. No library is imported that the notebook has not imported."""
    library = type(value).__module__.partition(".")[0]
    write = {"numpy": _numpy, "pandas": _pandas, "polars": _polars}.get(library)
    return write(packer, value, sys.modules[library]) if write else None


def _numpy(packer: "Packer", value: Any, np: Any) -> Node | None:
    if isinstance(value, np.generic):
        return packer.call("operator", "getitem", np.asarray(value), ())
    if type(value) is not np.ndarray:
        return None
    if value.dtype == object:
        return {"objects": [packer.node(value.ravel().tolist()), list(value.shape)]}
    if value.dtype.hasobject:
        return None
    packer.count(value.nbytes)  # Refuse a huge one before it is copied.
    packer.count(-value.nbytes)
    buffer = io.BytesIO()
    np.save(buffer, value, allow_pickle=False)
    return {"array": [packer.file(buffer.getbuffer(), "npy")]}


def _polars(packer: "Packer", value: Any, pl: Any) -> Node | None:
    if type(value) is pl.Series:
        return packer.call("polars", "DataFrame.to_series", value.to_frame())
    if type(value) is not pl.DataFrame:
        return None
    buffer = io.BytesIO()
    value.write_parquet(buffer)
    return packer.call("polars", "read_parquet", buffer.getvalue())


def _pandas(packer: "Packer", value: Any, pd: Any) -> Node | None:
    if type(value) is pd.DataFrame:
        columns = [_column(packer, value.iloc[:, number], pd) for number in range(value.shape[1])]
        return {"frame": [{"list": columns}, *map(packer.node, (value.columns, value.index, value.attrs))]}
    if type(value) is pd.Series:
        return {"series": [_column(packer, value, pd), packer.node(value.index), packer.node(value.name)]}
    if isinstance(value, pd.MultiIndex):
        return packer.call("pandas", "MultiIndex", list(value.levels), list(value.codes), None, list(value.names))
    if isinstance(value, pd.RangeIndex):
        return packer.call("pandas", "RangeIndex", value.start, value.stop, value.step, None, False, value.name)
    if isinstance(value, pd.Index):
        frequency = value.freqstr if isinstance(value, (pd.DatetimeIndex, pd.TimedeltaIndex)) else None
        custom = frequency and "C" in frequency.partition("-")[0]  # Its holidays are not in its name.
        return {"index": [_column(packer, value, pd), packer.node(value.name), None if custom else frequency]}
    if value is pd.NA or value is pd.NaT:
        return {"import": ["pandas", "NA" if value is pd.NA else "NaT"]}
    return None


def _column(packer: "Packer", column: Any, pd: Any) -> Any:
    dtype, array = column.dtype, column.array
    if not isinstance(dtype, pd.api.extensions.ExtensionDtype):
        return packer.node(column.to_numpy())
    if isinstance(dtype, pd.CategoricalDtype):
        return packer.call("pandas", "Categorical.from_codes", array.codes, dtype.categories, dtype.ordered)
    if isinstance(dtype, pd.DatetimeTZDtype):
        zone = (
            getattr(dtype.tz, "key", None)
            or getattr(dtype.tz, "zone", None)
            or ("UTC" if str(dtype.tz) == "UTC" else dtype.tz)
        )
        return {"zoned": [packer.node(array.tz_convert(None).to_numpy()), packer.node(zone)]}
    if isinstance(dtype, pd.IntervalDtype):
        return packer.call("pandas", "arrays.IntervalArray.from_arrays", array.left, array.right, array.closed)
    if isinstance(array, (pd.arrays.IntegerArray, pd.arrays.FloatingArray, pd.arrays.BooleanArray)):
        data = array.to_numpy(dtype.numpy_dtype, na_value=False if dtype.kind == "b" else 0)
        return {"column": [str(dtype), packer.node(data), packer.node(array.isna())]}
    if isinstance(dtype, (pd.StringDtype, pd.PeriodDtype)):
        text = array.astype(str) if isinstance(dtype, pd.PeriodDtype) else array.to_numpy(object, na_value=None)
        return {"column": [str(dtype), packer.node(list(text)), packer.node(array.isna())]}
    if isinstance(dtype, pd.ArrowDtype):
        return {"arrow": [packer.node(pd.DataFrame({"column": array}).to_parquet())]}
    return packer.node(array)
