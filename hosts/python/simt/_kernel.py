"""Kernels, and running them."""
from __future__ import annotations

import codecs
import ctypes
import operator
import sys
import time
from ctypes import byref, c_size_t, c_uint, c_void_p
from typing import Any, TypeVar, Union

from . import _library as c
from ._arguments import Arguments, Parameter
from ._context import Context, Resource
from ._errors import Fault, LimitError, UsageError, error_for, warn
from ._stats import Profile, Stats

Sizes = Union[int, tuple[int, ...], list[int]]
Result = TypeVar("Result", bound=Stats)

# A launch runs in pieces of so many instructions, between which Python sees Ctrl-C. Each is longer
# than the last for as long as they take less than this many seconds.
FIRST_PIECE, LONGEST_PIECE, PIECE_SECONDS = 1 << 16, 1 << 22, 0.05


class Output:
    """Passes what a launch prints on to sys.stdout, a piece at a time."""

    def __init__(self) -> None:
        self.taken = 0
        self.pieces: list[str] = []
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def add(self, start: int, length: int, is_last: bool) -> None:
        new = ctypes.string_at(start + self.taken, length - self.taken)
        self.taken = length
        self.pieces.append(self.decoder.decode(new, is_last))
        if sys.stdout:
            sys.stdout.write(self.pieces[-1])


def finish_launch(context: Context, kind: type[Result]) -> Result:
    """Runs the launch that has begun. The caller stops it if this raises."""
    handle, piece = context.handle, FIRST_PIECE
    text, length, output = c_void_p(), c_size_t(), None
    status = c.UNFINISHED
    while status == c.UNFINISHED:
        start = time.monotonic()
        status = c.slow.simt_launch_continue(handle, piece, None)
        messages = c.quick.simt_device_messages(handle)
        c.quick.simt_launch_output(handle, byref(text), byref(length))
        if length.value:
            output = output or Output()
            output.add(text.value or 0, length.value, status != c.UNFINISHED)
        if status == c.UNFINISHED:
            is_quick = time.monotonic() - start < PIECE_SECONDS
            piece = min(2 * piece, LONGEST_PIECE) if is_quick else max(piece // 2, FIRST_PIECE)
    if status in (c.BAD_USAGE, c.NO_MEMORY):
        raise error_for(status, c.decode(messages))
    report = c_void_p()
    context.check((c.quick if kind is Stats else c.slow).simt_launch_report(handle, byref(report)))
    stats = kind(report.value, "".join(output.pieces) if output else "", c.decode(messages))
    if status in (c.FAULT, c.LIMIT):
        error = (Fault if status == c.FAULT else LimitError)(stats.messages.rstrip())
        setattr(error, "stats", stats)
        raise error
    return stats


def _three_sizes(sizes: Any, what: str) -> tuple[int, ...]:
    if type(sizes) is int and 0 < sizes < 1 << 32:
        return sizes, 1, 1
    try:
        given = [operator.index(size) for size in (sizes if hasattr(sizes, "__len__") else [sizes])]
    except TypeError:
        raise TypeError(f"a {what} is an integer or a tuple of them, not {sizes!r}") from None
    if not 1 <= len(given) <= 3 or min(given) < 1 or max(given) >= 1 << 32:
        raise UsageError(f"a {what} has one to three sizes, each at least 1 and less than 2**32, "
                         f"not {sizes!r}")
    return (*given, 1, 1)[:3]


def _unsigned(value: Any, what: str) -> int:
    number = operator.index(value)
    if not 0 <= number < 1 << 32:
        raise UsageError(f"{what} cannot be {number}")
    return number


class Kernel:
    """A kernel of a module. `kernel[grid, block](arguments)` launches it."""

    def __init__(self, module: Resource, info: c.KernelInfo) -> None:
        self._module = module
        self._handle: int = info.kernel
        self.name = c.decode(info.name)
        self.symbol = c.decode(info.symbol)
        self.signature = c.decode(info.signature)
        self.registers: int = info.registers
        self.shared_bytes: int = info.shared_bytes
        self._parameters = [
            Parameter(each.name, c.decode(each.type), each.is_pointer, each.type_is_guess,
                      each.bytes)
            for each in (info.parameters[i].contents for i in range(info.parameter_count))]

    def __repr__(self) -> str:
        return f"<simt.Kernel {self.signature}>"

    def __getitem__(self, shape: tuple[Sizes | None, ...]) -> Launcher:
        if type(shape) is not tuple or not 2 <= len(shape) <= 4:
            raise TypeError("write kernel[grid, block], or kernel[grid, block, 0, shared_bytes]")
        if len(shape) > 2 and shape[2] not in (0, None):
            raise UsageError("the third value is the stream, which must be 0; "
                             "the bytes of shared memory come fourth")
        shared = _unsigned(shape[3], "the bytes of shared memory") if len(shape) > 3 else 0
        return Launcher(self, c.pack_shape(*_three_sizes(shape[0], "grid"),
                                           *_three_sizes(shape[1], "block"), shared))

    def __call__(self, *arguments: Any) -> Stats:
        raise TypeError(f"a launch needs a grid and a block: {self.name}[blocks, threads](...)")

    def blocks_per_sm(self, threads: int, shared_bytes: int = 0) -> int:
        """How many blocks of so many threads fit an SM at once."""
        blocks = c_uint()
        self._module.context.call(
            c.quick.simt_kernel_occupancy, self._handle, _unsigned(threads, "the threads"),
            _unsigned(shared_bytes, "the bytes of shared memory"), byref(blocks))
        return blocks.value


class Launcher:
    """A kernel with its grid and block. Calling it runs the kernel to its end."""

    __slots__ = ("_kernel", "_shape")

    def __init__(self, kernel: Kernel, shape: bytes) -> None:
        self._kernel, self._shape = kernel, shape

    def __call__(self, *arguments: Any) -> Stats:
        return self._launch(arguments, Stats)

    def profile(self, *arguments: Any) -> Profile:
        """Launches it, and also records where its cycles went."""
        context = self._kernel._module.context
        with context.lock:
            try:
                context.call(c.quick.simt_device_set_profiling, True)
                return self._launch(arguments, Profile)
            finally:
                c.quick.simt_device_set_profiling(context.handle, False)

    def _pack(self, values: tuple[Any, ...], arguments: Arguments) -> bytes | None:
        kernel = self._kernel
        if len(values) != len(kernel._parameters):
            return None  # The library will say so.
        packed: list[bytes] = []
        try:
            for value, parameter in zip(values, kernel._parameters):
                packed.append(arguments.pack(value, parameter, len(packed) + 1))
        except TypeError as error:
            raise TypeError(f"error: parameter {len(packed) + 1} of '{kernel.name}' {error}\n"
                            f"hint: its signature is {kernel.signature}") from None
        return b"".join(packed)

    def _launch(self, values: tuple[Any, ...], kind: type[Result]) -> Result:
        kernel = self._kernel
        context = kernel._module.context
        arguments = Arguments(context)
        with context.lock:
            context.prepare()
            packed = self._pack(values, arguments)
            try:
                status = c.quick.simt_launch_begin(context.handle, kernel._handle, self._shape,
                                                   packed, len(values))
                if status != c.OK:
                    message = context.messages().rstrip()
                    if "hint: its signature is" in message:
                        raise TypeError(message)
                    raise error_for(status, message)
                stats = finish_launch(context, kind)
            except BaseException:
                c.quick.simt_launch_stop(context.handle)
                raise
            if arguments.copies:
                arguments.copy_back()
        if stats.messages:
            warn(stats.messages)
        return stats
