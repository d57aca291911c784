"""The kernels that are measured: their inputs, their launches and checks of their results."""
import random
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional, Sequence

INPUTS = Path(__file__).resolve().parent / "Inputs"
EXAMPLES = INPUTS.parents[1] / "examples"
STRUCT_CODES = {"u8": "B", "i32": "i", "u32": "I", "f16": "e", "f32": "f", "f64": "d"}
BLOCK = 256

Values = Sequence[float]


@dataclass
class Buffer:
    name: str
    element: str
    count: int
    values: Optional[Values] = None  # Zeros if there are none.

    def pack(self) -> bytes:
        layout = f"<{self.count}{STRUCT_CODES[self.element]}"
        return struct.pack(layout, *self.values) if self.values else bytes(struct.calcsize(layout))

    def unpack(self, data: bytes) -> Values:
        return struct.unpack(f"<{self.count}{STRUCT_CODES[self.element]}", data)


@dataclass
class Workload:
    size: int  # The source's N.
    source: Path
    kernel: str
    grid: tuple[int, int]
    block: tuple[int, int]
    buffers: list[Buffer]  # The last holds the result.
    is_right: Callable[[Values], bool]
    arguments: str = ""

    def check(self, runner: str, result: Values) -> None:
        if len(result) != self.buffers[-1].count or not self.is_right(result):
            raise SystemExit(f"error: {runner} gave the wrong result for {self.kernel}")


def small_numbers(seed: int, count: int) -> bytes:
    """Whole numbers below 8, whose sums and products are exact in floats in any order."""
    return random.Random(seed).randbytes(count).translate(bytes(i % 8 for i in range(256)))


def sample(count: int) -> list[int]:
    """The elements to check where Python would take minutes over all of them."""
    return [0, count - 1, *random.Random(0).sample(range(count), min(count, 2000))]


def saxpy(n: int) -> Workload:
    x, y = small_numbers(1, n), small_numbers(2, n)
    return Workload(n, EXAMPLES / "saxpy.s", "saxpy", (n // BLOCK, 1), (BLOCK, 1),
                    [Buffer("x", "f32", n, x), Buffer("y", "f32", n, y)],
                    lambda result: all(r == 2 * a + b for r, a, b in zip(result, x, y)),
                    f"{n}, 2.0, x, y")


def reduction(n: int) -> Workload:
    x = small_numbers(1, n)
    return Workload(n, EXAMPLES / "reduction.s", "reduce", (n // BLOCK, 1), (BLOCK, 1),
                    [Buffer("x", "i32", n, x), Buffer("total", "i32", 1)],
                    lambda result: result[0] == sum(x), f"{n}, x, total")


def is_product(a: Values, b: Values, c: Values, n: int) -> bool:
    """Freivalds' test: if c is not a * b, then c * v is almost never a * (b * v)."""
    def times(matrix: Values, vector: Values) -> Values:
        return [sum(x * y for x, y in zip(matrix[i * n:i * n + n], vector)) for i in range(n)]

    vector = random.Random(0).sample(range(1, 1 << 20), n)
    return times(c, vector) == times(a, times(b, vector))


def matmul(n: int) -> Workload:
    a, b = small_numbers(1, n * n), small_numbers(2, n * n)
    return Workload(n, EXAMPLES / "matmul.s", "matmul", (n // 16, n // 16), (16, 16),
                    [Buffer("a", "f32", n * n, a), Buffer("b", "f32", n * n, b),
                     Buffer("c", "f32", n * n)], lambda c: is_product(a, b, c, n))


def mma(n: int) -> Workload:
    a, b = small_numbers(1, n * n), small_numbers(2, n * n)
    columns = b"".join(b[j::n] for j in range(n))
    return Workload(n, EXAMPLES / "tensor_matmul.s", "tensor_matmul", (n // 8, n // 16), (32, 1),
                    [Buffer("a", "f16", n * n, a), Buffer("b_columns", "f16", n * n, columns),
                     Buffer("c", "f32", n * n)], lambda c: is_product(a, b, c, n))


def f32(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def mandelbrot(n: int) -> Workload:
    def steps(pixel: int) -> int:
        cx = f32(f32(pixel % n * f32(3 / n)) - 2.25)
        cy = f32(f32(pixel // n * f32(3 / n)) - 1.5)
        x, y, count = 0.0, 0.0, 0
        while count < 64 and f32(f32(x * x) + f32(y * y)) <= 4:
            x, y = f32(f32(f32(x * x) - f32(y * y)) + cx), f32(f32(2 * x * y) + cy)
            count += 1
        return count

    return Workload(n, EXAMPLES / "mandelbrot.s", "mandelbrot", (n // 32, n // 8), (32, 8),
                    [Buffer("image", "u8", n * n)],
                    lambda image: all(image[i] == steps(i) for i in sample(n * n)))


def one_for_each(kernel: str, given: Buffer, result: Buffer,
                 expected: Callable[[int], float]) -> Workload:
    n = given.count
    return Workload(n, INPUTS / f"{kernel}.s", kernel, (n // BLOCK, 1), (BLOCK, 1), [given, result],
                    lambda values: all(values[i] == expected(i) for i in sample(n)))


def calls(n: int) -> Workload:
    x = small_numbers(1, n)

    def expected(i: int) -> float:
        values, last = [x[i] + k for k in range(20)], i
        for k in list(range(20)) * 4:
            last = values[k] = ((values[k] ^ values[k] >> 7) * 31 + last) % 2**32
        return last

    return one_for_each("calls", Buffer("x", "u32", n, x), Buffer("y", "u32", n), expected)


def gather(n: int) -> Workload:
    links = random.Random(1).sample(range(n), n)

    def expected(i: int) -> float:
        for _ in range(8):
            i = links[i]
        return i

    return one_for_each("gather", Buffer("links", "i32", n, links), Buffer("ends", "i32", n),
                        expected)


def doubles(n: int) -> Workload:
    x = range(1, n + 1)

    def expected(i: int) -> float:
        root = 1.0
        for _ in range(16):
            root = (root + x[i] / root) * 0.5
        return root

    return one_for_each("doubles", Buffer("x", "f64", n, x), Buffer("roots", "f64", n), expected)


@dataclass
class Kernel:
    make: Callable[[int], Workload]
    size: int
    tiny_size: int
    # These two are for the kernels that have OpenCL twins.
    oclgrind_size: int = 0  # Oclgrind would take many minutes over the usual size.
    growth_sizes: tuple[int, int] = (0, 0)  # The second is about ten times the work.


KERNELS = {
    "saxpy": Kernel(saxpy, 1 << 20, 1024, 1 << 20, (1 << 20, 10 << 20)),
    "matmul": Kernel(matmul, 512, 32, 128, (240, 512)),
    "mandelbrot": Kernel(mandelbrot, 1024, 32, 256, (320, 1024)),
    "reduction": Kernel(reduction, 1 << 20, 1024, 1 << 17, (1 << 19, 10 << 19)),
    "calls": Kernel(calls, 1 << 17, 512),
    "gather": Kernel(gather, 1 << 19, 512),
    "f64": Kernel(doubles, 1 << 20, 512),
    "mma": Kernel(mma, 512, 32),
}
