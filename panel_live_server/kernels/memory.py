"""How much memory is left, inside a container too."""

import contextlib
from pathlib import Path

import psutil

RESERVE_BYTES = 400 * 2**20
_CGROUP = Path("/sys/fs/cgroup")
# The limit, the usage, and the part of the usage that is only cache: cgroup v2, then v1.
_FILES = [
    ("memory.max", "memory.current", "memory.stat", "inactive_file"),
    (
        "memory/memory.limit_in_bytes",
        "memory/memory.usage_in_bytes",
        "memory/memory.stat",
        "total_inactive_file",
    ),
]


def available(cgroup: Path = _CGROUP) -> int:
    free = psutil.virtual_memory().available
    for limit, usage, stat, cache in _FILES:
        with contextlib.suppress(OSError, ValueError):  # No such files, or a limit of "max".
            stats = dict(line.split() for line in (cgroup / stat).read_text().splitlines())
            used = int((cgroup / usage).read_text()) - int(stats.get(cache, 0))
            free = min(free, int((cgroup / limit).read_text()) - used)
    return free


def is_short() -> bool:
    return available() < RESERVE_BYTES


def private_bytes(pid: int | None) -> int:
    """What stopping the process would free."""
    try:
        return int(psutil.Process(pid).memory_full_info().uss) if pid else 0
    except psutil.Error:
        return 0
