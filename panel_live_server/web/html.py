"""What the routes that people open have in common."""

from urllib.parse import parse_qsl, urlencode

from ..errors import Failure
from . import page
from .base import Handler


class HtmlHandler(Handler):
    """For people: its errors are pages too."""

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    def query_without(self, *names: str) -> str:
        pairs = parse_qsl(self.request.query, keep_blank_values=True)
        return urlencode([(name, value) for name, value in pairs if name not in names])

    def redirect_without_token(self, route: str) -> bool:
        """A page's scripts can read its address. By now the token has been exchanged for a cookie."""
        if "token" in self.request.query_arguments:
            self.redirect(f"{route}?{self.query_without('token')}".removesuffix("?"))
        return "token" in self.request.query_arguments

    def write_failure(self, failure: Failure) -> None:
        heading = {403: "Not allowed", 404: "Not found"}.get(failure.status, "This page cannot be shown")
        self.finish(page.notice("", heading, text=failure.message))
