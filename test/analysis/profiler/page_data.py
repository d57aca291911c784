# RUN: %python %s %examples %t
"""The page's data: no figure passes its peak, only ceilings that apply, and the user's lines."""
import json
import os
import re
import subprocess
import sys

examples, folder = sys.argv[1:]
os.makedirs(folder, exist_ok=True)
os.chdir(folder)


def write(name, text):
    with open(name, "w") as file:
        file.write(text)
    return name


def profile(*arguments):
    done = subprocess.run(["simt", "profile", *arguments, "--html", "page.html"], text=True,
                          capture_output=True)
    assert done.returncode in (0, 3, 4), done
    assert all(int(share) <= 100 for share in re.findall(r"(\d+)%", done.stderr)), done.stderr
    with open("page.html") as page:
        data = json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', page.read(), re.S)[1])
    return data["costKeys"], data["runs"][0]


def check_peaks(*arguments):
    keys, run = profile(*arguments)
    for section in run["sections"]:
        seconds = section["workSeconds"] * (1 + 1e-9)
        assert all(part["share"] <= 1 for part in section["usage"]), arguments
        assert all(level["moved"] <= level["peak"] * seconds for level in section["levels"])
        operations = section["total"][keys.index("flops")] or section["integerOperations"]
        assert operations <= sum(unit["peak"] for unit in section["ceilings"]) * seconds, arguments
        if run["status"] == "ok":
            assert section["workSeconds"] == section["seconds"], arguments
    measures = {measure["title"]: measure["value"] for measure in run["measures"]}
    dram = next(level for level in run["sections"][0]["levels"] if level["name"] == "dram")
    assert (measures["DRAM GB/s"] or 0) <= dram["peak"] / 1e9 * (1 + 1e-9), arguments


STREAM = write("stream.s", """.global f32 x[100000]
.kernel k
mad %i, blockIdx.x, 250, threadIdx.x
load %v, [x + %i*4]
store [x + %i*4], %v
.launch k<<<400, 250>>>()
""")
BUSY = write("busy.s", """.shared i32 s[1024]
.kernel k
add.f64 r0, 1.0, 2.0
shl r2, laneIdx, 7
store [s + r2], 1
trap "early"
.launch k<<<4, 64>>>()
""")
for program in STREAM, BUSY, f"{examples}/tensor_matmul.s", f"{examples}/three_faults.s":
    for limit in "1", "7", "300", "1M":
        check_peaks(program, "--max-cycles", limit)
    check_peaks(program, "--max-instructions", "100", "-m", "a100")


def ceilings(program):
    return [unit["name"] for unit in profile(program)[1]["sections"][0]["ceilings"]]


assert ceilings(STREAM) == ["int"]
assert ceilings(f"{examples}/saxpy.s") == ["f32"]
assert ceilings(write("both.s", "add.f32 r0, 1.0, 2.0\nadd.f64 r2, 1.0, 2.0\n")) == ["f32", "f64"]

write("k.cu", "__global__ void k(int *x) {\n    int i = threadIdx.x;\n    x[i] = i;\n}\n")
write("k.ptx", """.version 8.0
.address_size 64
.file 1 "k.cu"
.visible .entry k(.param .u64 x) {
    .reg .u32 %i; .reg .u64 %p, %o;
    .loc 1 2 5
    mov.u32 %i, %tid.x;
    .loc 1 3 5
    ld.param.u64 %p, [x]; mul.wide.u32 %o, %i, 4; add.u64 %p, %p, %o; st.global.u32 [%p], %i;
    ret;
}
""")
section = profile("k.ptx", "--global", "i32 x[32]", "--launch", "k<<<1, 32>>>(x)", "--perfetto",
                  "trace.json")[1]["sections"][0]
instructions = section["samples"]["instructions"]
store = instructions[section["samples"]["accesses"][0]["instruction"]]
assert (store["place"], store["text"]) == ("line 3", "[store] x[i] = i;"), store
assert all(each["assembly"] == each["origin"] for each in instructions)
assert section["assembly"]["rows"] == [] and len(section["origin"]["rows"]) == 4
with open("trace.json") as trace:
    lines = {event.get("args", {}).get("line") for event in json.load(trace)["traceEvents"]}
assert 3 in lines and lines <= {None, 2, 3}, lines
