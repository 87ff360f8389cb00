"""REST routes for kernels: run code and store nothing, list what is live, stop it."""

import asyncio

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..kernels import specs
from ..service import evaluate, live, requests, show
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
        self.reply({"runs": await live.survey(await self.extension.core())})

    @authenticated
    @authorized("execute")
    async def delete(self) -> None:
        live.dismiss(await self.extension.core(), self.argument("id"))
        self.reply({"id": self.argument("id"), "stopped": True})


class PackagesHandler(ApiHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        core = await self.extension.core()
        installed = await evaluate.installed_packages(core, self.get_query_argument("kernel", ""))
        selected = packages.select(installed, self.get_query_argument("filter", ""))
        self.reply({"packages": selected, "kernels": await asyncio.to_thread(specs.names)})
