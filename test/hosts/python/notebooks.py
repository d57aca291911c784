# REQUIRES: notebook
# RUN: rm -rf %t && mkdir %t && cd %t && numpy-python %s
"""Runs the example in a real Jupyter kernel, and then each form of the %%simt cell."""
import os
import re
import unittest

import nbclient
import nbformat
from kernels import EXAMPLES
from nbformat.v4 import new_code_cell, new_notebook

os.environ["IPYTHONDIR"] = os.environ["JUPYTER_RUNTIME_DIR"] = os.getcwd()


def run(notebook, **options):
    """Gives the outputs of each code cell."""
    nbformat.validate(notebook)
    nbclient.NotebookClient(notebook, timeout=300, **options).execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


class Notebooks(unittest.TestCase):
    def test_the_example(self):
        notebook = nbformat.read(EXAMPLES / "matmul.ipynb", 4)
        start, cell, (table,), (page,), (tiled,), (plot, words) = run(notebook)
        nbformat.write(notebook, "matmul.ipynb")
        self.assertEqual(start + cell, [])
        # Each of the 128 * 128 / 32 warps loads twice for each of 128 terms, or of 8 tiles.
        self.assertRegex(table.data["text/html"], "<td.*>131072 loads")
        self.assertRegex(tiled.data["text/html"], "<td.*>8192 loads")
        self.assertRegex(page.data["text/html"], "^<iframe .*srcdoc=.&lt;!DOCTYPE")
        self.assertIn("image/png", plot.data)
        self.assertGreater(float(re.search(r"is (.*) times", words.text)[1]), 1)

    def test_cells(self):
        program = (".equ V, 1\n.global i32 x\n.kernel k()\nstore [x], V\n"
                   ".launch k<<<1, 1>>>()\n.print x")
        cells = ["%load_ext simt", "%%simt -D V=5 -m h100 --check\n" + program,
                 "import simt; gpu, other = simt.Device(), simt.Device('a100')",
                 "%%simt first --profile\n" + program, "%%simt second --device other\n" + program,
                 "print(module.x[()], first.device is gpu, second.device is other)",
                 "%%simt\nnop\nfoo r1", "%%simt --device other --fast\nnop",
                 "%%simt cuda --compiler clang\n__global__ void k(int *p) { *p = 3; }",
                 "x = gpu.device_array(1, 'i4'); cuda.k[1, 1](x); print(x[0])"]
        outputs = run(new_notebook(cells=[new_code_cell(cell) for cell in cells]),
                      allow_errors=True)
        printed, table = outputs[1]
        self.assertEqual(printed.text, "x = 5\n")
        self.assertRegex(table.data["text/html"], "(?s)cycles on h100.*no findings")
        self.assertIn("<iframe", outputs[3][1].data["text/html"])
        self.assertEqual(outputs[5][0].text, "5 True True\n")
        self.assertEqual(outputs[6][0].traceback[0], "<text>:3:1: error: unknown instruction 'foo'")
        self.assertIn("already has its machine", outputs[7][0].evalue)
        self.assertEqual(outputs[9][0].text, "3\n")


unittest.main()
