"""Programs that have been loaded on a device."""
from __future__ import annotations

from ctypes import POINTER, byref, c_char_p, c_uint64
from typing import TYPE_CHECKING, Any

from . import _library as c
from ._arrays import DeviceArray
from ._context import Resource
from ._elements import element_of_type
from ._errors import warn
from ._kernel import Kernel, finish_launch
from ._stats import Launches, Profile, Stats

if TYPE_CHECKING:
    from ._device import Device


class Module:
    """A program on a device. Its kernels and globals are its attributes."""

    _owner: Resource
    _device: Device
    _kernels: dict[int, Kernel]  # By handle.
    _globals: dict[bytes, tuple[str, DeviceArray]]  # By symbol, with the plain name.
    _step_count: int

    def __init__(self, device: Device, owner: Resource) -> None:
        info = POINTER(c.ModuleInfo)()
        with owner.context.lock:  # Closing the device would free what is being read.
            owner.context.call(c.quick.simt_module_info, owner.handle, byref(info))
            kernels = [each.contents for each in info[0].kernels[:info[0].kernel_count]]
            variables = [each.contents for each in info[0].globals[:info[0].global_count]]
            vars(self).update(
                _owner=owner, _device=device, _step_count=info[0].step_count,
                _kernels={each.kernel: Kernel(owner, each) for each in kernels},
                _globals={each.symbol: (c.decode(each.name), DeviceArray(
                    owner, each.address, tuple(each.dimensions[:each.rank]),
                    element_of_type(c.decode(each.type)), each.type_is_guess))
                    for each in variables})

    @property
    def device(self) -> Device:
        return self._device

    @property
    def kernels(self) -> dict[str, Kernel]:
        """Each kernel, by its name; or by its symbol, if it is one of several overloads."""
        names = [kernel.name for kernel in self._kernels.values()]
        return {kernel.name if names.count(kernel.name) == 1 else kernel.symbol: kernel
                for kernel in self._kernels.values()}

    @property
    def globals(self) -> dict[str, DeviceArray]:
        return dict(self._globals.values())

    def __getitem__(self, name: str) -> Any:
        """A kernel or a global, by its symbol or by a name that C++ would use."""
        context, kernel, variable = self._owner.context, c_uint64(), POINTER(c.GlobalInfo)()
        asked = context.handle, self._owner.handle, c.encode(name)
        with context.lock:
            context.prepare()
            if c.quick.simt_find_kernel(*asked, byref(kernel)) == c.OK:
                return self._kernels[kernel.value]
            messages = context.messages()
            if c.quick.simt_find_global(*asked, byref(variable)) == c.OK:
                return self._globals[variable[0].symbol][1]
            raise MissingName((messages + context.messages()).rstrip())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "_owner" not in vars(self):
            raise AttributeError(name)
        try:
            found = vars(self)[name] = self[name]
        except MissingName as error:
            raise AttributeError(str(error)) from None
        return found

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"to give a global a value, write module.{name}[...] = value")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.kernels, *self.globals})

    def __repr__(self) -> str:
        return f"<simt.Module with {', '.join([*self.kernels, *self.globals]) or 'nothing'}>"

    def run_script(self, profile: bool = False) -> Launches:
        """Carries out the program's own .launch and .print lines."""
        context, launches, printed = self._owner.context, Launches(), c_char_p()
        with context.lock:
            try:
                context.call(c.quick.simt_device_set_profiling, bool(profile))
                for step in range(self._step_count):
                    status = c.quick.simt_module_step(context.handle, self._owner.handle, step,
                                                      byref(printed))
                    if status != c.UNFINISHED:
                        context.check(status)
                        print(c.decode(printed.value or b""), end="")
                        continue
                    launches.append(finish_launch(context, Profile if profile else Stats))
                    if launches[-1].messages:
                        warn(launches[-1].messages)
            finally:
                c.quick.simt_launch_stop(context.handle)
                c.quick.simt_device_set_profiling(context.handle, False)
        return launches


class MissingName(KeyError):
    """A KeyError that shows its lines as they are, and not in quotes."""

    def __str__(self) -> str:
        return str(self.args[0])
