"""The feed."""

import panel as pn

from ..client import Server


async def page(url: str, deputy: str, query: dict[str, str]) -> pn.viewable.Viewable:
    listed = (await Server(url, "", deputy).arequest("GET", "api/snippets")).json()
    return pn.Column(*(pn.pane.Str(each["name"]) for each in listed["snippets"]), pn.pane.Str("end"))
