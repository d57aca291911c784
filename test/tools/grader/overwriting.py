# RUN: %python %s
"""Each output replaces an earlier file of its own kind, and nothing else."""
import shutil
import zipfile
from pathlib import Path

from classroom import KERNEL, room, write
from command import simt

REPORTS = {"--json": "r.json", "--csv": "r.csv", "--junit": "r.xml", "--gradescope": "g.json"}
GRADE = ["grade", "lab/assignment.yaml", "class/ada"]


def refused(*arguments, status=2):
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    assert "would overwrite" in simt(*arguments, status=status).err, arguments
    assert before == {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


with room():
    simt("grade", "--init", "lab")
    write({"class/ada/saxpy.s": KERNEL, "class/ada/notes.json": '{"mine": 1}', "ben.s": KERNEL,
           "empty.s": "", "roster.csv": "name,email\n", "page.xml": '<?xml version="1.0"?>\n<a/>'})
    with zipfile.ZipFile("cy.zip", "w") as archive:
        archive.writestr("saxpy.s", KERNEL)
    simt("run", "lab/reference/saxpy.s", "--launch", "saxpy<<<1, 1>>>(0, 0, 0, 0)",
         "--json", "run.json")
    Path("link.csv").symlink_to("ben.s")
    for option, name in REPORTS.items():
        write({name: ""})
        for _ in range(2):
            simt(*GRADE, option, name)
    FILES = ["lab/assignment.yaml", "lab/reference/saxpy.s", "class/ada/saxpy.s", "ben.s", "cy.zip",
             "class/ada/notes.json", "empty.s", "roster.csv", "page.xml", "run.json", "link.csv",
             *REPORTS.values()]
    for name in FILES:
        for option in [option for option, own in REPORTS.items() if own != name]:
            refused(*GRADE, option, name)
            refused("grade", "--merge", "r.json", option, name)
        refused("grade", "lab/assignment.yaml", "--package", name, status=1)

    # --public replaces a handout, though not an instructor's copy or a file that is in its way.
    shutil.copytree("lab", "copy")
    write({"other/expected/small.y.npy": "mine"})
    for folder in ["lab", "copy", "other"]:
        refused("grade", "lab/assignment.yaml", "--public", folder, status=1)
    simt("grade", "lab/assignment.yaml", "--public", "handout")
    first = Path("handout/expected/large.y.npy").read_bytes()
    write({"lab/assignment.yaml": Path("copy/assignment.yaml").read_text().replace("(1)", "(9)")})
    simt("grade", "lab/assignment.yaml", "--public", "handout")
    assert Path("handout/expected/large.y.npy").read_bytes() != first

    # --keep. What it saves names the instructor's source, however the compiler named its copy.
    write({"a.yaml": """{compile: "sh cc {source} > {output}",
                         tests: [{name: p, source: programs/p.k, expect: {stdout: ok}}]}""",
           "programs/p.k": "the source line\n", "sub/p.s": "; the student's own"})
    for named in ["$1", "${1#$PWD/}", "${1##*/}"]:
        write({"sub/cc":
               f'''printf '.file 1 "%s"\\n.kernel main\\n.loc 1 1\\ntrap\\n' "{named}"'''})
        simt("grade", "a.yaml", "sub", "--keep", "out")
        assert "the source line" in simt("debug", "out/p.s", "--batch", "-q", "-ex", "list").out
    refused("grade", "a.yaml", "sub", "--keep", "sub")
