"""Carry out one step of `do`, as a person would. `js/controls.js` finds and sets the controls."""

import asyncio
import json

from playwright.async_api import Error

from ..errors import Failure
from . import report
from .script import Step
from .tab import Tab

DRAG_MOVES = 8


async def perform(tab: Tab, number: int, step: Step) -> None:
    try:
        problem = await _perform(tab, step)
    except Error as error:
        if "Unknown key" not in error.message:
            raise
        problem = "that is not a key. Use names such as Enter, Tab, ArrowRight or Control+a"
    if problem:
        listed = report.controls(await tab.call("controls")) or "none"
        what = f"{step.action} {json.dumps(step.target, ensure_ascii=False)[:100]}"
        raise Failure("steps", f"Step {number} ({what}): {problem}.\nControls on the page:\n{listed}")


async def _perform(tab: Tab, step: Step) -> str | None:
    mouse, keyboard = tab.page.mouse, tab.page.keyboard
    if step.action == "wait":
        await asyncio.sleep(step.target / 1000)
    elif step.action == "key":
        await keyboard.press(step.target)
    elif step.action == "drag":
        x0, y0, x1, y1 = step.target
        if max(x0, x1) > tab.size[0] or max(y0, y1) > tab.size[1]:
            return f"the viewport is only {tab.size[0]} by {tab.size[1]} pixels"
        await mouse.move(x0, y0)
        await mouse.down()
        await mouse.move(x1, y1, steps=DRAG_MOVES)
        await mouse.up()
    else:
        outcome = await tab.call("act", step.action, step.target, step.nth, step.value)
        if point := outcome.get("click"):
            await mouse.click(*point)
        if "type" in outcome:
            await (keyboard.insert_text(outcome["type"]) if outcome["type"] else keyboard.press("Delete"))
            await tab.call("commit")
        return outcome.get("problem")  # type: ignore[no-any-return]
    return None
