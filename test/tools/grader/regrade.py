# RUN: %python %s
"""Without --resume too, no run loses what a class's results file holds."""
import json
from pathlib import Path

from classroom import read_results, room, write
from command import simt

ASSIGNMENT = """
tests:
  - {name: one, source: k.s, defines: {N: 1}, expect: {stdout: "1"}}
  - {name: two, source: k.s, defines: {N: 7654321}, expect: {stdout: "7654321"}, hidden: true}
"""
RIGHT, WRONG = 'print "%d", N', 'print "%d", N + 1'


def scores(path="r.json"):
    return [(name, *(test["score"] for test in each["tests"]))
            for name, each in read_results(path).items()]


def grade(*arguments, **options):
    return simt("grade", "a.yaml", *arguments, "--json", "r.json", **options)


with room():
    write({"a.yaml": ASSIGNMENT, "ada/k.s": RIGHT, "ben/k.s": WRONG, "cy/k.s": RIGHT})
    grade("ada", "ben")
    write({"ada/k.s": WRONG, "ben/k.s": RIGHT})
    grade("ada", "ben", "--test", "one")
    assert scores() == [("ada", 0, 1), ("ben", 1, 0)]

    # One student is listed first, and only the class's reports speak of the others.
    done = grade("./ben/", "--csv", "r.csv", "--gradescope", "g.json")
    assert scores() == [("ben", 1, 1), ("ada", 0, 1)]
    assert "ben: 2/2" in done.out and "ada" not in done.out + Path("g.json").read_text()
    assert "ada,1,2" in Path("r.csv").read_text()
    grade("cy", "--test", "two")
    assert scores() == [("cy", 1, 1), ("ben", 1, 1), ("ada", 0, 1)]
    assert not Path("r.json.1").exists()

    # Results that cannot be joined are moved.
    before = Path("r.json").read_text()
    write({"a.yaml": ASSIGNMENT.replace("name: one", "name: one, points: 5")})
    assert "moved to 'r.json.1'" in grade("ben", "--test", "one").err
    assert scores() == [("ben", 5)] and Path("r.json.1").read_text() == before
    assert Path("r.json.1").stat().st_mode & 0o077 == 0
    grade("ben", "cy")
    simt("grade", "a.yaml", "ada", "--json", "ada.json")
    simt("grade", "--merge", "ada.json", "--json", "r.json")
    assert scores("r.json.2") == [("ben", 5, 1), ("cy", 5, 1)]
    simt("grade", "--merge", "ada.json", "r.json.2", "--json", "r.json")
    write({"a.yaml": "name: next lab" + ASSIGNMENT})
    grade("ada", "ben", "cy")
    assert scores("r.json.3") == [("ada", 0, 0), ("ben", 5, 1), ("cy", 5, 1)]

    # The first release's --reveal left no mark, but no test is hidden in what it wrote.
    grade("ada", "ben", "cy", "--reveal")
    released = json.loads(Path("r.json").read_text())
    for submission in released["submissions"]:
        del submission["test_digests"], submission["digest"], submission["tests"][1]["revealed"]
    write({"old.json": json.dumps(released)})
    REPORTS = ["--verbose", "--gradescope", "g.json", "--junit", "j.xml"]
    for options, is_shown in [(["--reveal"], True), ([], False), ([], False)]:
        out = simt("grade", "--merge", "old.json", "--json", "old.json", *REPORTS, *options).out
        for text in [out, Path("g.json").read_text(), Path("j.xml").read_text()]:
            assert ("7654321" in text) == is_shown, text
        assert "7654321" in Path("old.json").read_text()

with room():
    def sheet(*arguments):
        err = simt("grade", "a.yaml", *arguments, "--csv", "r.csv", "--leaderboard", "l.csv").err
        return sorted(Path("r.csv").read_text().splitlines()[1:]), err

    write({"a.yaml": ASSIGNMENT, "ada/k.s": RIGHT, "b,n/k.s": WRONG, "cy/k.s": RIGHT,
           "di/k.s": RIGHT})
    sheet("ada", "b,n", "cy")
    board = Path("l.csv").read_text()
    write({"b,n/k.s": RIGHT})
    WHOLE = ['"b,n",2,2,1,1', "ada,2,2,1,1", "cy,2,2,1,1", "di,2,2,1,1"]
    rows, err = sheet("b,n")
    assert rows == WHOLE[:3] and "keeps the earlier scores" in err
    assert Path("l.csv.1").read_text() == board
    assert sheet("di")[0] == WHOLE
    rows, err = sheet("ada", "b,n", "cy", "di")
    assert rows == WHOLE and "r.csv" not in err

    # Rows with other tests or other full marks cannot be joined.
    before = Path("r.csv").read_text()
    assert "moved to 'r.csv.1'" in sheet("ada", "b,n", "cy", "di", "--test", "one")[1]
    assert Path("r.csv.1").read_text() == before
    write({"r.csv": before, "a.yaml": ASSIGNMENT.replace("name: one", "name: one, points: 5")})
    assert sheet("ada")[0] == ["ada,6,6,5,1"] and Path("r.csv.2").read_text() == before

    # Nor is a gradebook's column emptied.
    write({"canvas.csv": "Student,ID,SIS User ID,SIS Login ID,Section,lab (1)\n"
           "Points Possible,,,,,6\nA,1,,ada,S,\nC,2,,cy,S,3\n"})
    BOOK = ["--gradebook", "canvas.csv", "--column", "lab (1)", "--csv", "book.csv"]
    simt("grade", "a.yaml", "ada", "cy", *BOOK)
    before = Path("book.csv").read_text()
    assert "moved" not in simt("grade", "a.yaml", "ada", "cy", *BOOK).err
    simt("grade", "a.yaml", "ada", *BOOK)
    assert Path("book.csv.1").read_text() == before

with room():
    def junit(*arguments):
        err = simt("grade", "a.yaml", *arguments, "--junit", "j.xml").err
        return "moved" in err, Path("j.xml").read_text().count("<testcase ")

    write({"a.yaml": ASSIGNMENT, "ada/k.s": RIGHT, "ada & co/k.s": WRONG, "cy/k.s": RIGHT})
    assert junit("cy") == (False, 2)
    assert junit("ada", "ada & co") == (False, 4)
    assert junit("cy", "ada & co", "ada") == (False, 6)
    before = Path("j.xml").read_text()
    assert junit("cy", "ada & co") == (True, 4) and Path("j.xml.1").read_text() == before
    assert junit("cy", "ada & co", "--test", "one") == (True, 2)
    assert junit("cy", "ada & co", "--json", "r.json") == (False, 4)
    assert junit("cy", "--json", "r.json", "--test", "one") == (False, 4)
