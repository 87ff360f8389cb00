"""Carry Bokeh's messages between a page and its kernel."""

import asyncio
import contextlib
import json
from typing import TYPE_CHECKING

from jupyter_server.auth.decorator import allow_unauthenticated
from tornado import web
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClientConnection, WebSocketClosedError, WebSocketHandler

from ..kernels.run import Run
from .view import KeyedHandler

if TYPE_CHECKING:
    from ..service.core import Core

MAX_UPLOAD_BYTES = 256 * 2**20
PING_INTERVAL = 30
STOPPED = 4000
"""The close code that `static/page.js` takes to mean: do not reconnect."""


class SocketHandler(KeyedHandler, WebSocketHandler):
    _core: "Core"
    _run: Run
    _kernel: WebSocketClientConnection | None = None
    _offered_token = ""
    _frames_left = 0
    _dropping = False

    @allow_unauthenticated
    async def get(self) -> None:
        snippet_id = await self.require_key()
        self._core = await self.extension.core()
        run = self._core.runs.by_id.get(self.get_query_argument("run", ""))
        if run is None or run.snippet_id != snippet_id or run.share_id != (self.share.id if self.share else ""):
            raise web.HTTPError(404, "That run has ended.")
        self._run = run
        person = self.key_kind != "camera"
        run.viewed |= person
        run.viewers += person
        try:
            with self._core.runs.hold(run):
                await super().get()  # Returns when the socket closes.
        finally:
            run.viewers -= person
            if self._kernel:
                self._kernel.close()

    def check_origin(self, origin: str = "") -> bool:
        return True  # Done together with the key.

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        self._offered_token = subprotocols[-1] if subprotocols else ""
        return "bokeh" if "bokeh" in subprotocols else None

    @property
    def max_message_size(self) -> int:
        return MAX_UPLOAD_BYTES

    async def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        try:
            # A snippet has one session, whatever the page asks for. Our own pages have one for each viewer.
            self._kernel = await self._run.kernel.connect(self._run.token or self._offered_token)
        except (OSError, HTTPClientError):
            self.close()
        else:
            self._core.background.start(self._forward(self._kernel))

    async def _forward(self, kernel: WebSocketClientConnection) -> None:
        alive = self._core.background.start(self._keep_alive())
        try:
            with contextlib.suppress(WebSocketClosedError):
                while (message := await kernel.read_message()) is not None:
                    await self.write_message(message, binary=isinstance(message, bytes))
        finally:
            alive.cancel()
            self.close(STOPPED if self._run.dismissed else None)

    async def _keep_alive(self) -> None:
        """Keeps proxies from closing a quiet socket, and idle cullers from stopping a watched app."""
        with contextlib.suppress(WebSocketClosedError):
            while True:
                self.extension.note_activity()
                await asyncio.sleep(PING_INTERVAL)
                self.ping()

    async def on_message(self, message: str | bytes) -> None:
        if self._kernel and not (self.key_kind == "camera" and self._would_disturb(message)):
            with contextlib.suppress(WebSocketClosedError):
                await self._kernel.write_message(message, binary=isinstance(message, bytes))

    def _would_disturb(self, frame: str | bytes) -> bool:
        """Once a person has the app, the screenshot browser's changes, such as its size, are dropped."""
        if not self._frames_left:  # A header, then metadata, content, and two frames for each buffer.
            header = json.loads(frame)
            self._frames_left = 3 + 2 * header.get("num_buffers", 0)
            self._dropping = self._run.viewed and header["msgtype"] == "PATCH-DOC"
        self._frames_left -= 1
        return self._dropping
