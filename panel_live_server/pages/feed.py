"""`/feed`: what has been shown, as cards, newest first."""

from .api import Api
from .detail import Detail
from .listing import Listing
from .shell import Page

PAGE_SIZE = 24
"""Fills its last row at one, two, three, four and six columns."""


async def page(url: str, deputy: str, query: dict[str, str]) -> Page:
    api = Api(url, deputy)
    cards = Listing(api, "cards.html", PAGE_SIZE)
    return Page("feed.html", [*cards.actions, *Detail(api).actions], listing=await cards.listing(query), query=query)
