"""The GPU."""
from __future__ import annotations

import math
import os
import tempfile
from collections.abc import Mapping, Sequence
from ctypes import byref, c_double, c_uint64
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _library as c
from ._arrays import DeviceArray, Shape, shape_of
from ._context import Context, Resource, handle_with, option_values
from ._elements import Element, element_named, element_of_dtype
from ._errors import AssemblyError, UsageError, error_for, warn
from ._module import Module
from ._sources import Source, add_source, is_cuda_text

Path = Union[str, "os.PathLike[str]"]
Number = Union[int, float, str, None]  # Text may have a suffix, as in "64M".
Assignments = Union[Mapping[str, object], Sequence[str]]  # {"N": 4}, or ["N=4"].


def _assignments(given: Assignments, true: str, false: str) -> Assignments:
    if not isinstance(given, Mapping):
        return given
    return {name: (true if value else false) if isinstance(value, (bool, np.bool_)) else value
            for name, value in given.items()}


class Device:
    """A GPU, whose memory, L2 and clock last from one launch to the next.

    `machine` is a name that `simt machine` lists, or a YAML file. The keywords are the options of
    `simt run`, and the limits are for each launch.
    """

    def __init__(self, machine: Path = "toy", *, set: Assignments = (), fast: bool = False,
                 estimate: bool = False, check: bool = False, check_lanes: bool = False,
                 keep_going: bool = False, shuffle: int | None = None, jobs: int | None = None,
                 max_cycles: Number = None, max_instructions: Number = None,
                 max_memory: Number = None, max_output: Number = None) -> None:
        if isinstance(shuffle, bool):
            shuffle = 1 if shuffle else None
        if fast and (estimate or max_cycles):
            warn("fast=True counts no cycles, so estimate and max_cycles have no effect")
        self._context = Context(dict(
            machine=machine, set=_assignments(set, "true", "false"), fast=bool(fast),
            estimate=bool(estimate), check=bool(check), check_lanes=bool(check_lanes),
            keep_going=bool(keep_going), shuffle=shuffle, jobs=jobs, max_cycles=max_cycles,
            max_instructions=max_instructions, max_memory=max_memory, max_output=max_output))
        self.name = c.decode(c.quick.simt_device_name(self._context.handle))

    def __repr__(self) -> str:
        return f"<simt.Device {self.name}>"

    def close(self) -> None:
        """Frees it now, with its arrays and modules, and not when the last of them is dropped."""
        self._context.close()

    def __enter__(self) -> Device:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def synchronize(self) -> None:
        """Waits for a launch of another thread's. A thread's own have ended when they return."""
        with self._context.lock:
            self._context.prepare()

    def __getitem__(self, key: str) -> int | float:
        """A number of the machine, by a key such as "sms" or "dram.latency"."""
        context, value = self._context, c_double()
        with context.lock:
            context.prepare()
            if c.quick.simt_device_property(context.handle, c.encode(key), byref(value)) != c.OK:
                raise KeyError(key)
        return int(value.value) if value.value.is_integer() else value.value

    @property
    def cycle(self) -> int:
        """The device's clock: the cycles of all its launches."""
        return int(self["cycle"])

    @property
    def used_bytes(self) -> int:
        """What its arrays and globals take."""
        return int(self["used_bytes"])

    def load(self, *sources: Source, name: str | None = None, defines: Assignments = (),
             include: Path | Sequence[Path] = (), globals: str | Sequence[str] = (),
             max_registers: int | None = None, strip: bool = False, compiler: str | None = None,
             stdin: Path | None = None, confine: Path | None = None,
             no_files: bool = False) -> Module:
        """Makes one module of paths, text or bytes that hold assembly, PTX, a binary or CUDA."""
        if not sources:
            raise TypeError("load needs a path or text")
        defines = _assignments(defines, "1", "0")
        for_both: dict[str, object] = {"define": defines, "include": include}
        cuda_options = [f"--{option}={word}"
                        for option, value in dict(for_both, compiler=compiler).items()
                        for word in option_values(value)]
        context, module = self._context, c_uint64()
        with tempfile.TemporaryDirectory(prefix="simt-") as folder:
            scratch = os.path.realpath(folder)
            has_text = any(is_cuda_text(source, name) for source in sources)
            options = dict(for_both, max_registers=max_registers, strip=bool(strip), stdin=stdin,
                           confine=confine, no_files=bool(no_files),
                           names_from=scratch if has_text else os.getcwd())
            options["global"] = globals
            with handle_with(options) as handle:
                for source in sources:
                    add_source(handle, source, name, cuda_options, scratch,
                               is_trusted=not (confine or no_files))
                with context.lock:
                    context.prepare()
                    status = c.slow.simt_module_load(context.handle, handle, byref(module))
                    messages = context.messages().rstrip()
        if status != c.OK:
            raise AssemblyError(messages) if status == c.BAD_INPUT else error_for(status, messages)
        loaded = Module(self, Resource(context, c.quick.simt_module_unload, module.value))
        if messages:
            warn(messages)
        return loaded

    def _allocate(self, shape: tuple[int, ...], element: Element, name: str,
                  home: str) -> DeviceArray:
        if min(shape, default=0) < 0:
            raise UsageError(f"an array cannot have the shape {shape}")
        if home not in c.HOMES:
            raise UsageError(f"home is one of {c.HOMES}, not {home!r}")
        memory = self._context.allocate(math.prod(shape) * element.itemsize, c.HOMES.index(home),
                                        c.encode(name))
        return DeviceArray(memory, memory.handle, shape, element)

    def device_array(self, shape: Shape, dtype: DTypeLike = np.float64, *, name: str = "",
                     home: str = "dram") -> DeviceArray:
        """A new array of zeros. A fault calls it by `name`."""
        return self._allocate(shape_of(shape), element_named(dtype), name, home)

    def device_array_like(self, ary: NDArray[Any] | DeviceArray, *, name: str = "",
                          home: str = "dram") -> DeviceArray:
        """A new array of zeros, with another's shape and dtype."""
        element = ary._element if isinstance(ary, DeviceArray) else element_of_dtype(ary.dtype)
        return self._allocate(ary.shape, element, name, home)

    def to_device(self, obj: ArrayLike, dtype: DTypeLike = None, *, name: str = "",
                  home: str = "dram") -> DeviceArray:
        """A new array with a copy of the values, which are converted if `dtype` is given."""
        if dtype is None:
            host = np.asarray(obj)
            element = obj._element if isinstance(obj, DeviceArray) else element_of_dtype(host.dtype)
        else:
            element = element_named(dtype)
            host = np.asarray(obj, None if element.is_widened else element.dtype)
        array = self._allocate(host.shape, element, name, home)
        array._write(host)
        return array
