"""Let several viewers share one session on Bokeh 3.9, as 3.10 does by itself."""

from typing import Any

from bokeh.server.connection import ServerConnection


def send_every_viewer_the_same_patch() -> None:
    """Bokeh 3.9 writes a patch once for each viewer, and describes a new model only in the first of them."""

    def send_patch_document(connection: Any, event: Any) -> Any:
        if "written" not in vars(event):
            event.written = connection.protocol.create("PATCH-DOC", [event])
        return connection._socket.send_message(event.written)

    if hasattr(ServerConnection, "send_patch_document"):
        setattr(ServerConnection, "send_patch_document", send_patch_document)  # noqa: B010
