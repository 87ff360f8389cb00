"""How much memory is left, inside a container or a systemd slice too, and how much a kernel has."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import psutil

RESERVE_BYTES = 400 * 2**20
"""What is kept free for Jupyter and the user's notebooks. Under a small limit, an eighth of it."""

# The limit, the usage, and the part of the usage that is only cache: cgroup v2, then v1.
_FILES = [
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
]


def is_short(root: Path = Path("/")) -> bool:
    machine = psutil.virtual_memory()
    return any(
        free < min(RESERVE_BYTES, limit // 8) for limit, free in [(machine.total, machine.available), *_limits(root)]
    )


def _limits(root: Path) -> Iterator[tuple[int, int]]:
    for folder in _cgroups(root):
        for limit_file, usage_file, cache in _FILES:
            with contextlib.suppress(OSError, ValueError):  # No such files, or a limit of "max".
                limit, usage = (int((folder / name).read_text()) for name in (limit_file, usage_file))
                stats = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                yield limit, limit - usage + int(stats.get(cache, 0))


def _cgroups(root: Path) -> Iterator[Path]:
    """This process's own, and those above it, whose limits bind it too."""
    with contextlib.suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, path = line.split(":", 2)
            if controller in ("", "memory"):
                own = Path(path.lstrip("/"))
                yield from (root / "sys/fs/cgroup" / controller / each for each in (own, *own.parents))


def resident_bytes(pid: int | None) -> int:
    """Quick to read, but it includes what the kernel shares with its template."""
    try:
        return int(psutil.Process(pid).memory_info().rss) if pid else 0
    except psutil.Error:
        return 0


def private_bytes(pid: int | None) -> int:
    """What stopping the process would free."""
    try:
        return int(psutil.Process(pid).memory_full_info().uss) if pid else 0
    except psutil.Error:
        return 0
