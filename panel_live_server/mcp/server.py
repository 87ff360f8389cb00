"""The FastMCP server."""

import logging
from collections.abc import Callable
from typing import Any

from fastmcp import FastMCP
from fastmcp.server.http import StarletteWithLifespan
from mcp.types import ToolAnnotations

from ..service.core import Core
from ..settings import version
from . import app, prompts
from .failures import Calls
from .tools import Tools

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# A snippet is arbitrary Python. It can write files and reach the network, whichever tool runs it.
_RUNS_CODE = ToolAnnotations(read_only_hint=False, open_world_hint=True)
# The App's tool takes no code. It passes what the user does to a snippet that they have been shown.
_PASSES_INPUT = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
ANNOTATIONS = {
    "show": _RUNS_CODE,
    "screenshot": _RUNS_CODE,
    "edit": _RUNS_CODE,
    "evaluate": _RUNS_CODE,
    "validate": _RUNS_CODE,
    "list_packages": _READS,
    "search": _READS,
    "notebooks": _READS,
}
# The App has no business with the assistant's tools, which run any code. Older hosts read the flat key.
_FOR_THE_MODEL = {"ui": {"visibility": ["model"]}}
_WITH_THE_APP = {"ui": {"visibility": ["model"], "resourceUri": app.URI}, "ui/resourceUri": app.URI}


def http_app(core: Core) -> StarletteWithLifespan:
    # FastMCP would log each refused call with its traceback, and sometimes its arguments.
    logging.getLogger("fastmcp").setLevel(logging.CRITICAL)
    sections = prompts.load(core.settings.prompts_file)
    server = FastMCP(
        prompts.SERVER_NAME,
        instructions=prompts.instructions(sections),
        version=version(),
        middleware=[Calls(core.settings.diagnostics_max_chars)],
    )
    tools = Tools(core, sections)
    for name, annotations in ANNOTATIONS.items():
        _add(server, getattr(tools, name), annotations, _WITH_THE_APP if name == "show" else _FOR_THE_MODEL)
    _add(server, app.AppTool(core).live_view, _PASSES_INPUT, {"ui": {"visibility": ["app"]}})
    server.resource(app.URI, name="Live view", mime_type=app.MIME_TYPE)(app.resource)
    # Jupyter has checked the Host, and the handler the Origin.
    return server.http_app(path="/mcp", stateless_http=True, host_origin_protection=False)


def _add(server: FastMCP, tool: Callable[..., Any], annotations: ToolAnnotations, meta: dict[str, Any]) -> None:
    description = prompts.text(f"tools/{tool.__name__}")
    server.tool(tool, description=description, annotations=annotations, meta=meta, output_schema=None)
