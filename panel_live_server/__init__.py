"""Panel Live Server for Jupyter: send a Python snippet, get a live visualization at a lasting URL."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def _jupyter_server_extension_points() -> list[dict[str, object]]:
    from .extension import PanelLiveServer

    return [{"module": "panel_live_server", "app": PanelLiveServer}]


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "jupyter-panel-live-server"}]


def load_ipython_extension(ipython: "InteractiveShell") -> None:
    from .magics.magics import LiveMagics

    ipython.register_magics(LiveMagics)
