"""The tools. Each translates its arguments for the service, and the answer into a few lines of text."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from fastmcp.server.dependencies import get_http_request
from fastmcp.tools import ToolResult
from fastmcp.utilities.types import Image

from ..kernels import specs
from ..screenshots import report
from ..service import edit, evaluate, library, notebooks, requests, screenshot, show
from ..service.core import Core
from ..snippets import packages
from . import prompts

SEARCH_RESULTS = 15
SUMMARY_CHARS = 120
MAX_VARIABLES = 100


class Tools:
    def __init__(self, core: Core, sections: Mapping[str, str]) -> None:
        self._core = core
        self._sections = sections

    @property
    def _cwd(self) -> str:
        return str(get_http_request().state.cwd)

    async def show(
        self,
        code: str = "",
        draft_id: str = "",
        name: str = "",
        description: str = "",
        method: str = "",
        zoom: int = 75,
        kernel: str = "",
        notebook: str = "",
    ) -> ToolResult:
        request = requests.Show(
            code=code,
            draft_id=draft_id,
            name=name,
            description=description,
            method=method,
            kernel=kernel,
            notebook=notebook,
        )
        shown = await show.show(self._core, request, self._cwd)
        answer = {
            "status": "success",
            "id": shown.id,
            "url": get_http_request().state.link(shown.id),
            "name": shown.name,
            "description": shown.description,
            "method": shown.method,
            "zoom": min((25, 50, 75, 100), key=lambda level: abs(level - zoom)),
        }
        return ToolResult(json.dumps(answer, ensure_ascii=False))

    async def screenshot(
        self,
        code: str = "",
        draft_id: str = "",
        snippet_id: str = "",
        name: str = "",
        method: str = "",
        width: int | None = None,
        height: int | None = None,
        full_page: bool = False,
        do: list[Any] | None = None,
        kernel: str = "",
        notebook: str = "",
    ) -> ToolResult:
        request = requests.Screenshot(
            code=code,
            draft_id=draft_id,
            snippet_id=snippet_id,
            name=name,
            method=method,
            kernel=kernel,
            notebook=notebook,
            width=width,
            height=height,
            full_page=full_page,
            do=do or [],
        )
        shot = await screenshot.screenshot(self._core, request, self._cwd)
        own_advice = get_http_request().headers.get(prompts.HEADER)
        lines = [
            report.describe(shot.capture, self._core.settings.diagnostics_max_chars),
            self._sections["screenshot"] if own_advice is None else unquote(own_advice),
            f"draft_id: {shot.snippet.id}" if shot.snippet.draft else "",
        ]
        pictures = [Image(data=png, format="png").to_image_content() for png in shot.capture.images]
        return ToolResult([*pictures, "\n".join(filter(None, lines))])

    async def edit(self, snippet_id: str, old_str: str, new_str: str = "") -> ToolResult:
        edited = await edit.edit(self._core, requests.Edit(snippet_id=snippet_id, old_str=old_str, new_str=new_str))
        how = "Forked to a new draft; the user's page is unchanged" if edited.forked else "Edited in place"
        return ToolResult(f"{how}. It runs, and has {len(edited.draft.code)} characters.\ndraft_id: {edited.draft.id}")

    async def evaluate(self, code: str, snippet_id: str = "", kernel: str = "", notebook: str = "") -> ToolResult:
        request = requests.Evaluate(code=code, snippet_id=snippet_id, kernel=kernel, notebook=notebook)
        done = await evaluate.evaluate(self._core, request, self._cwd)
        limit = self._core.settings.diagnostics_max_chars
        ending = str(done.failure) if done.failure else done.result and f"=> {done.result}"
        parts = (report.truncate(part, limit) for part in (done.stdout.rstrip("\n"), ending) if part)
        return ToolResult("\n".join(parts) or "(No output, and no value.)")

    async def validate(self, code: str, method: str = "", kernel: str = "") -> ToolResult:
        tried = await show.validate(self._core, requests.Code(code=code, method=method, kernel=kernel), self._cwd)
        return ToolResult(f"Valid. It ran as {tried.method} in {tried.execution_time:.2f} s, and its page builds.")

    async def list_packages(self, filter: str = "", kernel: str = "") -> ToolResult:
        selected = packages.select(await evaluate.installed_packages(self._core, kernel), filter)
        listed = "\n".join(f"{name} {version}" for name, version in selected.items())
        kernels = ", ".join(await asyncio.to_thread(specs.names))
        return ToolResult(f"{listed or 'No installed package matches.'}\nKernels: {kernels}")

    async def notebooks(self) -> ToolResult:
        lines = []
        for notebook in await notebooks.survey(self._core):
            lines.append(f"{notebook['path']} (kernel {notebook['kernel']}) {notebook.get('problem', '')}".rstrip())
            for each in notebook["variables"][:MAX_VARIABLES]:
                shape = f" {tuple(each['shape'])}" if "shape" in each else ""
                columns = f", columns: {', '.join(each['columns'])}" if "columns" in each else ""
                lines.append(f"- {each['name']}: {each['type']}{shape}{columns}")
            if (more := len(notebook["variables"]) - MAX_VARIABLES) > 0:
                lines.append(f"- and {more} more")
        return ToolResult("\n".join(lines) or "No notebook is running in this Jupyter.")

    async def search(self, query: str = "", snippet_id: str = "") -> ToolResult:
        if snippet_id:
            return ToolResult((await self._core.snippet(snippet_id)).code)
        found = await library.search(self._core, requests.Search(query=query, limit=SEARCH_RESULTS))
        rows = [
            {
                "id": each.id,
                "name": each.name[:SUMMARY_CHARS],
                "description": each.description[:SUMMARY_CHARS],
                "status": each.status,
                "created_at": each.created_at[:16],
                "url": get_http_request().state.link(each.id),
            }
            for each in found
        ]
        return ToolResult(json.dumps(rows, ensure_ascii=False))
