# RUN: rm -rf %t && mkdir %t && cd %t && numpy-python %s
"""Arguments, shapes, results and errors."""
import contextlib
import io
import json
import pickle
import subprocess
import unittest

import numpy as np
import simt
from kernels import EXAMPLES, SOURCE

gpu = simt.Device()
module = gpu.load(SOURCE)


def command(*words):
    return subprocess.run(["simt", *words], capture_output=True, text=True)


def printed_by(function, *arguments):
    with contextlib.redirect_stdout(io.StringIO()) as stdout:
        function(*arguments)
    return stdout.getvalue()


class Arguments(unittest.TestCase):
    def test_numbers_are_converted(self):
        show = module.show[1, 1]
        self.assertEqual(printed_by(show, -2, 2 ** 64 - 1, 3, 10 ** 30, 0.5),
                         "-2 18446744073709551615 3 1e+30 0.5\n")
        self.assertEqual(printed_by(show, True, np.uint8(7), np.float64(2.5), np.float32(4),
                                    np.array(2)), "1 7 2.5 4 2\n")

    def test_a_wrong_one_shows_the_signature(self):
        x = np.zeros(4, "i4")
        for words, arguments in [
                ("takes 2 arguments, not 1", [1]), ("takes 2 arguments, not 3", [1, x, x]),
                ("holds f32", [1, x.astype("f4")]), ("holds i64", [1, gpu.to_device([1])]),
                ("holds u64", [1, x.astype("u8")]), ("is an integer", [1.5, x]),
                ("holds c64", [1, x.astype("c8")]), ("holds f32", [1, x.view([("a", "f4", 2)])]),
                ("too small", [1 << 32, x]), ("too small", [1 << 64, x]),
                ("is a number", [x, x]), ("is a number", [None, x]), ("is a pointer", [1, 4096]),
                ("is a pointer", [1, b"1234"]), ("cannot take a list", [1, [1]]),
                ("cannot take a str", ["1", x]), ("cannot take object", [1, x.astype("O")]),
                ("another device", [1, simt.Device().to_device(x)])]:
            with self.assertRaisesRegex(TypeError, words) as caught:
                module.bump[1, 1](*arguments)
            self.assertIn("bump(i32 n, i32 *x)", str(caught.exception))

    def test_numba_takes_an_array_as_seven_values_or_more(self):
        x = np.zeros((5, 3), "f4").T  # It reaches the device in C order.
        self.assertEqual([each is x or each for each in simt.numba_arguments(9, x, 1 + 2j)],
                         [9, 0, 0, 15, 4, True, 3, 5, 20, 4, 1, 2])

    def test_shapes(self):
        stats = module.bump[(2, np.int64(3)), [4, 2, 2], 0, 64](0, None)
        self.assertEqual((stats.grid, stats.block, stats.shared_bytes), ((2, 3, 1), (4, 2, 2), 64))
        for shape in [(0, 1), ((1, 0), 1), (1, 1025), (-1, 1), (2 ** 32 + 1, 1), ((1,) * 4, 1),
                      (1, 1, 64), (1, 1, 0, -1), (1, 1, 0, 1 << 23)]:
            self.assertRaises(simt.UsageError, lambda: module.bump[shape](0, None))
        for shape in 1, (1.0, 1), (1, "1"):
            self.assertRaises(TypeError, lambda: module.bump[shape])
        self.assertRaisesRegex(TypeError, "grid and a block", module.bump, 0, None)


class Results(unittest.TestCase):
    def test_they_are_the_commands(self):
        path = str(EXAMPLES / "three_faults.s")
        for options, words in [({}, []), ({"fast": True}, ["--fast"]),
                               ({"estimate": True}, ["--estimate"]),
                               ({"machine": "h100", "set": {"dram.latency": 900}, "check": True},
                                ["-m", "h100", "--set", "dram.latency=900", "--check"])]:
            for subcommand in "run", "profile":
                shown = command(subcommand, path, "--json", "s.json", *words)
                with open("s.json") as file:
                    wanted = json.load(file)
                wanted.update(wanted.pop("launches")[0])
                with contextlib.redirect_stdout(io.StringIO()) as stdout:
                    stats, = simt.Device(**options).load(path).run_script(subcommand == "profile")
                self.assertEqual(stats.as_dict(), wanted)
                self.assertEqual((stdout.getvalue(), str(stats)),
                                 (shown.stdout, shown.stderr.strip()))

    def test_attributes(self):
        # On scalar, a load takes 9 cycles and the other two instructions 2 each.
        with simt.Device("scalar") as scalar:
            twice = scalar.load(SOURCE).twice
            first, second = (twice[1, n](np.ones(n, "i4"), np.ones(n, "i4")) for n in (1, 3))
            self.assertEqual(scalar.cycle, 52)
        for stats in second, pickle.loads(pickle.dumps(second)):
            self.assertEqual((first.cycles, stats.cycles, stats.status), (13, 39, "ok"))
            self.assertEqual((stats.global_.load_bytes, stats["global.store_bytes"]), (12, 12))
            self.assertIn("39 cycles on scalar", repr(stats))
        with self.assertRaisesRegex(AttributeError, "not timed"):
            simt.Device(fast=True).load(SOURCE).bump[1, 1](0, None).cycles

    def test_findings(self):
        checked = simt.Device(check=True).load(SOURCE, name="k.s")
        with self.assertWarnsRegex(simt.SimtWarning, "k.s:16") as caught:
            stats = checked.race[2, 1](np.zeros(1, "i4"))
        self.assertEqual(caught.filename, __file__)
        self.assertEqual(checked.race[1, 1](np.zeros(1, "i4")).findings, [])
        del checked
        finding, = stats.findings
        self.assertEqual((stats.status, finding.kind, finding.file, finding.line),
                         ("findings", "race", "k.s", 16))
        self.assertEqual({finding.found.block, finding.earlier.block}, {0, 1})

    def test_names_stay_text_in_html(self):
        kernel = gpu.load(SOURCE + '; </script>"', name='"><b>&.s').bump
        profile = kernel[1, 1].profile(0, None)
        frame = profile._repr_html_()
        self.assertEqual(frame.count("<"), 2)
        self.assertIn("<title>simt profile</title>", profile.html)
        self.assertIn("bump&#60;&#60;&#60;1, 1", kernel[1, 1](0, None)._repr_html_())
        self.assertNotIsInstance(kernel[1, 1](0, None), simt.Profile)


class Errors(unittest.TestCase):
    def test_the_device_outlives_a_fault(self):
        x = np.zeros(4, "i4")
        for launch in module.bump[1, 5], module.bump[1, 5].profile:
            with self.assertRaisesRegex(simt.Fault, "past the end of the allocation 'x'") as caught:
                launch(5, x)
            self.assertEqual(caught.exception.stats.status, "fault")
        module.bump[1, 4](4, x)
        self.assertEqual(list(x), [1] * 4)

    def test_limits(self):
        limited = simt.Device(max_instructions=1e3, max_memory="1M")
        kernels = limited.load(SOURCE + ".kernel empty()\n")
        with self.assertRaises(simt.LimitError) as caught:
            kernels.forever[1, 1]()
        stats = caught.exception.stats
        self.assertEqual((stats.warp_instructions, stats.output), (1000, "begun\n"))
        self.assertRaises(simt.LimitError, kernels.empty[1 << 20, 32].profile)
        self.assertRaises(simt.LimitError, limited.device_array, 2 << 20, "u1")
        self.assertEqual(kernels.bump[1, 1](0, None).warp_instructions, 2)

    def test_options(self):
        self.assertRaisesRegex(simt.UsageError, "did you mean 'a100'", simt.Device, "a10")
        self.assertRaisesRegex(simt.UsageError, "--jobs", simt.Device, jobs=0)
        self.assertRaises(TypeError, simt.Device, chek=True)


unittest.main()
