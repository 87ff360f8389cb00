"""Change how libraries are imported: patch one once it is, by whichever module and however late, or put it off."""

import importlib.util
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

Patch = Callable[[Any], None]


def on_import(patches: Mapping[str, Patch]) -> None:
    for name, patch in patches.items():
        if name in sys.modules:
            patch(sys.modules[name])
    sys.meta_path.insert(0, _Finder(patches))


def put_off_iri_grammar() -> None:
    """jsonschema imports a parser for one rare format, which takes seconds. Plotly, Altair and Jupyter use it."""
    name = "rfc3987_syntax"
    if name in sys.modules or (spec := importlib.util.find_spec(name)) is None:
        return
    module = sys.modules[name] = importlib.util.module_from_spec(spec)

    def load(attribute: str) -> Any:
        if attribute.startswith("_"):  # Whatever lists all modules asks for such.
            raise AttributeError(attribute)
        if vars(module).pop("__getattr__", None):
            importlib.reload(module)
        return getattr(module, attribute)

    vars(module).update(__getattr__=load, is_valid_syntax=lambda *arguments: load("is_valid_syntax")(*arguments))


class _Finder:
    def __init__(self, patches: Mapping[str, Patch]) -> None:
        self._patches = patches

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in self._patches else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_patch(module: ModuleType) -> None:
                execute(module)
                self._patches[name](module)

            spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec
