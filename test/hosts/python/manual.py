# RUN: cd %root && numpy-python %s docs/python.md
"""manual.py PAGE [numba] [triton]: runs the page's sessions, and the recipes that are named."""
import doctest
import pathlib
import re
import subprocess
import sys
import tempfile

page = pathlib.Path(sys.argv[1])
failed, tried = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
assert tried > 10 and not failed

recipes = re.findall(r"<!-- recipe: (\w+) -->\n```python\n(.*?)```", page.read_text("utf-8"), re.S)
assert len(recipes) == 2
for package, code in recipes:
    if package in sys.argv[2:]:
        with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
            script.write(code)  # Triton reads a kernel's source from its file.
            script.flush()
            subprocess.run([sys.executable, script.name], check=True)
