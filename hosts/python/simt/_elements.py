"""NumPy's dtypes beside simt's types."""
from __future__ import annotations

import ctypes
import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _library as c

# The floats that NumPy lacks, with their sizes and the names that the package ml_dtypes gives them.
NARROW_FLOATS = {"bf16": (2, "bfloat16"), "e4m3": (1, "float8_e4m3fn"), "e5m2": (1, "float8_e5m2"),
                 "e2m1": (1, "float4_e2m1fn")}


class Element(NamedTuple):
    type: str | None  # simt's name for it. A record has one only if all its fields share it.
    dtype: np.dtype[Any]  # What the host holds it as, in the host's byte order.
    itemsize: int  # On the device.

    @property
    def is_widened(self) -> bool:
        return self.dtype.itemsize != self.itemsize

    def to_bits(self, values: NDArray[Any]) -> NDArray[Any]:
        """An array whose memory is as the device should have it: the same one, if it already is."""
        if not self.is_widened:
            if values.dtype == self.dtype and values.flags.c_contiguous:
                return values
            return np.asarray(values, self.dtype, order="C")
        values = np.asarray(values, "f4" if values.dtype == "f4" else "f8", order="C")
        bits = np.empty(values.shape, f"u{self.itemsize}")
        _convert(str(self.type), bits, f"f{8 * values.itemsize}", values)
        return bits

    def empty_bits(self, shape: tuple[int, ...]) -> NDArray[Any]:
        return np.empty(shape, f"u{self.itemsize}" if self.is_widened else self.dtype)

    def from_bits(self, bits: NDArray[Any]) -> NDArray[Any]:
        if not self.is_widened:
            return bits
        values = np.empty(bits.shape, self.dtype)
        _convert("f32", values, str(self.type), bits)
        return values


def _convert(to_type: str, to: NDArray[Any], from_type: str, source: NDArray[Any]) -> None:
    c.slow.simt_convert_floats(to_type.encode(), to.ctypes.data, from_type.encode(),
                               source.ctypes.data, source.size)


def _shared_type(record: np.dtype[Any]) -> str | None:
    fields = [field[0].base for field in (record.fields or {}).values()]
    types = {None if field.kind in "cSUMm" else element_of_dtype(field).type for field in fields}
    return types.pop() if len(types) == 1 else None


@functools.lru_cache(maxsize=256)
def element_of_dtype(dtype: np.dtype[Any]) -> Element:
    native, kind, bits = dtype.newbyteorder("="), dtype.kind, 8 * dtype.itemsize
    for name, (_, other_name) in NARROW_FLOATS.items():
        if dtype.name == other_name:
            return Element(name, dtype, dtype.itemsize)
    if kind in "biufc" and bits <= (128 if kind == "c" else 64):
        return Element(f"{kind.replace('b', 'u')}{bits}", native, dtype.itemsize)
    if kind == "V" and not dtype.hasobject and not dtype.shape:
        return Element(_shared_type(dtype), native, dtype.itemsize)
    raise TypeError(f"a device holds booleans, numbers of up to 64 bits and records, not {dtype}")


def element_named(dtype: DTypeLike) -> Element:
    """Takes what np.dtype does, or one of NARROW_FLOATS. The host has those as float32."""
    if isinstance(dtype, str) and dtype in NARROW_FLOATS:
        return Element(dtype, np.dtype("f4"), NARROW_FLOATS[dtype][0])
    return element_of_dtype(np.dtype(dtype))


def element_of_type(name: str) -> Element:
    """simt counts a type's bits, where NumPy counts its bytes."""
    return element_named(name if name in NARROW_FLOATS else f"{name[0]}{int(name[1:]) // 8}")


_type_names: dict[str, ctypes.Array[ctypes.c_char]] = {}


def array_argument(address: int, name: str | None) -> bytes:
    """A SimtArgument for an array of that type."""
    if name is None:
        return c.pack_argument(c.ARRAY, address, 0, 0, 0)
    if name not in _type_names:
        _type_names.setdefault(name, ctypes.create_string_buffer(name.encode()))
    return c.pack_argument(c.ARRAY, address, 0, ctypes.addressof(_type_names[name]), 0)
