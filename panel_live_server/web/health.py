"""Whether the server is up, and who depends on it."""

import asyncio
import os
import sys
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import allow_unauthenticated, authorized
from tornado.web import authenticated

from ..errors import Failure
from ..settings import version
from .base import ApiHandler

HEARTBEAT = 20


class HealthHandler(ApiHandler):
    counts_as_activity = False

    def refuse_foreign_origin(self) -> None:
        if self.current_user:
            super().refuse_foreign_origin()

    @allow_unauthenticated
    async def get(self) -> None:
        user = self.current_user
        if user and await ensure_async(self.authorizer.is_authorized(self, user, "read", self.auth_resource)):
            self.reply({"status": "healthy", **await self._details()})
        else:
            self.set_header("Access-Control-Allow-Origin", "*")  # A page that lost its connection asks here.
            self.reply({"status": "healthy"})

    async def _details(self) -> dict[str, Any]:
        extension = self.extension
        facts = {
            "version": version(),
            "interpreter": sys.executable,
            "prefix": sys.prefix,
            "pid": os.getpid(),
            "database": str(extension.database),
            "clients": extension.clients,
        }
        core = extension.core_if_started
        if core is None:  # Asking must not be what makes an unused server warm up.
            return {**facts, "kernels": {"live": 0, "spare": 0}, "browser": "stopped"}
        try:
            await core.store.get("")
        except Failure as failure:
            facts["database_error"] = failure.message
        kernels = {"live": len(core.runs.by_id), "spare": core.pool.spares}
        return {**facts, "kernels": kernels, "browser": core.camera.state}


class LeaseHandler(ApiHandler):
    """An endless response that `pls mcp` holds. Each side learns at once when the other has gone."""

    counts_as_activity = False

    @authenticated
    @authorized("execute")
    async def get(self) -> None:
        self.set_header("Content-Type", "text/event-stream")
        self.set_header("X-Accel-Buffering", "no")
        with self.extension.client():
            await self.unless_abandoned(self._hold())

    async def _hold(self) -> None:
        self.write(":\n\n")
        self.flush()
        (await self.extension.core()).expect_assistant()
        while True:
            await asyncio.sleep(HEARTBEAT)
            self.write(":\n\n")
            self.flush()
