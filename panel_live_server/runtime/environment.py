"""What this kernel's Python environment holds."""

import hashlib
import importlib.metadata
import importlib.util
import site
import sys
from collections.abc import Iterable
from pathlib import Path

import bokeh
import panel
from bokeh.embed.bundle import extension_dirs
from bokeh.settings import settings


def identity() -> str:
    """Names the environment in its assets' URLs. It changes with any install, so they can be cached."""
    installed = sorted(str(path) for folder in site_folders() for path in Path(folder).glob("*.dist-info"))
    facts = [sys.prefix, bokeh.__version__, panel.__version__, *installed]
    return hashlib.sha256("\n".join(facts).encode()).hexdigest()[:16]


def site_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


def asset_folders() -> dict[str, str]:
    """Where the files under each URL prefix lie. Importing a library can add to these."""
    folders = {f"static/extensions/{name}/": str(path) for name, path in extension_dirs.items()}
    return {**folders, "static/": str(settings.bokehjs_path())}


def packages() -> dict[str, str]:
    return {dist.name: dist.version for dist in importlib.metadata.distributions() if dist.name}


def missing(modules: Iterable[str]) -> list[str]:
    return [name for name in modules if name not in sys.modules and importlib.util.find_spec(name) is None]
