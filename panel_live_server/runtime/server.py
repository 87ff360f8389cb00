"""The kernel's Panel server, with the calls by which the extension drives it.

It listens on a socket in a private folder or, where there are none, on loopback under a secret path.
"""

import contextlib
import json
from pathlib import Path
from typing import Any

from bokeh.server.server import BaseServer
from bokeh.server.tornado import BokehTornado
from panel.io.server import ComponentResourceHandler
from tornado import httpserver, ioloop, netutil, web

from . import environment, warmup, widgets
from .activity import Activity
from .run import Failure, Job, Run
from .session import SnippetApplication, guarded
from .streams import Log, Transcript

MAX_MESSAGE_BYTES = 2**30
FOREVER_MS = 2**53
MAX_REPR_CHARS = 50_000


class Control(web.RequestHandler):
    """`POST control/<call>`, with JSON both ways. A snippet's failure is an ordinary answer."""

    application: BokehTornado

    def initialize(self, app: SnippetApplication) -> None:
        self.app = app
        self.log = app.run.log

    async def post(self, call: str) -> None:
        try:
            answer = await getattr(self, f"call_{call}")(**json.loads(self.request.body))
        except Failure as failure:
            answer = {"failure": failure.report}
        output = {"output": str(self.log.transcript), "errors": self.log.errors}
        self.finish(json.dumps({**output, **answer}))

    async def call_run(self, **job: Any) -> dict[str, Any]:
        page = await self.app.open(self.application.applications["/"], Job(**job))
        assert self.app.session is not None
        return {
            **page,
            "assets": environment.asset_folders(),
            "periodic": Activity(self.app.session).periodic,
        }

    async def call_evaluate(self, **job: Any) -> dict[str, Any]:
        self.log.transcript = Transcript()
        result = await guarded(lambda: self.app.run.evaluate(Job(**job)))
        return {"result": result[:MAX_REPR_CHARS]}

    async def call_rest(self) -> dict[str, Any]:
        assert self.app.session is not None
        return {**await Activity(self.app.session).rest(), "widgets": widgets.labels()}

    async def call_rehearse(self) -> dict[str, Any]:
        warmup.rehearse()
        return {}

    async def call_packages(self) -> dict[str, Any]:
        return {"packages": environment.packages()}


def start(socket: str | None, secret: str) -> str:
    with contextlib.suppress(OSError):  # When memory runs out, a kernel goes before Jupyter does.
        Path("/proc/self/oom_score_adj").write_text("1000")
    identity = environment.identity()
    log = Log()
    app = SnippetApplication(Run(log), assets=f"./assets/{identity}")
    bokeh_app = BokehTornado(
        {"/": app},
        prefix=secret,
        extra_patterns=[
            (r"/control/(\w+)", Control, {"app": app}),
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
