# Writing each format.
# RUN: %python %s %t
"""What --save writes, byte for byte, and that it reads back as the same bits."""
import os
import struct
import subprocess
import sys

from arrays import npy_parse

os.makedirs(sys.argv[1], exist_ok=True)
os.chdir(sys.argv[1])


def saved(declaration, name):
    subprocess.run(["simt", "run", "--fast", "-", "--save", f"x={name}"], check=True, text=True,
                   stderr=subprocess.DEVNULL, input=f".global {declaration}\nnop\n")
    with open(name, "rb") as file:
        return file.read()


def expect(declaration, name, wanted, view=bytes):
    got = view(saved(declaration, name))
    assert got == wanted, (declaration, got, wanted)


def summary(data):
    header, values = npy_parse(data)
    return header["descr"], header["shape"], values


expect("i32 x[2][3] = iota", "x.npy", ("<i4", (2, 3), [0, 1, 2, 3, 4, 5]), summary)
expect("i8 x[2] = {-1, 2}", "x.npy", ("|i1", (2,), [-1, 2]), summary)
expect("f64 x = 0.1", "x.NPY", ("<f8", (), [0.1]), summary)
expect("f16 x[1] = 1.5", "x.npy", ("<f2", (1,), [1.5]), summary)
expect("e4m3 x[2] = {0.875, -448}", "x.npy", ("<f4", (2,), [0.875, -448]), summary)

expect("f32 x[3] = {0.1, -2, 1e20}", "x.csv", b"0.1\n-2\n1e+20\n")
expect("u8 x[2][1][3] = iota", "x.csv", b"0,1,2\n3,4,5\n")
expect("i16 x[2] = {1, -2}", "x.bin", struct.pack("<2h", 1, -2))

expect("u8 x[2][3] = iota", "x.pgm", b"P5\n3 2\n255\n\0\1\2\3\4\5")
expect("f32 x[2] = {7, 200}", "x.pgm", b"P5\n2 1\n255\n\7\xc8")
expect("u16 x[1][2] = {1, 258}", "x.pgm", b"P5\n2 1\n65535\n\0\1\1\2")
expect("i32 x[1][2] = {1, 1000}", "x.pgm", b"P5\n2 1\n1000\n\0\1\3\xe8")
# From -1 to 4 in 255 steps, 0 is at 51.
expect("f32 x[2][3] = {-1, 0, 4, inf, -inf, nan}", "x.pgm", b"P5\n3 2\n255\n\0\x33\xff\xff\0\0")
expect("f32 x[2] = 0.5", "x.pgm", b"P5\n2 1\n255\n\0\0")

for element in "i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 e4m3 e5m2 f32 f64".split():
    array = f"{element} x[5][7]"
    initial = "random(1, -400, 400)" if element[0] not in "iu" else "random(1)"
    original = saved(f"{array} = {initial}", "original.bin")
    for name in "x.npy", "x.csv":
        saved(f'{array} = file("original.bin")', name)
        expect(f'{array} = file("{name}")', "again.bin", original)
