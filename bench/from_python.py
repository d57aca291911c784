"""What the Python package adds to a launch and a copy, and its time beside Numba's simulator."""
import argparse
import importlib
import os
import subprocess
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
import simt

EXAMPLES = Path(__file__).parent.parent / "examples"
# The kernel of launch-cost.c.
BUMP = """.kernel bump(u32 *x, u32 step)
    load  %v, [x + threadIdx.x*4]
    add   %v, %v, step
    store [x + threadIdx.x*4], %v
"""
N, TILE = 64, 16
cuda: Any = None  # Numba's simulator looks for this among a kernel's globals.


def seconds(work: Callable[[], object], times: int = 1, tries: int = 5) -> float:
    """The least processor time that it took."""
    def once() -> float:
        start = time.process_time()
        for _ in range(times):
            work()
        return (time.process_time() - start) / times
    return min(once() for _ in range(tries))


def launches(build: Path) -> None:
    print("| A launch of one warp, in microseconds | From C | From Python | Reading `.cycles` "
          "| With a NumPy array |\n|---|---|---|---|---|")
    for machine in "toy", "h100":
        command = [str(build / "test-bin/launch-cost"), "2000", "0", "--machine", machine]
        library = min(float(subprocess.check_output(command).split()[0]) for _ in range(5))
        gpu = simt.Device(machine)
        module, host = gpu.load(BUMP), np.zeros(32, "u4")
        x = gpu.to_device(host)
        figures = [seconds(work, 2000) * 1e6 for work in (
            lambda: module.bump[1, 32](x, 1), lambda: module.bump[1, 32](x, 1).cycles,
            lambda: module.bump[1, 32](host, 1))]
        assert x[31] == 2 * host[31] == 20000
        print(f"| `{machine}` |", *(f"{each:.1f} |" for each in [library, *figures]))


def copies() -> None:
    gpu = simt.Device("a100")
    host, other = np.ones((2, 1 << 28), "u1")
    x = gpu.to_device(host)
    print("\n| 256 MiB, in GB/s | NumPy's own copy | To the device | From it |\n|---|---|---|---|")
    rows: dict[str, list[Callable[[], object]]] = {
        "Into an array that exists": [lambda: np.copyto(other, host),
                                      lambda: x.copy_to_device(host),
                                      lambda: x.copy_to_host(other)],
        "Into a new one": [host.copy, lambda: gpu.to_device(host), x.copy_to_host]}
    for title, works in rows.items():
        print(f"| {title} |", *(f"{host.nbytes / seconds(work) / 1e9:.1f} |" for work in works))


def saxpy(n: int, a: float, x: Any, y: Any) -> None:
    i = cuda.grid(1)
    if i < n:
        y[i] += a * x[i]


def matmul(a: Any, b: Any, c: Any) -> None:
    tile_a = cuda.shared.array((TILE, TILE), np.float32)
    tile_b = cuda.shared.array((TILE, TILE), np.float32)
    column, row = cuda.grid(2)
    x, y, total = cuda.threadIdx.x, cuda.threadIdx.y, 0.0
    for start in range(0, N, TILE):
        tile_a[y, x], tile_b[y, x] = a[row, start + x], b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[y, k] * tile_b[k, x]
        cuda.syncthreads()
    c[row, column] = total


def beside_numba() -> None:
    global cuda
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    try:
        cuda = importlib.import_module("numba.cuda")
    except ImportError:
        print("\nThis Python has no Numba to compare with.")
        return
    a, b = np.random.default_rng(1).random((2, N, N), np.float32)
    x = np.arange(1 << 16, dtype="f4")
    square = (N // TILE, N // TILE), (TILE, TILE)

    def time_saxpy(kernel: Any) -> float:
        y = np.zeros_like(x)
        taken = seconds(lambda: kernel[x.size // 256, 256](x.size, 2.0, x, y), tries=2)
        assert np.array_equal(y, 4 * x)
        return taken

    def time_matmul(launch: Callable[[Any], object]) -> float:
        c = np.zeros_like(a)
        taken = seconds(lambda: launch(c), tries=2)
        assert np.allclose(c, a @ b)
        return taken

    rows = [[time_saxpy(cuda.jit(saxpy))],
            [time_matmul(lambda c: cuda.jit(matmul)[square](a, b, c))]]
    for fast in False, True:
        gpu = simt.Device("a100", fast=fast, jobs=1)
        rows[0].append(time_saxpy(gpu.load(EXAMPLES / "saxpy.s").saxpy))
        module = gpu.load(EXAMPLES / "matmul.s", defines={"N": N, "TILE": TILE})

        def launch(c: Any) -> None:
            module.a[...], module.b[...] = a, b
            module.matmul[square]()
            module.c.copy_to_host(c)
        rows[1].append(time_matmul(launch))
    print("\n| With copies, in ms | Numba's simulator | Timed, `a100` | `fast=True` |")
    print("|---|---|---|---|")
    for title, row in zip([f"saxpy of {x.size:,}", f"Tiled matmul, {N} x {N}"], rows):
        print(f"| {title} |", *(f"{each * 1e3:,.{2 * (each < 0.1)}f} |" for each in row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    launches(parser.parse_args().build)
    copies()
    beside_numba()


if __name__ == "__main__":
    main()
