"""Register `pls mcp` with an MCP client, in that client's own configuration file."""

import os
import shutil
import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..errors import Failure
from . import jsonc

ENTRY = "panel-live-server"
TOKEN = "PANEL_LIVE_SERVER_TOKEN"


class Client(StrEnum):
    claude = "claude"
    claude_code = "claude-code"
    cursor = "cursor"
    vscode = "vscode"


def default_path(client: Client, platform: str = sys.platform) -> Path:
    home = Path.home()
    applications = {
        "darwin": home / "Library" / "Application Support",
        "win32": Path(os.environ.get("APPDATA") or home / "AppData" / "Roaming"),
    }.get(platform, Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config"))
    return {
        Client.claude: applications / "Claude" / "claude_desktop_config.json",
        Client.claude_code: Path(os.environ.get("CLAUDE_CONFIG_DIR") or home) / ".claude.json",
        Client.cursor: home / ".cursor" / "mcp.json",
        Client.vscode: applications / "Code" / "User" / "mcp.json",
    }[client]


def install(client: Client, path: Path, command: str | None, prompts: Path | None, url: str | None) -> None:
    path = path.expanduser().resolve()  # Write through a link, as into a folder of dotfiles.
    section = "servers" if client == Client.vscode else "mcpServers"
    try:
        raw = path.read_bytes().decode() if path.exists() else ""
        text = raw.removeprefix("\ufeff")
        jsonc.with_entry(text, section, ENTRY, {})
        earlier = jsonc.loads(text).get(section, {}).get(ENTRY)
        entry = _entry(client, earlier if isinstance(earlier, dict) else {}, command, prompts, url)
        changed = raw.removesuffix(text) + jsonc.with_entry(text, section, ENTRY, entry)
    except ValueError as error:
        raise Failure("input", f"{path} was left as it is, because it cannot be read: {error}") from None
    _write_atomically(path, changed.encode())


def _entry(
    client: Client, earlier: dict[str, Any], command: str | None, prompts: Path | None, url: str | None
) -> dict[str, Any]:
    script = shutil.which("pls", path=str(Path(sys.executable).parent))
    program, *args = [command or script] if command or script else [sys.executable, "-m", "panel_live_server"]
    args.append("mcp")
    if prompts:
        args += ["--prompts", str(prompts.expanduser().absolute())]
    entry = {name: value for name, value in earlier.items() if name not in ("type", "url", "headers")}
    if url:  # A copied URL often has the token in its query.
        args += ["--url", urlsplit(url)._replace(query="", fragment="").geturl()]
        if client != Client.claude:  # Claude Desktop cannot refer to a variable.
            reference = f"${{{TOKEN}}}" if client == Client.claude_code else f"${{env:{TOKEN}}}"
            entry["env"] = {TOKEN: reference, **entry.get("env", {})}
    kind = {"type": "stdio"} if client in (Client.vscode, Client.claude_code) else {}
    return {**kind, **entry, "command": program, "args": args}


def _write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
