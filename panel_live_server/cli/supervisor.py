"""Keep a server at hand for `pls mcp`: find one or start one, and notice when it dies."""

import asyncio
import contextlib
import logging
import os
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import filelock
import httpx

from .. import discovery
from ..client import Server
from ..errors import Failure
from ..settings import DEFAULT_PORT, ENV_PREFIX, Settings

log = logging.getLogger(__name__)

START_TIMEOUT = 90
STABLE_AFTER = 60
"""A server that lived this many seconds, or answered a tool call, ends a run of restarts."""


class Supervisor:
    def __init__(self, settings: Settings, url: str | None) -> None:
        self._settings = settings
        self._url = url
        self._restarts = -1
        self._connection: asyncio.Future[httpx.AsyncClient] | None = None
        self._lease: asyncio.Task[None] | None = None
        self._child: subprocess.Popen[bytes] | None = None

    def connect(self) -> "asyncio.Future[httpx.AsyncClient]":
        if self._connection is None:
            self._connection = asyncio.get_running_loop().create_future()
            self._lease = asyncio.create_task(self._hold_lease(self._connection))
        return asyncio.shield(self._connection)

    def worked(self) -> None:
        self._restarts = min(self._restarts, 0)

    async def lost(self) -> None:
        """A call could not reach the server. If it has died, the lease is about to say so."""
        if self._lease:
            await asyncio.wait([self._lease], timeout=1)

    async def _hold_lease(self, connection: "asyncio.Future[httpx.AsyncClient]") -> None:
        try:
            server = await asyncio.to_thread(self._locate)
            since = time.monotonic()
            async with (
                httpx.AsyncClient(**server.http_options, headers=server.headers, timeout=None) as http,
                # jupyter-server-proxy holds a response back unless this is exactly what is accepted.
                http.stream("GET", "api/lease", headers={"Accept": "text/event-stream"}) as response,
            ):
                if response.status_code != 200:
                    raise Failure.unavailable(
                        f"{server.url} answered {response.status_code}. Set {ENV_PREFIX}TOKEN to a token it accepts."
                    )
                log.info("Using the server at %s", server.url)
                connection.set_result(http)
                with contextlib.suppress(httpx.HTTPError):
                    async for _ in response.aiter_raw():
                        pass
        except Exception as error:  # Whatever it is, those who wait must hear of it.
            failure = error if isinstance(error, Failure) else Failure.unavailable(f"No server: {error!r}")
            log.error("%s", failure.message)
            connection.set_exception(failure)
            self._connection = None
            return
        log.warning("The server at %s has gone.", server.url)
        if time.monotonic() - since > STABLE_AFTER:
            self.worked()
        self._connection = None
        self.warm_up()

    def warm_up(self) -> None:
        self.connect().add_done_callback(lambda done: done.cancelled() or done.exception())

    def _locate(self) -> Server:
        if self._url:
            return discovery.require(self._settings, self._url)
        self._settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Of several clients that start together, one starts the server and the others find it.
        with filelock.FileLock(self._settings.folder / "start.lock"):
            found = self._find()
            self._restarts = max(self._restarts, 0) if found else self._restarts
            return found or self._start()

    def _find(self) -> Server | None:
        found = discovery.find(self._settings)
        if found is None and self._settings.port and self._is_taken(self._settings.port):
            return discovery.find(self._settings, any_port=True)
        return found

    def _is_taken(self, port: int) -> bool:
        with contextlib.suppress(OSError), socket.create_connection((self._settings.host, port), timeout=1):
            return True
        return False

    def _start(self) -> Server:
        log_path = self._settings.folder / "server.log"
        if self._restarts >= self._settings.max_restarts:
            raise Failure.unavailable(
                f"The server has stopped {self._restarts + 1} times in a row, so it is not restarted again."
                f" See {log_path}, then restart this MCP client or run `pls serve`."
            )
        self._restarts += 1
        if self._child:
            self._child.poll()
        log_path.touch(mode=0o600)
        # The instructions belong to each client, not to the server that they share.
        env = {name: value for name, value in os.environ.items() if name != f"{ENV_PREFIX}PROMPTS_FILE"}
        with log_path.open("ab") as output:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "panel_live_server", "serve", "--until-unused"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=env,
                start_new_session=True,  # It may outlive us, for other clients.
            )
        deadline = time.monotonic() + START_TIMEOUT
        while self._child.poll() is None and time.monotonic() < deadline:
            if server := discovery.announced_by(self._child.pid):
                if urlsplit(server.url).port != (wanted := self._settings.port or DEFAULT_PORT):
                    log.warning("Port %s is taken, so the server is at %s", wanted, server.url)
                return server
            time.sleep(0.02)
        self._child.kill()
        cause = log_path.read_text(errors="replace").strip().rpartition("\n")[2]
        raise Failure.unavailable(f"The server did not start: {cause} (see {log_path})")
