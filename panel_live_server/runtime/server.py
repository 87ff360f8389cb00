"""The kernel's Panel server, with the calls by which the extension drives it.

It listens on a socket in a private folder or, where there are none, on loopback under a secret path.
"""

import asyncio
import contextlib
import importlib
import json
from pathlib import Path
from typing import Any

from bokeh.document import Document
from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from panel.io.server import ComponentResourceHandler
from tornado import httpserver, ioloop, netutil, web

from . import components, defaults, environment, mirroring, snapshot, warmup
from .activity import Activity
from .run import Failure, Job, Run
from .session import Sessions, guarded
from .streams import Log, Transcript

MAX_MESSAGE_BYTES = 2**30
FOREVER_MS = 2**53
FIRST_CONNECTION_TIMEOUT = 60
MAX_REPR_CHARS = 50_000


class Control(web.RequestHandler):
    """`POST control/<call>`, with JSON both ways. A snippet's failure is an ordinary answer."""

    application: BokehTornado

    def initialize(self, sessions: Sessions, run: Run) -> None:
        self.sessions = sessions
        self.run = run
        self.log = run.log

    async def post(self, call: str) -> None:
        try:
            answer = await getattr(self, f"call_{call}")(**json.loads(self.request.body))
        except Failure as failure:
            answer = {"failure": failure.report}
        always = {"output": str(self.log.transcript), "errors": self.log.errors, "preloadable": warmup.in_use()}
        self.finish(json.dumps({**always, **answer}))

    async def call_run(self, **fields: Any) -> dict[str, Any]:
        job = Job(**fields)
        self.run.session, page = await self.sessions.open(
            self.application.applications["/"], job.query, lambda document: guarded(self.run.build(job, document))
        )
        components.spin_only_while_busy()
        return {**page, "assets": environment.asset_folders(), "periodic": Activity(self.run.session).periodic}

    async def call_page(self, module: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """A session of one of the extension's own pages. It lasts for as long as its viewer stays."""

        async def build(document: Document) -> None:
            (await importlib.import_module(module).page(**arguments)).servable()

        context = self.application.applications["/"]
        session, page = await self.sessions.open(context, "", lambda document: guarded(build(document)))
        asyncio.get_running_loop().call_later(FIRST_CONNECTION_TIMEOUT, session.request_expiration)
        return {**page, "assets": environment.asset_folders()}

    async def call_evaluate(self, **job: Any) -> dict[str, Any]:
        self.log.transcript = Transcript()
        result = await guarded(self.run.evaluate(Job(**job)))
        return {"result": result[:MAX_REPR_CHARS]}

    async def call_rest(self) -> dict[str, Any]:
        assert self.run.session is not None
        return {**await Activity(self.run.session).rest(), "components": components.facts()}

    async def call_ping(self) -> dict[str, Any]:
        """Answers once no callback holds the document."""
        if self.run.session:
            await self.run.session.with_document_locked(asyncio.sleep, 0)
        return {"output": "", "errors": {}}

    async def call_snapshot(self) -> dict[str, Any]:
        assert self.run.session is not None
        return await guarded(snapshot.take(self.run.session))

    async def call_rehearse(self) -> dict[str, Any]:
        if self.run.module is None and not self.application.get_sessions("/"):  # A run may have overtaken this call.
            warmup.rehearse()
        return {}

    async def call_packages(self) -> dict[str, Any]:
        return {"packages": environment.packages()}


def start(socket: str | None, secret: str) -> str:
    with contextlib.suppress(OSError):  # When memory runs out, a kernel goes before Jupyter does.
        Path("/proc/self/oom_score_adj").write_text("1000")
    mirroring.send_every_viewer_the_same_patch()
    defaults.remember_constant_ones()
    identity = environment.identity()
    log = Log()
    sessions = Sessions(assets=f"./assets/{identity}")
    bokeh_app = BokehTornado(
        {"/": sessions},
        prefix=secret,
        extra_patterns=[
            (r"/control/(\w+)", Control, {"sessions": sessions, "run": Run(log)}),
            (r"/components/(.*)", ComponentResourceHandler, {}),
        ],
        sign_sessions=False,
        use_index=False,
        unused_session_lifetime_milliseconds=FOREVER_MS,
        websocket_max_message_size_bytes=MAX_MESSAGE_BYTES,
    )
    sockets = [netutil.bind_unix_socket(socket)] if socket else netutil.bind_sockets(0, "127.0.0.1")
    http = httpserver.HTTPServer(bokeh_app)
    http.add_sockets(sockets)
    BaseServer(ioloop.IOLoop.current(), bokeh_app, http).start()
    log.install()
    return json.dumps(
        {
            "port": 0 if socket else sockets[0].getsockname()[1],
            "identity": identity,
            "site": environment.site_folders(),
            "assets": environment.asset_folders(),
        }
    )
