"""Tells lit what a test is, and what its RUN lines can call."""
import glob
import os
import re
import shutil
import sys

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]

tests = os.path.dirname(os.path.abspath(__file__))
root = os.path.dirname(tests)
build = lit_config.params.get("build", os.path.join(root, "build"))

config.name = "simt"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".s", ".test", ".py"]
config.excludes = ["Inputs", "node_modules", "oracles", "lit.cfg.py"]
config.test_source_root = tests
config.test_exec_root = os.path.join(build, "test")

llvm_folders = sorted(glob.glob("/usr/lib/llvm-*/bin"), reverse=True,
                      key=lambda folder: int(re.findall(r"\d+", folder)[0]))
config.environment["PATH"] = os.pathsep.join(
    [build, os.path.join(build, "test-bin"), os.path.join(tests, "bin"), os.environ["PATH"]]
    + llvm_folders)
config.environment["PYTHONPATH"] = os.pathsep.join(
    os.path.join(tests, folder) for folder in ("python", "oracles"))
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# Programs that keep settings or history must not touch the real home folder.
config.environment["HOME"] = config.test_exec_root
# Otherwise a sanitizer's exit status could pass for the error that a test expects.
config.environment["ASAN_OPTIONS"] = "abort_on_error=1:allocator_may_return_null=1"
config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:halt_on_error=1:print_stacktrace=1"

config.substitutions += [("%python", sys.executable), ("%root", root), ("%build", build),
                         ("%examples", os.path.join(root, "examples"))]

# `--param features=all,sanitizers` turns on the tests that say `REQUIRES: all`, and so on.
config.available_features.update(filter(None, lit_config.params.get("features", "").split(",")))
# The benchmark's kernels need both of these.
if shutil.which("nvcc") and os.path.exists("/etc/OpenCL/vendors/pocl.icd"):
    config.available_features.add("nvcc-and-pocl")
