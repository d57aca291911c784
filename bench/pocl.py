"""Running a workload on PoCL, through the OpenCL library, on one thread.

Only the launch is timed. Start-up is the time to make a context, compile the kernel with PoCL's
cache off, and launch it once.
"""
import ctypes
import ctypes.util
import os
import time
from ctypes import byref, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, Optional

from timing import Stopwatch, Timing
from workloads import INPUTS, Workload

CL_PLATFORM_NAME = 0x0902
CL_DEVICE_TYPE_CPU = 1 << 1
CL_MEM_READ_WRITE = 1 << 0
CL_TRUE = 1


class Pocl:
    def __init__(self, library: ctypes.CDLL, platform: c_void_p) -> None:
        self.library = library
        self.device = c_void_p()
        self.call("clGetDeviceIDs", platform, c_uint64(CL_DEVICE_TYPE_CPU), 1, byref(self.device),
                  None)

    @staticmethod
    def find() -> Optional["Pocl"]:
        name = ctypes.util.find_library("OpenCL")
        if not name:
            return None
        # PoCL 4 renamed the first of these to the second.
        os.environ.update(POCL_MAX_PTHREAD_COUNT="1", POCL_CPU_MAX_CU_COUNT="1",
                          POCL_KERNEL_CACHE="0")
        library, platforms, count = ctypes.CDLL(name), (c_void_p * 16)(), c_uint32()
        library.clGetPlatformIDs(len(platforms), platforms, byref(count))
        for platform in map(c_void_p, platforms[:count.value]):
            title = ctypes.create_string_buffer(256)
            library.clGetPlatformInfo(platform, CL_PLATFORM_NAME, c_size_t(256), title, None)
            if title.value == b"Portable Computing Language":
                return Pocl(library, platform)
        return None

    def call(self, function: str, *arguments: Any) -> None:
        status = getattr(self.library, function)(*arguments)
        if status != 0:
            raise SystemExit(f"error: {function} failed with status {status}")

    def create(self, function: str, *arguments: Any) -> c_void_p:
        status = c_int32()
        getattr(self.library, function).restype = c_void_p
        handle = getattr(self.library, function)(*arguments, byref(status))
        if status.value != 0:
            raise SystemExit(f"error: {function} failed with status {status.value}")
        return c_void_p(handle)

    def compile(self, context: c_void_p, work: Workload) -> c_void_p:
        source = c_char_p((INPUTS / "twins.cl").read_bytes())
        program = self.create("clCreateProgramWithSource", context, 1, byref(source), None)
        self.call("clBuildProgram", program, 0, None, f"-DN={work.size}".encode(), None, None)
        return self.create("clCreateKernel", program, work.kernel.encode())

    def copy(self, function: str, queue: c_void_p, memory: c_void_p, data: Any) -> None:
        self.call(function, queue, memory, CL_TRUE, c_size_t(0), c_size_t(len(data)), data, 0, None,
                  None)

    def run(self, work: Workload, stopwatch: Stopwatch) -> Timing:
        contents = [buffer.pack() for buffer in work.buffers]
        began = time.perf_counter()
        context = self.create("clCreateContext", None, 1, byref(self.device), None, None)
        queue = self.create("clCreateCommandQueue", context, self.device, c_uint64(0))
        kernel = self.compile(context, work)
        memories = [self.create("clCreateBuffer", context, c_uint64(CL_MEM_READ_WRITE),
                                c_size_t(len(data)), None) for data in contents]
        for i, memory in enumerate(memories):
            self.call("clSetKernelArg", kernel, i, c_size_t(ctypes.sizeof(memory)), byref(memory))
        threads = (c_size_t * 2)(work.grid[0] * work.block[0], work.grid[1] * work.block[1])
        seconds: list[float] = []

        def launch() -> None:
            for memory, data in zip(memories, contents):
                self.copy("clEnqueueWriteBuffer", queue, memory, data)
            start = time.perf_counter()
            self.call("clEnqueueNDRangeKernel", queue, kernel, 2, None, threads,
                      (c_size_t * 2)(*work.block), 0, None, None)
            self.call("clFinish", queue)
            seconds.append(time.perf_counter() - start)

        launch()
        start_up = time.perf_counter() - began
        stopwatch.repeat(launch)
        result = ctypes.create_string_buffer(len(contents[-1]))
        self.copy("clEnqueueReadBuffer", queue, memories[-1], result)
        work.check("PoCL", work.buffers[-1].unpack(result.raw))
        for memory in memories:
            self.call("clReleaseMemObject", memory)
        timing = Timing.of(seconds[1:], 0)
        timing.start_up = start_up
        return timing
