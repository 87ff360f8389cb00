"""One page of snippets at a time, so that a large library costs no more than a small one."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import Failure
from .api import Api
from .shell import Action
from .templating import render


@dataclass(frozen=True)
class Listing:
    api: Api
    template: str
    size: int

    @property
    def actions(self) -> list[Action]:
        return [self.listing, self.changes]

    async def listing(self, query: Mapping[str, str]) -> str:
        """The HTML for the `q`, `sort` and `page` of an address. A failure takes the list's place."""
        q, sort, page = query.get("q", "").strip(), query.get("sort", ""), _page_number(query.get("page", ""))
        try:
            # One more than fits tells whether another page follows.
            found = await self.api("GET", "snippets", q=q, sort=sort, limit=self.size + 1, offset=page * self.size)
        except Failure as failure:
            return render("problem.html", message=failure.message)
        snippets = found["snippets"]
        more = len(snippets) > self.size
        return render(self.template, snippets=snippets[: self.size], q=q, sort=sort, page=page + 1, more=more)

    async def changes(self, since: str) -> str:
        """The library's version, as soon as it is another than `since`, or after a while."""
        return str((await self.api("GET", "changes", since=since))["version"])


def _page_number(text: str) -> int:
    """From zero. People edit addresses, so anything else means the first page."""
    try:
        return max(0, int(text) - 1)
    except ValueError:
        return 0
