"""The REST route for screenshots."""

import asyncio
import base64
import itertools
import json

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..screenshots import images, report
from ..service import requests, screenshot
from .base import ApiHandler

MAX_HEADER_JSON = 6000
"""Proxies and clients refuse long headers, so each report is cut to this before base64."""


class ScreenshotHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def get(self) -> None:
        given = {name: self.get_query_argument(name, "") or None for name in ("width", "height", "full_page")}
        do = self.decode(self.get_query_argument("do", "") or "[]", "`do`")
        await self._take(requests.parse(requests.Screenshot, {**given, "do": do, "snippet_id": self.argument("id")}))

    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        await self._take(self.body(requests.Screenshot))

    async def _take(self, request: requests.Screenshot) -> None:
        core = await self.extension.core()
        shot = await self.unless_abandoned(screenshot.screenshot(core, request, self.cwd))
        capture, limit = shot.capture, min(core.settings.diagnostics_max_chars, MAX_HEADER_JSON)
        sizes = itertools.accumulate(len(json.dumps(control)) for control in capture.controls)
        controls = capture.controls[: sum(size <= MAX_HEADER_JSON for size in sizes)]
        tiles = {"total_tiles": capture.total_tiles, "captured_tiles": len(capture.images)}
        console = report.console(capture, limit // 2)
        self._set_json("X-PLS-Capture", {"controls": controls, **tiles, "notes": capture.notes})
        self._set_json("X-PLS-Diagnostics", {"python": report.python(capture, limit), "console": console})
        if shot.snippet.draft:
            self.set_header("X-PLS-Draft-Id", shot.snippet.id)
        if len(capture.images) == 1:
            self.set_header("Content-Type", "image/png")
            self.finish(await asyncio.to_thread(images.trim, capture.images[0]) if request.trim else capture.images[0])
            return
        labelled = [
            {"label": f"screen {number} of {capture.total_tiles}", "png": base64.b64encode(png).decode()}
            for number, png in enumerate(capture.images, 1)
        ]
        self.reply({"images": labelled})

    def _set_json(self, header: str, value: object) -> None:
        self.set_header(header, base64.b64encode(json.dumps(value, ensure_ascii=False).encode(errors="replace")))
