"""Run source code as a real module, a statement at a time, as a notebook cell does."""

import __future__

import ast
import asyncio
import builtins
import contextvars
import functools
import inspect
import linecache
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from IPython.core.getipython import get_ipython


def new_module(source: str) -> ModuleType:
    # Older Panel code asks whether `__name__` starts with "bokeh" to learn that it is being served.
    served_only = "__name__" in source and "bokeh" in source and "__main__" not in source
    module = ModuleType("bokeh_app_snippet" if served_only else "__main__")
    vars(module).update(__file__=str(Path("snippet.py").absolute()), get_ipython=get_ipython)
    sys.modules[module.__name__] = module
    sys.argv = ["snippet.py"]
    return module


class Program:
    def __init__(self, source: str, filename: str, module: ModuleType) -> None:
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        self.tree = ast.parse(source, filename)
        self._filename = filename
        self._namespace = vars(module)
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                for alias in node.names:
                    self._flags |= getattr(__future__, alias.name).compiler_flag
        self._lines = source.split("\n")

    async def run(self, statement: ast.stmt) -> object:
        """Run one top-level statement. The last one gives its value, if it is an expression."""
        if statement is self.tree.body[-1] and isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), self._filename, "eval", self._flags)
        else:
            code = compile(ast.Module([statement], []), self._filename, "exec", self._flags)
        value = eval(code, self._namespace)
        return await value if code.co_flags & inspect.CO_COROUTINE else value

    @property
    def silenced(self) -> bool:
        """Whether the code ends with a semicolon, which hides a cell's last value."""
        last = self.tree.body[-1]
        line = self._lines[(last.end_lineno or 1) - 1].encode()
        return line[last.end_col_offset :].lstrip().startswith(b";")


def behave_like_a_script() -> None:
    """Mend the calls that assume no running event loop, or a person at a terminal."""
    run, run_until_complete = asyncio.run, asyncio.BaseEventLoop.run_until_complete

    def beside_the_loop(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        if asyncio._get_running_loop() is None:
            return function(*arguments, **options)
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(contextvars.copy_context().run, lambda: function(*arguments, **options)).result()

    def complete(loop: asyncio.BaseEventLoop, work: Any) -> Any:
        if loop.is_running() and inspect.iscoroutine(work):
            return beside_the_loop(run, work)
        return beside_the_loop(run_until_complete, loop, work)

    def no_input(prompt: object = "") -> NoReturn:
        raise EOFError("input() has no terminal to read from. Use a widget, such as pn.widgets.TextInput.")

    asyncio.run = functools.partial(beside_the_loop, run)
    asyncio.BaseEventLoop.run_until_complete = complete  # type: ignore[method-assign,assignment]
    builtins.input = no_input
