"""What pip calls to build the package (PEP 517). It needs only make, and so works with no index."""
from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

# Every hook is called in the root of the source tree.
VERSION = re.findall(r"^VERSION := (.*)", Path("Makefile").read_text("utf-8"), re.MULTILINE)[0]
RELEASE = f"simt-{VERSION}"
DIST_INFO = f"{RELEASE}.dist-info"
# The library is called through ctypes, so one wheel serves every Python on its platform.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

METADATA = f"""\
Metadata-Version: 2.2
Name: simt
Version: {VERSION}
Summary: A small GPU that runs on your CPU, and counts its cycles
License: MIT
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
""".encode()

WHEEL = f"""\
Wheel-Version: 1.0
Generator: simt
Root-Is-Purelib: false
Tag: {TAG}
""".encode()


def make(target: str, scratch: str) -> Path:
    """Gives the folder that it built in. As with make, BUILD, CC and CFLAGS may be set."""
    if not shutil.which("make"):
        sys.exit("Building simt needs make. On Debian or Ubuntu: sudo apt-get install make")
    build = os.environ.get("BUILD", "build")
    if not os.access(build if os.path.exists(build) else ".", os.W_OK):
        build = scratch
    if subprocess.call(["make", f"-j{os.cpu_count() or 1}", "-s", f"BUILD={build}", target]) != 0:
        sys.exit(1)
    return Path(build)


def write_wheel(folder: str, files: dict[str, tuple[bytes, bool]]) -> str:
    """Each file has its contents, and whether it is a program."""
    files = {**files, f"{DIST_INFO}/METADATA": (METADATA, False),
             f"{DIST_INFO}/WHEEL": (WHEEL, False),
             f"{DIST_INFO}/LICENSE": (Path("LICENSE").read_bytes(), False)}
    record = ""
    for name, (contents, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
        record += f"{name},sha256={digest.decode()},{len(contents)}\n"
    files[f"{DIST_INFO}/RECORD"] = f"{record}{DIST_INFO}/RECORD,,\n".encode(), False
    path = Path(folder, f"{RELEASE}-{TAG}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, (contents, is_program) in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if is_program else 0o100644) << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return path.name


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    folder = Path(metadata_directory, DIST_INFO)
    folder.mkdir()
    (folder / "METADATA").write_bytes(METADATA)
    return folder.name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        root = make("python-for-pip", scratch) / "python"
        return write_wheel(wheel_directory, {
            path.relative_to(root).as_posix(): (path.read_bytes(), os.access(path, os.X_OK))
            for path in sorted(root.glob("simt/**/*"))
            if path.is_file() and "__pycache__" not in path.parts})


def build_editable(wheel_directory: str, config_settings: object = None,
                   metadata_directory: str | None = None) -> str:
    """The package stays in the build's folder, where `make python` brings it up to date."""
    root = make("python-for-pip", "build").resolve() / "python"
    return write_wheel(wheel_directory, {"simt.pth": (os.fsencode(root) + b"\n", False)})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The tarball of `make dist`, with the metadata that an index wants."""
    name = f"{RELEASE}.tar.gz"
    with tempfile.TemporaryDirectory() as scratch:
        packed = io.BytesIO((make("dist", scratch) / name).read_bytes())
    with tarfile.open(fileobj=packed) as source:
        with tarfile.open(Path(sdist_directory, name), "w:gz", format=tarfile.PAX_FORMAT) as sdist:
            for member in source:
                sdist.addfile(member, source.extractfile(member) if member.isfile() else None)
            entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
            entry.size = len(METADATA)
            sdist.addfile(entry, io.BytesIO(METADATA))
    return name
