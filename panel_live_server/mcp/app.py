"""The MCP App's resource, and the one tool that the App calls. `mcpapp/src/server.ts` is the other end."""

import asyncio
import base64
import gzip
import json
from pathlib import Path
from typing import Literal, assert_never

from fastmcp.exceptions import ResourceError
from fastmcp.resources import ResourceContent, ResourceResult
from fastmcp.server.dependencies import get_http_request
from fastmcp.tools import ToolResult

from ..errors import Failure, RunFailure
from ..service import assets, glimpses, running
from ..service.core import Core
from ..service.tunnels import Tunnels
from ..snippets import ruff
from ..snippets.model import Snippet
from .parcels import CHUNK_BYTES, Parcels, encoded

URI = "ui://panel-live-server/app.html"
MIME_TYPE = "text/html;profile=mcp-app"
BUILT = Path(__file__).with_name("static") / "app.html"

SnippetAction = Literal["open", "picture", "code", "controls", "page", "connect"]
TunnelAction = Literal["send", "receive", "close"]
Answer = dict[str, object]


async def resource() -> ResourceResult:
    try:
        html = await asyncio.to_thread(BUILT.read_text, "utf-8")
    except FileNotFoundError:
        raise ResourceError("The App has not been built. Install the package again.") from None
    # Only the request knows the address by which this client reaches the server.
    ui = {"csp": {"frameDomains": [get_http_request().state.origin]}, "prefersBorder": False}
    return ResourceResult([ResourceContent(html, mime_type=MIME_TYPE, meta={"ui": ui})])


class AppTool:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._tunnels = Tunnels(core)
        self._parcels = Parcels()

    async def live_view(
        self,
        action: Literal[SnippetAction, TunnelAction, "file", "more"],
        id: str,
        name: str = "",
        offset: int = 0,
        since: float = 0,
        data: str = "",
    ) -> ToolResult:
        # `name` is that of a file, a parcel, a run or a tunnel, as the action needs.
        if action == "more":
            answer = self._parcels.more(name, offset)
        elif action == "file":
            environment, _, path = name.partition("/")
            answer = self._parcels.first(await assets.read(self._core, environment, path, compress=True))
        elif action == "send" or action == "receive" or action == "close":
            answer = await self._on_tunnel(action, id, name, offset, data)
        elif snippet := await self._core.store.get(id):
            answer = await self._on_snippet(action, snippet, name, since)
        else:
            answer = {"gone": True}
        return ToolResult(json.dumps(answer))

    async def _on_snippet(self, action: SnippetAction, snippet: Snippet, run_id: str, since: float) -> Answer:
        core, state = self._core, get_http_request().state
        match action:
            case "open":
                try:
                    with core.lull.call():
                        await running.shared(core, snippet)
                except RunFailure as failure:
                    return {"failed": failure.summary[:500]}
                return {"frame": state.frame_url(snippet.id)}
            case "picture":
                return await self._packed(await glimpses.picture(core, snippet) or b"")
            case "code":
                return await self._packed((await asyncio.to_thread(ruff.formatted, snippet.code)).encode())
            case "controls":
                since, controls = await glimpses.controls_once_changed(core, state.viewers, snippet, since)
                return {"since": since, "controls": controls}
            case "page":
                run = await running.shared(core, snippet)
                return {"run": run.id, **await self._packed(state.page(run).encode())}
            case "connect":
                shared = await core.runs.shared(snippet.id, snippet.version)
                if shared is None or shared.id != run_id:
                    return {"closed": True}
                return {"tunnel": self._tunnels.open(state.viewers, snippet.id, shared)}
            case _:
                assert_never(action)

    async def _on_tunnel(self, action: TunnelAction, snippet_id: str, name: str, offset: int, data: str) -> Answer:
        tunnel = self._tunnels.find(snippet_id, name)
        if tunnel is None:
            return {"closed": True}
        if action == "receive":
            chunk = await tunnel.receive(offset, CHUNK_BYTES)
            return {"closed": True, "stopped": tunnel.run.dismissed} if tunnel.closed else {"data": encoded(chunk)}
        if action == "send":
            await tunnel.send(offset, _decoded(data))
        else:
            tunnel.end_in(0)
        return {}

    async def _packed(self, data: bytes) -> Answer:
        return self._parcels.first(await asyncio.to_thread(gzip.compress, data, 5))


def _decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except ValueError:
        raise Failure("input", "`data` is not base64.") from None
