"""The document as it stands, for a page that has no server behind it."""

from typing import Any

import panel as pn
from bokeh.core.json_encoder import serialize_json
from bokeh.events import DocumentReady
from bokeh.server.session import ServerSession
from panel.io.state import set_curdoc

from . import components
from .activity import Activity


async def take(session: ServerSession) -> dict[str, Any]:
    document = session.document

    async def load() -> None:
        with set_curdoc(document):
            if not pn.state.loaded:  # What the first viewer would set off: `onload` and `defer_load`.
                document.callbacks.trigger_event(DocumentReady())

    async def serialize() -> str:
        encoded = document.to_json(deferred=False)
        return serialize_json(getattr(encoded, "content", encoded))

    await session.with_document_locked(load)
    activity = await Activity(session).rest()
    text = await session.with_document_locked(serialize)
    return {"document": text, "needs_python": activity["periodic"] or components.need_python()}
