# RUN: numpy-python %s
"""Arrays of every type and layout reach the device and come back."""
import unittest

import numpy as np
import simt
from kernels import SOURCE
from numpy.testing import assert_array_equal as same

gpu = simt.Device()
module = gpu.load(SOURCE)


class OnTheDevice(unittest.TestCase):
    def test_every_dtype_has_its_little_endian_bytes(self):
        names = {"?": "u8", "i1": "i8", "u1": "u8", "i2": "i16", "u2": "u16", "i4": "i32",
                 "u4": "u32", "i8": "i64", "u8": "u64", "f2": "f16", "f4": "f32", "f8": "f64",
                 "c8": "c64", "c16": "c128"}
        for code, name in names.items():
            for order in "<>":
                host = np.arange(6).reshape(2, 3).astype(order + code)
                array = gpu.to_device(host)
                self.assertEqual((array.type, array.dtype, array.shape, array.size, array.nbytes),
                                 (name, np.dtype(code), (2, 3), 6, host.nbytes))
                same(np.asarray(array), host)
                self.assertEqual(array.view("u1").copy_to_host().tobytes(),
                                 host.astype("<" + code).tobytes())

    def test_floats_that_numpy_lacks(self):
        # 1 + 2^-8 is halfway between two bf16s, and goes to the even one. 448 is e4m3's greatest.
        for name, values, bits, back in [
                ("bf16", [1, -2.5, 1 + 2 ** -8], [0x3f80, 0xc020, 0x3f80], [1, -2.5, 1]),
                ("e4m3", [1, 1000], [0x38, 0x7e], [1, 448]), ("e5m2", [1.5], [0x3e], [1.5])]:
            array = gpu.to_device(values, name)
            same(array.view(f"u{array.itemsize}"), bits)
            same(array.copy_to_host(), back)
            self.assertEqual(gpu.device_array_like(array).type, name)

    def test_what_no_device_holds(self):
        for host in np.array([None]), np.array(["a"]), np.zeros(1, [("a", "O")]):
            self.assertRaisesRegex(TypeError, "a device holds", gpu.to_device, host)
        self.assertRaises(ValueError, gpu.device_array, (-1, -1))
        self.assertRaisesRegex(simt.LimitError, "memory", gpu.device_array, 1 << 70, "u1")

    def test_layouts_become_c_order(self):
        grid = np.arange(12, dtype="i4").reshape(3, 4)
        repeated = np.broadcast_to(grid[0], (2, 4))
        for host in grid.T, grid[::-1, 1::2], repeated, grid[:0], grid[1, 1]:
            array = gpu.to_device(host)
            self.assertEqual(array.shape, host.shape)
            same(array.ravel(), host.flatten())

    def test_copies_to_and_from_an_existing_array(self):
        array = gpu.device_array(3, "i4")
        same(array, [0, 0, 0])
        array.copy_to_device(np.array([1, 2, 3], ">i4"))
        whole = np.zeros(6, ">i4")
        array.copy_to_host(whole[::2])
        same(whole, [1, 0, 2, 0, 3, 0])
        plain = np.zeros(3, "i4")
        self.assertIs(array.copy_to_host(plain), plain)
        same(plain, [1, 2, 3])
        plain.flags.writeable = False
        self.assertRaisesRegex(ValueError, "read-only", array.copy_to_host, plain)
        for copy in array.copy_to_host, array.copy_to_device:
            self.assertRaisesRegex(TypeError, "int32, not float32", copy, np.zeros(3, "f4"))
            self.assertRaisesRegex(ValueError, "shape", copy, np.zeros(2, "i4"))

    def test_parts_are_as_numpys_or_refused(self):
        host = np.arange(24, dtype="i2").reshape(2, 3, 4)
        array = gpu.to_device(host)
        keys = [0, -1, slice(None), slice(1, None), slice(5, 9), slice(None, None, 2),
                slice(None, None, -1)]
        for key in [(a, b, d)[:n] for a in keys for b in keys for d in keys for n in (1, 2, 3)]:
            if np.asarray(host[key]).flags.c_contiguous:
                same(array[key], host[key])
            else:
                self.assertRaisesRegex(ValueError, "contiguous", array.__getitem__, key)
        self.assertRaises(IndexError, array.__getitem__, 2)
        array[1, 2] = 9
        same(array.reshape(-1, 4)[5], [9] * 4)


class AsArguments(unittest.TestCase):
    def test_strided_and_swapped_arrays_get_their_results(self):
        whole = np.arange(6, dtype=">i4")
        module.bump[1, 3](3, whole[::2])
        same(whole, [1, 1, 3, 3, 5, 5])
        columns = np.zeros((2, 2), "i4", order="F")
        module.bump[1, 2](2, columns)
        same(columns, [[1, 1], [0, 0]])

    def test_an_empty_array_may_not_be_touched(self):
        for empty in np.zeros(0, "i4"), np.zeros((2, 0), ">i4"), gpu.device_array(0, "i4"), None:
            module.bump[1, 1](0, empty)
            self.assertRaises(simt.Fault, module.bump[1, 1], 1, empty)

    def test_a_read_only_array_may_only_be_read(self):
        fixed, out = np.frombuffer(b"\5\0\0\0", "i4"), np.zeros(1, "i4")
        module.twice[1, 1](fixed, out)
        same(out, [10])
        self.assertRaisesRegex(ValueError, "argument 2, a read-only", module.mark[1, 1], out, fixed)
        same([out, fixed], [[10], [5]])

    def test_arrays_that_share_memory(self):
        x = np.array([1, 2, 3, 4], "i4")
        module.twice[1, 4](x, x)
        same(x, [2, 4, 6, 8])
        module.twice[1, 3](x[1:], x[:-1])
        same(x, [8, 12, 16, 8])
        module.twice[1, 3](x[:-1], x[1:])
        same(x, [8, 16, 24, 32])
        self.assertRaisesRegex(ValueError, "1 and 2, which overlap", module.mark[1, 1], x, x[1:])
        module.mark[1, 1](x[::2], x[1::2])
        same(x, [7, 8, 24, 32])

    def test_a_part_of_a_device_array(self):
        x = gpu.device_array(4, "i4")
        module.bump[1, 2](2, x[1:])
        same(x, [0, 1, 1, 0])


unittest.main()
