"""`pls serve`: the extension in a bare Jupyter Server, with no files, terminals, kernels or proxy on its port."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.manager import AsyncContentsManager
from traitlets.config import Config

from .extension import PanelLiveServer
from .kernels.head_start import TemplateProcess
from .settings import DEFAULT_PORT, Settings

FIRST_CLIENT_TIMEOUT = 60
LAST_CLIENT_GRACE = 2
"""Long enough for an editor that restarts its MCP client."""


class NoContents(AsyncContentsManager):
    def get_extra_handlers(self) -> list[Any]:
        return []


class BareServer(ServerApp):
    default_services = ("auth", "security", "events")  # type: ignore[assignment]

    def running_server_info(self, kernel_count: bool = True) -> str:
        return f"Panel Live Server is running at {self.connection_url}"

    def write_browser_open_files(self) -> None:
        """Nothing uses them, and they hold the token."""


def serve(
    settings: Settings,
    token: str,
    head_start: TemplateProcess | None,
    verbose: bool,
    until_unused: bool,
    on_ready: Callable[[str], None],
) -> None:
    """Run until stopped. `on_ready` is given a URL that logs in."""
    own = {name: getattr(settings, name) for name in Settings.class_own_traits(config=True)}
    server = BareServer.instance()
    options: dict[str, Any] = {
        "ip": settings.host,
        "port": settings.port or DEFAULT_PORT,
        "port_retries": 0 if settings.port and not until_unused else 50,
        "base_url": "/",
        "default_url": "/",
        "allow_root": True,
        # A proxy or tunnel brings its own Host. Every route needs the token or a key, whatever the Host.
        "allow_remote_access": True,
        "answer_yes": True,
        "open_browser": False,
        "terminals_enabled": False,
        "contents_manager_class": NoContents,
        "log_level": logging.DEBUG if verbose else logging.WARNING,
    }
    # The user's Jupyter configuration is for their Jupyter. Ours has been read from it already.
    server.load_config_file = lambda *args, **kwargs: None  # type: ignore[method-assign]
    # Behind jupyter-server-proxy, the usual name is that of the outer Jupyter's cookie.
    identity = {"token": token, "cookie_name": f"pls-{options['port']}"}
    server.update_config(Config({"ServerApp": options, "IdentityProvider": identity}))
    server.initialize(argv=[], find_extensions=False)
    extension = PanelLiveServer(parent=server, serverapp=server, log=server.log, **own)
    extension.mount, extension.head_start = "", head_start
    extension.initialize()  # type: ignore[no-untyped-call]
    server.cleanup_extensions = extension.stop_extension  # type: ignore[method-assign]

    async def started() -> None:
        await extension._start_jupyter_server_extension(server)
        on_ready(f"{extension.links.configured or server.connection_url}?token={token}")
        if until_unused:
            await _last_client_gone(extension)
            server.stop()

    server.io_loop.add_callback(started)
    server.start()


async def _last_client_gone(extension: PanelLiveServer) -> None:
    deadline = time.monotonic() + FIRST_CLIENT_TIMEOUT
    while time.monotonic() < deadline:
        await asyncio.sleep(0.05)
        if extension.clients:
            deadline = time.monotonic() + LAST_CLIENT_GRACE
