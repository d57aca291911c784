"""Arrays in a device's memory."""
from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._context import Resource
from ._elements import Element, array_argument, element_named
from ._errors import warn

Shape = Union[int, Sequence[int]]


def shape_of(shape: Shape) -> tuple[int, ...]:
    sizes = shape if isinstance(shape, (Sequence, np.ndarray)) else [shape]
    return tuple(operator.index(size) for size in sizes)


class DeviceArray:
    """An array in a device's memory, in C order. Device.to_device makes one."""

    __slots__ = ("_owner", "_address", "_shape", "_element", "_is_guess", "_argument",
                 "__weakref__")

    def __init__(self, owner: Resource, address: int, shape: tuple[int, ...], element: Element,
                 is_guess: bool = False) -> None:
        self._owner, self._address, self._shape, self._element = owner, address, shape, element
        self._is_guess = is_guess  # PTX did not say what this global holds.
        self._argument = array_argument(address, None if is_guess else element.type)

    @property
    def address(self) -> int:
        """Where it starts on the device, for a pointer in a record."""
        return self._address

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of copy_to_host's result, which is float32 for the floats that NumPy lacks."""
        return self._element.dtype

    @property
    def type(self) -> str | None:
        """simt's name for its elements, such as "f32". Records of mixed types have none."""
        return self._element.type

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def itemsize(self) -> int:
        return self._element.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        return c_strides(self._shape, self.itemsize)

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array of no dimensions has no length")
        return self._shape[0]

    def __repr__(self) -> str:
        return (f"<simt.DeviceArray of {self.type if self._element.is_widened else self.dtype}, "
                f"shape {self._shape}, at {self._address:#010x}>")

    def _check_match(self, host: NDArray[Any]) -> None:
        element = self._element
        if not (host.dtype.kind == "f" if element.is_widened
                else host.dtype.newbyteorder("=") == element.dtype):
            raise TypeError(f"the device's array holds {element.dtype}, not {host.dtype}")
        if host.squeeze().shape != tuple(size for size in self._shape if size != 1):
            raise ValueError(f"the device's array has the shape {self._shape}, not {host.shape}")

    def _write(self, values: NDArray[Any]) -> None:
        bits = self._element.to_bits(values)
        self._owner.context.copy_in(self._address, bits.ctypes.data, bits.nbytes)

    def copy_to_device(self, ary: ArrayLike) -> None:
        """Takes its values from an array of the same dtype and shape."""
        host = np.asarray(ary)
        if self._is_guess and host.nbytes == self.nbytes:
            self.ravel().view("u1").view(host.dtype)._write(host)
        else:
            self._check_match(host)
            self._write(host)

    def copy_to_host(self, ary: NDArray[Any] | None = None) -> NDArray[Any]:
        """Gives its values in a new NumPy array, or in `ary`, which has its dtype and shape."""
        element = self._element
        if self._is_guess:
            warn(f"PTX does not say what this global holds, so {self.dtype} is a guess; "
                 "give its dtype with .view()")
        if ary is not None:
            if not isinstance(ary, np.ndarray):
                raise TypeError(f"cannot copy into a {type(ary).__name__}; give a NumPy array")
            self._check_match(ary)
            if not ary.flags.writeable:
                raise ValueError("cannot copy into a read-only array")
        if (ary is not None and ary.flags.c_contiguous and ary.dtype == element.dtype
                and not element.is_widened):
            bits = ary
        else:
            bits = element.empty_bits(self._shape)
        self._owner.context.copy_out(bits.ctypes.data, self._address, bits.nbytes)
        if ary is None:
            return element.from_bits(bits)
        if bits is not ary:
            ary[...] = element.from_bits(bits).reshape(ary.shape)
        return ary

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a device's array can only be copied to the host")
        return np.asarray(self.copy_to_host(), dtype)

    def _alias(self, address: int, shape: tuple[int, ...]) -> DeviceArray:
        return DeviceArray(self._owner, address, shape, self._element, self._is_guess)

    def reshape(self, shape: Shape, *more: int) -> DeviceArray:
        """The same memory in another shape."""
        stand_in = np.broadcast_to(False, self._shape)  # It takes no memory.
        return self._alias(self._address, stand_in.reshape(shape_of(shape) + more).shape)

    def ravel(self) -> DeviceArray:
        return self._alias(self._address, (self.size,))

    def view(self, dtype: DTypeLike) -> DeviceArray:
        """The same memory with another dtype. If that has another size, so has the last axis."""
        element, shape = element_named(dtype), self._shape
        if element.itemsize != self.itemsize:
            row = math.prod(shape[-1:]) * self.itemsize
            if element.itemsize == 0 or row % element.itemsize:
                raise ValueError(f"{row} bytes are not a whole number of {dtype}")
            shape = (*shape[:-1], row // element.itemsize)
        return DeviceArray(self._owner, self._address, shape, element)

    def _part(self, key: Any) -> DeviceArray:
        keys = key if isinstance(key, tuple) else () if key is Ellipsis else (key,)
        if len(keys) > self.ndim:
            raise IndexError(f"the array has {self.ndim} dimensions, not {len(keys)}")
        address, shape, strides = self._address, [], []
        for axis, (size, stride) in enumerate(zip(self._shape, self.strides)):
            chosen = range(size)[keys[axis] if axis < len(keys) else slice(None)]
            if isinstance(chosen, range):
                shape.append(len(chosen))
                strides.append(chosen.step * stride)
                chosen = chosen.start if chosen else 0
            address += chosen * stride
        part = self._alias(address, tuple(shape))
        if part.size and any(size > 1 and stride != wanted
                             for size, stride, wanted in zip(shape, strides, part.strides)):
            raise ValueError("a part of a device's array must be contiguous; "
                             "index the result of copy_to_host() instead")
        return part

    def __getitem__(self, key: Any) -> Any:
        """One element's value, or a contiguous part that shares this array's memory."""
        part = self._part(key)
        return part if part.shape else part.copy_to_host()[()]

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        part = self._part(key)
        host = np.empty(part.shape, "f8" if self._element.is_widened else self.dtype)
        host[...] = value
        part._write(host)


def c_strides(shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1:]) * itemsize for axis in range(len(shape)))
