"""Load the runtime by path. Run as a script, this file is the template that kernels are forked from."""

import builtins
import gc
import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

PACKAGE = "_pls_runtime"


def load(name: str) -> ModuleType:
    """Import one of the runtime's modules without putting the server's packages on `sys.path`."""
    if PACKAGE not in sys.modules:
        spec = importlib.util.spec_from_file_location(PACKAGE, Path(__file__).with_name("__init__.py"))
        assert spec is not None
        sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{PACKAGE}.{name}")


def start(socket: str | None, secret: str) -> str:
    """Make the running kernel ready for a snippet, and describe it as JSON."""
    # Panel and HoloViews take these two names to mean "notebook". IPython itself removes the
    # second when this cell ends, and must find it then.
    vars(builtins).pop("__IPYTHON__", None)
    get_ipython = vars(builtins).pop("get_ipython")
    try:
        load("imports").put_off_iri_grammar()
        return str(load("server").start(socket, secret))
    finally:
        vars(builtins)["get_ipython"] = get_ipython


if __name__ == "__main__":
    if sys.path[0] == str(Path(__file__).parent):
        del sys.path[0]
    gc.disable()  # It would slow the imports. Each kernel turns it on again.
    load("imports").put_off_iri_grammar()
    load("template").main()
