"""A small GPU that runs on your CPU, and counts its cycles.

    gpu = simt.Device("a100")
    module = gpu.load("saxpy.s")
    stats = module.saxpy[4, 256](1000, 2.0, x, y)

docs/python.md is the manual.
"""
from ._arguments import numba_arguments
from ._arrays import DeviceArray
from ._device import Device
from ._errors import AssemblyError, Error, Fault, LimitError, SimtWarning, UsageError
from ._kernel import Kernel, Launcher
from ._library import VERSION
from ._module import Module
from ._notebook import load_ipython_extension, register_if_in_ipython
from ._stats import Finding, Launches, Profile, Sighting, Stats

__all__ = ["AssemblyError", "Device", "DeviceArray", "Error", "Fault", "Finding", "Kernel",
           "Launcher", "Launches", "LimitError", "Module", "Profile", "Sighting", "SimtWarning",
           "Stats", "UsageError", "load_ipython_extension", "numba_arguments"]
__version__ = VERSION

# Tracebacks and help() should show the names that users write.
for _name in __all__:
    globals()[_name].__module__ = __name__

register_if_in_ipython()
