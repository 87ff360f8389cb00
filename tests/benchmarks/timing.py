import asyncio
import contextlib
import itertools
import statistics
import time

import psutil

PAUSE = 1.0
"""Seconds between calls, as an assistant's turn would take at the least."""
numbers = itertools.count()
DRAWN = "window.Bokeh?.documents[0]?.is_idle"


class Watch:
    """Adds up the time inside its `with` blocks."""

    seconds = 0.0

    def __enter__(self):
        self._started = time.perf_counter()

    def __exit__(self, *_):
        self.seconds += time.perf_counter() - self._started


async def median(one_round, rounds, pause=PAUSE, settle=4 * PAUSE):
    """The first round warms up, and is not counted."""
    times = []
    for index in range(rounds + 1):
        await asyncio.sleep(settle if index == 1 else pause)
        await one_round(watch := Watch(), next(numbers))
        times.append(watch.seconds)
    return statistics.median(times[1:])


def megabytes(processes, kind="pss"):
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.Error):
            total += getattr(process.memory_full_info(), kind)
    return total / 2**20


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def ms(seconds):
    return f"{seconds * 1000:,.0f} ms" if seconds >= 0.02 else f"{seconds * 1000:.1f} ms"
