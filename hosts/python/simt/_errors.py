"""The library's statuses and messages, as exceptions and warnings."""
from __future__ import annotations

import sys
import warnings
from types import FrameType
from typing import TYPE_CHECKING

from . import _library as c

if TYPE_CHECKING:
    from ._stats import Stats


class Error(Exception):
    """What simt's own exceptions derive from. Their text is what the command would print."""


class AssemblyError(Error):
    """A source does not compile or assemble, or a binary is damaged."""


class UsageError(Error, ValueError):
    """An option, a machine or a launch's shape is wrong, or the device has been closed."""


class Fault(Error):
    """A kernel faulted. `stats` tells of its launch up to that point."""

    stats: Stats


class LimitError(Error):
    """A launch reached a limit, and `stats` tells of it; or the device has no room."""

    stats: Stats | None = None


class SimtWarning(UserWarning):
    """A warning from the assembler or a compiler, or what the checker found."""


def error_for(status: int, message: str) -> Exception:
    kinds = {c.FAULT: Fault, c.LIMIT: LimitError, c.NO_MEMORY: MemoryError}
    return kinds.get(status, UsageError)(message.rstrip())


def warn(message: str) -> None:
    """Puts the warning down to the line that called this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message.rstrip(), SimtWarning, level)
