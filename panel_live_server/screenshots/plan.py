"""What to photograph, how, and what comes back. A plan is checked before any page loads."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import Failure
from ..settings import Settings
from .script import Step, read_steps

MIN_SIDE, MAX_SIDE = 50, 4000


@dataclass(frozen=True)
class Subject:
    snippet_id: str
    run_id: str
    html: str
    environment: str
    periodic: bool
    stock_template: bool
    rest: Callable[[], Awaitable[dict[str, Any]]]


@dataclass(frozen=True)
class Plan:
    width: int
    height: int
    max_tiles: int
    steps: tuple[Step, ...]
    timeout: float

    @classmethod
    def checked(
        cls,
        settings: Settings,
        width: int | None = None,
        height: int | None = None,
        full_page: bool = False,
        do: Sequence[object] = (),
    ) -> "Plan":
        width = settings.screenshot_width if width is None else width
        height = settings.screenshot_height if height is None else height
        for name, side in (("width", width), ("height", height)):
            if not MIN_SIDE <= side <= MAX_SIDE:
                raise Failure("input", f"`{name}` must be from {MIN_SIDE} to {MAX_SIDE} pixels, not {side}.")
        timeout = settings.screenshot_timeout_ms / 1000
        steps = read_steps(do, settings.screenshot_max_actions, timeout)
        return cls(width, height, settings.screenshot_max_tiles if full_page else 1, steps, timeout)


@dataclass(frozen=True)
class Capture:
    images: list[bytes]
    total_tiles: int
    controls: list[dict[str, Any]]
    output: str
    """What the snippet and its callbacks printed."""
    errors: dict[str, int]
    """Tracebacks of callbacks, and how often each occurred."""
    console: list[str]
    notes: list[str] = field(default_factory=list)
