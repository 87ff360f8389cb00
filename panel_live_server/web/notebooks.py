"""REST routes for notebook data."""

from dataclasses import asdict

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..service import notebooks, requests
from .base import ApiHandler


class NotebooksHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def get(self) -> None:
        self.reply({"notebooks": await notebooks.survey(await self.extension.core())})


class ValuesHandler(ApiHandler):
    @authenticated
    @authorized("execute")
    async def post(self) -> None:
        self.reply(asdict(await notebooks.order(await self.extension.core(), self.body(requests.Code).code)))
