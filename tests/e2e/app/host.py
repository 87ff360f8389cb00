"""A simulated chat host. Its page is `host.js`; this serves it, and passes on its MCP calls as a backend would."""

import asyncio
import contextlib
import json
import subprocess
from pathlib import Path

from tornado import httpserver, netutil, web
from tornado.httpclient import HTTPClientError
from tornado.simple_httpclient import SimpleAsyncHTTPClient

from ...harness import call, eventually

HERE = Path(__file__).parent
FRAMES = {"frames": True, "evals": False}
TUNNEL = {"frames": False, "evals": True}
NEITHER = {"frames": False, "evals": False}


class Backend(web.RequestHandler):
    def initialize(self, host):
        self.host = host

    async def post(self):
        params = json.loads(self.request.body).get("params", {})
        arguments = params["arguments"] if params.get("name") == "live_view" else {}
        headers = {name: value for name, value in self.request.headers.items() if name.startswith("Mcp-")}
        headers |= {name: self.request.headers[name] for name in ("Accept", "Content-Type")}
        headers["Authorization"] = f"token {self.host.server.token}"
        self.host.calls.append(arguments)
        try:
            answer = await self.host.http.fetch(
                f"{self.host.server.url}mcp", method="POST", headers=headers, body=self.request.body, raise_error=False
            )
        except (OSError, HTTPClientError):
            return self.set_status(502)
        if arguments:
            self.host.largest = max(self.host.largest, len(self.request.body), len(answer.body))
        if arguments.get("action") in self.host.lose_next:
            self.host.lose_next.remove(arguments["action"])
            return self.set_status(502)
        self.set_status(answer.code)
        self.set_header("Content-Type", answer.headers.get("Content-Type", "text/plain"))
        return self.finish(answer.body or None)


class Host:
    def __init__(self, server, url):
        self.server, self.url = server, url
        self.http = SimpleAsyncHTTPClient(force_instance=True, max_clients=100, defaults={"request_timeout": 120})
        self.calls = []
        """The arguments of each call that an App made."""
        self.largest = 0
        self.lose_next = set()
        """Actions whose next answer is lost on the way back."""

    def actions(self, snippet_id):
        return [each["action"] for each in self.calls if each.get("id") == snippet_id]

    async def show(self, code, **arguments):
        async with self.server.mcp() as client:
            return await call(client, "show", code=code, **arguments)

    async def add(self, page, result, allowed):
        """Put a result in the chat, and give the App's frame."""
        if page.url != self.url:
            await page.goto(self.url)
        content = [{"type": "text", "text": result.text}]
        index = await page.evaluate("given => addApp(...given)", [{"content": content}, allowed])
        return page.locator("iframe").nth(index).content_frame


async def live_view(app):
    """The frame with the snippet's page, once it has drawn."""
    frame = await app.locator("#stage.live iframe").element_handle(timeout=90_000)
    return await frame.content_frame()


async def nudge(view):
    """Move the page's slider up by one, once the page has told Panel that it is ready for that."""
    await eventually(lambda: view.evaluate("Boolean(window.Bokeh?.documents[0]?.is_idle)"))
    await view.get_by_role("slider").press("ArrowRight")


@contextlib.asynccontextmanager
async def hosting(server, folder):
    esbuild = HERE.parents[2] / "node_modules/.bin/esbuild"
    command = [esbuild, HERE / "host.js", HERE / "host.html", "--bundle", "--loader:.html=copy", f"--outdir={folder}"]
    await asyncio.to_thread(subprocess.run, [*command, "--log-level=warning"], check=True)
    [socket] = netutil.bind_sockets(0, "127.0.0.1")
    host = Host(server, f"http://127.0.0.1:{socket.getsockname()[1]}/host.html")
    routes = [("/mcp", Backend, {"host": host}), (r"/(host\.\w+)", web.StaticFileHandler, {"path": folder})]
    listener = httpserver.HTTPServer(web.Application(routes, log_function=lambda handler: None))
    listener.add_socket(socket)
    try:
        yield host
    finally:
        listener.stop()
        host.http.close()
