"""One snippet up close, over the feed or the admin's table. Each tab is loaded when it is asked for."""

import asyncio
from dataclasses import dataclass
from http import HTTPStatus

from ..errors import Failure
from . import source
from .api import Api
from .shell import Action
from .templating import render

MAX_VERSIONS = 50


@dataclass(frozen=True)
class Detail:
    api: Api

    @property
    def actions(self) -> list[Action]:
        own: list[Action] = [self.detail, self.code, self.versions, self.difference, self.shares]
        return [*own, self.api.frame, self.describe, self.rerun, self.delete, self.share, self.revoke]

    async def detail(self, id: str) -> str:
        return render("detail.html", snippet=await self.api.stored(id))

    async def code(self, id: str) -> str:
        formatted = (await self.api("GET", "snippet", id=id))["code"]
        return render("tabs/code.html", code=await asyncio.to_thread(source.coloured, formatted))

    async def versions(self, id: str) -> str:
        """The snippet and what it was made from, newest first, as far back as they still exist."""
        chain = [await self.api.stored(id)]
        while chain[-1]["parent"] and len(chain) < MAX_VERSIONS:
            try:
                chain.append(await self.api.stored(chain[-1]["parent"]))
            except Failure as failure:
                if failure.status != HTTPStatus.NOT_FOUND:
                    raise
                return render("tabs/versions.html", chain=chain, deleted=True)
        return render("tabs/versions.html", chain=chain, deleted=False)

    async def difference(self, old: str, new: str) -> str:
        """Of the code as stored: formatting could spread a small edit over many lines, or hide it."""
        before, after = await asyncio.gather(self.api.stored(old), self.api.stored(new))
        lines = await asyncio.to_thread(source.difference, before["code"], after["code"])
        return render("tabs/difference.html", lines=lines)

    async def describe(self, id: str, name: str, description: str) -> None:
        await self.api("PATCH", "snippet", {"name": name, "description": description}, id=id)

    async def rerun(self, id: str) -> None:
        await self.api("POST", "snippet/rerun", id=id)

    async def delete(self, ids: list[str]) -> None:
        for id in ids:
            try:
                await self.api("DELETE", "snippet", id=id)
            except Failure as failure:
                if failure.status != HTTPStatus.NOT_FOUND:  # Someone else was quicker.
                    raise

    async def shares(self, id: str) -> str:
        return render("tabs/shares.html", **await self.api("GET", "shares", id=id))

    async def share(self, id: str, hours: int) -> None:
        await self.api("POST", "shares", {"id": id, "hours": hours})

    async def revoke(self, share_id: str) -> None:
        await self.api("DELETE", "shares", share_id=share_id)
