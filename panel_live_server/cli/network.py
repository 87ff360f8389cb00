"""MCP over HTTP or SSE on a port of its own, for a client that cannot be pointed at Jupyter's."""

import asyncio
import contextlib
import hmac
import json
import secrets
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tornado import web
from tornado.iostream import StreamClosedError

from .. import private
from ..errors import Failure
from ..settings import Settings
from .bridge import Bridge, Message
from .supervisor import Supervisor

SESSION_HEADER = "Mcp-Session-Id"


@dataclass
class Shared:
    supervisor: Supervisor
    sections: Mapping[str, str]
    token: str
    sessions: dict[str, Bridge] = field(default_factory=dict)
    streams: dict[str, tuple[Bridge, "Handler"]] = field(default_factory=dict)


class Handler(web.RequestHandler):
    def initialize(self, shared: Shared) -> None:
        self.shared = shared
        self.closed = asyncio.Event()

    def prepare(self) -> None:
        scheme, _, token = self.request.headers.get("Authorization", "").partition(" ")
        known = hmac.compare_digest(token.strip().encode(), self.shared.token.encode())
        if scheme.lower() not in ("bearer", "token") or not known:
            self.set_status(401)
            self.finish({"error": "Unauthorized", "message": "Send the token in an Authorization header."})
        elif (origin := self.request.headers.get("Origin")) and urlsplit(origin).netloc != self.request.host:
            self.set_status(403)
            self.finish({"error": "Forbidden", "message": "Requests from another origin are refused."})

    async def event(self, name: str, data: str) -> None:
        self.set_header("Content-Type", "text/event-stream")
        self.write(f"event: {name}\ndata: {data}\n\n")
        with contextlib.suppress(StreamClosedError):
            await self.flush()

    async def send(self, message: Message) -> None:
        await self.event("message", json.dumps(message))

    def bridge(self) -> Bridge:
        return Bridge(self.shared.supervisor, self.shared.sections)

    def on_connection_close(self) -> None:
        self.closed.set()


class StreamableHttp(Handler):
    async def post(self) -> None:
        """The session id serves only to match a cancellation with its call."""
        session = self.request.headers.get(SESSION_HEADER) or secrets.token_hex(16)
        if b'"initialize"' in self.request.body:
            self.set_header(SESSION_HEADER, session)
        bridge = self.shared.sessions.setdefault(session, self.bridge())
        call = bridge.receive(self.request.body, self.send)
        if call is None:
            self.set_status(202)
        else:
            closing = asyncio.create_task(self.closed.wait())
            await asyncio.wait([call, closing], return_when=asyncio.FIRST_COMPLETED)
            call.cancel()
            closing.cancel()
        if not bridge.calls:
            self.shared.sessions.pop(session, None)

    def delete(self) -> None:
        self.set_status(204)


class SseStream(Handler):
    async def get(self) -> None:
        session = secrets.token_hex(16)
        self.shared.streams[session] = (bridge := self.bridge(), self)
        await self.event("endpoint", f"/messages/?session_id={session}")
        await self.closed.wait()
        del self.shared.streams[session]
        for call in bridge.calls.values():
            call.cancel()


class SseMessages(Handler):
    def post(self) -> None:
        if (found := self.shared.streams.get(self.get_query_argument("session_id"))) is None:
            raise web.HTTPError(404)
        bridge, stream = found
        bridge.receive(self.request.body, stream.send)
        self.set_status(202)


async def serve(supervisor: Supervisor, sections: Mapping[str, str], settings: Settings) -> None:
    token_file = settings.folder / "token"
    shared = {"shared": Shared(supervisor, sections, settings.token or private.secret(token_file))}
    routes: dict[str, type[Handler]] = (
        {"/mcp": StreamableHttp} if settings.transport == "http" else {"/sse": SseStream, "/messages": SseMessages}
    )
    address = f"http://{settings.mcp_host}:{settings.mcp_port}"
    try:
        app = web.Application([(f"{path}/?", handler, shared) for path, handler in routes.items()])
        app.listen(settings.mcp_port, settings.mcp_host)
    except OSError as error:
        raise Failure.unavailable(f"Cannot listen at {address}: {error.strerror}. Choose another --port.") from None
    supervisor.warm_up()
    where = "PANEL_LIVE_SERVER_TOKEN" if settings.token else token_file
    print(f"MCP is at {address}{next(iter(routes))}. Its token is in {where}.", file=sys.stderr)
    await asyncio.Event().wait()
