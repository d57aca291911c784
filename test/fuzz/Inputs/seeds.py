"""First inputs for each fuzzing target, taken from the examples, the tests and the manual."""
import ast
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MAX_BYTES = 8192
DATA_FORMATS = ["csv", "txt", "npy", "pgm", "bin"]  # In the order of data.c.


def files(pattern):
    return [path for folder in ("examples", "test", "vm", "docs")
            for path in sorted((ROOT / folder).rglob(pattern)) if "node_modules" not in path.parts]


def texts(extension):
    """Whole files, the parts that split-file cuts from tests, and the manual's fenced blocks."""
    found = [path.read_bytes() for path in files(f"*.{extension}")]
    for path in files("*.test") + files("*.s"):
        parts = re.split(rb"^(?:#|;|//)--- (.*)\n", path.read_bytes(), flags=re.MULTILINE)
        found += [body for name, body in zip(parts[1::2], parts[2::2])
                  if name.endswith(f".{extension}".encode())]
    fence = {"s": "asm"}.get(extension, extension).encode()
    for path in files("*.md"):
        found += re.findall(rb"^```" + fence + rb"\n(.*?)^```", path.read_bytes(), re.M | re.S)
    return found


def without_comments(text):
    """Mutating a comment finds nothing."""
    return re.sub(rb"^[ \t]*(#|;|//).*\n", b"", text, flags=re.MULTILINE)


def assembly(simt, folder):
    return [without_comments(text) for text in texts("s")]


def ptx(simt, folder):
    """A long file gives a seed for each function, under the file's first lines."""
    seeds = []
    for text in map(without_comments, texts("ptx")):
        head, *functions = re.split(rb"^(?=\.visible \.entry)", text, flags=re.MULTILINE)
        seeds += [text] + [head + function for function in functions]
    return seeds


def elf(simt, folder):
    binary, seeds = folder / "seed.simt", []
    for source in assembly(simt, folder) + ptx(simt, folder):
        command = [simt, "as", "-", "-o", binary]
        if subprocess.run(command, input=source, capture_output=True).returncode == 0:
            seeds.append(binary.read_bytes())
    return seeds


def vm(simt, folder):
    return assembly(simt, folder) + elf(simt, folder)


def machine(simt, folder):
    return [without_comments(text) for text in texts("yaml")]


def data_in_tests():
    """The calls in test/formats whose first arguments are a file's name and its contents."""
    for path in sorted((ROOT / "test/formats").glob("*.py")):
        for call in ast.walk(ast.parse(path.read_text())):
            arguments = [getattr(node, "value", None) for node in getattr(call, "args", [])[:2]
                         ] if isinstance(call, ast.Call) else []
            if [type(value) for value in arguments] in ([str, str], [str, bytes]):
                name, contents = arguments
                yield name[-3:], contents.encode() if isinstance(contents, str) else contents


def data(simt, folder):
    found = list(data_in_tests())
    for extension in DATA_FORMATS[2:]:
        for declaration in ("u8 x[2][3]", "i16 x[5]", "f16 x[3][1][2]", "f64 x[4]"):
            saved = folder / f"seed.{extension}"
            subprocess.run([simt, "run", "-q", "-", "--save", f"x={saved}"], check=True,
                           input=f".global {declaration} = iota\nnop\n".encode())
            found.append((extension, saved.read_bytes()))
    return [bytes([DATA_FORMATS.index(extension), type_number]) + contents
            for extension, contents in found if extension in DATA_FORMATS
            for type_number in (0, 4)]


def device(simt, folder):
    """With each option: load, allocate, copy, launch whole and in pieces, free, launch again."""
    launch = [0, 8, 64, 0, 0, 0, 200, 0]
    calls = [0, 0, 0, 2, 0, 196, 0, 0, 4, 0, 100, 7, 5, *launch, 6, *launch, 7, 50, 9, 0, 0, 32, 0,
             8, 5, 8, 4, 32, 0, 0, 0, 1, 3, 0, 5, *launch, 0, 1, 1, 1, 0]
    return [bytes([options, *calls]) for options in (0, 1, 2, 4, 5, 8, 16, 32, 64)]


def seeds_for(target, simt, folder):
    """A target with no function here has its seeds in a folder of its name, beside this file."""
    makers = {maker.__name__: maker
              for maker in (assembly, ptx, elf, vm, machine, data, device)}
    kept = [path.read_bytes() for path in sorted((Path(__file__).parent / target).glob("*"))]
    made = makers[target](simt, folder) if target in makers else []
    return [seed for seed in kept + made if len(seed) <= MAX_BYTES]
