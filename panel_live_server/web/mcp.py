"""The MCP endpoint: FastMCP's ASGI app, behind Jupyter's login and on its port."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import MutableMapping
from typing import TYPE_CHECKING, Any

from jupyter_server.auth.decorator import authorized
from tornado import web
from tornado.iostream import StreamClosedError

from . import links, page
from .base import ApiHandler

if TYPE_CHECKING:
    from ..extension import PanelLiveServer
    from ..kernels.run import Run

SESSION_HEADER = "Mcp-Session-Id"
_CREDENTIALS = ("authorization", "cookie")

Message = MutableMapping[str, Any]
Calls = dict[tuple[str, str], asyncio.Event]


class McpHandler(ApiHandler):
    """Every request stands alone, so a client outlives a restart of the server.

    A client of the 2025 handshake cancels a call in a second request. It is given a session id only so
    that this can be matched to the call. A newer client cancels by closing the connection.
    """

    def initialize(self, extension: "PanelLiveServer", calls: Calls) -> None:  # type: ignore[override]
        super().initialize(extension)
        self._calls = calls
        self._ended = asyncio.Event()
        self._unread: bytes | None = self.request.body

    @web.authenticated
    @authorized("execute")
    async def post(self) -> None:
        app = await self.extension.mcp_app()
        message = self._peek()
        session = self.request.headers.get(SESSION_HEADER, "")
        if message.get("method") == "initialize":
            self.set_header(SESSION_HEADER, secrets.token_hex(16))
        if message.get("method") in ("initialize", "server/discover", "tools/list"):
            (await self.extension.core()).expect_assistant()
        if message.get("method") == "notifications/cancelled" and isinstance(message.get("params"), dict):
            self._calls.get((session, repr(message["params"].get("requestId"))), asyncio.Event()).set()
        call = (session, repr(message.get("id")))
        if session:
            self._calls[call] = self._ended
        try:
            await app(self._scope(await self._state()), self._receive, self._send)
        finally:
            self._calls.pop(call, None)

    @web.authenticated
    @authorized("execute")
    async def get(self) -> None:
        raise web.HTTPError(405, "This server sends nothing unasked. POST your MCP messages here.")

    @web.authenticated
    @authorized("execute")
    async def delete(self) -> None:
        self.set_status(204)

    def _peek(self) -> dict[str, Any]:
        try:
            message = json.loads(self.request.body)
        except (ValueError, RecursionError):  # FastMCP words the error.
            return {}
        return message if isinstance(message, dict) else {}

    async def _state(self) -> dict[str, object]:
        """What the tools need of this layer, which they may not import."""
        return {
            "cwd": self.cwd,
            "link": self.link,
            "origin": links.origin_of(self.public_url),
            "frame_url": self._frame_url,
            "page": _page_for_tunnel,
            "viewers": await self.extension.viewers(),
        }

    def _frame_url(self, snippet_id: str) -> str:
        return f"{self.plain_link(snippet_id)}&key={self.extension.keys.make('frame', snippet_id)}"

    def _scope(self, state: dict[str, object]) -> Message:
        headers = [(name.lower(), value) for name, value in self.request.headers.get_all()]
        return {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": "1.1",
            "method": "POST",
            "scheme": self.request.protocol,
            "path": "/mcp",
            "query_string": b"",
            "headers": [(k.encode(), v.encode("latin-1")) for k, v in headers if k not in _CREDENTIALS],
            "state": state,
        }

    async def _receive(self) -> Message:
        if self._unread is not None:
            body, self._unread = self._unread, None
            return {"type": "http.request", "body": body}
        await self._ended.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.set_status(message["status"])
            for name, value in message["headers"]:
                self.set_header(name.decode(), value)
            return
        if body := message.get("body"):
            self.write(body)
        if message.get("more_body"):
            with contextlib.suppress(StreamClosedError):
                await self.flush()

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self._ended.set()


def _page_for_tunnel(run: "Run") -> str:
    return page.live(run.html, "", run.snippet_id, run.id, key="")
