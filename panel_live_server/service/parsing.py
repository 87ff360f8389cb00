"""Work on a snippet's syntax tree without holding up Jupyter's event loop."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from ..errors import Failure
from ..snippets.checks import MAX_CODE_BYTES

T = TypeVar("T")
LONG_CODE = 100_000
"""Python's parser lets no other thread run, and takes up to two seconds for a megabyte."""


async def off_the_loop(code: str, function: Callable[..., T], *arguments: Any) -> T:
    """Call a function that parses `code`: on a thread or, if the code is long, in a process."""
    if LONG_CODE < len(code) <= MAX_CODE_BYTES:  # Anything longer is refused unread.
        return await asyncio.to_thread(_in_a_process, function, *arguments)
    return await asyncio.to_thread(function, *arguments)


def _in_a_process(function: Callable[..., T], *arguments: Any) -> T:
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(function, *arguments).result()
    except (BrokenExecutor, OSError) as error:
        raise Failure.unavailable(f"The code could not be read: {error}") from None
