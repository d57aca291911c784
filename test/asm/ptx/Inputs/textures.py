"""Reads textures of every kind, against the rules of the CUDA programming guide in exact fractions.

usage: textures.py FILE.ptx FOLDER
"""
import itertools
import math
import os
import random
import struct
import sys
from fractions import Fraction

from arrays import expect_equal, run_and_save

rng = random.Random(2)
PLACES = 64
HALF = Fraction(1, 2)
RANGES = {"u8": (0, 255), "i8": (-128, 127), "u16": (0, 65535), "i16": (-32768, 32767),
          "f16": (-500, 500), "f32": (-500, 500), "i32": (-2 ** 31, 2 ** 31 - 1)}


class Texture:
    """Its sizes, and all places in it, have x first."""

    def __init__(self, kind, sizes, *settings):
        self.kind, self.sizes, self.settings = kind, sizes, settings
        self.channels = 4 if "v4" in settings else 2 if "v2" in settings else 1
        low, high = RANGES[kind]
        self.values = [rng.choice([low, high] + [rng.randint(low, high)] * 6)
                       for _ in range(math.prod(sizes) * self.channels)]
        modes = [word for word in settings if word in ("wrap", "clamp", "mirror", "border")]
        self.modes = (modes + (modes or ["clamp"])[-1:] * 3)[:3]
        if "normalized" not in settings:
            self.modes = [mode if mode == "border" else "clamp" for mode in self.modes]

    def declare(self, name):
        shape = self.sizes[::-1] + [self.channels] * (self.channels > 1)
        return [f".global {self.kind} {name}_data{''.join(f'[{n}]' for n in shape)}"
                f" = {{{str(self.values)[1:-1]}}}",
                f".global u32 {name}[] = texture({', '.join([name + '_data', *self.settings])})"]

    def texel(self, place, channel, as_float=True):
        number = 0
        for i, size, mode in reversed(list(zip(place, self.sizes, self.modes))):
            if mode == "border" and not 0 <= i < size:
                return 0
            tile, within = divmod(i, size)
            repeats = {"wrap": within, "mirror": size - 1 - within if tile % 2 else within}
            number = number * size + repeats.get(mode, min(max(i, 0), size - 1))
        value = self.values[number * self.channels + channel]
        scales = as_float and self.kind[0] != "f"
        return max(Fraction(value, RANGES[self.kind][1]), -1) if scales else value

    def scaled(self, coordinates):
        return [Fraction(x) * (size if "normalized" in self.settings else 1)
                for x, size in zip(coordinates, self.sizes)]

    def sample(self, coordinates, layer=None, channel=0, as_float=True):
        rest = [] if layer is None else [min(layer, self.sizes[-1] - 1)]
        if "linear" not in self.settings:
            nearest = [math.floor(x) for x in self.scaled(coordinates)]
            return self.texel(nearest + rest, channel, as_float)
        return sum(math.prod(weight for _, weight in corner)
                   * self.texel([i for i, _ in corner] + rest, channel)
                   for corner in itertools.product(*map(neighbours, self.scaled(coordinates))))

    def gather(self, x, y, channel):
        (left, _), (right, _), (low, _), (high, _) = sum(map(neighbours, self.scaled([x, y])), [])
        return [self.texel(place, channel)
                for place in [(left, high), (right, high), (right, low), (left, low)]]

    def cube(self, x, y, z, number):
        length, face, s, t = max([(x, 0, -z, -y), (-x, 1, z, -y), (y, 2, x, z), (-y, 3, x, -z),
                                  (z, 4, x, -y), (-z, 5, -x, -y)])
        scale = 1 if "normalized" in self.settings else self.sizes[0]
        layer = 6 * min(number, self.sizes[2] // 6 - 1) + face
        within = [(Fraction(u) / Fraction(length) + 1) / 2 * scale for u in (s, t)]
        return self.sample(within, layer)


def neighbours(x):
    """The two texels around a coordinate, each with its weight in 256ths."""
    first = math.floor(x - HALF)
    weight = Fraction(round((x - HALF - first) * 256), 256)
    first, weight = (first + 1, 0) if weight == 1 else (first, weight)
    return [(first, 1 - weight), (first + 1, weight)]


def cases():
    """Each is a kernel, a texture, the type of what it writes, and what it writes for a place."""
    for style, scale, modes in itertools.product(
            ["point", "linear"], [[], ["normalized"]],
            [[], ["border"], ["wrap"], ["mirror"], ["wrap", "border", "mirror"]]):
        for kernel, sizes in [("line", [5]), ("plane", [5, 3]), ("volume", [3, 4, 2])]:
            yield (kernel, Texture("f32", sizes, style, *scale, *modes), "f32",
                   lambda t, p: [t.sample(p[:len(t.sizes)])])
    for kind, style in itertools.product(["u8", "i8", "u16", "i16", "f16"], ["point", "linear"]):
        yield ("plane_of_fours", Texture(kind, [3, 5], style, "v4"), "f32",
               lambda t, p: [t.sample(p[:2], channel=i) for i in range(4)])
    for kind in ["u8", "i8", "u16", "i16", "i32"]:
        yield ("plane_of_integers", Texture(kind, [4, 3]), "i32",
               lambda t, p: [t.sample(p[:2], as_float=False)])
    for kernel in ["detail", "gradient"]:
        yield kernel, Texture("f32", [4, 4], "linear"), "f32", lambda t, p: [t.sample(p[:2])]
    yield "lines", Texture("f32", [5, 3], "linear"), "f32", lambda t, p: [t.sample(p[:1], p[3])]
    yield ("planes", Texture("f32", [5, 2, 3], "linear", "normalized", "wrap"), "f32",
           lambda t, p: [t.sample(p[:2], p[3])])
    yield "cube", Texture("f32", [4, 4, 6], "normalized"), "f32", lambda t, p: [t.cube(*p[:3], 0)]
    yield "cubes", Texture("f32", [4, 4, 12]), "f32", lambda t, p: [t.cube(*p)]
    yield "gather", Texture("f32", [4, 3], "v2"), "f32", lambda t, p: t.gather(*p[:2], 1)
    yield "fetch", Texture("f32", [3, 2]), "f32", lambda t, p: [
        t.values[int(p[0])] if 0 <= int(p[0]) < 6 else 0]
    yield "fetch_pair", Texture("i32", [5], "v2"), "i32", lambda t, p: (
        t.values[2 * int(p[0]):][:2] if 0 <= int(p[0]) < 5 else [0, 0])


def coordinate():
    """Inside and outside a texture, often on a texel's edge or centre. Scaling it is exact."""
    return rng.choice([rng.randint(-6, 14) / 2, rng.randint(-8000, 24000) / 4096,
                       rng.randint(-5000, 9000) / 4096, 2.5 - 1 / 1024])


def place():
    """No two parts are equally long, since the guide leaves the edges of a cube open."""
    parts = [coordinate() for _ in range(3)]
    return parts + [rng.randrange(4)] if len(set(map(abs, parts))) == 3 else place()


def check_textures(ptx, folder):
    places = [place() for _ in range(PLACES)]
    lines, expected = [f".global f32 places[] = {{{str(sum(places, []))[1:-1]}}}"], []
    for i, (kernel, texture, kind, meaning) in enumerate(cases()):
        wanted = [value for p in places for value in meaning(texture, p)]
        lines += [*texture.declare(f"t{i}"), f".global {kind} out{i}[{len(wanted)}]",
                  f".launch {kernel}<<<1, {PLACES}>>>(t{i}, places, out{i})"]
        tolerance = 4e-7 * max(map(abs, wanted)) * (kind == "f32")
        expected.append((f"{kernel} of {texture.kind} {texture.settings}", wanted, tolerance))
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "launches.s"), "w") as file:
        file.write("\n".join(lines) + "\n")
    results = run_and_save([ptx, file.name, "--check"], [f"out{i}" for i in range(len(expected))])
    for got, (what, wanted, tolerance) in zip(results, expected):
        expect_equal(what, got, list(map(float, wanted)), tolerance)


def check_surfaces(ptx):
    image = [[rng.getrandbits(32) for _ in range(5)] for _ in range(3)]
    to, zeroed = run_and_save(
        [ptx, "--check", "--launch=shift<<<1, (5, 3)>>>(s, d, 1, zeroed)",
         f"--global=u32 from[3][5] = {{{str(sum(image, []))[1:-1]}}}", "--global=u32 to[2][3][5]",
         "--global=u32 s[] = texture(from)", "--global=u32 d[] = texture(to)",
         "--global=i32 zeroed[15]"], ["to", "zeroed"])
    cells = list(itertools.product(range(3), range(5)))
    expect_equal("to", to, [0] * 15 + [image[max(y - 1, 0)][min(x + 1, 4)] for y, x in cells])
    expect_equal("zeroed", zeroed, [
        struct.unpack("<2h", struct.pack("<I", image[y][x + 1]))[0] if x < 4 else 0
        for y, x in cells])


if __name__ == "__main__":
    check_textures(*sys.argv[1:])
    check_surfaces(sys.argv[1])
