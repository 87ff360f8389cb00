"""The one kind of error that reaches callers. Each door translates it for its own clients."""

import re
from http import HTTPStatus
from typing import Any, Literal

Layer = Literal[
    "input",
    "syntax",
    "names",
    "security",
    "packages",
    "extensions",
    "runtime",
    "timeout",
    "servable",
    "render",
    "promotion",
    "edit",
    "notebook",
    "steps",
    "browser",
    "server",
]


class Failure(Exception):
    """A call could not be carried out. The message names the cause and is fit to show as it is."""

    def __init__(
        self,
        layer: Layer,
        message: str,
        *,
        kind: str | None = None,
        status: int = HTTPStatus.BAD_REQUEST,
    ) -> None:
        super().__init__(f"[{layer}] {message}")
        self.layer = layer
        self.message = message
        self.kind = kind or _KINDS.get(layer, f"{layer.title()}Error")
        self.status = status
        self.draft_id: str | None = None
        """A draft that the call left behind, so that its code need not be sent again."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.layer, self.message), vars(self)

    @classmethod
    def not_found(cls, message: str) -> "Failure":
        return cls("input", message, kind="NotFound", status=HTTPStatus.NOT_FOUND)

    @classmethod
    def unavailable(cls, message: str) -> "Failure":
        return cls("server", message, kind="Unavailable", status=HTTPStatus.SERVICE_UNAVAILABLE)


class RunFailure(Failure):
    """The code passed its checks and then failed."""

    def __init__(self, layer: Layer, message: str, output: str = "", seconds: float | None = None) -> None:
        super().__init__(layer, message, kind="RuntimeError")
        self.output = output
        self.seconds = seconds

    @property
    def summary(self) -> str:
        """The message without its traceback's frames."""
        if self.layer == "timeout":
            return f"TimeoutError: {self.message.splitlines()[0]}"
        after_frames = re.split(r'(?m)^  File ".*\n(?:    .*\n)*', self.message)[-1]
        return after_frames.strip()


_KINDS = {
    "input": "ValueError",
    "names": "NameError",
    "packages": "PackageError",
    "extensions": "ExtensionError",
}
