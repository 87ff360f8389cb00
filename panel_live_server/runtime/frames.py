"""Data frames of any length, without sending the browser more than it can show."""

from typing import Any

import panel as pn

PLAIN_ROWS = 60
PAGE_ROWS = 20
_SORTABLE = {
    *("boolean", "date", "datetime", "datetime64", "empty", "floating"),
    *("integer", "mixed-integer-float", "string"),
}


def is_frame(value: object) -> bool:
    kind = type(value)
    return kind.__module__.startswith(("pandas", "polars")) and kind.__name__ in ("DataFrame", "Series")


def view(value: Any) -> Any:
    """Of a copy, since the code may go on to change it. A long one is paged on the server."""
    frame = value.to_frame() if type(value).__name__ == "Series" else value
    is_pandas = hasattr(frame, "index")
    if len(frame) <= PLAIN_ROWS:
        return pn.panel(frame.copy() if is_pandas else frame.clone())
    try:
        frame = frame if is_pandas else frame.to_pandas()
    except ImportError:  # Polars converts through PyArrow.
        return pn.pane.HTML(frame._repr_html_())
    if not frame.columns.is_unique:
        return pn.pane.DataFrame(frame.copy(), max_rows=PLAIN_ROWS, show_dimensions=True)
    return pn.widgets.Tabulator(
        _sendable(frame), pagination="remote", page_size=PAGE_ROWS, disabled=True, show_index=is_pandas
    )


def _sendable(frame: Any) -> Any:
    """Intervals, periods, sets and the like as text: Bokeh cannot send them, or the table sort them."""
    import pandas as pd

    def plain(values: Any) -> Any:
        kinds = values.dtype.categories if isinstance(values.dtype, pd.CategoricalDtype) else values
        return values if pd.api.types.infer_dtype(kinds) in _SORTABLE else values.map(str)

    frame = frame.copy()
    for number in range(frame.shape[1]):
        frame.isetitem(number, plain(frame.iloc[:, number]))
    levels = [plain(frame.index.get_level_values(level)) for level in range(frame.index.nlevels)]
    frame.index = levels if len(levels) > 1 else levels[0]
    return frame
