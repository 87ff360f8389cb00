"""All of the pages' HTML comes from here, escaped, so that a name or an error is only ever text."""

import base64
import functools
from pathlib import Path
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup

_STATIC = Path(__file__).with_name("static")


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(static=_static, import_map=_import_map, link=_link)
    return environment


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


def render(name: str, /, **context: object) -> str:
    return template(name).render(context)


@functools.cache
def _static(name: str) -> Markup:
    return Markup((_STATIC / name).read_text(encoding="utf-8"))


@functools.cache
def _import_map() -> dict[str, dict[str, str]]:
    """The modules travel in the page. That saves requests, which JupyterHub's XSRF check would refuse anyway."""
    modules = {path.stem: base64.b64encode(path.read_bytes()).decode() for path in _STATIC.glob("modules/*.js")}
    return {"imports": {f"pls/{name}": f"data:text/javascript;base64,{code}" for name, code in modules.items()}}


def _link(route: str, **query: object) -> str:
    """Relative, so that it holds behind any proxy."""
    return f"{route}?{urlencode({name: value for name, value in query.items() if value})}".removesuffix("?")
