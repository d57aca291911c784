"""The %%simt cell of IPython and Jupyter."""
from __future__ import annotations

import argparse
import inspect
import shlex
import sys
from typing import Any, Callable, NoReturn

from ._device import Device
from ._errors import Error, UsageError
from ._stats import Launches

# The keywords whose options the command spells in another way.
_SPELLINGS = {"defines": ["-D", "--define"], "include": ["-I", "--include"],
              "globals": ["--global"], "machine": ["-m", "--machine"], "jobs": ["-j", "--jobs"],
              "name": ["--file-name"]}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"error: {message}")

    def add_keywords(self, function: Callable[..., object]) -> list[str]:
        """Adds an option for each of the function's parameters that has a default."""
        parameters = [each for each in inspect.signature(function).parameters.values()
                      if each.default is not each.empty]
        for each in parameters:
            action = "store_true" if each.default is False else (
                "append" if each.default == () else "store")
            self.add_argument(*_SPELLINGS.get(each.name, ["--" + each.name.replace("_", "-")]),
                              dest=each.name, action=action, default=argparse.SUPPRESS)
        return [each.name for each in parameters]


def _run_cell(variables: dict[str, Any], line: str, cell: str) -> Launches | None:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("variable", nargs="?", default="module")
    parser.add_argument("--device")
    parser.add_argument("--profile", action="store_true")
    device_keys, load_keys = parser.add_keywords(Device), parser.add_keywords(Device.load)
    given = vars(parser.parse_args(shlex.split(line)))
    for_device = {key: given[key] for key in device_keys if key in given}
    if not given["variable"].isidentifier():
        parser.error(f"'{given['variable']}' cannot be the name of a variable")

    device = variables.get(given["device"] or "gpu")
    if given["device"] and not isinstance(device, Device):
        parser.error(f"there is no simt.Device named '{given['device']}'")
    if given["device"] and for_device:
        parser.error("--device names a device that already has its machine and options")
    if for_device or not isinstance(device, Device):
        device = Device(**for_device)
    # With the newline, lines have the numbers that the notebook shows.
    module = device.load("\n" + cell, **{key: given[key] for key in load_keys if key in given})
    variables[given["variable"]] = module
    return module.run_script(given["profile"]) or None


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext simt` calls."""
    def simt(line: str, cell: str) -> Launches | None:
        """%%simt [NAME] [--device VARIABLE] [--profile] [options of simt run]

        Loads the cell's assembly, PTX or CUDA as the module NAME, which is `module` by default, and
        runs its .launch and .print lines. It goes on the device in the variable `gpu`, if there
        is one and no option asks for another.
        """
        try:
            return _run_cell(shell.user_ns, line, cell)
        except Error as error:
            # The mistake is in the cell, so IPython need not show the Python that found it.
            lines = str(error).splitlines()
            setattr(error, "_render_traceback_", lambda: lines)
            raise

    shell.register_magic_function(simt, "cell")


def register_if_in_ipython() -> None:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        load_ipython_extension(shell)
