"""Work on a snippet's syntax tree without holding up Jupyter's event loop."""

import asyncio
import pickle
import subprocess
import sys
from collections.abc import Callable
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
    """Not through `multiprocessing`, whose child would import from the user's working directory."""
    command, call = [sys.executable, "-P", "-m", __name__], pickle.dumps((function, arguments))
    try:
        answer: T | Failure = pickle.loads(
            subprocess.run(command, input=call, stdout=subprocess.PIPE, check=True).stdout
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise Failure.unavailable(f"The code could not be read: {error}") from None
    if isinstance(answer, Failure):
        raise answer
    return answer


def _answer_one_call() -> None:
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        answer = function(*arguments)
    except Failure as failure:
        answer = failure
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _answer_one_call()
