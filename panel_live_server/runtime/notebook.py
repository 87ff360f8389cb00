"""What the server asks of a notebook's own kernel. Each function answers in JSON, and changes nothing."""

import json
import types
from typing import Any

from IPython.core.getipython import get_ipython

from .pack import CannotCopy, pack_values

MAX_COLUMNS = 30
_SHAPED = ("numpy", "pandas", "polars", "xarray", "geopandas")


def variables() -> str:
    shell: Any = get_ipython()
    own = {
        name: value
        for name, value in list(shell.user_ns.items())
        if not name.startswith("_") and shell.user_ns_hidden.get(name, shell) is not value
    }
    return json.dumps(
        [_describe(name, value) for name, value in own.items() if not isinstance(value, types.ModuleType)]
    )


def _describe(name: str, value: Any) -> dict[str, Any]:
    """Only objects that are known to be in memory are asked for their size: a lazy one would compute it."""
    kind = type(value)
    facts: dict[str, Any] = {"name": name, "type": kind.__name__}
    if kind.__module__.startswith(_SHAPED) and hasattr(kind, "shape"):
        facts["shape"] = list(value.shape)
        if kind.__name__.endswith("DataFrame"):
            facts["columns"] = [str(column)[:50] for column in value.columns[:MAX_COLUMNS]]
    elif kind in (list, tuple, dict, set, str, bytes):
        facts["shape"] = [len(value)]
    return facts


def copy(names: list[str], code: str, path: str, max_bytes: int) -> str:
    shell: Any = get_ipython()
    try:
        pack_values(shell.user_ns, names, code, path, max_bytes)
    except CannotCopy as error:
        return json.dumps({"error": str(error)})
    return json.dumps({})
