"""Runs the kernels of one of the CUDA sources, and does the same computations here.

usage: kernels.py SOURCE_NAME FILE.ptx [OPTION...]
"""
import functools
import itertools
import math
import random
import sys

import reals
from arrays import expect_equal, f32, run_and_save

rng = random.Random(9)
KERNELS = {"arrays": [], "together": [], "learning": [], "language": []}


def kernel(source):
    """Marks a function that gives a launch, its globals, and what they should hold after it.

    A global is (type, values), or (type, values, wanted) if it is compared. Floats are compared
    to a share of the largest of them that suits their type.
    """
    return KERNELS[source].append


def integers(count, low, high):
    return [rng.randrange(low, high) for _ in range(count)]


def floats(count, low=-1, high=1, kind="f32"):
    return [narrowed(rng.uniform(low, high), kind) for _ in range(count)]


def narrowed(value, kind):
    return reals.decode(kind, reals.encode(kind, value))


def result(kind, wanted):
    return kind, [0] * len(wanted), wanted


def rows(values, width):
    return [values[i:i + width] for i in range(0, len(values), width)]


def flat(lists):
    return list(itertools.chain.from_iterable(lists))


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def sparse_rows(count, most):
    lists = [integers(rng.randrange(most), 0, count) for _ in range(count)]
    return lists, [0] + list(itertools.accumulate(map(len, lists)))


@kernel("arrays")
def smooth():
    x = floats(70)
    padded = x[:1] * 2 + x + x[-1:] * 2
    return "smooth<<<3, 32>>>(x, y, 70)", dict(
        x=("f32", x), y=result("f32", [dot(padded[i:], [1, 4, 6, 4, 1]) / 16 for i in range(70)]))


@kernel("arrays")
def heat():
    cells = dict(zip(itertools.product(range(11), range(13)), floats(143)))
    after = [value + 0.125 * (sum(cells.get((y + dy, x + dx), 0) - value
                                  for dy, dx in [(0, 1), (0, -1), (1, 0), (-1, 0)]))
             for (y, x), value in cells.items()]
    return "heat<<<(2, 2), (8, 8)>>>(x, y, 13, 11, 0.125)", dict(
        x=("f32", list(cells.values())), y=result("f32", after))


@kernel("arrays")
def laplace3d():
    x = floats(216, kind="f64")
    y = [sum(x[i + step] + x[i - step] - 2 * x[i] for step in (1, 6, 36))
         if all(0 < i // step % 6 < 5 for step in (1, 6, 36)) else 0 for i in range(216)]
    return "laplace3d<<<(1, 1, 4), (4, 4)>>>(x, y, 6)", dict(x=("f64", x), y=result("f64", y))


@kernel("arrays")
def edges():
    x = integers(100, 0, 256)
    y = [min(abs(x[i + 1] - x[i - 1]) + abs(x[i + 10] - x[i - 10]), 255)
         if 0 < i % 10 < 9 and 0 < i // 10 < 9 else 0 for i in range(100)]
    return "edges<<<1, (8, 8)>>>(x, y, 10)", dict(x=("u8", x), y=result("u8", y))


@kernel("arrays")
def transpose():
    x = integers(1024, -99, 99)
    return "transpose<<<(2, 2), (16, 16)>>>(x, y, 32)", dict(
        x=("i32", x), y=result("i32", flat(zip(*rows(x, 32)))))


@kernel("arrays")
def tiled_matmul():
    a, b = integers(4096, -9, 9), integers(4096, -9, 9)
    c = [dot(row, b[column::64]) for row in rows(a, 64) for column in range(64)]
    return "tiled_matmul<<<(2, 2), 64>>>(a, b, c, 64)", dict(
        a=("f32", a), b=("f32", b), c=result("f32", c))


@kernel("arrays")
def sparse_multiply():
    lists, starts = sparse_rows(90, 11)
    values, x = floats(starts[-1], kind="f64"), floats(90, kind="f64")
    y = [dot(values[start:], [x[c] for c in columns]) for start, columns in zip(starts, lists)]
    return "sparse_multiply<<<2, 32>>>(s, c, v, x, y, 90)", dict(
        s=("i32", starts), c=("i32", flat(lists)), v=("f64", values), x=("f64", x),
        y=result("f64", y))


@kernel("arrays")
def search():
    lists, starts = sparse_rows(96, 5)
    while len(lists[0]) < 2:
        lists, starts = sparse_rows(96, 5)
    depths, queue = {0: 0}, [0]
    for node in queue:
        for neighbour in set(lists[node]) - set(depths):
            depths[neighbour] = depths[node] + 1
            queue.append(neighbour)
    return "search<<<1, 96>>>(s, n, d)", dict(
        s=("i32", starts), n=("i32", flat(lists)),
        d=result("i32", [depths.get(node, -1) for node in range(96)]))


@kernel("arrays")
def shortest_paths():
    lengths = integers(144, 1, 100)
    best = rows(lengths, 12)
    for k, i, j in itertools.product(range(12), repeat=3):
        best[i][j] = min(best[i][j], best[i][k] + best[k][j])
    return "shortest_paths<<<1, (12, 12)>>>(d, 12)", dict(d=("i32", lengths, flat(best)))


@kernel("arrays")
def edit_distance():
    a, b = integers(32, -2, 2), integers(32, -2, 2)

    @functools.lru_cache(None)
    def cost(i, j):
        return i + j if not i * j else min(cost(i - 1, j) + 1, cost(i, j - 1) + 1,
                                           cost(i - 1, j - 1) + (a[i - 1] != b[j - 1]))
    return "edit_distance<<<1, 32>>>(a, b, c)", dict(
        a=("i8", a), b=("i8", b), c=result("i16", [cost(32, j) for j in range(1, 33)]))


@kernel("arrays")
def gravity():
    bodies = rows(floats(4 * 39), 4)
    pulls = [sum((other[0] - me[0]) * other[3] * (math.dist(other[:3], me[:3]) ** 2 + 0.01) ** -1.5
                 for other in bodies) for me in bodies]
    return "gravity<<<3, 13>>>(b, p, 39)", dict(b=("f32", flat(bodies)), p=result("f32", pulls))


@kernel("arrays")
def nearest():
    points, centres = rows(floats(256), 2), rows(floats(10), 2)
    chosen = [min(centres, key=functools.partial(math.dist, point)) for point in points]
    return "nearest<<<2, 64>>>(p, c, 5, s)", dict(
        p=("f32", flat(points)), c=("f32", flat(centres)),
        s=result("i32", [chosen.count(centre) for centre in centres]))


@kernel("arrays")
def backwards():
    x = integers(64, 0, 999)
    return "backwards<<<1, 32>>>(x, y, -2)", dict(x=("i32", x), y=result("i32", x[::-2]))


@kernel("together")
def tree_scan():
    x = integers(256, -50, 50)
    return "tree_scan<<<1, 128, 1024>>>(x)", dict(x=("i32", x, list(itertools.accumulate(x))))


@kernel("together")
def segment_scan():
    x = integers(64, -2 ** 50, 2 ** 50)
    return "segment_scan<<<1, 64>>>(x, 8)", dict(
        x=("i64", x, flat(map(itertools.accumulate, rows(x, 8)))))


@kernel("together")
def bitonic_sort():
    x = floats(128)
    return "bitonic_sort<<<1, 128>>>(x)", dict(x=("f32", x, sorted(x)))


@kernel("together")
def radix_sort():
    x = integers(32, 0, 65536)
    return "radix_sort<<<1, 32>>>(x)", dict(x=("u16", x, sorted(x)))


@kernel("together")
def histogram():
    x = integers(2000, 0, 256)
    bins = [sum(pixel) // 64 for pixel in rows(x, 4)]
    return "histogram<<<3, 64>>>(x, 500, b)", dict(
        x=("u8", x), b=result("u32", [bins.count(i) for i in range(16)]))


@kernel("together")
def group_sums():
    x = integers(128, -999, 999)
    return "group_sums<<<2, 64>>>(x, w, e)", dict(
        x=("i32", x), w=result("i32", list(map(sum, rows(x, 32)))),
        e=result("f32", list(map(max, rows(x, 8)))))


@kernel("together")
def odd_sums():
    x = integers(96, 0, 999)
    odds = [[value for value in warp if value % 2] for warp in rows(x, 32)]
    y = [value % 2 * (sum(odds[i // 32]) + odds[i // 32][-1]) for i, value in enumerate(x)]
    return "odd_sums<<<1, 96>>>(x, y)", dict(x=("i32", x), y=result("i32", y))


@kernel("together")
def count_alike():
    x = integers(128, 0, 9)
    return "count_alike<<<2, 64>>>(x, c)", dict(
        x=("i32", x), c=result("i32", [x.count(i) for i in range(9)]))


@kernel("together")
def grid_sum():
    x = floats(320, 0, 1, "f64")
    return "grid_sum<<<10, 32>>>(x, p, t)", dict(
        x=("f64", x), p=("f64", [0] * 10), t=result("f64", [sum(x)]), blocks_done=(None, [], [0]))


@kernel("together")
def block_votes():
    x = integers(64, 2, 97) + integers(63, 2, 100) + [0]
    y = [sum(value > 50 for value in block) * 8 + (min(block) > 1) * 4 + (max(warp) > 97) * 2
         + (min(warp) > 1) for block in rows(x, 64) for warp in rows(block, 32) for _ in warp]
    return "block_votes<<<2, 64>>>(x, y)", dict(x=("i32", x), y=result("i32", y))


@kernel("together")
def staged_copy():
    x = integers(128, 1, 999)
    copied = [row if i < 20 else row[:2] + [0, 0] for i, row in enumerate(rows(x, 4))]
    return "staged_copy<<<1, 32>>>(x, y, 20)", dict(
        x=("i32", x), y=result("i32", flat(reversed(copied))))


@kernel("together")
def pass_along():
    x = held = integers(96, 0, 999)
    for _ in range(3):
        held = [a + b for a, b in zip(held, held[32:])] + held[64:]
    return "pass_along<<<1, 96>>>(x, y)", dict(
        x=("i32", x), y=result("i32", [value + 3 for value in held[:64]]))


@kernel("together")
def rotate_grid():
    x = y = integers(320, 0, 999)
    for _ in range(3):
        y = [a + b for a, b in zip(y, y[40:] + y[:40])]
    return "rotate_grid<<<5, 64>>>(x)", dict(x=("i32", x, y))


def shares(scores):
    return [math.exp(score) / sum(map(math.exp, scores)) for score in scores]


@kernel("learning")
def softmax():
    x = floats(150, -5, 5)
    return "softmax<<<3, 32>>>(x, y, 50)", dict(
        x=("f32", x), y=result("f32", flat(map(shares, rows(x, 50)))))


@kernel("learning")
def layer_norm():
    x, gains = floats(140), floats(70)
    centred = [[value - sum(row) / 70 for value in row] for row in rows(x, 70)]
    y = [value * gain / math.sqrt(dot(row, row) / 70 + 1e-5)
         for row in centred for value, gain in zip(row, gains)]
    return "layer_norm<<<2, 32>>>(x, g, y, 70)", dict(
        x=("f32", x), g=("f32", gains), y=result("f32", y))


@kernel("learning")
def attention():
    q, k, v = floats(160), floats(160), floats(160)
    y = [dot(shares([dot(query, key) / 8 ** 0.5 for key in rows(k, 8)[:i + 1]]), v[d::8])
         for i, query in enumerate(rows(q, 8)) for d in range(8)]
    return "attention<<<1, 20>>>(q, k, v, y)", dict(
        q=("f32", q), k=("f32", k), v=("f32", v), y=result("f32", y))


@kernel("learning")
def gelu():
    x = floats(64, -2, 3, "bf16")
    y = [narrowed(a / 2 * (1 + math.tanh(0.7978846 * (a + 0.044715 * a ** 3))), "bf16") for a in x]
    return "gelu<<<1, 64>>>(x, y)", dict(x=("bf16", x), y=result("f32", y))


@kernel("learning")
def half_axpy():
    x, y = floats(128, kind="f16"), floats(128, kind="f16")
    wins = [a > b for a, b in rows(x, 2)]
    return "half_axpy<<<1, 64>>>(x, y, 1.375, t)", dict(
        x=("f16", x), y=("f16", y, [max(narrowed(1.375 * a + b, "f16"), 0) for a, b in zip(x, y)]),
        t=result("f16", [sum(wins[0::2]), sum(wins[1::2])]))


@kernel("learning")
def tensor_tile():
    a, b = integers(256, -9, 9), integers(128, -9, 9)
    c = [1 + dot(row, column) for row in rows(a, 16) for column in rows(b, 16)]
    return "tensor_tile<<<1, 32>>>(a, b, c)", dict(a=("f16", a), b=("f16", b), c=result("f32", c))


def functions(kind, spelling):
    x = floats(32, 0.1, 2, kind)
    y = [[math.sin(narrowed(a * 1000000, kind)), math.exp(a), math.log(a), a ** 2.5,
          math.erf(a / 4), math.atan2(a, 2), math.fmod(a, narrowed(0.7, kind)), a ** (1 / 3),
          round(a * 10)] for a in x]
    return f'functions<{spelling}><<<1, 32>>>(x, y)', dict(x=(kind, x), y=result(kind, flat(y)))


kernel("learning")(functools.partial(functions, "f32", "float"))
kernel("learning")(functools.partial(functions, "f64", "double"))


@kernel("learning")
def tally():
    x = integers(128, 0, 6)
    pairs = [step * (x.count(i) + x.count(i + 1)) for i in [0, 2, 4] for step in [1, 2]]
    counts, pairs = ([reals.encode("bf16", n) for n in numbers]
                     for numbers in [map(x.count, range(6)), pairs])
    return "tally<<<2, 64>>>(x, c, p)", dict(
        x=("i32", x), c=result("u16", counts), p=result("u16", pairs))


@kernel("language")
def recurse():
    def steps(n):
        return 0 if n == 1 else 1 + steps(3 * n + 1 if n % 2 else n // 2)
    fibonacci = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34]
    return "recurse<<<1, 32>>>(y)", dict(
        y=result("i32", [1000 * steps(t + 1) + fibonacci[t % 10] for t in range(32)]))


@kernel("language")
def dispatch():
    areas = [t * t if t % 3 else 0 for t in range(32)]
    return "dispatch<<<1, 32>>>(y)", dict(
        y=result("f64", [area + 7 if t % 2 else 2 * area for t, area in enumerate(areas)]))


@kernel("language")
def records():
    return "records<<<1, 32>>>(y)", dict(
        y=result("f32", [321 - t * 10 ** (t % 3) - 10 * t + t - 600 + 6 for t in range(32)]))


@kernel("language")
def scale_view():
    x = floats(64)
    return "scale_view<<<1, 32>>>(x, 2, 0.5, -3, 1)", dict(
        x=("f32", x, [a if i % 2 else f32(-a / 2 - 3) for i, a in enumerate(x)]))


@kernel("language")
def look_up():
    return "look_up<<<1, 8>>>(5, -6, 7, 8, y)", dict(y=result("i32", [5, -6, 7, 8] * 2))


@kernel("language")
def walk_list():
    return "walk_list<<<1, 3>>>(y)", dict(y=result("i32", [320, 4000, 50001]))


@kernel("language")
def medians():
    x = integers(160, -99, 99)
    return "medians<<<1, 32>>>(x, y)", dict(
        x=("i32", x), y=result("i32", [sorted(row)[2] for row in rows(x, 5)]))


@kernel("language")
def interpret():
    def step(value, operation):
        if operation == 2:
            value = (value << 5 | value >> 27) % 2 ** 32
        return [value + 12345, int(f"{value:032b}"[::-1], 2),
                value ^ value >> 3, value ^ value >> 3,
                int.from_bytes(value.to_bytes(4, "big"), "little"), value - 1,
                value * 2654435761][operation] + 1 & 2 ** 32 - 1
    code = integers(21, 0, 256)
    y = [functools.reduce(step, [(byte + t) % 7 for byte in code], t) for t in range(32)]
    return "interpret<<<1, 32>>>(c, 21, y)", dict(c=("u8", code), y=result("u32", y))


@kernel("language")
def modular_power():
    x, modulus = integers(8, 0, 2 ** 64), 2 ** 61 - 1
    return f"modular_power<<<1, 8>>>(x, {modulus})", dict(
        x=("u64", x, [pow(a, 77, modulus) for a in x]))


@kernel("language")
def build_lists():
    return "build_lists<<<1, 40>>>(y)", dict(
        y=result("i32", [n * (n + 1) * (2 * n + 1) // 6 for n in range(40)]))


@kernel("language")
def take_turns():
    return "take_turns<<<2, 40>>>(n)", dict(n=result("i32", [80]))


def check(arguments, launch, arrays):
    for name, (kind, values, *_) in arrays.items():
        if kind:
            arguments = arguments + ["--global", f"{kind} {name}[] = {{{str(values)[1:-1]}}}"]
    compared = [name for name, array in arrays.items() if len(array) == 3]
    for name, got in zip(compared, run_and_save(arguments + ["--launch", launch], compared)):
        kind, _, wanted = arrays[name]
        tolerance = {"f32": 1e-6, "f64": 1e-14}.get(kind, 0) * max(map(abs, wanted))
        expect_equal(f"{launch}: {name}", got, wanted, tolerance)


def main(source, *arguments):
    for describe in KERNELS[source]:
        check([*arguments, "--max-instructions=20000000"], *describe())
    print(f"{len(KERNELS[source])} kernels match")


if __name__ == "__main__":
    main(*sys.argv[1:])
