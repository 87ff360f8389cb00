"""Pass one MCP client's messages to the server's endpoint.

It answers the handshake itself, at once, while the server starts. It does not use the MCP SDK, because
importing that takes most of a second, and a relay needs to understand very little.
"""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from typing import Any
from urllib.parse import quote

import httpx

from .. import client
from ..errors import Failure
from ..mcp import prompts
from ..settings import version
from .supervisor import Supervisor

Message = dict[str, Any]
Send = Callable[[Message], Coroutine[Any, Any, None]]

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
MODERN_VERSIONS = ("2026-07-28",)
META = "io.modelcontextprotocol/"
CAPABILITIES: Message = {
    "tools": {"listChanged": False},
    "resources": {"listChanged": False, "subscribe": False},
    "extensions": {META + "ui": {}},
}
PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR = -32700, -32600, -32603


class Bridge:
    def __init__(self, supervisor: Supervisor, sections: Mapping[str, str]) -> None:
        self.calls: dict[str, asyncio.Task[None]] = {}
        self._supervisor = supervisor
        self._sections = sections
        self._version = HANDSHAKE_VERSIONS[-1]

    def receive(self, data: bytes, send: Send) -> asyncio.Task[None] | None:
        """Gives the task that will `send` the answer, if the message is one that gets an answer."""
        try:
            message = json.loads(data)
        except (ValueError, RecursionError):
            return self._start(None, send(_error(None, PARSE_ERROR, "That is not JSON.")))
        if not isinstance(message, dict) or not isinstance(message.get("params") or {}, dict):
            return self._start(None, send(_error(None, INVALID_REQUEST, "That is not a JSON-RPC message.")))
        if "id" in message and isinstance(message.get("method"), str):
            return self._start(message["id"], self._answer(message, send))
        cancelled = self.calls.get(repr((message.get("params") or {}).get("requestId")))
        if cancelled and message.get("method") == "notifications/cancelled":
            cancelled.cancel()  # That closes its connection, which is what stops the work.
        return None

    def _start(self, id: object, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self.calls[repr(id)] = asyncio.create_task(work)
        task.add_done_callback(lambda _: self.calls.pop(repr(id), None))
        return task

    async def _answer(self, request: Message, send: Send) -> None:
        if (result := self._local_answer(request["method"], request.get("params") or {})) is not None:
            await send({"jsonrpc": "2.0", "id": request["id"], "result": result})
            return
        try:
            await self._relay(request, send)
        except httpx.HTTPError as error:
            await send(_failed(request, Failure.unavailable(f"The server was lost ({error!r}). Try again.")))
        except Failure as failure:
            await send(_failed(request, failure))

    def _local_answer(self, method: str, params: Message) -> Message | None:
        if method not in ("initialize", "server/discover"):
            return {} if method == "ping" and META + "protocolVersion" not in _meta(params) else None
        info = {
            "name": prompts.SERVER_NAME,
            "version": version(),
        }
        about = {"capabilities": CAPABILITIES, "instructions": prompts.instructions(self._sections)}
        if method == "server/discover":
            caching = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
            return {
                **about,
                **caching,
                "supportedVersions": MODERN_VERSIONS,
                "_meta": {META + "serverInfo": info},
            }
        if params.get("protocolVersion") in HANDSHAKE_VERSIONS:
            self._version = params["protocolVersion"]
        return {**about, "protocolVersion": self._version, "serverInfo": info}

    async def _relay(self, request: Message, send: Send) -> None:
        try:
            response = await self._post(request)
        except httpx.TransportError:  # The server died before it took the call up, so the next one may have it.
            await self._supervisor.lost()
            response = await self._post(request)
        answered = False
        async with contextlib.aclosing(response):
            async for message in _messages(response):
                if "method" not in message:
                    answered, message["id"] = True, request["id"]
                await send(message)
        if not answered:
            raise Failure.unavailable("The server stopped before it answered. Try again.")
        if request["method"] == "tools/call":
            self._supervisor.worked()

    async def _post(self, request: Message) -> httpx.Response:
        http = await self._supervisor.connect()
        post = http.build_request("POST", "mcp", content=json.dumps(request), headers=self._headers(request))
        return await http.send(post, stream=True)

    def _headers(self, request: Message) -> dict[str, str]:
        params = request.get("params") or {}
        name = params.get("name") or params.get("uri")
        return {
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": quote(str(_meta(params).get(META + "protocolVersion", self._version))),
            "Mcp-Method": quote(request["method"]),
            **({"Mcp-Name": quote(str(name), safe=":/")} if name else {}),
            prompts.HEADER: quote(self._sections["screenshot"]),
        }


async def _messages(response: httpx.Response) -> AsyncIterator[Message]:
    if not response.headers.get("Content-Type", "").startswith("text/event-stream"):
        if b'"jsonrpc"' not in await response.aread():
            raise client.failure_in(response)
        yield response.json()
        return
    pending = b""
    async for chunk in response.aiter_bytes():
        # Not `aiter_lines`, which also breaks at characters that JSON leaves unescaped.
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and line[5:].strip():
                yield json.loads(line[5:])


def _failed(request: Message, failure: Failure) -> Message:
    if request["method"] != "tools/call":
        return _error(request["id"], INTERNAL_ERROR, str(failure))
    result = {"content": [{"type": "text", "text": str(failure)}], "isError": True, "resultType": "complete"}
    return {"jsonrpc": "2.0", "id": request["id"], "result": result}


def _meta(params: Message) -> Message:
    meta = params.get("_meta")
    return meta if isinstance(meta, dict) else {}


def _error(id: object, code: int, text: str) -> Message:
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": text}}
