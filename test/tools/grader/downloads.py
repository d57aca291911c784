# RUN: %python %s
"""A class arrives as each site's download, and its grades go back as that site's gradebook."""
import csv
import os
import zipfile
from pathlib import Path

from classroom import expect, grade, read_results, room, tarred, write, zipped
from command import simt

OK, WRONG = 'print "ok"\n', 'print "no"\n'
ASSIGNMENT = """
name: Lab 1
limits: {disk_bytes: 1000000}
tests: [{name: t, source: saxpy.s, expect: {stdout: ok}, points: 2},
        {name: u, source: saxpy.s, expect: {stdout: "no"}, points: 1}]
"""
SPOILT = "; this file is spoilt inside the download\n"
# Each student's file, and the verdict on it.
CLASS = {"ada": ("saxpy.s", OK, "passed"), "ben": ("saxpy-1.s", OK, "passed"),
         "cy": ("lab.zip", zipped({"lab/saxpy.s": OK}), "passed"),
         "di": ("lab.tar.gz", tarred({"saxpy.s": WRONG}), "wrong"),
         "ed": ("lab.zip", zipped({"saxpy.s": OK})[:40], "missing"),
         "flo": ("lab.zip", zipped({"saxpy.s": OK, "zeros": bytes(2000000)}), "missing"),
         "gus": ("saxpy.s", OK + " " * 2000000, "missing"),
         "hal": ("saxpy.s", OK + SPOILT, "missing"), "zoë": ("saxpy.s", OK, "passed")}
FORMS = {"canvas": "{name}_{id}_9{id}_{file}", "moodle": "{name}_{id}_assignsubmission_file/{file}",
         "older": "{name}_{id}_assignsubmission_file_/{file}",
         "flat": "{name}_{id}_assignsubmission_file_{file}",
         "lab-1-submissions": "lab-1-submissions/lab-1-{name}/{file}"}


def verdicts(*arguments):
    results = grade("a.yaml", *arguments, env={**os.environ, "TMPDIR": "temporary"})
    assert not os.listdir("temporary")
    return {name: each["t"]["verdict"] for name, each in results.items()}


def imported(export, *arguments):
    write({"export.csv": export})
    Path("import.csv").unlink(missing_ok=True)
    done = simt("grade", *arguments, "--gradebook", "export.csv", "--csv", "import.csv")
    return Path("import.csv").read_text(), done.err


with room():
    write({"a.yaml": ASSIGNMENT})
    os.mkdir("temporary")
    WANTED = {name: verdict for name, (_, _, verdict) in CLASS.items()}
    for site, form in FORMS.items():
        files = {form.format(name=name, id=101 + i, file=file): contents
                 for i, (name, (file, contents, _)) in enumerate(CLASS.items())}
        write({f"{site}.zip": zipped(files, zipfile.ZIP_STORED).replace(b"spoilt", b"SPOILT")})
        assert verdicts(f"{site}.zip") == WANTED, site
        assert verdicts(f"{site}.zip/di") == {"di": "wrong"}
        folder = "." if "/" in form[:20] and site in form else site
        write({f"{folder}/{name}": contents for name, contents in files.items()})
        unpacked = verdicts(site)
        assert {**unpacked, "gus": "missing"} == {**WANTED, "hal": "passed"}, site
        if folder != ".":
            assert verdicts(*sorted(Path(site).iterdir())) == unpacked
    write({"cut.zip": Path("canvas.zip").read_bytes()[:-5000]})
    assert "cannot unpack the class" in simt("grade", "a.yaml", "cut.zip", status=1).err

    # The latest attempt counts: within a download, between two, and whatever its files are called.
    write({"first.zip": zipped({
        "ada_1_900_saxpy.s": WRONG, "ada_1_1000_saxpy-1.s": OK, "ada_1_1001_report.pdf": "",
        "ben_2_500_lab.zip": b"PK", "ben_LATE_2_600_final.s": OK, "cy_3_700_saxpy.s": WRONG,
        "di_4_text.html": "", "LATE_anon_x7Yz1_800_saxpy.s": OK, "lee_5_801_saxpy.s": OK,
        "lee_6_802_saxpy.s": WRONG}), "second.zip": zipped({"cy_LATE_3_701_saxpy-1.s": OK})})
    WANTED = {"anon_x7Yz1": "passed", "ada": "passed", "ben": "passed", "cy": "passed",
              "di": "missing", "lee_5": "passed", "lee_6": "wrong"}
    assert verdicts("first.zip", "second.zip") == verdicts("second.zip", "first.zip") == WANTED
    assert read_results("results.json")["ben"]["late"]
    verdicts("first.zip")
    assert verdicts("second.zip", "--resume") == WANTED
    os.rename("results.json", "kept.json")

    # A young site's numbers are short, and a folder of clones may have any name.
    write({"submissions.zip": zipped({"lee_5_1_saxpy.s": OK, "lee_6_2_saxpy.s": WRONG})})
    assert verdicts("submissions.zip") == {"lee_5": "passed", "lee_6": "wrong"}
    assert list(verdicts("submissions.zip/lee_6", "--resume")) == ["lee_5", "lee_6"]
    for start in ["", "lab-1-"]:
        write({f"{start}clones/{start}{login}/{name}": OK
               for login in ["ann-b", "anna"] for name in ["saxpy.s", ".git/HEAD"]})
        assert verdicts(f"{start}clones") == {"ann-b": "passed", "anna": "passed"}

    # The instructor's own files may be what names a student's only folder.
    write({"build": "cat ./src/k.s > saxpy.s",
           "d.yaml": "files: build\nbuild: sh build" + ASSIGNMENT, "bare/src/k.s": OK,
           "windows.zip": zipped({"lab/src/k.s": OK, "Thumbs.db": "", "desktop.ini": ""})})
    assert [each["score"] for each in grade("d.yaml", "bare", "windows.zip").values()] == [2, 2]

    # A student's own archive is never a class.
    assert verdicts("canvas/ada_101_9101_saxpy.s", "second.zip")["second.zip"] == "missing"
    assert verdicts("second.zip", "--gradescope", "g.json") == {"second.zip": "missing"}

    # A compiler's files get their names back, unless those were the student's own.
    write({"b.yaml": "build: sh build\n" + ASSIGNMENT, "parts.zip": zipped({
        "ada_1_100_build-2": "cat part-1.s main.s > saxpy.s", "ada_1_101_main-1.s": OK,
        "ada_1_102_part-1.s": "nop\n"})})
    expect(grade("b.yaml", "parts.zip")["ada"]["t"], "passed")

    # Canvas. Passing earns 2 of 3, which is 6.67 of its 10 points. Fay handed nothing in.
    CANVAS = ("\ufeffStudent,ID,SIS Login ID,Section,Quiz (7),Lab 1 (8),Final Score\r\n"
              ",,,,,Manual Posting,\r\n    Points Possible,,,,5.00,10.00,(read only)\r\n"
              '"Lovelace, ""Ada""",1,al@x.edu,A,4.00,,80\r\n"Lee, Jo",6,jl,A,,9.00,\r\n'
              '"Lee, Jo",5,jo,B,,,\r\nFay,9,fay,B,,EX,\r\n')
    text, warnings = imported(CANVAS, "--merge", "kept.json")
    assert text == ("Student,ID,SIS Login ID,Section,Lab 1 (8)\n,,,,Manual Posting\n"
                    '    Points Possible,,,,10.00\n"Lovelace, ""Ada""",1,al@x.edu,A,6.67\n'
                    '"Lee, Jo",6,jl,A,3.33\n"Lee, Jo",5,jo,B,6.67\nFay,9,fay,B,EX\n'), text
    assert "the score of 'ben' is not in the gradebook" in warnings
    text, warnings = imported(CANVAS.replace("10.00", "ten"), "--merge", "kept.json")
    assert "al@x.edu,A,\n" in text and "not a number" in warnings
    write({"al.s": OK})
    assert "al@x.edu,A,3.33" in imported(CANVAS, "a.yaml", "al.s", "--column", "quiz")[0]
    for name in ["export.csv", "import.csv"]:
        assert "would overwrite" in simt("grade", "a.yaml", "al.s", "--gradebook", "export.csv",
                                         "--csv", name, status=2).err
    write({"export.csv": CANVAS.replace("Lab 1", "Lab 2")})
    assert "--column picks 'Quiz (7)' or 'Lab 2 (8)'" in simt(
        "grade", "a.yaml", "al.s", "--gradebook", "export.csv", "--csv", "x.csv", status=1).err

    # Moodle's grading worksheet keeps every column, and its export of grades goes by name.
    WORKSHEET = ('Identifier,"Full name",Grade,"Maximum Grade","Last modified (grade)",Feedback\n'
                 '"Participant 101",A,%s,"30,00",-,"two\nlines"\n"Participant 1",B,,"30,00",-,\n')
    assert imported(WORKSHEET % "", "a.yaml", "moodle.zip")[0] == WORKSHEET % '"20"'
    write({"Ada Lovelace_7_assignsubmission_file/saxpy.s": OK})
    text, err = imported('"First name","Last name","Email address","Assignment: Lab 1 (Real)",'
                         '"Course total (Real)"\nAda,Lovelace,al@x.edu,-,-\n',
                         "a.yaml", "Ada Lovelace_7_assignsubmission_file")
    assert text.splitlines()[1] == "Ada,Lovelace,al@x.edu,2" and "not scaled" in err

    for separator in "\t:;":
        export = separator.join(['"First name"', "Surname", '"Email address"',
                                 '"Assignment: Lab 1 (Real)"\nFlann', "O'Brien", "f@x.edu", "-\n"])
        write({"Flann OBrien_8_assignsubmission_file_/saxpy.s": OK})
        text = imported(export, "a.yaml", "Flann OBrien_8_assignsubmission_file_")[0]
        assert text.endswith(f"f@x.edu{separator}2\n"), text

    # A group's number is no student's. Older sites gave each member a copy with their own.
    GROUPS = ('Identifier,"Full name",Group,Grade,"Maximum grade"\n"Participant 3",A,Blue,%s,3\n'
              '"Participant 4",B,R&D_1,%s,3\n"Participant 5",C,R&D_1,%s,3\n')
    for folder, grades in [("RD 1_3", ("", 2, 2)), ("Blue-A_3", (2, "", "")),
                           ("Green_4", ("", "", ""))]:
        write({f"{folder}_assignsubmission_file/saxpy.s": OK})
        assert imported(GROUPS % ("", "", ""), "a.yaml",
                        f"{folder}_assignsubmission_file")[0] == GROUPS % grades

    # Cycles in the gradebook, and a leaderboard. An instruction takes 2 cycles on scalar.
    write({"c.yaml": "{machine: scalar, tests: [{name: t, source: k.s, expect: {stdout: ok}}]}",
           "=a.s": OK + "nop", "b.s": OK, "c.s": OK + "nop", "d.s": WRONG, "e.s": OK + "nop\n" * 2})
    simt("grade", "c.yaml", "=a.s", "b.s", "c.s", "d.s", "e.s", "--csv", "c.csv", "--cycles",
         "--leaderboard", "board.csv")
    assert Path("board.csv").read_text() == (
        "rank,name,cycles\n1,b.s,2\n2,'=a.s,4\n2,c.s,4\n4,e.s,6\n")
    with open("c.csv") as file:
        assert [row["t cycles"] for row in csv.DictReader(file)] == ["4", "2", "4", "2", "6"]
