# RUN: %python %s
"""Speed points cannot be had by printing a stored answer."""
import json
from pathlib import Path

from classroom import expect, grade, room, write
from command import simt

# y = x + 30, slowly. Each add waits 4 cycles for the last.
HONEST = ".kernel k()\nload r1, [x]\n" + "add r1, r1, 1\n" * 30 + "store [y], r1\n"
TEST = """
tests:
  - {name: t, source: k.s, reference: reference.s, launch: "k<<<1, 1>>>()", compare: [y],
     globals: ["i32 x = random(5, 0, 1000000)", "i32 y"], points: 2,
     speed: {points: 3, full: 1, zero: 2}}
"""
SLOW = "add r1, r1, 0\n"


def leaderboard(*arguments):
    return json.loads(simt("grade", *arguments, "--gradescope", "-").out)["leaderboard"]


with room():
    write({"a.yaml": TEST, "reference.s": HONEST, "show.s": 'load r1, [x]\nprint "%d", r1'})
    x = int(simt("run", "show.s", "--global", "i32 x = random(5, 0, 1000000)").out.split()[0])
    SHORTCUT = f"load r1, [x]\nset.eq r2, r1, {x}\n@r2 store [y], {x + 30}\n@r2 exit\n"
    write({"honest.s": HONEST, "slower.s": HONEST.replace("store", SLOW * 60 + "store"),
           "table.s": f".kernel k()\nstore [y], {x + 30}\n",
           "both.s": HONEST.replace("load r1, [x]\n", SHORTCUT + SLOW * 300),
           "varies.s": HONEST.replace("store", f"set.eq r2, r1, {x + 30}\n@r2 branch on\n"
                                      + SLOW * 5 + "on:\n" + SLOW * 60 + "store")})
    CLASS = ["honest.s", "slower.s", "varies.s", "table.s", "both.s"]
    simt("grade", "a.yaml", "--validate", "--public", "handout")
    assert "twin" not in Path("handout/a.yaml").read_text()
    assert "twin" not in simt("grade", "handout/a.yaml", "--validate").err
    at_home, scored = grade("handout/a.yaml", *CLASS), grade("a.yaml", *CLASS)
    assert at_home["table.s"]["score"] == at_home["both.s"]["score"] == 5
    for name in CLASS:
        assert scored[name]["t"]["cycles"] == at_home[name]["t"]["cycles"]
        assert scored[name]["score"] == (at_home[name]["score"] if name in CLASS[:3] else 2)
    assert 2 < scored["varies.s"]["score"] < 5
    assert scored["varies.s"]["t"]["twin"]["cycles"] > scored["varies.s"]["t"]["cycles"]
    expect(scored["table.s"]["t"], "passed", "hidden twin", "'wrong'")
    expect(scored["both.s"]["t"], "passed", "hidden twin", "0 of 3 speed points")
    assert leaderboard("a.yaml", "table.s") == []
    assert leaderboard("a.yaml", "both.s")[0]["value"] == scored["both.s"]["t"]["twin"]["cycles"]

    # Only --reveal says what the twin wanted.
    assert "wanted" not in Path("results.json").read_text()
    assert "wanted" in simt("grade", "a.yaml", "table.s", "--reveal", "--json", "r.json").out
    assert "wanted" not in simt("grade", "--merge", "r.json", "--json", "-").out
    assert "wanted" not in simt("grade", "a.yaml", "table.s", "--json", "r.json", "--resume").out

    # With no random input, or none that matters, the instructor has to give the twin.
    FIXED = TEST.replace("random(5, 0, 1000000)", str(x))
    for text in [FIXED, FIXED.replace('"i32 y"', '"i32 y", "i32 z = random(1)"'),
                 FIXED.replace("points: 2,", "points: 2, twin: {defines: {N: 1}},")]:
        write({"a.yaml": text})
        done = simt("grade", "a.yaml", "--validate", status=1)
        assert "a.yaml:5:13: error: test 't' has no hidden twin" in done.err
        assert "a 'twin' with another" in done.err
        assert grade("a.yaml", "honest.s")["honest.s"]["score"] == 5
    write({"a.yaml": FIXED.replace("points: 2,", 'points: 2, twin: {globals: [i32 x, i32 y]},')})
    simt("grade", "a.yaml", "--validate")
    assert [each["score"] for each in grade("a.yaml", "honest.s", "table.s").values()] == [5, 2]

    # A twin with another source, for a compiler.
    write({"other.s": HONEST.replace("r1, 1", "r1, 2"), "cat/cc": "cat", "stored/cc": "cat t.s",
           "stored/t.s": Path("table.s").read_text(), "a.yaml": "compile: sh cc" + FIXED
           .replace("k.s", "reference.s")
           .replace("points: 2,", "points: 2, twin: {source: other.s, reference: other.s},")})
    assert [each["score"] for each in grade("a.yaml", "cat", "stored").values()] == [5, 2]
    simt("grade", "a.yaml", "--validate", "--public", "handout")
    assert not Path("handout/other.s").exists()
    simt("grade", "a.yaml", "cat", "--reveal", "--keep", "kept")
    assert "r1, 1" in Path("kept/t.s").read_text() and "r1, 2" in Path("kept/t.twin.s").read_text()
