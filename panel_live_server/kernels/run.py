"""One execution of a snippet, alive in its own kernel."""

import secrets
import time
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .kernel import Kernel


@dataclass(frozen=True, kw_only=True)
class Job:
    """What the runtime is told. `runtime/run.py` has the other end."""

    source: str
    imports: tuple[str, ...]
    required: tuple[str, ...]
    cwd: str
    seed: int
    method: str
    query: str
    values: str
    visitor: bool


@dataclass(eq=False)
class Run:
    kernel: "Kernel"
    snippet_id: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    share_id: str = ""
    job: Job | None = None
    seconds: float | None = None
    html: str = ""
    token: str = ""
    extensions: tuple[str, ...] = ()
    preloadable: tuple[str, ...] = ()
    periodic: bool = False
    stock_template: bool = False
    picture: bytes | None = None

    holds: int = 0
    """Viewers and calls that are using it. While there are any, it is not stopped to make room."""
    viewers: int = 0
    viewed: bool = False
    """A person has connected, so from now on a screenshot may only watch."""
    keep_for: float = 0
    """Seconds that it lives on after the last hold."""
    last_used: float = field(default_factory=time.monotonic)
    stopped: bool = False
    dismissed: bool = False
    """A person or the memory guard stopped it, so its pages should not start it again by themselves."""

    asked_at: float | None = None
    """When the ping that it has not yet answered was sent."""
    answered_at: float = field(default_factory=time.monotonic)

    def is_stuck(self, seconds: float) -> bool:
        """Whether one callback has held the app for this long."""
        return self.asked_at is not None and time.monotonic() - self.asked_at > seconds

    async def build(self, job: Job, timeout: float) -> dict[str, Any]:
        started = time.monotonic()
        answer = await self._execute("run", job, timeout)
        self.job, self.seconds = job, round(time.monotonic() - started, 3)
        if "failure" not in answer:
            self.html, self.token = answer["html"], answer["token"]
            self.extensions, self.periodic = tuple(answer["extensions"]), answer["periodic"]
            self.stock_template = answer["stock_template"]
            self.kernel.assets = answer["assets"]
        return answer

    async def evaluate(self, job: Job, timeout: float) -> dict[str, Any]:
        return await self._execute("evaluate", job, timeout)

    async def _execute(self, call: str, job: Job, timeout: float) -> dict[str, Any]:
        answer = await self.kernel.call_within(timeout, call, **asdict(job))
        self.preloadable = tuple(answer.get("preloadable", ()))
        return answer

    async def rest(self) -> dict[str, Any]:
        """Wait until no callback is running. The answer has what the run has printed so far."""
        return await self.kernel.call("rest")
