"""The FastMCP server."""

import importlib.metadata
import logging

from fastmcp import FastMCP
from fastmcp.server.http import StarletteWithLifespan
from mcp.types import ToolAnnotations

from ..service.core import Core
from . import prompts
from .failures import Calls
from .tools import Tools

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# A snippet is arbitrary Python. It can write files and reach the network, whichever tool runs it.
_RUNS_CODE = ToolAnnotations(read_only_hint=False, open_world_hint=True)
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


def http_app(core: Core) -> StarletteWithLifespan:
    # FastMCP would log each refused call with its traceback, and sometimes its arguments.
    logging.getLogger("fastmcp").setLevel(logging.CRITICAL)
    sections = prompts.load(core.settings.prompts_file)
    server = FastMCP(
        prompts.SERVER_NAME,
        instructions=prompts.instructions(sections),
        version=importlib.metadata.version("jupyter-panel-live-server"),
        middleware=[Calls(core.settings.diagnostics_max_chars)],
    )
    tools = Tools(core, sections)
    for name, annotations in ANNOTATIONS.items():
        description = prompts.text(f"tools/{name}")
        server.tool(getattr(tools, name), description=description, annotations=annotations, output_schema=None)
    # Jupyter has checked the Host, and the handler the Origin.
    return server.http_app(path="/mcp", stateless_http=True, host_origin_protection=False)
