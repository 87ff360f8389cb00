"""The text that goes with a picture: short, and in the order in which it helps."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from .plan import Capture

MAX_CONTROLS = 40
MAX_OPTIONS = 12
MAX_LABEL_CHARS = 60


def truncate(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    half = limit // 2 - 20
    return f"{text[:half]}\n… {len(text) - 2 * half:,} characters truncated …\n{text[-half:]}"


def counted(entries: Iterable[tuple[str, int]]) -> str:
    return "\n".join(text if count == 1 else f"{text} (x{count})" for text, count in entries)


def collapse(text: str) -> str:
    return counted((line, len(list(same))) for line, same in itertools.groupby(text.rstrip().splitlines()))


def python(capture: Capture, limit: int) -> str:
    """A callback's traceback keeps its place, however much was printed."""
    errors = truncate(counted(capture.errors.items()), limit * 2 // 3)
    output = truncate(collapse(capture.output), limit - len(errors))
    return "\n".join(filter(None, [output, errors and f"Error in a callback:\n{errors}"]))


def console(capture: Capture, limit: int) -> str:
    return truncate(counted(Counter(capture.console).items()), limit)


def controls(listed: list[dict[str, Any]]) -> str:
    tools = dict.fromkeys(each["name"] for each in listed if each["kind"] == "tool")
    others = [each for each in listed if each["kind"] != "tool"]
    lines = [_control(each) for each in others[:MAX_CONTROLS]]
    if len(others) > MAX_CONTROLS:
        lines.append(f"- and {len(others) - MAX_CONTROLS} more")
    if tools:
        lines.append(f"- plot tools: {', '.join(tools)}")
    return "\n".join(lines)


def _control(control: dict[str, Any]) -> str:
    line = f"- {control['kind']} {_short(control['name'])}"
    if "value" in control:
        line += f" = {_short(control['value'])}"
    if options := control.get("options"):
        more = f", +{len(options) - MAX_OPTIONS} more" if len(options) > MAX_OPTIONS else ""
        line += f", options: {', '.join(map(_short, options[:MAX_OPTIONS]))}{more}"
    if "range" in control:
        line += f", from {_short(control['range'][0])} to {_short(control['range'][1])}"
    return line + (" (disabled)" if control.get("disabled") else "")


def _short(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= MAX_LABEL_CHARS else text[:MAX_LABEL_CHARS] + "…"


def describe(capture: Capture, limit: int) -> str:
    shown, below = len(capture.images), capture.total_tiles - len(capture.images)
    screens = f"{below} more screen{'s' * (below > 1)} below" if below else "0 screens below: this is all of it"
    console_text = console(capture, limit // 2)
    sections = {
        "Output": python(capture, limit - len(console_text)),
        "Browser console": console_text,
        "Controls": controls(capture.controls),
    }
    return "\n".join(
        [
            *capture.notes,
            *(f"{title}:\n{text}" for title, text in sections.items() if text),
            f"{screens}{' (see them with full_page)' if below and shown == 1 else ''}.",
        ]
    )
