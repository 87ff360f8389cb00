"""Around every tool: progress while it runs, and a failure as a result that the assistant can act on."""

import asyncio
import itertools
import json

import pydantic
from fastmcp import Context
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import ToolResult
from mcp.types import CallToolRequestParams

from ..errors import Failure, RunFailure
from ..screenshots import report
from ..service import requests

PROGRESS_INTERVAL = 1.0
RECOVERY = {
    "input": "Correct the arguments and call show again.",
    "security": "Do it without that import or call, then call show again.",
    "packages": "Use an installed library instead, then call show again.",
    "timeout": "Make the code do less, then call show again.",
    "promotion": "Do as the message says.",
    "server": "The code is not at fault. Tell the user if a second try fails too.",
}


class Calls(Middleware):
    def __init__(self, max_chars: int) -> None:
        self._max_chars = max_chars

    async def on_call_tool(
        self,
        context: MiddlewareContext[CallToolRequestParams],
        call_next: CallNext[CallToolRequestParams, ToolResult],
    ) -> ToolResult:
        assert context.fastmcp_context is not None
        given = context.message.arguments or {}
        context.message.arguments = {name: value for name, value in given.items() if value is not None}
        progress = asyncio.create_task(_report_progress(context.fastmcp_context))
        try:
            return await call_next(context)
        except Exception as error:
            if (failure := _failure_behind(error)) is None:
                raise
            return self._as_result(context.message.name, failure)
        finally:
            progress.cancel()

    def _as_result(self, tool: str, failure: Failure) -> ToolResult:
        message = report.truncate(str(failure), self._max_chars)
        if tool == "show":  # Not an MCP error, which a host would put in front of the user.
            recovery = RECOVERY.get(failure.layer, "Fix the code and call show again. The user has seen nothing.")
            answer = {
                "status": "retrying",
                "layer": failure.layer,
                "error_message": message,
                "recovery": recovery,
            }
            return ToolResult(json.dumps(answer, ensure_ascii=False))
        lines = [message]
        if isinstance(failure, RunFailure) and failure.output.strip():
            lines.append(f"Output:\n{report.truncate(report.collapse(failure.output), self._max_chars // 2)}")
        if failure.draft_id:
            lines.append(f"draft_id: {failure.draft_id}")
        return ToolResult("\n".join(lines), is_error=True)


def _failure_behind(error: BaseException | None) -> Failure | None:
    """FastMCP wraps what a tool raises, and what its arguments' validation does."""
    if error is None or isinstance(error, Failure):
        return error
    if isinstance(error, pydantic.ValidationError):
        return requests.invalid(error)
    return _failure_behind(error.__cause__)


async def _report_progress(context: Context) -> None:
    for beat in itertools.count(1):
        await asyncio.sleep(PROGRESS_INTERVAL)
        await context.report_progress(beat, message=f"Working, {beat * PROGRESS_INTERVAL:g} s so far")
