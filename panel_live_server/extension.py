"""The Jupyter Server extension: wiring, start and stop. Whatever is slow to import loads in the background."""

import asyncio
import contextlib
import functools
import importlib
import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from jupyter_events import EventLogger
from jupyter_server.extension.application import ExtensionApp
from jupyter_server.serverapp import ServerApp

from . import private
from .errors import Failure
from .service.viewers import Viewers
from .settings import Settings, under_hub
from .web import page
from .web.deputies import Deputies
from .web.keys import Keys
from .web.links import Links
from .web.routes import routes

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from .kernels.head_start import TemplateProcess
    from .screenshots.plan import Subject
    from .service.core import Core

EVENT_SCHEMA = "https://events.jupyter.org/panel_live_server/snippet/v1"


class PanelLiveServer(Settings, ExtensionApp):
    name = "panel_live_server"
    serverapp: ServerApp

    mount = "pls/"
    """Where the routes lie under Jupyter's base URL."""
    clients = 0
    """How many `pls mcp` processes hold a lease."""
    head_start: "TemplateProcess | None" = None
    core_if_started: "Core | None" = None
    _viewers: Viewers | None = None
    _mcp_app: "asyncio.Future[ASGIApp] | None" = None

    @property
    def prefix(self) -> str:
        return self.serverapp.base_url + self.mount

    @functools.cached_property
    def links(self) -> Links:
        return Links(self.external_url, self.prefix, self.serverapp.port)

    def initialize_settings(self) -> None:
        self.deputies = Deputies()
        self._events = cast(EventLogger, self.serverapp.event_logger)
        self._events.register_event_schema(Path(__file__).with_name("event.yaml"))

    def initialize_handlers(self) -> None:
        own = [
            (re.escape(self.prefix) + (pattern or "?"), handler, {"extension": self, **options})
            for pattern, handler, options in routes()
        ]
        self.serverapp.web_app.add_handlers(".*$", own)

    async def _start_jupyter_server_extension(self, serverapp: ServerApp) -> None:
        if not under_hub():  # There, a user who never comes should not pay in memory.
            self._warming = asyncio.create_task(self._warm_up())

    async def _warm_up(self) -> None:
        try:
            await self.mcp_app()
            await (await self.core()).store.get("")
        except Failure as failure:
            self.log.warning("%s", failure.message)

    async def stop_extension(self) -> None:
        if self.core_if_started:
            await self.core_if_started.stop()

    async def core(self) -> "Core":
        if self.core_if_started is None:
            await asyncio.to_thread(importlib.import_module, ".service.core", __package__)
        if self.core_if_started is None:
            from .screenshots.camera import Site
            from .service.core import Core

            secrets = filter(None, [self.serverapp.identity_provider.token, self.token])
            site = Site(self.local_url(), self._page_for_camera)
            try:
                self.core_if_started = Core(
                    self,
                    self.serverapp.root_dir,
                    self.serverapp.session_manager,
                    set(secrets),
                    site,
                    self.log,
                    self.head_start,
                )
            except OSError as error:
                raise Failure.unavailable(f"Panel Live Server cannot start: {error}") from None
            self.core_if_started.changes.listeners.append(self._emit)
            self.core_if_started.start()
        return self.core_if_started

    def _emit(self, action: str, id: str) -> None:
        self._events.emit(schema_id=EVENT_SCHEMA, data={"action": action, "id": id})

    async def viewers(self) -> Viewers:
        core = await self.core()
        self._viewers = self._viewers or Viewers(core, self.note_activity)
        return self._viewers

    async def mcp_app(self) -> "ASGIApp":
        core = await self.core()
        if self._mcp_app is None:
            self._mcp_app = asyncio.get_running_loop().create_future()
            core.background.start(self._serve_mcp(core, self._mcp_app))
        return await asyncio.shield(self._mcp_app)

    async def _serve_mcp(self, core: "Core", ready: "asyncio.Future[ASGIApp]") -> None:
        def build() -> Any:
            from .mcp.server import http_app

            return http_app(core)

        try:
            app = await asyncio.to_thread(build)
        except Exception as error:
            self._mcp_app = None
            ready.set_exception(error)
            return
        async with app.lifespan(app):
            ready.set_result(app)
            await asyncio.Event().wait()

    @functools.cached_property
    def keys(self) -> Keys:
        try:
            secret = private.secret(self.folder / "secret")
        except OSError as error:
            self.log.warning("Links with a key will not outlast this server: %s", error)
            secret = os.urandom(24).hex()
        return Keys(secret, self.serverapp.identity_provider.token)

    def local_url(self) -> str:
        server = self.serverapp
        host = {"": "localhost", "*": "localhost", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(server.ip, server.ip)
        host = f"[{host}]" if ":" in host else host
        return f"{'https' if server.certfile else 'http'}://{host}:{server.port}{self.prefix}"

    def _page_for_camera(self, subject: "Subject") -> str:
        key = self.keys.make("camera", subject.snippet_id)
        return page.live(subject.html, "", subject.snippet_id, subject.run_id, key, reconnect=False)

    def note_activity(self) -> None:
        """Jupyter's and the hub's idle cullers count only what they are told."""
        self.serverapp.web_app.settings["panel_live_server_last_activity"] = datetime.now(UTC)

    @contextlib.contextmanager
    def client(self) -> Iterator[None]:
        self.clients += 1
        try:
            yield
        finally:
            self.clients -= 1
