"""The steps of `do`, as callers write them."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from ..errors import Failure

FORMS = {
    "click": '{"click": name, "nth"?: n}',
    "select": '{"select": name, "value": v}',
    "fill": '{"fill": name, "value": v}',
    "key": '{"key": "Enter"}',
    "drag": '{"drag": [x0, y0, x1, y1]}',
    "wait": '{"wait": milliseconds}',
}
_OTHER_FIELDS = {"click": {"nth"}, "select": {"nth", "value"}, "fill": {"nth", "value"}}
MAX_STEP_CHARS = 20_000
MAX_COORDINATE = 100_000


@dataclass(frozen=True)
class Step:
    action: str
    target: Any
    value: Any = None
    nth: int | None = None


def read_steps(script: Sequence[object], max_steps: int, max_seconds: float) -> tuple[Step, ...]:
    if len(script) > max_steps:
        raise Failure("input", f"`do` has {len(script)} steps, and the limit is {max_steps}.")
    steps = tuple(_read_step(number, raw) for number, raw in enumerate(script, 1))
    if sum(step.target for step in steps if step.action == "wait") > max_seconds * 1000:
        raise Failure(
            "input",
            f"The `wait` steps of `do` may add up to {max_seconds * 1000:g} ms. Callbacks are waited for anyway.",
        )
    return steps


def _read_step(number: int, raw: object) -> Step:
    actions = [action for action in FORMS if action in raw] if isinstance(raw, dict) else []
    if not isinstance(raw, dict) or len(actions) != 1:
        raise Failure("input", f"Step {number} of `do` must be one of {', '.join(FORMS.values())}.")
    action = actions[0]
    step = Step(action, raw[action], raw.get("value"), raw.get("nth"))
    known = raw.keys() <= {action, *_OTHER_FIELDS.get(action, ())}
    if not (known and _is_well_formed(step) and len(json.dumps(raw)) <= MAX_STEP_CHARS):
        raise Failure("input", f"Step {number} of `do` is malformed. Its form is {FORMS[action]}.")
    return step


def _is_well_formed(step: Step) -> bool:
    if step.action == "wait":
        return _is_number(step.target) and 0 <= step.target < 2**63
    if step.action == "drag":
        points = step.target if isinstance(step.target, list) else []
        return len(points) == 4 and all(_is_number(each) and 0 <= each <= MAX_COORDINATE for each in points)
    named = isinstance(step.target, str) and bool(step.target.strip() or (step.action == "key" and step.target))
    counted = step.nth is None or (type(step.nth) is int and step.nth >= 0)
    return named and counted and (step.action in ("click", "key") or _is_value(step.value))


def _is_number(value: object) -> TypeGuard[float]:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _is_value(value: object) -> bool:
    parts = value if isinstance(value, list) else [value]
    return all(isinstance(part, str | bool) or _is_number(part) for part in parts)
