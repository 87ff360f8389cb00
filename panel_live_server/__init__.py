"""Panel Live Server for Jupyter: send a Python snippet, get a live visualization at a lasting URL."""


def _jupyter_server_extension_points() -> list[dict[str, object]]:
    from .extension import PanelLiveServer

    return [{"module": "panel_live_server", "app": PanelLiveServer}]
