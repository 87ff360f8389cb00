"""Every setting, declared once. The extension inherits these traits, and the command line reads them too."""

import importlib.metadata
import os
import sys
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets import Bool, Enum, Float, Int, List, TraitError, Unicode, default, validate
from traitlets.config import Application, Config, Configurable

ENV_PREFIX = "PANEL_LIVE_SERVER_"
DEFAULT_PORT = 5077

BLOCKED_IMPORTS = [
    *("ctypes", "ftplib", "marshal", "multiprocessing", "pickle", "shelve"),
    *("smtplib", "socket", "subprocess", "telnetlib", "webbrowser", "xmlrpc"),
]
SECURITY_RULES = ["S102", "S301", "S302", "S307", "S323", "S501", "S506", "S602", "S605", "S606"]


def version() -> str:
    return importlib.metadata.version("jupyter-panel-live-server")


def under_hub() -> bool:
    return "JUPYTERHUB_SERVICE_PREFIX" in os.environ


class Settings(Configurable):
    user_dir = Unicode("~/.panel-live-server", help="The folder for the database, token and log.").tag(config=True)
    db_path = Unicode(help="The snippet database.").tag(config=True)
    host = Unicode("localhost", help="The address that `pls serve` listens on.").tag(config=True)
    port = Int(None, allow_none=True, min=1, max=65535, help="The port of `pls serve`.").tag(config=True)
    token = Unicode(help="The token of `pls serve`, and of a server given by `--url`.").tag(config=True)
    external_url = Unicode(help="The server's public address, to use in links.").tag(config=True)
    max_restarts = Int(3, min=0, help="How often in a row `pls mcp` restarts a server.").tag(config=True)

    run_timeout = Float(60, min=0.1, help="Seconds that a snippet may take to run.").tag(config=True)
    idle_timeout = Float(900, min=0.1, help="Seconds until an unwatched kernel stops.").tag(config=True)
    max_kernels = Int(32, min=1, help="The most snippets that are live at once.").tag(config=True)
    kernel_memory_mb = Int(0, min=0, help="The most memory for one kernel. With 0, what is free.").tag(config=True)
    spare_kernels = Int(2, min=0, help="Kernels kept ready for the next call.").tag(config=True)
    fork_kernels = Bool(sys.platform == "linux", help="Fork kernels from a template, on Linux.").tag(config=True)
    draft_retention_hours = Float(24, min=0, help="Hours that an unused draft is kept.").tag(config=True)
    max_values_mb = Float(500, min=0, help="The most data that a snippet copies from a notebook.").tag(config=True)
    sharing = Bool(help="Whether share links can be made and opened.").tag(config=True)
    max_visitors = Int(10, min=1, help="The most share visitors at once.").tag(config=True)
    blocked_imports = List(Unicode(), BLOCKED_IMPORTS, help="Modules that snippets may not import.").tag(config=True)
    security_rules = List(Unicode(), SECURITY_RULES, help="Ruff rules that refuse a snippet.").tag(config=True)

    browser_path = Unicode(help="The Chromium that takes screenshots.").tag(config=True)
    browser_idle_timeout = Float(1800, min=0.1, help="Seconds until an unused Chromium closes.").tag(config=True)
    screenshot_width = Int(1200, min=1, help="The default viewport width.").tag(config=True)
    screenshot_height = Int(800, min=1, help="The default viewport height.").tag(config=True)
    screenshot_timeout_ms = Int(30000, min=1, help="The longest wait for a page to settle.").tag(config=True)
    screenshot_max_tiles = Int(4, min=1, help="The most pictures in a full-page capture.").tag(config=True)
    screenshot_max_actions = Int(20, min=0, help="The most steps in `do`.").tag(config=True)
    diagnostics_max_chars = Int(4000, min=100, help="The most output in a tool's result.").tag(config=True)

    prompts_file = Unicode(help="A JSON file that changes the assistant's instructions.").tag(config=True)
    transport = Enum(["stdio", "http", "sse"], "stdio", help="The transport of `pls mcp`.").tag(config=True)
    mcp_host = Unicode("127.0.0.1", help="The address for `pls mcp` over HTTP or SSE.").tag(config=True)
    mcp_port = Int(8001, min=1, max=65535, help="The port for `pls mcp` over HTTP or SSE.").tag(config=True)

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        for name in Settings.class_own_traits(config=True):
            variable = ENV_PREFIX + name.upper()
            if (text := os.environ.get(variable)) and not self._is_configured(name, values):
                self._set_from_text(name, variable, text)

    def _is_configured(self, name: str, values: dict[str, Any]) -> bool:
        return name in values or name in self.config[type(self).__name__]

    def _set_from_text(self, name: str, variable: str, text: str) -> None:
        trait = self.traits()[name]
        try:
            if isinstance(trait, List) and not text.startswith("["):
                setattr(self, name, text.replace(",", " ").split())
            else:
                setattr(self, name, trait.from_string(text))
        except (TraitError, ValueError) as error:
            raise TraitError(f"{variable}={text!r} cannot be used: {error}") from None

    @default("db_path")
    def _default_db_path(self) -> str:
        return os.environ.get("DISPLAY_DB_PATH") or str(Path(self.user_dir, "snippets", "snippets.db"))

    @default("sharing")
    def _default_sharing(self) -> bool:
        return not under_hub()

    @validate("external_url")
    def _validate_external_url(self, proposal: Any) -> str:
        if proposal.value and not proposal.value.startswith(("http://", "https://")):
            raise TraitError("external_url must start with http:// or https://")
        return str(proposal.value)

    @property
    def folder(self) -> Path:
        return Path(self.user_dir).expanduser().absolute()

    @property
    def database(self) -> Path:
        return Path(self.db_path).expanduser().resolve()

    @classmethod
    def load(cls) -> "Settings":
        """The settings that a server started now would have, without the cost of importing one."""
        loader = Application()
        for name in ("jupyter_config", "jupyter_server_config", "jupyter_panel_live_server_config"):
            loader.load_config_file(name, path=jupyter_config_path())
        return cls(config=Config({"Settings": loader.config["PanelLiveServer"]}))
