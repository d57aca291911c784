"""Seeded print formats, against Python's % operator where that follows C."""
import random
import struct
import subprocess

from arrays import f32

random.seed(1)
FLOATS = [0.0, -0.0, 1.0, 0.5, 2.5, -0.1, 999999.5, 1e-5, 0.0001, 123456.789, 1e20, -3e38, 1e-40]

source, wanted = "", []
for _ in range(1500):
    conversion, length = random.choice("duoxXfeEgG"), random.choice(["", "l", "ll"])
    flags = "".join(random.sample("-0+ #" if conversion in "feEgG" else "-0+ " if conversion == "d"
                                  else "-0", random.randrange(3)))
    field = random.choice(["", "1", "9", "24"])
    if conversion in "feEgG":
        field += random.choice(["", ".", ".0", ".1", ".3", ".17", ".60"])
        value = random.choice(FLOATS + [random.uniform(-1000, 1000)] * 4)
        value = value if length else f32(value)
        operand = value.hex()
    else:
        field += "" if "0" in flags else random.choice(["", ".1", ".12"])
        size = 8 if length else 4
        data = random.choice([bytes(size), random.randbytes(size), b"\xff" * size,
                              bytes(size - 1) + b"\x80", struct.pack("<Q", 42)[:size]])
        value = int.from_bytes(data, "little", signed=conversion == "d")
        operand = hex(int.from_bytes(data, "little"))
    source += f'print "[%{flags}{field}{length}{conversion}]\\n", {operand}\n'
    wanted.append(f"[%{flags}{field}{conversion}]" % value)

got = subprocess.run(["simt", "run", "-"], input=source, text=True, check=True,
                     stdout=subprocess.PIPE).stdout.splitlines()
assert len(got) == len(wanted)
for line, have, want in zip(source.splitlines(), got, wanted):
    assert have == want, (line, have, want)
