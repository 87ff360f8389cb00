"""The kernel's one Bokeh session, which every viewer attaches to."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from types import FrameType
from typing import Any, TypeVar

import panel as pn
from bokeh.application.application import SessionContext
from bokeh.core.templates import FILE
from bokeh.document import Document
from bokeh.server.contexts import ApplicationContext
from bokeh.server.session import ServerSession
from bokeh.util.token import generate_jwt_token, generate_session_id
from panel.io.application import Application
from panel.io.state import set_curdoc
from tornado.httputil import HTTPHeaders, HTTPServerRequest, RequestStartLine

from . import extensions, page, tracebacks
from .run import Failure, Job, Run

T = TypeVar("T")
TOKEN_LIFETIME = 10 * 365 * 24 * 3600


class SnippetApplication(Application):
    """Runs the code while Bokeh creates the session, as `panel serve` does, but lets it await."""

    def __init__(self, run: Run, assets: str) -> None:
        super().__init__()
        self.run = run
        self.session: ServerSession | None = None
        self._assets = assets
        self._job: Job | None = None
        self._failure: Failure | None = None

    async def open(self, context: ApplicationContext, job: Job) -> dict[str, Any]:
        """Run the job. Raises `Failure` unless a browser could show the result."""
        self._job = job
        session_id = generate_session_id(signed=False)
        token = generate_jwt_token(session_id, signed=False, expiration=TOKEN_LIFETIME)
        request = HTTPServerRequest(
            start_line=RequestStartLine("GET", f"/view?{job.query}", "HTTP/1.1"),
            headers=HTTPHeaders({"Host": "localhost"}),
        )
        try:
            self.session = await context.create_session_if_needed(session_id, request, token)
            if self._failure:
                raise self._failure
            document = self.session.document
            with set_curdoc(document):
                loaded = extensions.load_used(document)
                # Writing the page patches the document's stylesheets, which needs the lock.
                html = await self.session.with_document_locked(self._render, self.session)
        except Failure:
            raise
        except Exception as error:
            raise Failure("render", tracebacks.describe(error)) from None
        return {"html": html, "token": token, "extensions": loaded, "stock_template": document.template is FILE}

    @staticmethod
    async def _render(session: ServerSession) -> str:
        with set_curdoc(session.document):
            html = page.html(session)
            page.serialize(session.document)
        return html

    async def on_session_created(self, session_context: SessionContext) -> None:
        await super().on_session_created(session_context)
        await session_context.with_locked_document(self._build)

    async def _build(self, document: Document) -> None:
        job = self._job
        assert job is not None
        self._set_session_prefix(document)
        try:
            await guarded(lambda: self.run.build(job, document))
        except Failure as failure:  # Bokeh would log it and go on.
            self._failure = failure

    def _set_session_prefix(self, doc: Document) -> None:
        # Relative to the page, so that it holds behind any proxy.
        with set_curdoc(doc):
            pn.state.rel_path = self._assets


async def guarded(work: Callable[[], Awaitable[T]]) -> T:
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
        return await work()
    except Failure:
        raise
    except BaseException as error:
        layer = "runtime" if tracebacks.raised_by_snippet(error) else "render"
        raise Failure(layer, tracebacks.describe(error)) from None
    finally:
        signal.signal(signal.SIGINT, previous)
