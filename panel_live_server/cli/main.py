"""The commands. Each imports what it needs when it runs, so that `pls mcp` answers at once."""

import gc
import importlib.metadata
import logging
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .. import discovery, private
from ..settings import version
from . import setup
from .options import Url, Verbose, settings_with

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
listing = typer.Typer(no_args_is_help=True, help="List what is installed.")
app.add_typer(listing, name="list")
app.add_typer(setup.commands)


class Transport(StrEnum):
    stdio = "stdio"
    http = "http"
    sse = "sse"


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"jupyter-panel-live-server {version()}")
        raise typer.Exit


@app.callback()
def main(
    asked_for_version: Annotated[
        bool,
        typer.Option("--version", "-V", callback=_print_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    """Panel Live Server: send a Python snippet, get a live visualization at a lasting URL."""


@app.command()
def serve(
    port: Annotated[int | None, typer.Option("--port", "-p", help="Default: 5077, or the next free.")] = None,
    host: Annotated[str | None, typer.Option("--host", "-H", help="Default: localhost.")] = None,
    db_path: Annotated[str | None, typer.Option(help="The snippet database.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Open a browser.")] = False,
    verbose: Verbose = False,
    until_unused: Annotated[bool, typer.Option("--until-unused", hidden=True)] = False,
) -> None:
    """Run a server of its own, without the rest of Jupyter."""
    from ..kernels import head_start, specs
    from ..runtime import imports

    def announce(url: str) -> None:
        if not until_unused:  # That output goes to a log, where the token must not.
            typer.echo(f"Panel Live Server is running. Log in at:\n\n    {url}\n")
        if show:
            typer.launch(url)

    with settings_with(port=port, host=host, db_path=db_path) as settings:
        token, template = settings.token or private.secret(settings.folder / "token"), None
        if settings.fork_kernels and settings.spare_kernels and sys.platform == "linux":
            env = specs.environment({}, [token])
            template = head_start.TemplateProcess.start(sys.executable, env, head_start.private_folder())
        imports.put_off_iri_grammar()
        gc.set_threshold(20_000)  # Collecting after every 700 objects slows the imports.
        from .. import standalone

        standalone.serve(settings, token, template, verbose, until_unused, announce)


@app.command()
def mcp(
    transport: Annotated[Transport | None, typer.Option("--transport", "-t", help="Default: stdio.")] = None,
    host: Annotated[str | None, typer.Option(help="For http and sse. Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option("--port", "-p", help="For http and sse. Default: 8001.")] = None,
    url: Url = None,
    prompts: Annotated[str | None, typer.Option(help="A JSON file that changes the instructions.")] = None,
    verbose: Verbose = False,
) -> None:
    """Serve MCP to a local client. It finds a running server, or starts one."""
    import asyncio

    from ..mcp.prompts import load
    from . import stdio
    from .supervisor import Supervisor

    logging.basicConfig(format="pls: %(message)s", level=logging.INFO if verbose else logging.WARNING)
    chosen = transport and transport.value
    with settings_with(transport=chosen, mcp_host=host, mcp_port=port, prompts_file=prompts) as settings:
        supervisor, sections = Supervisor(settings, url), load(settings.prompts_file)
        if settings.transport == "stdio":
            asyncio.run(stdio.serve(supervisor, sections))
        else:
            from . import network

            asyncio.run(network.serve(supervisor, sections, settings))


@app.command()
def show(
    file: Annotated[Path, typer.Argument(help="A Python file, or - for standard input.")] = Path("-"),
    name: Annotated[str | None, typer.Option(help="Default: the file's name.")] = None,
    description: Annotated[str, typer.Option(help="Shown with the name, and searched.")] = "",
    method: Annotated[str, typer.Option(help="inline or server. Default: inferred.")] = "",
    kernel: Annotated[str, typer.Option(help="Another kernelspec.")] = "",
    url: Url = None,
) -> None:
    """Show a file, and print its link."""
    from .files import read_code

    with settings_with() as settings:
        piped = str(file) == "-"
        code = read_code(sys.stdin.buffer.read() if piped else file.read_bytes())
        name = name or ("" if piped else file.stem)
        body = {"code": code, "name": name, "description": description, "method": method, "kernel": kernel}
        shown = discovery.require(settings, url).request("POST", "api/snippet", json=body).json()
    typer.echo(shown["url"])
    if "error_message" in shown:
        typer.echo(shown["error_message"], err=True)
        raise typer.Exit(1)


@app.command()
def status(url: Url = None) -> None:
    """Say what runs and where, and what is missing. Exits with 1 when no server is up."""
    from .status import report

    with settings_with() as settings:
        lines, up = report(settings, url)
    typer.echo("\n".join(lines))
    raise typer.Exit(0 if up else 1)


@listing.command()
def packages(filter: Annotated[str, typer.Argument(help="Part of a name.")] = "") -> None:
    """List the packages of this Python environment."""
    from ..snippets.packages import select

    installed = {dist.name: dist.version for dist in importlib.metadata.distributions() if dist.name}
    selected = select(installed, filter or "all")
    width = max(map(len, selected), default=0)
    typer.echo("\n".join(f"{name:{width}}  {release}" for name, release in selected.items()) or "No package matches.")
