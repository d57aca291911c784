"""Lists what is in the manual's tables, which manual.test keeps current, but in no test."""
import glob
import re
import sys

from cases import read_cases


def main(manual, folder):
    typed, used = {}, set()
    for path in [path for kind in ("test", "s", "py") for path in glob.glob(f"{folder}/*.{kind}")]:
        with open(path) as file:
            text = file.read()
        if re.search(r"RUN:.*cases\.py", text):
            for case in read_cases(path):
                typed.setdefault(case.name, set()).add(case.types[0])
        elif path.endswith((".s", "mma.py")):
            used.update(re.findall(r"[\w.]+", re.sub(r';.*|".*?"', "", text)))

    with open(manual) as file:
        rows = re.findall(r"^\| `(\w[\w.]*)[^|]*` \|([^|]*)\|[^|]*\|[^|]*\|$", file.read(), re.M)
    missing = []
    for name, types in rows:
        if name in typed:
            missing += [f"{name}.{kind}" for kind in types.split() if kind not in typed[name]]
        elif not any(re.fullmatch(re.escape(name) + r"(\.[a-z]+\d\w*)*", word) for word in used):
            missing.append(name)
    for name in missing:
        print(name, "has no test")
    return 1 if missing or not rows else 0


sys.exit(main(*sys.argv[1:]))
