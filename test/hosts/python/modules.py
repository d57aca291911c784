# RUN: rm -rf %t && mkdir %t && cd %t && numpy-python %s
"""Each kind of source, and a module's globals."""
import pathlib
import subprocess
import unittest

import numpy as np
import simt
from kernels import EXAMPLES

gpu = simt.Device()

STRUCTS = """#include <cuda_fp16.h>
struct Body { char tag; double mass; float *place; short weights[2]; };
__device__ int total;
namespace physics {
template <class T> __global__ void weigh(Body one, Body *all, T *out) {
    out[threadIdx.x] = one.tag + one.mass * all[threadIdx.x].mass + one.place[1] + one.weights[1];
}
template __global__ void weigh(Body, Body *, REAL *);
}
__global__ void scale(__half *x, __half by, bool twice) { x[0] = x[0] * (twice ? by + by : by); }
__global__ void square(float2 *z) { *z = {z->x * z->x - z->y * z->y, 2 * z->x * z->y}; }
__global__ void count(int step) { total += step; }
"""


class Sources(unittest.TestCase):
    def test_paths_text_and_binaries(self):
        path = EXAMPLES / "saxpy.s"
        subprocess.run(["simt", "as", path, "-o", "my saxpy"], check=True)
        subprocess.run(["simt", "cc", "--compiler", "clang", "-ptx", EXAMPLES / "cuda/saxpy.cu"],
                       check=True)
        for source in (path, str(path), path.read_text(), "my saxpy", "saxpy.ptx",
                       pathlib.Path("my saxpy").read_bytes(), pathlib.Path("saxpy.ptx").read_text(),
                       EXAMPLES / "cuda/saxpy.cu"):
            y = np.ones(3, "f4")
            gpu.load(source, compiler="clang").saxpy[1, 32](3, 2.0, np.arange(3, dtype="f4"), y)
            self.assertEqual(list(y), [1, 3, 5])
        self.assertEqual(list(gpu.load(".kernel k() ; not __global__").kernels), ["k"])

    def test_mistakes(self):
        for missing in "nonesuch.s", "no such.cu", pathlib.Path("none"):
            self.assertRaises(FileNotFoundError, gpu.load, missing)
        self.assertRaisesRegex(simt.AssemblyError, "k.s:2:1: error: unknown instruction",
                               gpu.load, "nop\nfoo r1", name="k.s")
        self.assertRaises(simt.AssemblyError, gpu.load, b"\x7fELF")
        self.assertRaisesRegex(simt.AssemblyError, "^kernel.cu:1:.*undeclared", gpu.load,
                               "__global__ void k() { x = 1; }", compiler="clang")
        self.assertRaisesRegex(simt.UsageError, "any file", gpu.load, STRUCTS, no_files=True)
        with self.assertRaisesRegex(AttributeError, "did you mean 'saxpy'"):
            gpu.load(EXAMPLES / "saxpy.s").saxpi

    def test_defines_and_globals(self):
        first = gpu.load(EXAMPLES / "saxpy.s", defines={"N": 4}, globals="bf16 z[2][3] = 2")
        second = gpu.load(EXAMPLES / "saxpy.s", defines=["N=5"])
        first.y[1] = 10
        first.saxpy[1, 32](3, 2.0, first.x, first.globals["y"])
        self.assertEqual(list(first.y), [1, 12, 5, 1])
        self.assertEqual(list(second.y), [1] * 5)
        self.assertEqual((first.z.type, first.z.copy_to_host().tolist()), ("bf16", [[2] * 3] * 2))
        self.assertRaises(AttributeError, setattr, first, "y", 0)

    def test_a_script_ends_at_exit(self):
        module = gpu.load('.include "simt/runtime.s"\n.kernel k()\nmov r0, 3\ncall exit\n'
                          ".launch k<<<1, 1>>>()\n.launch k<<<1, 1>>>()\n")
        self.assertEqual(len(module.run_script()), 1)


class Cuda(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.module = gpu.load(STRUCTS, defines={"REAL": "double", "N": 3}, compiler="clang",
                              globals="f32 more[N]")

    def test_structs_are_records(self):
        fields = [("tag", "i1"), ("mass", "f8"), ("place", "u8"), ("weights", "i2", 2)]
        body = np.dtype(fields, align=True)
        place = gpu.to_device([0, 100], "f4")
        bodies = np.array([(1, 2, place.address, (0, 1000)), (0, 5, 0, (0, 0))], body)
        weigh = self.module["physics::weigh<double>"][1, 2]
        for given in bodies, bodies.astype(body.newbyteorder(">")), bodies.view(np.recarray):
            out = np.zeros(2)
            weigh(given[0], given, out)
            self.assertEqual(list(out), [1 + 2 * 2 + 1100, 1 + 2 * 5 + 1100])
        self.assertRaisesRegex(TypeError, "takes 32 bytes, not 21", weigh, np.zeros((), fields),
                               bodies, out)

    def test_a_define_is_for_the_assembler_too(self):
        self.assertEqual(self.module.more.shape, (3,))

    def test_a_complex_number_is_a_pair(self):
        z = np.array([1 + 2j], "c8")
        self.module.square[1, 1](z)
        self.assertEqual(z[0], -3 + 4j)
        self.assertRaises(TypeError, self.module.square[1, 1], z.astype("c16"))

    def test_a_half_is_given_by_value(self):
        for by in 3, 3.0, np.float16(3), np.int64(3), np.uint16(0x4200):
            x = np.array([2], "f2")
            self.module.scale[1, 1](x, by, np.True_)
            self.assertEqual(x[0], 12)

    def test_a_guessed_type_is_not_trusted(self):
        self.module.total.copy_to_device(np.int32(-5))
        self.module.count[1, 1](2)
        self.assertEqual(self.module.total.view("i4")[()], -3)
        self.assertWarnsRegex(simt.SimtWarning, "guess", self.module.total.copy_to_host)

    def test_a_fault_quotes_the_text(self):
        self.assertRaisesRegex(simt.Fault, r"kernel.cu:10.*\n__global__ void scale",
                               self.module.scale[1, 1], None, 1, False)


unittest.main()
