# Very large functions, very deeply nested.
#
# RUN: %python %s nested %t.s
# RUN: %python %s loops %t.s
# RUN: %python %s exits %t.s
"""Writes a kernel of 200,000 instructions, in a shape that is hard on a flow analysis, and checks
every reconvergence point. A recursive search would overflow its stack on these."""
import subprocess
import sys

shape, path = sys.argv[1:]
if shape == "nested":
    # Branch i skips to the i-th nop from the end, and reconverges there.
    n = 100000
    lines = [f"@r0 branch e{i}" for i in range(n)] + [f"e{i}: nop" for i in reversed(range(n))]
    wanted = [f"{i}>{2 * n - 1 - i}" for i in range(n)]
elif shape == "loops":
    # Loops one inside another. Each is left only by falling through its own last branch.
    n = 100000
    lines = [f"h{i}: nop" for i in range(n)] + [f"@r0 branch h{i}" for i in reversed(range(n))]
    lines.append("nop")
    wanted = [f"{i}>{i + 1}" for i in range(n, 2 * n)]
else:
    # Inside one `if`, many small arms that exit. Each is measured against all that follows it.
    n = 66666
    lines = ["@r0 branch join"] + [f"@r0 branch c{i}\nnop\nexit\nc{i}:" for i in range(n)]
    lines += ["nop", "join: nop", "nop", "nop"]
    wanted = [f"0>{3 * n + 2}"] + [f"{3 * i + 1}>{3 * i + 4}" for i in range(n)]
with open(path, "w") as source:
    source.write("\n".join(lines))
got = subprocess.check_output(["show-program", "reconverges", path], text=True).split()[1:]
sys.exit(None if got == wanted else f"the reconvergence points of '{shape}' are wrong")
