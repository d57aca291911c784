# RUN: %python %s
"""A test that an idle program would pass by the instructor's slip scores nobody."""
from classroom import expect, grade, room, write
from command import simt

REFERENCE = """
.global i32 y[32]
.kernel k()
store [y + threadIdx.x*4], 1
.launch k<<<1, 32>>>()
.print y
"""
RUN = 'reference: reference.s, launch: "k<<<1, 32>>>()"'

with room():
    write({"reference.s": REFERENCE, "idle.s": ".kernel k()\nexit\n"})
    for keys, verdict in [
            ("points: 1", "error"), ("compare: []", "error"), ("expect: {}", "error"),
            ("expect: null", "error"), ('globals: ["i32 y"]', "error"), (RUN, "error"),
            (RUN + ", compare: [stdout]", "error"), (RUN + ", compare: []", "error"),
            (RUN + ', globals: ["i32 y[32]"], compare: null', "error"),
            (RUN + ', globals: ["i32 y[32]"], expect: {}', "error"),
            (RUN + ', globals: ["i32 x[32] = iota"]', "error"),
            (RUN + ', globals: ["i32 y[32]"], tolerance: {absolute: 1}', "error"),
            (RUN + ', globals: ["i32 y[32]"]', "wrong"), ("reference: reference.s", "wrong"),
            # These say outright that nothing should happen.
            ('expect: {stdout: ""}', "passed"),
            (RUN + ', globals: ["i32 x"], compare: [x]', "passed"),
            ('reference: idle.s, globals: ["i32 y"]', "passed")]:
        write({"a.yaml": f"tests: [{{name: t, source: k.s, {keys}}}]"})
        expect(grade("a.yaml", "idle.s")["idle.s"]["t"], verdict)
        if verdict == "error":
            for task in [["--validate"], ["--public", "handout"]]:
                done = simt("grade", "a.yaml", *task, status=1)
                assert "a.yaml:1:9: error: test 't' compares nothing" in done.err, keys
