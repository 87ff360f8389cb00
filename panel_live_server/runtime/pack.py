"""Copy values out of a notebook, from inside its kernel, leaving no trace there. `unpack.py` has the format."""

import datetime
import decimal
import functools
import inspect
import io
import json
import pathlib
import pickle
import re
import sys
import types
import zipfile
from typing import Any

from IPython.core.getipython import get_ipython

from . import definitions, tables

FORMAT = 1
_PLAIN = {type(None), bool, int, float, str}
_MOMENTS = (datetime.date, datetime.datetime, datetime.time)
_FROM_TEXT = (decimal.Decimal, complex, pathlib.PosixPath, pathlib.WindowsPath)
_HVPLOT_ACCESSORS = ("pandas", "polars", "xarray", "dask", "duckdb", "ibis")


class CannotCopy(Exception):
    pass


def pack_values(namespace: dict[str, Any], names: list[str], code: str, path: str, max_bytes: int) -> None:
    """Write those of `names` that the notebook has, and whatever its functions among them use."""
    try:
        with zipfile.ZipFile(path, "w") as archive:
            packer = Packer(namespace, archive, code, max_bytes)
            packer.waiting += names
            while packer.waiting:
                packer.add(packer.waiting.pop(0))
            imports = packer.imports()
            archive.writestr("values.json", json.dumps({"imports": imports, "values": packer.values}))
            contents = {"format": FORMAT, "names": list(packer.values), "imports": imports}
            archive.writestr("contents.json", json.dumps(contents))
    except BaseException:
        pathlib.Path(path).unlink(missing_ok=True)
        raise


class Packer:
    def __init__(self, namespace: dict[str, Any], archive: zipfile.ZipFile, code: str, max_bytes: int) -> None:
        self.values: dict[str, Any] = {}
        self.waiting: list[str] = []
        self._namespace = namespace
        self._ipythons_own: dict[str, Any] = getattr(get_ipython(), "user_ns_hidden", {})
        self._archive = archive
        self._code = code
        self._max_bytes = max_bytes
        self._bytes = 0
        self._started: set[str] = set()
        self._modules: set[str] = set()

    def add(self, name: str) -> None:
        if name in self._started or name not in self._namespace:
            return
        self._started.add(name)
        value = self._namespace[name]
        if name in ("open", "exit", "quit", "get_ipython") and value is self._ipythons_own.get(name):
            return
        try:
            is_own_class = isinstance(value, type) and value.__module__ == "__main__" and value.__name__ == name
            self.values[name] = self._class(value) if is_own_class else self.node(value)
        except CannotCopy:
            raise
        except Exception as error:
            raise CannotCopy(f"`{name}` ({type(value).__name__}) cannot be copied: {error}") from None

    def imports(self) -> list[str]:
        """Modules, with the submodules that the code names and the imports that add `.hvplot`."""
        words = set(re.findall(r"\w+", self._code))
        parts = [name for name in list(sys.modules) if name.startswith(tuple(f"{each}." for each in self._modules))]
        named = {name for name in parts if words.issuperset(name.split(".")[1:])}
        accessors = {f"hvplot.{each}" for each in _HVPLOT_ACCESSORS} & sys.modules.keys() if "hvplot" in words else ()
        return sorted({*self._modules, *named, *accessors})

    def count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self._max_bytes:
            raise ValueError(f"that makes more than the limit of {self._max_bytes / 1e6:g} MB. Sample or aggregate it")

    def file(self, data: bytes | memoryview, suffix: str) -> str:
        self.count(len(data))
        name = f"{len(self._archive.filelist)}.{suffix}"
        self._archive.writestr(name, data)
        return name

    def call(self, module: str, name: str, *arguments: Any) -> dict[str, Any]:
        return {"call": [{"import": [module, name]}, *map(self.node, arguments)]}

    def node(self, value: Any) -> Any:
        kind = type(value)
        if kind in _PLAIN:
            self.count(len(value) if kind is str else 8)
            return value
        if kind is list and set(map(type, value)) <= _PLAIN:
            self.count(sum(len(each) if type(each) is str else 8 for each in value))
            return value
        return self._standard(value) or self._special(value) or self._pickled(value)

    def _standard(self, value: Any) -> dict[str, Any] | None:
        kind = type(value)
        if kind is list:
            return {"list": [self.node(each) for each in value]}
        if kind in (tuple, set, frozenset):
            return self.call("builtins", kind.__name__, list(value))
        if kind is dict:
            return self.call("builtins", "dict", [list(pair) for pair in value.items()])
        if kind is bytes:
            return {"bytes": [self.file(value, "bin")]}
        if kind in _FROM_TEXT:
            return self.call(kind.__module__.partition(".")[0], kind.__name__, str(value))
        if kind in _MOMENTS and not (getattr(value, "tzinfo", None) or getattr(value, "fold", 0)):
            return self.call("datetime", f"{kind.__name__}.fromisoformat", value.isoformat())
        return None

    def _special(self, value: Any) -> dict[str, Any] | None:
        """What is better described than pickled, also when it is found inside something that is pickled."""
        if isinstance(value, types.ModuleType):
            self._modules.add(value.__name__)
            return {"import": [value.__name__]}
        if isinstance(value, type) and value.__module__ == "__main__":
            self.add(value.__name__)
            return {"global": [value.__name__]}
        if isinstance(value, types.FunctionType) and value.__globals__ is self._namespace:
            return self._function(value)
        if isinstance(value, functools._lru_cache_wrapper) and value.__module__ == "__main__":
            return self.call("functools", "cache", value.__wrapped__)
        if isinstance(value, types.FunctionType) and value.__module__ == "__main__" and hasattr(value, "__wrapped__"):
            return self._decorated(value)
        return tables.node(self, value)

    def _function(self, function: types.FunctionType) -> dict[str, Any]:
        source = definitions.function_source(function)
        self._uses(source, function.__code__)
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        closure = {name: cell.cell_contents for name, cell in cells}
        parts = (source, function.__qualname__, closure, function.__defaults__, function.__kwdefaults__)
        return {"function": [self.node(part) for part in parts]}

    def _decorated(self, function: Any) -> dict[str, Any]:
        """What a library's decorator made of a notebook function. The definition is run again, with it."""
        if hasattr(function, "registry"):
            raise ValueError("what is registered with a singledispatch function is not in its source")
        inner = inspect.unwrap(function)
        return self._defined(definitions.decorated_source(inner), inner.__name__)

    def _class(self, cls: type) -> dict[str, Any]:
        return self._defined(definitions.class_source(cls), cls.__name__)

    def _defined(self, source: str, name: str) -> dict[str, Any]:
        self._uses(source, compile(source, "<notebook>", "exec", dont_inherit=True))
        return {"definition": [source, name]}

    def _uses(self, source: str, code: types.CodeType) -> None:
        self._code += f"\n{source}"
        for name, at_once in definitions.global_names(code):
            # What only a later call needs can wait, and must: it may be an instance of what is being written.
            if at_once or type(self._namespace.get(name)) in (*_PLAIN, types.ModuleType, types.FunctionType):
                self.add(name)
            else:
                self.waiting.append(name)

    def _pickled(self, value: Any) -> dict[str, Any]:
        special = self._special

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: Any) -> Any:
                return None if type(part) in _PLAIN else special(part)

        buffer = io.BytesIO()
        Pickler(buffer, protocol=4).dump(value)
        return {"pickle": [self.file(buffer.getbuffer(), "pickle")]}
