"""The reference pages name everything that the code has."""

from pathlib import Path

import pytest
import typer.main

from panel_live_server.cli.main import app
from panel_live_server.settings import Settings

from .web.test_access import TABLE

DOCS = Path(__file__).parents[1] / "docs"


def commands(group, path="pls"):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{path} {name}") if hasattr(command, "commands") else [(f"{path} {name}", command)]
        )


def row(page, start):
    return next((line for line in (DOCS / page).read_text().splitlines() if line.startswith(f"| `{start}")), "")


def test_settings():
    assert [
        name
        for name in Settings.class_own_traits(config=True)
        if f"`{name.upper()}`" not in (DOCS / "settings.md").read_text()
    ] == []


def test_routes():
    assert [
        f"{verb} {path}" for verb, path, _ in TABLE if path.startswith("api/") and not row("rest.md", f"{verb} {path}")
    ] == []


@pytest.mark.parametrize(
    ("name", "command"),
    list(commands(typer.main.get_command(app))),
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_commands(name, command):
    line = row("cli.md", f"{name} ") or row("cli.md", f"{name}`")
    options = [option for each in command.params if not getattr(each, "hidden", False) for option in each.opts]
    assert line
    assert [option for option in options if option.startswith("-") and option not in line] == []


async def test_tools(mcp):
    for tool in await mcp.list_tools():
        if "model" in (tool.meta or {}).get("ui", {}).get("visibility", ["model"]):
            line = row("tools.md", f"{tool.name}`")
            assert line, tool.name
            assert [name for name in tool.input_schema.get("properties", {}) if f"`{name}`" not in line] == []
