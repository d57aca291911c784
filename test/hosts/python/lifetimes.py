# RUN: numpy-python %s
"""Dropping, closing and interrupting, from this thread and from others."""
import contextlib
import copy
import gc
import os
import signal
import subprocess
import sys
import threading
import unittest

import numpy as np
import simt
from kernels import SOURCE


class Writer:
    """Stands in for sys.stdout, so as to act in the middle of a launch."""

    def __init__(self, act):
        self.act = act

    def write(self, text):
        if text:
            self.act()


class Lifetimes(unittest.TestCase):
    def test_arrays_and_kernels_keep_their_device(self):
        gpu = simt.Device()
        part, bump = copy.copy(gpu.to_device([1, 2, 3], "i4")[1:]), gpu.load(SOURCE).bump
        variable = gpu.load(".global i32 v = 9\n").v
        del gpu
        gc.collect()
        bump[1, 2](2, part)
        self.assertEqual((list(part), variable[()]), ([3, 4], 9))

    def test_what_is_dropped_is_freed(self):
        gpu = simt.Device()
        module, array = gpu.load(SOURCE + ".global u8 g[24]\n"), gpu.device_array(1000, "u1")
        module.bump[1, 1](1, np.zeros(50, "i4"))
        self.assertEqual(gpu.used_bytes, 1024)
        del module, array
        self.assertEqual(gpu.used_bytes, 0)

    def test_a_closed_device_refuses_everything(self):
        with simt.Device() as gpu:
            module, x = gpu.load(SOURCE), gpu.device_array(1, "i4")
            launch = module.bump[1, 1]
        for use in (x.copy_to_host, lambda: launch(1, x), lambda: launch.profile(1, x),
                    lambda: module.twice, lambda: gpu.load(SOURCE), lambda: gpu.to_device([]),
                    lambda: gpu.cycle, module.run_script):
            self.assertRaisesRegex(simt.UsageError, "closed", use)
        gpu.close()
        self.assertRaises(TypeError, copy.deepcopy, x)

    def test_in_the_middle_of_a_launch(self):
        def forever(act):
            gpu = simt.Device(fast=True, max_instructions="1M")
            held[:] = gpu, gpu.device_array(1)
            with contextlib.redirect_stdout(Writer(act)):
                gpu.load(SOURCE).forever[1, 1]()
        held = []
        self.assertRaises(simt.LimitError, forever, lambda: (held.clear(), gc.collect()))
        self.assertRaises(simt.UsageError, forever, lambda: held[0].close())
        self.assertRaisesRegex(simt.UsageError, "unfinished", forever, lambda: held[1][0])

    def test_a_forked_child_makes_its_own(self):
        x = simt.Device().to_device([4])
        child = os.fork()
        if child == 0:
            try:
                x.copy_to_host()
            except simt.UsageError:
                os._exit(simt.Device().to_device([7])[0])
            os._exit(1)
        self.assertEqual((os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), x[0]), (7, 4))

    def test_python_exits_during_a_launch(self):
        script = """if 1:
            import simt, sys, threading, kernels
            begun = threading.Event()
            gpu = simt.Device(max_instructions=1e15)
            x, module = gpu.device_array(9), gpu.load(kernels.SOURCE)
            sys.stdout.write = lambda text: begun.set()
            threading.Thread(target=module.forever[8, 64], daemon=True).start()
            begun.wait()"""
        ended = subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, timeout=60)
        self.assertEqual((ended.returncode, ended.stderr), (0, b""))


class Threads(unittest.TestCase):
    def test_ctrl_c_from_a_thread_that_goes_on(self):
        def interrupt():
            begun.wait()
            os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for options in {}, {"fast": True}, {"estimate": True}, {"check": True}:
            module = simt.Device(max_instructions=1e15, **options).load(SOURCE)
            for launch in module.forever[1, 32], module.forever[1, 32].profile:
                begun = threading.Event()
                threading.Thread(target=interrupt).start()
                with contextlib.redirect_stdout(Writer(begun.set)):
                    self.assertRaises(KeyboardInterrupt, launch)
                x = np.zeros(1, "i4")
                module.bump[1, 1](1, x)
                self.assertEqual(x[0], 1)

    def test_threads_take_turns_on_one_device(self):
        def work():
            for _ in range(200):
                module.bump[1, 1](1, x)
                gpu.to_device(np.zeros(9))
        gpu = simt.Device()
        module, x = gpu.load(SOURCE), gpu.device_array(1, "i4")
        threads = [threading.Thread(target=work) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(x[0], 800)


unittest.main()
