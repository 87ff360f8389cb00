"""Real servers, each with folders of its own, and the clients that talk to them."""

import asyncio
import contextlib
import inspect
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil
from fastmcp import Client
from fastmcp.client.transports import StdioTransport, StreamableHttpTransport

TOKEN = "0123456789abcdef-test-token"
PLS = [sys.executable, "-m", "panel_live_server"]
FIXTURES = Path(__file__).with_name("fixtures")

CHART = """\
import hvplot.pandas
import pandas as pd
frame = pd.DataFrame({"fruit": ["apple", "pear", "fig", "plum"], "sold": [3, 5, 2, 4]})
frame.hvplot.bar(x="fruit", y="sold", color="#ff0000")
"""

SLIDER = """\
import os
import panel as pn
slider = pn.widgets.IntSlider(name="Level", start=0, end=10, value=2)
pn.Column(slider, pn.bind(lambda n: f"square={n * n} pid={os.getpid()}", slider)).servable()
"""


def counting(path):
    """Code that appends a character to a file each time it runs."""
    return f"open({str(path)!r}, 'a').write('x')\n"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def make_certificate(folder):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def isolated_env(home, **settings):
    """An environment in which nothing of the user's own Jupyter or snippets is seen or touched."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("JUPYTER", "PANEL_LIVE_SERVER_"))
    }
    folders = {f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("runtime", "config", "data")}
    own = {"user_dir": home / "pls", **settings}
    return {**inherited, **folders, **{f"PANEL_LIVE_SERVER_{name.upper()}": str(value) for name, value in own.items()}}


async def eventually(condition, timeout=30, pause=0.05):
    """Poll a plain or async condition until it gives something true."""
    deadline = time.monotonic() + timeout
    while True:
        result = condition()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        assert time.monotonic() < deadline, "the condition never held"
        await asyncio.sleep(pause)


def is_running(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


class Server:
    """`pls serve` or, with `lab`, an ordinary `jupyter lab` under a base URL."""

    def __init__(self, home, lab=False, args=(), env=None, **settings):
        self.home, self.lab, self.args = home, lab, args
        self.root = home / "root"
        self.root.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.env = {**isolated_env(home, **settings), **(env or {})}
        self.token = TOKEN
        self.origin = f"http://localhost:{self.port}"
        self.base = f"{self.origin}/nested/base/" if lab else f"{self.origin}/"
        self.url = f"{self.base}pls/" if lab else self.base
        self.log = home / "output.log"
        self.process = None

    def _command(self):
        if not self.lab:
            return [*PLS, "serve", "--port", str(self.port), *self.args], {"PANEL_LIVE_SERVER_TOKEN": self.token}
        options = ["--no-browser", "--allow-root", f"--port={self.port}", "--ServerApp.base_url=/nested/base/"]
        offline = [
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LanguageServerManager.autodetect=False",
        ]
        return [sys.executable, "-m", "jupyterlab", *options, *offline, *self.args], {"JUPYTER_TOKEN": self.token}

    async def start(self):
        command, credentials = self._command()
        with self.log.open("ab") as log:
            self.process = psutil.Popen(
                command,
                cwd=self.root,
                env={**self.env, **credentials},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.http = httpx.AsyncClient(
            base_url=self.url,
            headers={"Authorization": f"token {self.token}"},
            timeout=120,
            trust_env=False,
            verify=False,
        )
        await eventually(self._answers, timeout=90)
        return self

    async def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        with contextlib.suppress(httpx.TransportError):
            return (await self.http.get("api/health")).is_success

    async def stop(self):
        await self.http.aclose()
        if self.process.poll() is None:
            self.process.terminate()
            await eventually(lambda: self.process.poll() is not None)

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        await self.stop()

    def mcp(self, **options):
        return Client(StreamableHttpTransport(f"{self.url}mcp", auth=self.token), **options)

    async def anonymous(self, method, url, **options):
        async with httpx.AsyncClient(base_url=self.url, timeout=60, trust_env=False) as http:
            return await http.request(method, url, **options)

    async def health(self):
        return (await self.http.get("api/health")).json()

    async def show(self, code, **fields):
        response = await self.http.post("api/snippet", json={"code": code, **fields})
        assert response.status_code == 200, response.text
        assert "error_message" not in response.json(), response.json()["error_message"]
        return response.json()

    async def evaluate(self, code, **fields):
        response = await self.http.post("api/evaluate", json={"code": code, **fields})
        assert response.status_code == 200, response.text
        return response.json()

    async def snippet(self, id):
        return (await self.http.get("api/snippet", params={"id": id, "raw": 1})).json()


def stdio_client(env, cwd, *args, **options):
    transport = StdioTransport(PLS[0], [*PLS[1:], "mcp", *args], env=env, cwd=str(cwd), keep_alive=False)
    return Client(transport, **options)


async def call(client, tool, **arguments):
    return Result(await client.call_tool(tool, arguments, raise_on_error=False))


class Result:
    def __init__(self, raw):
        self.raw = raw
        self.is_error = raw.is_error
        self.text = "\n".join(block.text for block in raw.content if block.type == "text")
        self.images = [block.data for block in raw.content if block.type == "image"]

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def draft_id(self):
        label, _, id = self.text.rpartition("\n")[2].partition(": ")
        assert label == "draft_id", self.text
        return id
