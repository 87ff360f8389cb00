"""Which interpreter a kernel runs, and what it may know of the server's environment."""

import os
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from ..errors import Failure
from ..settings import ENV_PREFIX

if TYPE_CHECKING:  # `environment` is needed before there is time to import this.
    from jupyter_client.kernelspec import KernelSpec

BOOT_FILE = Path(__file__).parents[1] / "runtime" / "boot.py"

_LAUNCHER = ["-m", "ipykernel_launcher", "-f", "{connection_file}"]
_OWN_PYTHON = {"python", "python3", f"python3.{sys.version_info.minor}"}
_CREDENTIALS = (ENV_PREFIX, "JUPYTER_TOKEN", "JUPYTERHUB_API_TOKEN", "JPY_API_TOKEN", "JPY_COOKIE_SECRET")
_SHORTEST_DISTINCT_SECRET = 12


def find(name: str) -> "KernelSpec":
    """The kernelspec of that name, or for no name the server's own interpreter."""
    from jupyter_client.kernelspec import KernelSpec, KernelSpecManager, NoSuchKernel

    if not name:
        return KernelSpec(argv=[sys.executable, *_LAUNCHER], language="python")
    try:
        spec = KernelSpecManager().get_kernel_spec(name)
    except NoSuchKernel:
        known = ", ".join(names()) or "none"
        raise Failure("input", f"There is no kernel named {name[:100]!r}. Python kernels: {known}.") from None
    if spec.language.lower() != "python":
        raise Failure("input", f"The kernel {name!r} runs {spec.language}, not Python.")
    if spec.argv[0] in _OWN_PYTHON:
        spec.argv = [sys.executable, *spec.argv[1:]]
    return spec


def names() -> list[str]:
    from jupyter_client.kernelspec import KernelSpecManager

    specs = KernelSpecManager().get_all_specs()
    return sorted(name for name, each in specs.items() if each["spec"]["language"].lower() == "python")


def command(spec: "KernelSpec") -> tuple[str, ...]:
    """What tells two kernelspecs apart. Those that agree share their spares."""
    argv = [word for word in spec.argv if not word.startswith("-Xfrozen_modules")]
    return (*argv, *(f"{name}={value}" for name, value in sorted(spec.env.items())))


def can_fork(spec: "KernelSpec") -> bool:
    """Only a plain ipykernel can be replaced by a template: a wrapper may do anything."""
    plain = list(command(spec)[1 : len(_LAUNCHER) + 1]) == _LAUNCHER and spec.argv[-1] == _LAUNCHER[-1]
    return sys.platform == "linux" and plain and "kernel_provisioner" not in spec.metadata


def environment(spec_env: Mapping[str, str], secrets: Collection[str]) -> dict[str, str]:
    def reveals(value: str) -> bool:
        return any(
            secret in value if len(secret) >= _SHORTEST_DISTINCT_SECRET else secret == value for secret in secrets
        )

    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(_CREDENTIALS) and not reveals(value)
    }
    own = {name: Template(value).safe_substitute(inherited) for name, value in spec_env.items()}
    return {**inherited, **own, "BOKEH_RESOURCES": "server", "MPLBACKEND": "agg"}
