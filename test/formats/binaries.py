# Reading .npy, .pgm and .bin files.
# RUN: %python %s %t
"""Reading .npy, .pgm and .bin files."""
import struct

from arrays import STRUCT_CODES, npy_bytes
from data_cases import reads, refuses

SIX = [1, 2, 3, 4, 5, 100]
SHOWN = "1, 2, 3, 4, 5, 100"

for code in sorted(set(STRUCT_CODES) - {"b1"}):
    reads("a.npy", npy_bytes("<" + code, [2, 3], SIX), SHOWN, "f32 x[2][3]")
    reads("a.npy", npy_bytes(">" + code, [6], SIX), SHOWN, "i16 x[]")
for version in 2, 3:
    reads("a.npy", npy_bytes("<f4", [1, 6], SIX, version=version), SHOWN)
reads("a.npy", npy_bytes("|b1", [2], [True, False]), "1, 0", "i32 x[]")
reads("a.npy", npy_bytes("<f8", [], [0.1]), "0.1", "f32 x[1]")
reads("a.npy", npy_bytes(">i8", [2], [-2**63, 2**53 + 1]), f"{-2**63}, {2**53 + 1}", "i64 x[]")
reads("a.npy", npy_bytes("|i1", [1], [-3]), "-3", "f64 x[]")

# Element [i][j][k] is the number ijk. In Fortran order, i runs fastest.
by_columns = [100 * i + 10 * j + k for k in range(4) for j in range(3) for i in range(2)]
reads("a.npy", npy_bytes("<i4", [2, 3, 4], by_columns, fortran=True),
      ", ".join(map(str, sorted(by_columns))), "i32 x[2][3][4]")

header = b'{"shape":(2L,),"fortran_order":False,"descr":"<u2"}'
reads("a.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + b"\7\0\0\1", "7, 256")

good = npy_bytes("<i4", [2, 3], SIX)
refuses("a.npy", good[:-1], "cut short: its shape needs 24 bytes of data, not 23")
refuses("a.npy", good + b"\0", "too long: its shape needs 24 bytes of data, not 25")
refuses("a.npy", good[:9], "cut short inside its header")
refuses("a.npy", good[:30], "cut short inside its header")
refuses("a.npy", b"", "this is not a .npy file")
refuses("a.npy", b"PK\3\4", "this is a .npz archive")
refuses("a.npy", good[:6] + b"\4" + good[7:], "this is .npy version 4.0")
refuses("a.npy", good.replace(b"shape", b"shope"), "the .npy header is damaged")
refuses("a.npy", good.replace(b"(2, 3)", b"(2,-3)"), "the .npy header is damaged")
refuses("a.npy", good.replace(b"<i4", b"<c8"), "its elements are complex numbers ('<c8')")
refuses("a.npy", good.replace(b"'<i4'", b"'|O' "), "its elements are Python objects")
refuses("a.npy", good.replace(b"'<i4'", b"[(a)]"), "its elements are records")
refuses("a.npy", npy_bytes("<i4", [0, 3], []), "the file holds no values")
refuses("a.npy", npy_bytes("<i4", [2**30], []), "cut short")
refuses("a.npy", npy_bytes("<i4", [2**40, 2**40], []), "impossibly large shape")
refuses("a.npy", good, "has the shape [2][3], but 'x' has the shape [3][2]", "i32 x[3][2]")
refuses("a.npy", npy_bytes("<f4", [2, 2], [1, 2, 2.5, 4]),
        "element [1][0]: 2.5 is not a whole number", "i32 x[]")
refuses("a.npy", npy_bytes("<i8", [2], [1, 2**31]), "element [1]: 2147483648 does not fit in i32",
        "i32 x[]")
refuses("a.npy", npy_bytes("<f8", [1], [1e300]), "element [0]: 1e+300 does not fit in f32")

# The first pixels look like a newline, a space and the start of a comment.
PIXELS, GREYS = bytes([10, 32, 35, 0, 13, 255]), "10, 32, 35, 0, 13, 255"
TEXT = "P2 # an image\n# of\n3 2\n255\n10 32 35 # the top\n0\t13\n255"
for contents in [
    b"P5\n3 2\n255\n" + PIXELS, b"P5 3 2 255 " + PIXELS + b"\n", b"P5\r\n3 2\r\n255\r\n" + PIXELS,
    b"P5\r3 2\r255\r" + PIXELS, b"P5\n# one\n3 # two\n2\n255# three\n" + PIXELS,
    TEXT, TEXT.replace("\n", "\r\n"), TEXT.encode("utf-8-sig"), TEXT.encode("utf-16"),
]:
    reads("a.pgm", contents, GREYS, "u8 x[2][3]")
reads("a.pgm", b"P5 2 1 65535\n\1\2\xff\xfe", "258, 65534")
refuses("a.pgm", b"P5 2 1 999\n\0\1\1\0", "row 1, column 2 of the image: 256 does not fit in u8",
        "u8 x[]")
refuses("a.pgm", "P2 1 2 15 15 16", "row 2, column 1 of the image: 16 is more than white, 15")
refuses("a.pgm", "P2 2 1 15 1 x", "row 1, column 2 of the image: 'x' is not a whole number")
refuses("a.pgm", "P2 2 2 15 1 2 3", "row 2, column 2 of the image: the file ends too soon")
refuses("a.pgm", "P2 1 1 15 1 2", "the file goes on after its 1 x 1 pixels")
refuses("a.pgm", b"P5 2000000000 2000000000 255\n", "the file is cut short")
refuses("a.pgm", "P2 3", "cannot read the height: the file ends too soon")
refuses("a.pgm", "P2 1 1 65536 0", "white must be from 1 to 65535")
refuses("a.pgm", "P2 0 1 255", "the file holds no values")
refuses("a.pgm", b"P6 1 1 255\nabc", "this is a colour image")
refuses("a.pgm", "", "this is not a .pgm image")

reads("a.bin", struct.pack("<2f", 1.5, -2), "1.5, -2")
reads("a.bin", b"\1\2\xff\xff", "513, -1", "i16 x[]")
refuses("a.bin", b"12345", "its 5 bytes are not a whole number of 4-byte f32 values")
refuses("a.bin", b"", "the file holds no values")
