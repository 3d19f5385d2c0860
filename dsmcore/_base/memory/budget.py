"""How much memory the work may use."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from attrs import frozen

from dsmcore.errors import DsmError

_SIZE = re.compile(r"(\d{1,20}(?:\.\d{1,20})?) *(?:([kmgt])(i?b?)|b)?", re.IGNORECASE)
_LEAST_BARE_NUMBER = 1 << 20  # Below it, someone has left out the unit.
_CGROUP_FILES = {"": ("", "memory.max"), "memory": ("memory", "memory.limit_in_bytes")}  # Versions 2 and 1.
_CGROUP_HELD = re.compile(r"^(?:anon|total_rss) (\d+)$", re.MULTILINE)


@frozen
class Budget:
    """`size` bytes, on top of the `held` bytes that the process had. The user may have `stated` it."""

    size: int
    held: int
    stated: bool

    @classmethod
    def of(cls, size: int | str | None = None) -> "Budget":
        """A budget of `size`, or of all that is available, counted from what the process holds at present."""
        return cls(available() if size is None else parse_size(size), resident(), size is not None)

    def used(self) -> int:
        """How many bytes the process has taken since the budget began."""
        return resident() - self.held


_budget: ContextVar[Budget | None] = ContextVar("budget", default=None)


def budget() -> Budget:
    """The budget of the running step, or else one of all the memory that is available."""
    return _budget.get() or Budget.of()


def memory_budget() -> int:
    """How many bytes the running step may use: what the user allowed, or else all that is free."""
    return budget().size


@contextmanager
def within(chosen: Budget) -> Iterator[None]:
    """Make `chosen` the budget of the work inside."""
    token = _budget.set(chosen)
    try:
        yield
    finally:
        _budget.reset(token)


def parse_size(size: int | str) -> int:
    """The bytes in an amount of memory. `1G` and `1GiB` are 2³⁰, as in Docker, and `1GB` is 10⁹."""
    found = _SIZE.fullmatch(str(size).strip())
    if not found or not float(found[1]) or (not found[2] and float(found[1]) < _LEAST_BARE_NUMBER):
        raise DsmError(f"{str(size)[:50]!r} is not an amount of memory. Write it as in 4G, 1.5G or 800M.")
    base = 1000 if (found[3] or "").lower() == "b" else 1024
    return int(float(found[1]) * base ** " kmgt".index((found[2] or " ").lower()))


def spelled_size(size: float) -> str:
    """A number of bytes, rounded up, in the form that `parse_size` reads."""
    return f"{math.ceil(size / 2**20)}M" if size < 2**30 else f"{math.ceil(10 * size / 2**30) / 10:g}G"


def resident() -> int:
    """How many bytes of memory the process holds."""
    import psutil

    memory = psutil.Process().memory_info()
    return int(getattr(memory, "private", memory.rss))  # Windows cannot be told to let go of mapped pages.


def available(root: Path = Path("/")) -> int:
    """What the machine has free, or what a container's or a job's limit leaves of it."""
    import psutil

    return max(1, min([int(psutil.virtual_memory().available), *_left_in_cgroups(root)]))


def _left_in_cgroups(root: Path) -> Iterator[int]:
    """The bytes left under the limit of this process's Linux control group, and of each group above it."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text("utf-8").splitlines():
            _, controllers, group = line.split(":", 2)
            for mount, name in filter(None, map(_CGROUP_FILES.get, controllers.split(","))):
                own = Path(group.lstrip("/"))
                for folder in (own, *own.parents):
                    with suppress(OSError, ValueError):  # A group without a limit holds "max".
                        limit = root / "sys/fs/cgroup" / mount / folder / name
                        yield int(limit.read_text("ascii")) - _held_in(limit.parent)


def _held_in(group: Path) -> int:
    """The bytes that a group's processes hold. Cached files give way, and so do not count."""
    with suppress(OSError):
        return max([resident(), *map(int, _CGROUP_HELD.findall((group / "memory.stat").read_text("ascii")))])
    return resident()
