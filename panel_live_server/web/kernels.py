"""REST routes for kernels: run code and store nothing, list what is live, stop it."""

import asyncio
import time

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..errors import Failure
from ..kernels import memory, specs
from ..service import evaluate, pages, requests, show
from ..snippets import packages
from .base import ApiHandler


class EvaluateHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        core = await self.extension.core()
        done = await self.unless_abandoned(evaluate.evaluate(core, self.body(requests.Evaluate), self.cwd))
        error, traceback = (done.failure.summary, done.failure.message) if done.failure else ("", "")
        self.reply({"stdout": done.stdout, "result": done.result, "error": error, "traceback": traceback})


class ValidateHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        core = await self.extension.core()
        tried = await self.unless_abandoned(show.validate(core, self.body(requests.Code), self.cwd))
        self.reply({"valid": True, "method": tried.method, "execution_time": tried.execution_time})


class RunsHandler(ApiHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        core = await self.extension.core()
        runs = [run for run in core.runs.by_id.values() if run.snippet_id != pages.ID]
        listed = []
        for run in runs:
            snippet = await core.store.get(run.snippet_id)
            listed.append(
                {
                    "id": run.id,
                    "snippet_id": run.snippet_id,
                    "name": snippet.name if snippet else "",
                    "draft": snippet is None or snippet.draft,
                    "pid": run.kernel.pid,
                    "viewers": run.viewers,
                    "idle_seconds": 0 if run.holds else round(time.monotonic() - run.last_used),
                    "memory_bytes": await asyncio.to_thread(memory.private_bytes, run.kernel.pid),
                }
            )
        self.reply({"runs": listed})

    @authenticated
    @authorized("execute")
    async def delete(self) -> None:
        runs = (await self.extension.core()).runs
        if (run := runs.by_id.get(self.argument("id"))) is None:
            raise Failure.not_found("That kernel has already stopped.")
        run.dismissed = True
        runs.stop(run)
        self.reply({"id": run.id, "stopped": True})


class PackagesHandler(ApiHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        core = await self.extension.core()
        installed = await evaluate.installed_packages(core, self.get_query_argument("kernel", ""))
        selected = packages.select(installed, self.get_query_argument("filter", ""))
        self.reply({"packages": selected, "kernels": await asyncio.to_thread(specs.names)})
