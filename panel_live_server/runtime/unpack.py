"""Read values that were copied from a notebook.

They are a zip of `values.json` and the files that it names: NumPy's `.npy` for arrays and for each
column of a table, source text for functions and classes, and a pickle only for what has no such form.
This module imports none of its neighbours, because exported code carries a copy of it.
"""

import importlib
import io
import json
import pickle
import types
import zipfile
from typing import Any


def unpack_values(file: Any, namespace: dict[str, Any]) -> None:
    with zipfile.ZipFile(file) as archive:
        stored = json.loads(archive.read("values.json"))
        for module in stored["imports"]:
            importlib.import_module(module)
        for name, node in stored["values"].items():
            namespace[name] = _Unpacker(archive, namespace).read(node)


class _Unpacker:
    def __init__(self, archive: zipfile.ZipFile, namespace: dict[str, Any]) -> None:
        self.archive = archive
        self.namespace = namespace

    def read(self, node: Any) -> Any:
        """A dict is `{kind: arguments}`. Anything else, a list too, stands for itself."""
        if not isinstance(node, dict):
            return node
        ((kind, arguments),) = node.items()
        return getattr(self, f"read_{kind}")(*map(self.read, arguments))

    def read_list(self, *items: Any) -> list[Any]:
        return list(items)

    def read_call(self, function: Any, *arguments: Any) -> Any:
        return function(*arguments)

    def read_import(self, module: str, name: str = "") -> Any:
        found = importlib.import_module(module)
        for part in filter(None, name.split(".")):
            found = getattr(found, part)
        return found

    def read_global(self, name: str) -> Any:
        return self.namespace[name]

    def read_bytes(self, file: str) -> bytes:
        return self.archive.read(file)

    def read_array(self, file: str) -> Any:
        return self.read_import("numpy", "load")(io.BytesIO(self.archive.read(file)))

    def read_objects(self, items: list[Any], shape: list[int]) -> Any:
        return self.read_import("numpy", "fromiter")(items, object, len(items)).reshape(shape)

    def read_column(self, dtype: str, data: Any, missing: Any = None) -> Any:
        column = self.read_import("pandas", "array")(data, dtype=dtype)
        if missing is not None and missing.any():
            column[missing] = None
        return column

    def read_zoned(self, utc: Any, zone: Any) -> Any:
        return self.read_import("pandas", "DatetimeIndex")(utc).tz_localize("UTC").tz_convert(zone).array

    def read_arrow(self, parquet: bytes) -> Any:
        return self.read_import("pandas", "read_parquet")(io.BytesIO(parquet), dtype_backend="pyarrow").iloc[:, 0].array

    def read_index(self, data: Any, name: Any, frequency: str | None) -> Any:
        index = self.read_import("pandas", "Index")(data, dtype=data.dtype, name=name, tupleize_cols=False)
        if frequency:
            index.freq = frequency
        return index

    def read_series(self, data: Any, index: Any, name: Any) -> Any:
        return self.read_import("pandas", "Series")(data, index, data.dtype, name)

    def read_frame(self, columns: list[Any], labels: Any, index: Any, attrs: dict[Any, Any]) -> Any:
        plain = {number: self.read_series(data, None, None) for number, data in enumerate(columns)}
        frame = self.read_import("pandas", "DataFrame")(plain, index=range(len(index)))
        frame.columns, frame.index, frame.attrs = labels, index, attrs
        return frame

    def read_function(self, source: str, name: str, closure: dict[str, Any], defaults: Any, named: Any) -> Any:
        scope: dict[str, Any] = {}
        exec(compile(source, "<notebook>", "exec"), self.namespace, scope)
        function: types.FunctionType = scope["make"](**closure)
        function.__defaults__, function.__kwdefaults__, function.__qualname__ = defaults, named, name
        return function

    def read_definition(self, source: str, name: str) -> Any:
        exec(compile(source, "<notebook>", "exec"), self.namespace)
        return self.namespace[name]

    def read_pickle(self, file: str) -> Any:
        read = self.read

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, node: Any) -> Any:
                return read(node)

        return Unpickler(io.BytesIO(self.archive.read(file))).load()
