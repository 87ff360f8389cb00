"""One started kernel, and the calls that its runtime answers."""

import asyncio
import contextlib
import json
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_client.manager import AsyncKernelManager
from jupyter_server_proxy.unixsock import UnixResolver
from tornado.httpclient import HTTPClientError, HTTPResponse
from tornado.netutil import Resolver
from tornado.simple_httpclient import SimpleAsyncHTTPClient
from tornado.websocket import WebSocketClientConnection, websocket_connect

from ..errors import RunFailure

INTERRUPT_GRACE = 0.75
MAX_MESSAGE_BYTES = 2**30


@dataclass(frozen=True)
class Address:
    socket: str | None
    port: int
    secret: str

    def url(self, scheme: str, path: str) -> str:
        return f"{scheme}://127.0.0.1:{self.port or 80}/{self.secret}/{path}"

    def resolver(self) -> Resolver | None:
        return UnixResolver(self.socket) if self.socket else None


@dataclass(eq=False)
class Kernel:
    manager: AsyncKernelManager
    folder: Path
    address: Address
    identity: str
    """Names the kernel's environment in the URLs of its assets."""
    site: list[str]
    assets: dict[str, str]
    cause: str = ""
    """Why it was stopped, for a call that it leaves unanswered."""
    _stopping: asyncio.Task[None] | None = None

    @property
    def pid(self) -> int | None:
        return getattr(self.manager.provisioner, "pid", None)

    async def is_alive(self) -> bool:
        return bool(await self.manager.is_alive())

    async def fetch(self, path: str, body: str | None = None) -> HTTPResponse:
        client = SimpleAsyncHTTPClient(force_instance=True, resolver=self.address.resolver())
        with contextlib.closing(client):
            return await client.fetch(
                self.address.url("http", path),
                method="GET" if body is None else "POST",
                body=body,
                request_timeout=0,
            )

    async def connect(self, token: str) -> WebSocketClientConnection:
        """Open a socket to the kernel's session. Nothing of the viewer's own request is passed on."""
        connection = await websocket_connect(
            self.address.url("ws", "ws"),
            subprotocols=["bokeh", token],
            max_message_size=MAX_MESSAGE_BYTES,
            resolver=self.address.resolver(),
        )
        assert connection.protocol is not None
        connection.protocol.set_nodelay(True)
        return connection

    async def call(self, name: str, **arguments: object) -> dict[str, Any]:
        try:
            response = await self.fetch(f"control/{name}", json.dumps(arguments))
        except (OSError, HTTPClientError) as error:
            raise RunFailure("runtime", self.cause or await self._cause_of_death(error)) from None
        answer: dict[str, Any] = json.loads(response.body)
        return answer

    async def call_within(self, timeout: float, name: str, **arguments: object) -> dict[str, Any]:
        """Like `call`, but interrupts when time is up. The caller then stops the kernel."""
        call = asyncio.create_task(self.call(name, **arguments))
        try:
            if (await asyncio.wait([call], timeout=timeout))[0]:
                return call.result()
            await self.manager.interrupt_kernel()
            await asyncio.wait([call], timeout=INTERRUPT_GRACE)
            answer = call.result() if call.done() and not call.exception() else {}
        finally:
            call.cancel()
        message = f"The code was stopped after {timeout:g} s. Do less work, or sample the data."
        where = answer.get("failure", {}).get("message", "").rpartition("\n")[0]
        return {**answer, "failure": {"layer": "timeout", "message": f"{message}\n{where}".strip()}}

    async def _cause_of_death(self, error: Exception) -> str:
        provisioner = self.manager.provisioner
        assert provisioner is not None
        for _ in range(50):  # The socket closes a moment before the exit code is known.
            if (code := await provisioner.poll()) is not None:
                return describe_exit(code)
            await asyncio.sleep(0.02)
        return f"The snippet's kernel no longer answers: {error}"

    async def stop(self) -> None:
        """Kill the kernel and what it started. It holds nothing that needs saving. Several may ask at once."""
        self._stopping = self._stopping or asyncio.create_task(self._kill())
        await asyncio.shield(self._stopping)

    async def _kill(self) -> None:
        provisioner = self.manager.provisioner
        assert provisioner is not None
        try:
            await provisioner.kill()
            await provisioner.wait()
        finally:
            await self.manager.cleanup_resources()
            shutil.rmtree(self.folder, ignore_errors=True)


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"The snippet's kernel exited with code {code}. Remove calls that end the process."
    name = signal.Signals(-code).name
    if name == "SIGKILL":
        return "The snippet's kernel was killed (SIGKILL), most likely for lack of memory. Load less data."
    return f"The snippet's kernel crashed with {name} ({signal.strsignal(-code)})."
