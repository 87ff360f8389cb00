"""What the commands have in common."""

import contextlib
from collections.abc import Iterator
from typing import Annotated

import typer
from traitlets import TraitError

from ..errors import Failure
from ..settings import Settings

Url = Annotated[str | None, typer.Option(help="Use the server at this URL, with PANEL_LIVE_SERVER_TOKEN.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Log more.")]


@contextlib.contextmanager
def settings_with(**given: object) -> Iterator[Settings]:
    """The settings, with those given as options on top. A failure inside ends the command with its message."""
    try:
        settings = Settings.load()
        for name, value in given.items():
            if value is not None:
                setattr(settings, name, value)
        yield settings
    except (Failure, TraitError, OSError) as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
