"""Finish the HTML that a kernel wrote, and write the pages that stand in for it."""

import base64
import functools
import json
import secrets
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

import jinja2

from ..snippets import markup, offline

SANDBOX = (
    "sandbox allow-scripts allow-forms allow-downloads allow-modals allow-popups"
    " allow-popups-to-escape-sandbox allow-pointer-lock"
)
"""Without `allow-same-origin`, a script hidden in someone's data cannot use the Jupyter login."""

RELAY = "pls-relay"
OWN_ARGUMENTS = ("id", "slug", "key", "token", RELAY)
"""The query arguments that are ours. A snippet never sees them."""

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)


@functools.cache
def _script(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text(encoding="utf-8")


def live(
    page: str, title: str, snippet_id: str, run_id: str, key: str, reconnect: bool = True, shares_kernel: bool = False
) -> str:
    socket = "view/ws?" + urlencode({"id": snippet_id, "run": run_id, "key": key})
    if not shares_kernel:
        # The socket's handler supplies the real one. BokehJS wants a token that names a session it has not met.
        stand_in = base64.urlsafe_b64encode(json.dumps({"session_id": secrets.token_hex(8)}).encode()).decode()
        page = markup.with_source(page, "token", stand_in.rstrip("="))
    config = {"socket": socket, "own": OWN_ARGUMENTS, "reconnect": reconnect}
    return markup.with_head(markup.with_title(page, title), markup.script(_script("page.js"), config))


def relay(title: str, inner: str) -> str:
    return _TEMPLATES.get_template("relay.html").render(title=title, page=inner)


def relayed(page: str, folders: Mapping[str, str]) -> str:
    """A live page that makes no request of its own."""
    html, inlined = offline.with_files_inside(page, folders)
    return markup.with_head(html, markup.script(_script("relay.js"), {"inlined": sorted(inlined)}))


def notice(title: str, heading: str, **details: object) -> str:
    return _TEMPLATES.get_template("notice.html").render(title=title, heading=heading, **details)
