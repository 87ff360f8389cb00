"""The commands that set things up."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from .. import discovery
from ..errors import Failure
from . import install as registering
from .options import Url, settings_with

commands = typer.Typer()


class ConnectorAction(StrEnum):
    make = "make"
    list = "list"
    revoke = "revoke"


@commands.command()
def install(
    target: Annotated[
        registering.Client, typer.Argument(metavar="CLIENT", help="claude, claude-code, cursor or vscode.")
    ],
    command: Annotated[str | None, typer.Option(help="The `pls` to run. Default: this one.")] = None,
    config_path: Annotated[Path | None, typer.Option(help="Default: the client's file for this user.")] = None,
    prompts: Annotated[Path | None, typer.Option(help="A JSON file that changes the instructions.")] = None,
    url: Url = None,
) -> None:
    """Register with an MCP client."""
    from ..mcp.prompts import load

    path = config_path or registering.default_path(target)
    with settings_with():
        load(str(prompts or ""))
        registering.install(target, path, command, prompts, url)
    typer.echo(f"Registered in {path}. Restart the client.")
    if url:
        where = "the entry's `env` in that file" if target == "claude" else "the client's environment"
        typer.echo(f"No token was written. Set {registering.TOKEN} in {where}.")


@commands.command()
def install_browser() -> None:
    """Get a Chromium for screenshots, unless there is one."""
    from . import browser

    with settings_with() as settings:
        typer.echo(f"Screenshots will use {browser.install(settings)}")


@commands.command()
def connector(
    action: Annotated[ConnectorAction, typer.Argument()] = ConnectorAction.make,
    name: Annotated[str, typer.Argument(help="A label for a new one, or the id to revoke.")] = "",
    url: Url = None,
) -> None:
    """Make, list or revoke a secret MCP URL, for a hosted client such as claude.ai."""
    with settings_with() as settings:
        server = discovery.require(settings, url)
        if action == "list":
            rows = server.request("GET", "api/connectors").json()["connectors"]
            typer.echo("\n".join(f"{row['id']}  {row['created_at'][:16]}  {row['name']}" for row in rows) or "None.")
        elif action == "revoke":
            if not name:
                raise Failure("input", "Give the id to revoke. `pls connector list` shows them.")
            server.request("DELETE", "api/connectors", params={"id": name})
            typer.echo("Revoked.")
        else:
            made = server.request("POST", "api/connectors", json={"name": name}).json()
            typer.echo(made["url"])
            advice = f"Whoever has this URL can run code as you. Revoke it with `pls connector revoke {made['id']}`."
            if urlsplit(made["url"]).hostname in ("localhost", "127.0.0.1", None):
                advice += "\nA hosted client cannot reach this address: start the server with EXTERNAL_URL set."
            typer.echo(advice, err=True)


@commands.command(name="import")
def import_(
    file: Annotated[Path, typer.Argument(help="A database of ours, panel-live-server's or HoloViz MCP's.")],
    db_path: Annotated[str | None, typer.Option(help="The database to add to.")] = None,
) -> None:
    """Take in another snippet database."""
    from ..snippets.importing import import_snippets

    with settings_with(db_path=db_path) as settings:
        added, present = import_snippets(file.expanduser(), settings.database)
    typer.echo(f"Added {added} snippets to {settings.database}. {present} were there already.")
