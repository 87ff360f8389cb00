"""`/admin`: every snippet in a table, and the kernels that run."""

import asyncio
from dataclasses import dataclass

from ..errors import Failure
from .api import Api
from .detail import Detail
from .listing import Listing
from .shell import Page
from .templating import render

PAGE_SIZE = 50


@dataclass(frozen=True)
class Kernels:
    api: Api

    async def kernels(self) -> str:
        try:
            return render("kernels.html", **await self.api("GET", "runs"))
        except Failure as failure:
            return render("problem.html", message=failure.message)

    async def stop(self, id: str) -> None:
        await self.api("DELETE", "runs", id=id)


async def page(url: str, deputy: str, query: dict[str, str]) -> Page:
    api = Api(url, deputy)
    table, running = Listing(api, "table.html", PAGE_SIZE), Kernels(api)
    listing, kernels = await asyncio.gather(table.listing(query), running.kernels())
    actions = [*table.actions, *Detail(api).actions, running.kernels, running.stop]
    return Page("admin.html", actions, listing=listing, kernels=kernels, query=query)
