"""One snippet's run: execute it into a Bokeh document, or evaluate code beside it."""

import ast
import contextlib
import os
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
import panel as pn
from bokeh.document import Document
from bokeh.server.session import ServerSession

from . import environment, extensions, hooks, page, program, tracebacks, views
from .outputs import Outputs
from .streams import Log
from .unpack import unpack_values

NOTHING_INLINE = "The code ran but shows nothing. End it with the object to show, or call print() or display()."
VISITOR_ERROR = "Something went wrong in this app."
NOTHING_SERVED = "The code ran but marked nothing to show. Call .servable() on the layout or template."


class Failure(Exception):
    def __init__(self, layer: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.report = {"layer": layer, "message": message, **details}


@dataclass(frozen=True)
class Job:
    source: str
    imports: list[str]
    required: list[str]
    """The imports without which the code cannot work."""
    cwd: str
    seed: int
    method: str = "inline"
    query: str = ""
    visitor: bool = False
    """For someone with a share link, who must see nothing of the code."""
    values: str = ""
    """A file of values from a notebook."""


class Run:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.module: ModuleType | None = None
        self.outputs = Outputs()
        self.session: ServerSession | None = None

    def _prepare(self, job: Job) -> ModuleType:
        if self.module is None:
            try:
                os.chdir(job.cwd)
            except OSError as error:
                raise Failure("runtime", f"The working directory cannot be used: {error}") from None
            sys.path.insert(0, job.cwd)
            self.module = program.new_module(job.source)
            program.behave_like_a_script()
            random.seed(job.seed)
            np.random.seed(job.seed)
        if missing := environment.missing(job.required):
            raise Failure("packages", "", missing=missing, installed=sorted(environment.packages()))
        if job.values:
            try:
                unpack_values(job.values, vars(self.module))
            except Exception as error:
                raise Failure("runtime", f"The values from the notebook could not be loaded: {error!r}") from None
        return self.module

    async def build(self, job: Job, document: Document) -> None:
        code = program.Program(job.source, tracebacks.SNIPPET_FILE, self._prepare(job))
        if job.visitor:
            sys.tracebacklimit = 0  # Bokeh sends the browser the traceback of a message that fails.
        self.log.on_error = lambda text: page.tell_viewers(document, VISITOR_ERROR if job.visitor else text)
        inline = job.method == "inline"
        outputs = self.outputs
        with self._collecting():
            hooks.install(outputs, inline)
            extensions.load_named(code.tree, job.imports)
            views.keep_panes_in_bounds()
            try:
                value = await self._execute(code)
            except SystemExit as ending:  # As `sys.exit(main())` ends a script that has done its work.
                outputs.muted, value = False, None
                outputs.display_figures()
                if ending.code or not (_is_served(document) or outputs.layout(with_text=inline) is not None):
                    raise
            if inline:
                if value is not None and not code.silenced:
                    outputs.display_last(value)
                outputs.skip_figures_inside_panes()
                outputs.display_figures()
            outputs.closed = True
            served = _is_served(document)
            if (inline or not served) and (layout := outputs.layout(with_text=inline)) is not None:
                layout.servable(title=outputs.title)
            elif not served:
                raise Failure("servable", NOTHING_INLINE if inline else NOTHING_SERVED)

    async def evaluate(self, job: Job) -> str:
        """Run code in the module that `build` made, or in a new one. Gives the last value's repr."""
        code = program.Program(job.source, tracebacks.EVALUATE_FILE, self._prepare(job))
        self.outputs.closed = True
        hooks.install(self.outputs, inline=True)
        value = await self._execute(code)
        return "" if value is None or code.silenced else repr(value)

    async def _execute(self, code: program.Program) -> object:
        asks_if_served = any(_tests(statement, "served") for statement in code.tree.body)
        value = None
        for statement in code.tree.body:
            # Both guards hold here, and code that has both means to draw once.
            second_guard = asks_if_served and _tests(statement, "__main__")
            self.outputs.muted = second_guard and not _tests(statement, "served")
            value = await code.run(statement)
        self.outputs.muted = False
        return value

    @contextlib.contextmanager
    def _collecting(self) -> Iterator[None]:
        self.log.on_print = self.outputs.printed
        try:
            yield
        finally:
            self.log.on_print = None


def _is_served(document: Document) -> bool:
    return bool(document.roots) or document in pn.state._templates


def _tests(statement: ast.stmt, word: str) -> bool:
    """Whether this is an `if` that looks at the attribute, or compares with the string, `word`."""
    return isinstance(statement, ast.If) and any(
        word in (getattr(node, "attr", None), getattr(node, "value", None)) for node in ast.walk(statement.test)
    )
