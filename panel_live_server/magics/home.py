"""Find the server, and the kernelspec, that this kernel belongs to."""

import sys
from pathlib import Path

import psutil
from jupyter_client.kernelspec import KernelSpecManager

from .. import discovery
from ..client import Server
from ..errors import Failure
from ..settings import Settings


def find_server() -> tuple[Server, str]:
    """The Jupyter that started this kernel or else any of the user's, and the kernelspec to ask it for."""
    family = {parent.pid for parent in psutil.Process().parents()}
    servers = list(discovery.running(Settings.load()))
    if not servers:
        raise Failure.unavailable(
            "No server answers. Install this package where Jupyter runs and restart it, or start `pls serve`."
            " A Jupyter that has only a password needs a token too."
        )
    server, health = min(servers, key=lambda each: (each[1]["pid"] not in family, each[1]["prefix"] != sys.prefix))
    return server, "" if health["prefix"] == sys.prefix else _own_kernelspec()


def _own_kernelspec() -> str:
    for name, found in KernelSpecManager().get_all_specs().items():
        if any(Path(word).is_relative_to(sys.prefix) for word in found["spec"]["argv"]):
            return str(name)
    return ""
