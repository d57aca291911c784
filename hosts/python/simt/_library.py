"""What simt.h declares, for ctypes."""
from __future__ import annotations

import ctypes
import os
import struct
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))

OK, BAD_INPUT, BAD_USAGE, FAULT, LIMIT, FINDINGS, NO_MEMORY, UNFINISHED = range(8)
INTEGER, REAL, ADDRESS, BYTES, ARRAY = range(1, 6)
FORMS = JSON, SUMMARY, SUMMARY_HTML, PROFILE, PROFILE_HTML = range(5)
HOMES = ["dram", "host", "peer"]

# These two are made for every launch, and `struct` is several times quicker at that than ctypes.
pack_shape = struct.Struct("6IN").pack
pack_argument = struct.Struct("iqdPN").pack


class ParameterInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_char_p), ("is_pointer", c_int),
                ("type_is_guess", c_int), ("bytes", c_size_t)]


class KernelInfo(ctypes.Structure):
    _fields_ = [("kernel", c_uint64), ("name", c_char_p), ("symbol", c_char_p),
                ("signature", c_char_p), ("parameter_count", c_size_t),
                ("parameters", POINTER(POINTER(ParameterInfo))), ("registers", c_uint),
                ("shared_bytes", c_size_t)]


class GlobalInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("symbol", c_char_p), ("type", c_char_p),
                ("address", c_uint64), ("bytes", c_size_t), ("rank", c_uint),
                ("dimensions", POINTER(c_uint32)), ("type_is_guess", c_int)]


class ModuleInfo(ctypes.Structure):
    _fields_ = [("kernel_count", c_size_t), ("global_count", c_size_t),
                ("kernels", POINTER(POINTER(KernelInfo))),
                ("globals", POINTER(POINTER(GlobalInfo))), ("step_count", c_size_t)]


_HANDLE = _OUT = c_void_p
# Each function's result, and then its parameters.
_PROTOTYPES: dict[str, list[Any]] = {
    "version": [c_char_p],
    "new": [_HANDLE],
    "free": [None, _HANDLE],
    "messages": [c_char_p, _HANDLE],
    "add_bytes": [c_int, _HANDLE, c_char_p, c_char_p, c_size_t],
    "add_file": [c_int, _HANDLE, c_char_p],
    "set": [c_int, _HANDLE, c_char_p, c_char_p],
    "device_new": [c_int, _HANDLE, _OUT],
    "device_free": [None, _HANDLE],
    "device_messages": [c_char_p, _HANDLE],
    "device_name": [c_char_p, _HANDLE],
    "device_property": [c_int, _HANDLE, c_char_p, _OUT],
    "device_set_profiling": [c_int, _HANDLE, c_int],
    "module_load": [c_int, _HANDLE, _HANDLE, _OUT],
    "module_unload": [c_int, _HANDLE, c_uint64],
    "module_info": [c_int, _HANDLE, c_uint64, _OUT],
    "module_step": [c_int, _HANDLE, c_uint64, c_size_t, _OUT],
    "find_kernel": [c_int, _HANDLE, c_uint64, c_char_p, _OUT],
    "find_global": [c_int, _HANDLE, c_uint64, c_char_p, _OUT],
    "kernel_occupancy": [c_int, _HANDLE, c_uint64, c_uint, c_size_t, _OUT],
    "allocate": [c_int, _HANDLE, c_size_t, c_int, c_char_p, _OUT],
    "deallocate": [c_int, _HANDLE, c_uint64],
    "copy_in": [c_int, _HANDLE, c_uint64, c_void_p, c_size_t],
    "copy_out": [c_int, _HANDLE, c_void_p, c_uint64, c_size_t],
    "convert_floats": [c_int, c_char_p, c_void_p, c_char_p, c_void_p, c_size_t],
    "launch_begin": [c_int, _HANDLE, c_uint64, c_char_p, c_char_p, c_size_t],
    "launch_continue": [c_int, _HANDLE, c_uint64, _OUT],
    "launch_stop": [c_int, _HANDLE],
    "launch_output": [c_int, _HANDLE, _OUT, _OUT],
    "launch_report": [c_int, _HANDLE, _OUT],
    "report_free": [None, _HANDLE],
    "report_text": [c_char_p, _HANDLE, c_int],
    "report_statistic": [c_int, _HANDLE, c_char_p, _OUT],
}


def _open(kind: type[ctypes.CDLL]) -> ctypes.CDLL:
    library = kind(os.path.join(FOLDER, "libsimt.so"))
    for name, (result, *parameters) in _PROTOTYPES.items():
        function = getattr(library, "simt_" + name)
        function.restype, function.argtypes = result, parameters
    return library


# Calls through `slow` let other threads run. Those through `quick` do not, since getting the
# interpreter's lock back from a busy thread takes milliseconds.
slow = _open(ctypes.CDLL)
quick = _open(ctypes.PyDLL)


def decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


def encode(text: str) -> bytes:
    if "\0" in text:  # C would take it for the end.
        raise ValueError(f"{text!r} holds a zero byte")
    return os.fsencode(text)


VERSION = decode(quick.simt_version())
