"""What the grader's tests share: a kernel, a place to put a class, and a way to grade it."""
import contextlib
import io
import json
import os
import tarfile
import tempfile
import zipfile
from pathlib import Path

from command import simt

# y[i] = 2 * x[i], a thread for each element.
KERNEL = """\
.kernel twice(i32 *xs, i32 *ys)
    mov r0, threadIdx.x
    load r1, [xs + r0*4]
    add r1, r1, r1
    store [ys + r0*4], r1
"""


@contextlib.contextmanager
def room():
    """Works in a new folder that any user can read, so that only the grader keeps its secrets."""
    os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        os.chdir(folder)
        yield Path(folder).resolve()
        os.chdir("/")


def write(files):
    for name, contents in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


def tarred(files):
    """A pair of a type of entry and a target stands for a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, contents in files.items():
            entry, data = tarfile.TarInfo(name), b""
            if isinstance(contents, tuple):
                entry.type, entry.linkname = contents
            else:
                data = contents if isinstance(contents, bytes) else contents.encode()
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def read_results(path):
    """Each submission by its name, and in it, each test by its name."""
    submissions = json.loads(Path(path).read_text())["submissions"]
    return {each["name"]: {**each, **{test["name"]: test for test in each["tests"]}}
            for each in submissions}


def grade(*arguments, **options):
    if "--resume" not in arguments:
        Path("results.json").unlink(missing_ok=True)
    simt("grade", *arguments, "--json", "results.json", **options)
    return read_results("results.json")


def expect(test, verdict, *phrases):
    assert test["verdict"] == verdict, (verdict, test)
    for phrase in phrases:
        assert phrase in test["message"], (phrase, test)


def processes_marked(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if mark.encode() in path.read_bytes().split(b"\0"):
                found.append(path.parent.name)
    return found
