"""Who owns the library's handles, and when they are freed."""
from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Iterator, Mapping
from ctypes import byref, c_uint64, c_void_p
from typing import Any

from . import _library as c
from ._errors import UsageError, error_for

# A copy of at least this many bytes is long enough for other threads to run meanwhile.
LARGE_COPY = 1 << 20


def option_values(value: Any) -> list[str | None]:
    """What simt_set is given for a keyword's value, once for each."""
    if value is None or isinstance(value, bool):
        return [None] if value else []
    if isinstance(value, Mapping):
        return [f"{name}={each}" for name, each in value.items()]
    if isinstance(value, (list, tuple)):
        return [word for each in value for word in option_values(each)]
    if isinstance(value, float) and value.is_integer():  # Such as max_cycles=1e6.
        return [str(int(value))]
    return [os.fspath(value) if isinstance(value, os.PathLike) else str(value)]


def check_handle(handle: int, status: int) -> None:
    if status != c.OK:
        raise error_for(status, c.decode(c.quick.simt_messages(handle)))


@contextlib.contextmanager
def handle_with(options: Mapping[str, Any]) -> Iterator[int]:
    """A Simt that has those options, which are named as keywords."""
    handle = c.quick.simt_new()
    try:
        for name, value in options.items():
            option = c.encode("--" + name.replace("_", "-"))
            for word in option_values(value):
                given = None if word is None else c.encode(word)
                check_handle(handle, c.quick.simt_set(handle, option, given))
        yield handle
    finally:
        c.quick.simt_free(handle)


class Context:
    """A SimtDevice. Arrays, modules and kernels refer to it, so it lasts as long as any of them.

    Hold `lock` and call `prepare` before using `handle`. That is NULL once the device has been
    freed, which the library refuses, so no order of closing and collecting can reach freed memory.
    """

    _living: weakref.WeakSet[Context] = weakref.WeakSet()

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.handle = c_void_p()
        self.lock = threading.RLock()
        self.unwanted: list[tuple[Any, int]] = []  # A function that frees, and what to give it.
        self._why_unusable = "this device has been closed"
        self._free = c.quick.simt_device_free  # Globals may be gone as the interpreter exits.
        with handle_with(options) as handle:
            check_handle(handle, c.slow.simt_device_new(handle, byref(self.handle)))
        self._living.add(self)

    def close(self) -> None:
        with self.lock:
            address, self.handle.value = self.handle.value, None
            self._free(address)

    def __del__(self) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a device, with its arrays and modules, cannot be copied or pickled")

    @classmethod
    def disown_all(cls) -> None:
        """A forked child lacks the devices' threads, so it can neither use nor free them."""
        for context in cls._living:
            context.handle.value = None
            context.lock = threading.RLock()
            context._why_unusable = "this device belongs to the parent process; make a new one"

    def prepare(self) -> None:
        if not self.handle:
            raise UsageError(self._why_unusable)
        while self.unwanted:
            free, what = self.unwanted.pop()
            free(self.handle, what)

    def messages(self) -> str:
        return c.decode(c.quick.simt_device_messages(self.handle))

    def check(self, status: int) -> None:
        if status != c.OK:
            raise error_for(status, self.messages())

    def call(self, function: Any, *arguments: Any) -> None:
        with self.lock:
            self.prepare()
            self.check(function(self.handle, *arguments))

    def allocate(self, size: int, home: int, name: bytes) -> Resource:
        address = c_uint64()
        self.call(c.quick.simt_allocate, min(size, 1 << 62), home, name, byref(address))
        return Resource(self, c.quick.simt_deallocate, address.value)

    def copy_in(self, address: int, host: int, size: int) -> None:
        self.call((c.slow if size >= LARGE_COPY else c.quick).simt_copy_in, address, host, size)

    def copy_out(self, host: int, address: int, size: int) -> None:
        self.call((c.slow if size >= LARGE_COPY else c.quick).simt_copy_out, host, address, size)


os.register_at_fork(after_in_child=Context.disown_all)


class Resource:
    """An allocation or a module, which is freed when nothing refers to this any more."""

    __slots__ = ("context", "free", "handle")

    def __init__(self, context: Context, free: Any, handle: int) -> None:
        self.context, self.free, self.handle = context, free, handle

    def __del__(self) -> None:
        # This may run on any thread and in the middle of a launch, so the device's next call frees.
        self.context.unwanted.append((self.free, self.handle))
