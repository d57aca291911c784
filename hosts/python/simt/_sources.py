"""Tells paths from text, and has CUDA compiled."""
from __future__ import annotations

import errno
import os
import re
import subprocess
from collections.abc import Sequence
from typing import Union

from . import _library as c
from ._context import check_handle
from ._errors import AssemblyError, UsageError, warn

Source = Union[str, bytes, "os.PathLike[str]"]

_DIRECTIVE = re.compile(r"^\s*\.(kernel|version)\s", re.MULTILINE)


def is_path(source: Source) -> bool:
    """A line of text counts as a path unless it has spaces and lacks a file's ending."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    return "\n" not in source and (
        os.path.exists(source) or re.fullmatch(r"\S+|.*\w\.[A-Za-z]+", source) is not None)


def is_cuda_text(source: Source, name: str | None) -> bool:
    if not isinstance(source, str) or is_path(source):
        return False
    if name and name.endswith(".cu"):
        return True
    return "__global__" in source and not _DIRECTIVE.search(source)


def compile_cuda(path: str, options: Sequence[str], folder: str) -> bytes:
    """Gives its PTX. Messages name the files that are in `folder` from there."""
    command = [os.path.join(c.FOLDER, "cuda-to-ptx"), *options, "--", path]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            ptx, errors = process.communicate()
        finally:
            process.terminate()  # After Ctrl-C, this stops the compiler and removes its files.
    messages = c.decode(errors).replace(os.path.join(folder, ""), "").rstrip()
    if process.returncode != 0:
        messages = messages or f"error: compiling '{path}' ended with status {process.returncode}"
        raise (UsageError if process.returncode == c.BAD_USAGE else AssemblyError)(messages)
    if messages:
        warn(messages)
    return ptx


def add_bytes(handle: int, name: str, contents: bytes) -> None:
    check_handle(handle, c.slow.simt_add_bytes(handle, c.encode(name), contents, len(contents)))


def add_source(handle: int, source: Source, name: str | None, cuda_options: Sequence[str],
               scratch: str, is_trusted: bool) -> None:
    """Adds it to a Simt. CUDA text goes into a file in `scratch`, since compilers read files."""
    if isinstance(source, (bytes, bytearray, memoryview)):
        add_bytes(handle, name or "<bytes>", bytes(source))
    elif not isinstance(source, (str, os.PathLike)):
        raise TypeError(f"a source is a path, text or bytes, not a {type(source).__name__}")
    elif not is_trusted and (is_cuda_text(source, name)
                             or os.fsdecode(source).endswith(".cu")):
        raise UsageError("a CUDA compiler can read any file, so confine and no_files rule it out")
    elif is_cuda_text(source, name):
        name = os.path.basename(name or "kernel").removesuffix(".cu") + ".cu"
        path = os.path.join(scratch, name)
        with open(path, "w", encoding="utf-8") as file:
            file.write(str(source))
        add_bytes(handle, name + ".ptx", compile_cuda(path, [*cuda_options, "-I."], scratch))
    elif not is_path(source):
        add_bytes(handle, name or "<text>", str(source).encode("utf-8", "replace"))
    elif not os.path.exists(path := os.fsdecode(source)):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    elif path.endswith(".cu"):
        add_bytes(handle, path + ".ptx", compile_cuda(path, cuda_options, scratch))
    else:
        check_handle(handle, c.slow.simt_add_file(handle, c.encode(path)))
