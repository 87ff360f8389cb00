"""Prove that a document can be sent to a browser, and write the HTML that will fetch it."""

import re
from pathlib import Path
from typing import Any

from bokeh.core.json_encoder import serialize_json
from bokeh.document import Document
from bokeh.document.events import MessageSentEvent
from bokeh.server.session import ServerSession
from panel.io.resources import Resources
from panel.io.server import server_html_page_for_session

_SCRIPT = Path(__file__).with_name("page.js").read_text("utf-8")
_OUTSIDE_STYLESHEET = re.compile(r"""<link (?=[^>]*rel=.stylesheet)(?=[^>]*href=.(?:https?:)?//)(?![^>]*media=)""")


def serialize(document: Document) -> None:
    """Raise now what would be raised when the first viewer connects, and spare that viewer the same work."""
    encoded = [document.to_json()]
    serialize_json(encoded[0].content)

    def to_json(**options: Any) -> Any:
        vars(document).pop("to_json")
        return encoded.pop() if encoded and options.get("deferred", True) else document.to_json(**options)

    # Not `on_change`, which never hears of a change that Panel held and then dropped for want of a viewer.
    announce = document.callbacks.trigger_on_change

    def changed(event: Any) -> None:
        encoded.clear()
        announce(event)

    vars(document.callbacks)["trigger_on_change"] = changed
    vars(document)["to_json"] = to_json


def tell_viewers(document: Document, error: str) -> None:
    """`web/static/page.js` shows it."""

    def send() -> None:
        document.callbacks.trigger_on_change(MessageSentEvent(document, "pls_error", error))

    document.add_next_tick_callback(send)


def resources() -> Resources:
    return Resources(mode="server", root_url="/", path_versioner=None, log_level="warn")


def html(session: ServerSession) -> str:
    document = session.document
    # The page reconnects by itself, also to a kernel that has been started again.
    document.config.update(reconnect_session=False, notifications=None, notify_connection_status=False)
    markup = server_html_page_for_session(
        session,
        resources=resources(),
        title=document.title,
        template=document.template,
        template_variables=document.template_variables,
    )
    return without_blocking_styles(markup).replace("</head>", f"<script>{_SCRIPT}</script></head>", 1)


def without_blocking_styles(markup: str) -> str:
    """A browser draws nothing until each stylesheet for the screen has come, and a firewall may hold a font's."""
    return _OUTSIDE_STYLESHEET.sub("""<link media="print" onload="this.media='all'" """, markup)
