"""One capture, from an empty tab to pictures and their report."""

import asyncio
import math

from ..errors import Failure
from . import images, steps
from .plan import Capture, Plan, Subject
from .readiness import Readiness
from .tab import Tab

FROZEN_AFTER = 10
"""Seconds past the time limit after which a page counts as frozen by its own JavaScript."""


async def shoot(tab: Tab, html: str, subject: Subject, plan: Plan) -> Capture:
    waits = sum(step.target for step in plan.steps if step.action == "wait") / 1000
    readiness = Readiness(tab, subject, plan.timeout)
    readiness.extend(waits)
    try:
        async with asyncio.timeout(plan.timeout + waits + FROZEN_AFTER):
            await tab.show(html, (plan.width, plan.height))
            await readiness.wait()
            await _follow_steps(tab, plan, readiness)
            return await _photograph(tab, plan, readiness)
    except TimeoutError:
        raise Failure("timeout", "The page froze the browser. Draw fewer points, or use Datashader.") from None


async def _follow_steps(tab: Tab, plan: Plan, readiness: Readiness) -> None:
    for number, step in enumerate(plan.steps, 1):
        if readiness.expired:
            readiness.notes.append(f"Step {number} and those after it were not carried out.")
            return
        await steps.perform(tab, number, step)
        await tab.call("touch")
        await readiness.wait()


async def _photograph(tab: Tab, plan: Plan, readiness: Readiness) -> Capture:
    if plan.max_tiles > 1 and plan.steps and await tab.call("scroll", 0):
        await readiness.wait()
    png, seen = await asyncio.gather(tab.picture(), tab.call("look"))
    total = 1 + math.ceil(seen["screensBelow"])
    tiles = [png]
    for index in range(1, min(total, plan.max_tiles)):
        await tab.call("scroll", index)
        await readiness.wait()
        tiles.append(await tab.picture())
    notes = [*readiness.notes, *seen["notes"]]
    if not seen["hasContent"] and await asyncio.to_thread(images.is_blank, png):
        notes.append("The page is blank: nothing visible was drawn.")
    return Capture(
        images=await asyncio.to_thread(images.fit, tiles),
        total_tiles=total,
        controls=seen["controls"],
        output=readiness.kernel["output"],
        errors=readiness.kernel["errors"],
        console=list(tab.traffic.console),
        notes=notes,
    )
