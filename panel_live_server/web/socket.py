"""Carry Bokeh's messages between a page and its kernel."""

import asyncio
import contextlib
from typing import TYPE_CHECKING

from jupyter_server.auth.decorator import allow_unauthenticated
from tornado import web
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..service.viewers import MAX_UPLOAD_BYTES, Viewer
from .keyed import KeyedHandler

if TYPE_CHECKING:
    from ..service.core import Core

PING_INTERVAL = 30
STOPPED = 4000
"""The close code that `static/page.js` takes to mean: do not reconnect."""


class SocketHandler(KeyedHandler, WebSocketHandler):
    _core: "Core"
    _viewer: Viewer
    _offered_token = ""

    @allow_unauthenticated
    async def get(self) -> None:
        snippet_id = await self.require_key()
        self._core = await self.extension.core()
        viewers = await self.extension.viewers()
        run = self._core.runs.by_id.get(self.get_query_argument("run", ""))
        if run is None or run.snippet_id != snippet_id or run.share_id != (self.share.id if self.share else ""):
            raise web.HTTPError(404, "That run has ended.")
        with viewers.attach(run, person=self.key_kind != "camera") as self._viewer:
            await super().get()  # Returns when the socket closes.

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
        if await self._viewer.connect(self._offered_token):
            self._core.background.start(self._forward())
        else:
            self.close()

    async def _forward(self) -> None:
        alive = self._core.background.start(self._keep_alive())
        try:
            with contextlib.suppress(WebSocketClosedError):
                async for frame in self._viewer.frames():
                    await self.write_message(frame, binary=isinstance(frame, bytes))
        finally:
            alive.cancel()
            self.close(STOPPED if self._viewer.run.dismissed else None)

    async def _keep_alive(self) -> None:
        """Keeps proxies from closing a quiet socket."""
        with contextlib.suppress(WebSocketClosedError):
            while True:
                await asyncio.sleep(PING_INTERVAL)
                self.ping()

    async def on_message(self, message: str | bytes) -> None:
        await self._viewer.send(message)
