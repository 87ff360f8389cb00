"""The build hook for the JupyterLab extension and the MCP App, each of which has sources of its own."""

from typing import Any

from hatch_jupyter_builder import is_stale, npm_builder

SOURCES = {"panel_live_server/labextension": "labextension", "panel_live_server/mcp/static": "mcpapp"}


def build(target_name: str, version: str, **options: Any) -> None:
    if any(is_stale(output, source) for output, source in SOURCES.items()):
        npm_builder(target_name, version, **options)
