"""Make a Bokeh session ahead of its viewers, who all attach to it."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from types import FrameType
from typing import Any, TypeVar

import panel as pn
from bokeh.application.application import SessionContext
from bokeh.core.templates import FILE
from bokeh.document import Document
from bokeh.io.doc import patch_curdoc
from bokeh.server.contexts import ApplicationContext
from bokeh.server.session import ServerSession
from bokeh.util.token import generate_jwt_token, generate_session_id
from panel.io.application import Application
from panel.io.state import set_curdoc
from tornado.httputil import HTTPHeaders, HTTPServerRequest, RequestStartLine

from . import extensions, page, tracebacks
from .run import Failure

T = TypeVar("T")
TOKEN_LIFETIME = 10 * 365 * 24 * 3600


Build = Callable[[Document], Awaitable[None]]


class Sessions(Application):
    """Builds a document while Bokeh creates its session, as `panel serve` does, but lets the code await."""

    def __init__(self, assets: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._assets = assets
        self._builds: dict[str, Build] = {}
        self._failures: dict[str, Failure] = {}

    async def open(self, context: ApplicationContext, query: str, build: Build) -> tuple[ServerSession, dict[str, Any]]:
        """A new session and its page. Raises `Failure` unless a browser could show it."""
        session_id = generate_session_id(signed=False)
        self._builds[session_id] = build
        token = generate_jwt_token(session_id, signed=False, expiration=TOKEN_LIFETIME)
        request = HTTPServerRequest(
            start_line=RequestStartLine("GET", f"/view?{query}", "HTTP/1.1"),
            headers=HTTPHeaders({"Host": "localhost"}),
        )
        try:
            session = await context.create_session_if_needed(session_id, request, token)
            if session_id in self._failures:
                raise self._failures.pop(session_id)
            document = session.document
            with set_curdoc(document):
                loaded = extensions.load_used(document)
                # Writing the page patches the document's stylesheets, which needs the lock.
                html = await session.with_document_locked(self._render, session)
        except Failure:
            raise
        except Exception as error:
            raise _failure("render", error) from None
        stock_template = document.template is FILE
        return session, {"html": html, "token": token, "extensions": loaded, "stock_template": stock_template}

    @staticmethod
    async def _render(session: ServerSession) -> str:
        with set_curdoc(session.document):
            html = page.html(session)
            page.serialize(session.document)
        return html

    async def on_session_created(self, session_context: SessionContext) -> None:
        await super().on_session_created(session_context)  # type: ignore[no-untyped-call]

        async def build(document: Document) -> None:
            self._set_session_prefix(document)
            try:
                with set_curdoc(document), patch_curdoc(document):
                    await self._builds.pop(session_context.id)(document)
            except Failure as failure:  # Bokeh would log it and go on.
                self._failures[session_context.id] = failure

        await session_context.with_locked_document(build)

    def _set_session_prefix(self, doc: Document) -> None:
        # Relative to the page, so that it holds behind any proxy.
        with set_curdoc(doc):
            pn.state.rel_path = self._assets


async def guarded(work: Awaitable[T]) -> T:
    """Run a snippet's code so that an interrupt stops it, and anything it raises is a `Failure`."""
    task = asyncio.current_task()
    loop = asyncio.get_running_loop()
    assert task is not None

    def interrupt(signum: int, frame: FrameType | None) -> None:
        if asyncio.current_task(loop) is task:
            raise KeyboardInterrupt
        loop.call_soon_threadsafe(task.cancel)

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        return await work
    except Failure:
        raise
    except BaseException as error:
        layer = "runtime" if tracebacks.raised_by_snippet(error) else "render"
        raise _failure(layer, error) from None
    finally:
        signal.signal(signal.SIGINT, previous)


def _failure(layer: str, error: BaseException) -> Failure:
    if isinstance(error, ModuleNotFoundError) and error.name == "ipywidgets_bokeh":
        return Failure("extensions", extensions.NO_IPYWIDGETS)
    return Failure(layer, tracebacks.describe(error))
