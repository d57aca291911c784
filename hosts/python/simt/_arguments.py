"""From Python's values to a launch's arguments. The library checks them against the kernel."""
from __future__ import annotations

import ctypes
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._arrays import DeviceArray, c_strides
from ._context import Context, Resource
from ._elements import Element, array_argument, element_of_dtype
from ._errors import UsageError


class Parameter(NamedTuple):
    name: bytes
    type: str
    is_pointer: bool
    type_is_guess: bool
    bytes: int


class Copy(NamedTuple):
    """A NumPy array that is on the device for one launch."""

    number: int
    host: NDArray[Any]
    bits: NDArray[Any]  # `host` itself, unless its layout or byte order is not the device's.
    pointer: int  # To the memory of `bits`.
    memory: Resource


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.reshape(-1).view(np.uint8)


class Arguments:
    """Packs the arguments of one launch, and holds what they point to until it has ended."""

    __slots__ = ("context", "copies", "overlapping", "buffers")

    def __init__(self, context: Context) -> None:
        self.context = context
        self.copies: list[Copy] = []
        self.overlapping: tuple[int, ...] = ()  # The numbers of copies that may share memory.
        self.buffers: list[ctypes.Array[ctypes.c_char]] = []

    def pack(self, value: Any, parameter: Parameter, number: int) -> bytes:
        """Raises TypeError with words that follow "parameter N of the kernel"."""
        if isinstance(value, DeviceArray):
            if value._owner.context is not self.context:
                raise TypeError("was given an array of another device")
            return value._argument
        if isinstance(value, float):
            return c.pack_argument(c.REAL, 0, value, 0, 0)
        if isinstance(value, int):
            return self._integer(value, parameter)
        if isinstance(value, np.ndarray):
            if value.ndim > 0 or parameter.is_pointer:
                return self._array(np.asarray(value), parameter, number)
            value = value[()]
        if value is None:
            return array_argument(0, None)
        if isinstance(value, np.generic):
            return self._scalar(value, parameter)
        if isinstance(value, (bytes, bytearray)):
            return self._bytes(bytes(value), parameter)
        if isinstance(value, complex):
            pair = np.array(value, "c8" if parameter.bytes == 8 else "c16")
            return self._bytes(pair.tobytes(), parameter)
        raise TypeError(f"cannot take a {type(value).__name__}; "
                        "give an array, a number or a NumPy record")

    def _integer(self, value: int, parameter: Parameter) -> bytes:
        # The library would take an integer for the bits of a 16-bit float from PTX.
        is_half = parameter.type_is_guess and parameter.type in ("f16", "bf16")
        if -1 << 63 <= value < 1 << 63 and not (is_half and not parameter.is_pointer):
            return c.pack_argument(c.INTEGER, value, 0, 0, 0)
        is_float = is_half or not (parameter.type[0] in "ius" or parameter.type_is_guess)
        if is_float and abs(value) <= sys.float_info.max:
            return c.pack_argument(c.REAL, 0, value, 0, 0)
        if 0 <= value < 1 << 64 and parameter.bytes == 8:
            return c.pack_argument(c.INTEGER, value - (1 << 64), 0, 0, 0)
        raise TypeError("is too small for this value")

    def _scalar(self, value: np.generic, parameter: Parameter) -> bytes:
        kind = value.dtype.kind
        # Where PTX does not give a type, a NumPy scalar of the right size does.
        is_exact = (value.itemsize == parameter.bytes and not parameter.is_pointer
                    and (parameter.type_is_guess or parameter.type == "struct"))
        if kind in "biu" and not is_exact:
            return self._integer(int(value.item()), parameter)
        if (kind == "f" or kind == "V" and isinstance(value.item(), float)) and not is_exact:
            return c.pack_argument(c.REAL, 0, value.item(), 0, 0)
        bits = self._element(value.dtype).to_bits(np.asarray(value))
        return self._bytes(bits.tobytes(), parameter)

    def _bytes(self, value: bytes, parameter: Parameter) -> bytes:
        if parameter.is_pointer:
            raise TypeError("is a pointer, so give an array")
        self.buffers.append(ctypes.create_string_buffer(value))
        return c.pack_argument(c.BYTES, 0, 0, ctypes.addressof(self.buffers[-1]), len(value))

    @staticmethod
    def _element(dtype: np.dtype[Any]) -> Element:
        try:
            return element_of_dtype(dtype)
        except TypeError:
            raise TypeError(f"cannot take {dtype}, which no device holds") from None

    def _array(self, host: NDArray[Any], parameter: Parameter, number: int) -> bytes:
        element = self._element(host.dtype)
        bits, name = element.to_bits(host), element.type
        for copy in self.copies:
            if np.may_share_memory(host, copy.host):
                # An array that is given twice is one array to the kernel too.
                if host.__array_interface__ == copy.host.__array_interface__:
                    return array_argument(copy.memory.handle, name)
                self.overlapping += number, copy.number
        memory, pointer = self.context.allocate(bits.nbytes, 0, parameter.name), bits.ctypes.data
        self.context.copy_in(memory.handle, pointer, bits.nbytes)
        self.copies.append(Copy(number, host, bits, pointer, memory))
        return array_argument(memory.handle, name)

    def copy_back(self) -> None:
        """Gives the NumPy arrays their results, unless one would be lost: then none changes."""
        plain: list[Copy] = []
        changed: list[tuple[Copy, NDArray[Any]]] = []
        for copy in self.copies:
            if (copy.bits is copy.host and copy.host.flags.writeable
                    and copy.number not in self.overlapping):
                plain.append(copy)
                continue
            result = np.empty_like(copy.bits)
            self.context.copy_out(result.ctypes.data, copy.memory.handle, result.nbytes)
            if not np.array_equal(_bytes_of(result), _bytes_of(copy.bits)):
                self._check_writable(copy, [earlier for earlier, _ in changed])
                changed.append((copy, result))
        for copy in plain:
            self.context.copy_out(copy.pointer, copy.memory.handle, copy.bits.nbytes)
        for copy, result in changed:
            copy.host[...] = result

    @staticmethod
    def _check_writable(copy: Copy, changed: list[Copy]) -> None:
        if not copy.host.flags.writeable:
            raise UsageError(f"the kernel changed argument {copy.number}, a read-only array")
        for other in changed:
            if np.shares_memory(copy.host, other.host):
                raise UsageError(f"the kernel changed arguments {other.number} and {copy.number}, "
                                 "which overlap; give it parts of one device array instead")


def numba_arguments(*values: Any) -> list[Any]:
    """The arguments of a kernel that Numba compiled, which takes an array as several."""
    arguments: list[Any] = []
    for value in values:
        if isinstance(value, (DeviceArray, np.ndarray)):
            # The first two point to Python's own objects, which no kernel uses.
            arguments += [0, 0, value.size, value.itemsize, value, *value.shape,
                          *c_strides(value.shape, value.itemsize)]
        elif isinstance(value, (complex, np.complexfloating)):
            arguments += [value.real, value.imag]
        else:
            arguments.append(value)
    return arguments
