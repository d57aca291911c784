# Bad frames, messages and arguments get an error, and the run stays where it was.
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
#
# RUN: exits 2 simt debug --dap k.s 2>&1 | FileCheck %s --check-prefix=FILE
# FILE: error: --dap takes no file, not even 'k.s'
# RUN: exits 2 simt debug --dap --tui 2>&1 | FileCheck %s --check-prefix=BOTH
# BOTH: error: give only one of --tui, --dap and --batch
"""Talks to the adapter byte by byte, mostly in ways that an editor should not."""
import json
import subprocess
import unittest
from pathlib import Path

INPUTS = Path(__file__).resolve().parent / "Inputs"
PROGRAM = str(INPUTS / "halves.s")


def frame(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Session(unittest.TestCase):
    def setUp(self):
        self.adapter = subprocess.Popen(["simt", "debug", "--dap"], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE)
        self.sent = self.received = 0
        self.events = []

    def tearDown(self):
        self.adapter.stdin.close()
        while self.read():
            pass
        self.adapter.stdout.close()
        self.assertEqual(self.adapter.wait(), 0)

    def write(self, data):
        self.adapter.stdin.write(data)
        self.adapter.stdin.flush()

    def read(self):
        header = self.adapter.stdout.readline()
        if not header:
            return None
        self.assertRegex(header, rb"^Content-Length: \d+\r\n$")
        self.assertEqual(self.adapter.stdout.readline(), b"\r\n")
        message = json.loads(self.adapter.stdout.read(int(header.split()[1])))
        self.received += 1
        self.assertEqual(message["seq"], self.received)
        return message

    def response(self):
        while (message := self.read())["type"] == "event":
            self.events.append(message)
        return message

    def event(self, name):
        while not self.events or self.events[-1]["event"] != name:
            self.events.append(self.read())
        return self.events.pop().get("body")

    def output(self, category):
        return "".join(event["body"]["output"] for event in self.events
                       if event["event"] == "output" and event["body"]["category"] == category)

    def encode(self, command, **arguments):
        self.sent += 1
        return frame(json.dumps({"seq": self.sent, "type": "request", "command": command,
                                 "arguments": arguments}).encode())

    def send(self, command, **arguments):
        self.write(self.encode(command, **arguments))
        response = self.response()
        self.assertEqual((response["request_seq"], response["command"]), (self.sent, command))
        return response

    def ask(self, command, **arguments):
        response = self.send(command, **arguments)
        self.assertTrue(response["success"], response)
        return response["body"]

    def expect_error(self, response, words):
        self.assertFalse(response["success"])
        self.assertIn(words, response["message"])

    def launch(self, program=PROGRAM, **arguments):
        self.ask("launch", program=program, **arguments)
        self.event("initialized")
        self.ask("configurationDone")

    def stop_at_store(self):
        self.ask("launch", program=PROGRAM)
        self.ask("setBreakpoints", source={"path": PROGRAM},
                 breakpoints=[{"line": 19, "condition": "%i == 77"}])
        self.ask("configurationDone")
        self.event("stopped")

    def state(self):
        return self.ask("evaluate", expression="$cycle * 1000 + %v")["result"]

    def test_files_may_be_named_by_uri(self):
        path = Path("a b%41 \u00e9.s").resolve()
        path.write_text("nop\nnop\n")
        self.ask("initialize", pathFormat="uri")
        self.ask("launch", program=path.as_uri(), cwd="file://localhost/")
        set_at, = self.ask("setBreakpoints", source={"path": path.as_uri()},
                           breakpoints=[{"line": 2}])["breakpoints"]
        self.assertTrue(set_at["verified"])
        self.ask("configurationDone")
        top = self.ask("stackTrace", threadId=self.event("stopped")["threadId"])["stackFrames"][0]
        self.assertEqual((top["source"]["path"], top["line"]), (path.as_uri(), 2))

    def test_the_editor_hears_of_breakpoints_from_its_console(self):
        self.stop_at_store()

        def change(command):
            self.ask("evaluate", expression=command, context="repl")
            body = self.event("breakpoint")
            return body["reason"], body["breakpoint"]
        reason, added = change("break 18 if %i == 100")
        self.assertEqual((reason, added["source"]["path"], added["line"]), ("new", PROGRAM, 18))
        # The editor then lists it among its own, which must not lose the condition.
        kept, = self.ask("setBreakpoints", source={"path": PROGRAM},
                         breakpoints=[{"line": 18}])["breakpoints"]
        self.assertEqual(kept["id"], added["id"])
        reason, disabled = change("disable")
        self.assertEqual((reason, disabled["verified"]), ("changed", False))
        reason, deleted = change("delete")
        self.assertEqual((reason, deleted["id"]), ("removed", added["id"]))

    def test_source_variables(self):
        Path("variables.s").write_text(""".struct pair, 8
            .member i32 r1, 0
            .member f32 weights[1], 4
            .kernel k
                .local i32 room[2]
                .var pair both, [room]
                .var i32 r0, %sum
                add %temporary, threadIdx.x, 40
                store [room], %temporary
                add %sum, %temporary, 2
                nop
                store [room + 4], %sum
            .launch k<<<1, 2>>>""")
        self.ask("launch", program="variables.s")
        self.ask("setBreakpoints", source={"path": "variables.s"}, breakpoints=[{"line": 11}])
        self.ask("configurationDone")
        top = self.ask("stackTrace", threadId=self.event("stopped")["threadId"])["stackFrames"][0]

        def parts(parent):
            listed = self.ask("variables", variablesReference=parent["variablesReference"])
            return {child["name"]: child for child in listed["variables"]}
        scope = self.ask("scopes", frameId=top["id"])["scopes"][0]
        shown = parts(scope)
        self.assertEqual((scope["name"], list(shown)), ("Locals", ["both", "r0"]))
        self.assertEqual(shown["both"]["value"], "{r1 = 40, weights = [0]}")
        self.assertEqual(parts(shown["both"])["weights"]["type"], "f32[1]")
        self.assertEqual(parts(shown["r0"])["lane 1"]["value"], "43")
        data = self.ask("dataBreakpointInfo", variablesReference=scope["variablesReference"],
                        name="r0")
        self.ask("setDataBreakpoints", breakpoints=[{**data, "accessType": "read"}])
        self.ask("continue", threadId=1)
        self.assertEqual(self.event("stopped")["reason"], "data breakpoint")
        self.assertIn("r0, read at variables.s:12\nValue = 42", self.output("console"))

    def test_bad_frames(self):
        self.stop_at_store()
        before = self.state()
        self.assertTrue(before.endswith("177"))
        for data, words in [
            (b"hello there\n", "expected a Content-Length"),
            (b"\x00\xff\xfe" * 1000, "expected a Content-Length"),
            (b'{"seq": 1}', "expected a Content-Length"),
            (b"Content-Type: json\r\n\r\n{}", "no Content-Length"),
            (b"Content-Length: two\r\n\r\n{}", "must be a number"),
            (b"Content-Length: -2\r\n\r\n{}", "must be a number"),
            (b"Content-Length: " + b"9" * 30 + b"\r\n\r\n{}", "limit of 4 MiB"),
            (b"Name: " + b"x" * 5000, "limit of 1 KiB"),
            (b"Content-Length: 2\r\n", "one Content-Length"),
            (b"Content-Length: 5\r\n\r\n{\"seq\": 1}", "not JSON"),
            (b"Content-Length: 5000\r\n\r\n{}", "shorter than its Content-Length"),
            (b"Content-Length: 5\r\n\r\n{}", "shorter than its Content-Length"),
            (frame(b""), "not JSON"),
            (frame(b'{"a": "\xff"}'), "not JSON"),
            (frame(b"[" * 100000), "not JSON"),
            (frame(b"[1]"), "must be a JSON object"),
            (frame(b'{"type": "request", "command": "next"}'), "'seq' is missing"),
            (frame(b'{"seq": 1, "type": "event", "command": "next"}'), "expected a request"),
            (frame(b'{"seq": 1, "type": "request", "command": 5}'), "must be a string"),
            (frame(b'{"seq": 1, "type": "request", "command": "continue", "arguments": 5}'),
             "'arguments' must be an object"),
        ]:
            with self.subTest(data=data[:40]):
                self.write(data + self.encode("threads"))
                self.expect_error(self.response(), words)
                self.assertEqual(self.response()["command"], "threads")
                self.assertEqual(self.state(), before)

    def test_bad_arguments(self):
        self.stop_at_store()
        before = self.state()
        for command, arguments, words in [
            ("attach", {}, "no request 'attach'"),
            ("launch", {"program": PROGRAM}, "launched already"),
            ("next", {}, "'threadId' is missing"),
            ("next", {"threadId": "1"}, "'threadId' must be a whole number"),
            ("stepBack", {"threadId": 99}, "thread 99"),
            ("stackTrace", {"threadId": 2 ** 40}, "32 bits"),
            ("scopes", {"frameId": -1}, "no frameId -1"),
            ("variables", {"variablesReference": 12345}, "no variablesReference 12345"),
            ("evaluate", {"expression": "%v +"}, ""),
            ("evaluate", {"expression": "1 / 0"}, "zero"),
            ("evaluate", {"expression": "frobnicate", "context": "repl"}, "frobnicate"),
            ("setExpression", {"expression": "%v"}, "'value' is missing"),
            ("setBreakpoints", {"breakpoints": []}, "'source' must be"),
            ("setBreakpoints", {"source": {"path": PROGRAM}, "breakpoints": [7]}, "each item"),
            ("setBreakpoints", {"source": {"path": PROGRAM}, "breakpoints": [{}]}, "'line'"),
            ("disassemble", {"memoryReference": "pc", "instructionCount": 1}, "an address"),
            ("disassemble", {"memoryReference": "0", "instructionCount": 10 ** 9}, "from 0 to"),
            ("source", {"sourceReference": 9}, "not at hand"),
            ("exceptionInfo", {"threadId": 3}, "not stopped at a fault"),
        ]:
            with self.subTest(command=command, arguments=arguments):
                self.expect_error(self.send(command, **arguments), words)
                self.assertEqual(self.state(), before)
        listed = self.ask("evaluate", expression="info breakpoints", context="repl")["result"]
        self.assertIn("%i == 77", listed)

    def test_frames_may_be_cut_and_dressed_in_any_way(self):
        for byte in self.encode("threads"):
            self.write(bytes([byte]))
        self.assertTrue(self.response()["success"])
        other = self.encode("threads").replace(b"Content-Length: ", b"A: b\r\ncontent-length:")
        self.write(other + b"\r\n" + self.encode("threads").replace(b"\r", b"") + b"Content-Le")
        self.assertEqual([self.response()["request_seq"] for _ in range(2)], [2, 3])
        self.adapter.stdin.close()
        self.expect_error(self.response(), "ends in the middle")

    def test_a_launch_may_be_tried_again(self):
        Path("wrong.s").write_text("ad r1, r1, 1\n")
        self.expect_error(self.send("continue", threadId=1), "send 'launch' first")
        for arguments, words in [
            ({}, "'program' is missing"),
            ({"program": "absent.s"}, "absent.s"),
            ({"program": "-"}, "must be a file"),
            ({"program": PROGRAM, "args": ["--stdin", "-"]}, "--stdin must be a file"),
            ({"program": "wrong.s"}, "wrong.s:1:1: error: unknown instruction 'ad'"),
            ({"program": PROGRAM, "args": "--fast"}, "'args' must be a list"),
            ({"program": PROGRAM, "args": ["--fsat"]}, "did you mean '--fast'"),
            ({"program": PROGRAM, "args": ["--tui"]}, "cannot hold"),
            ({"program": PROGRAM, "cwd": "absent"}, "cannot work in 'absent'"),
        ]:
            self.expect_error(self.send("launch", **arguments), words)
        self.launch("halves.s", cwd=str(INPUTS), args=["--fast"])
        self.assertEqual(self.event("exited"), {"exitCode": 0})

    def test_nothing_else_reaches_the_stream(self):
        Path("bytes.s").write_text('print "Content-Length: 1\\r\\n\\r\\né%c%c", 0, 255\n', "utf-8")
        self.launch("bytes.s", args=["--json", "-", "--trace"])
        self.event("terminated")
        printed, _, report = self.output("stdout").partition("\ufffd")
        self.assertEqual(printed, "Content-Length: 1\r\n\r\né\0")
        self.assertEqual(json.loads(report)["warp_instructions"], 1)
        self.assertIn("00000001  print", self.output("console"))

    def test_lines_may_count_from_zero(self):
        self.ask("initialize", linesStartAt1=False)
        self.ask("launch", program=PROGRAM)
        placed = self.ask("setBreakpoints", source={"path": PROGRAM}, breakpoints=[{"line": 14}])
        self.assertEqual(placed["breakpoints"][0]["line"], 15)
        self.ask("configurationDone")
        frames = self.ask("stackTrace", threadId=self.event("stopped")["threadId"])["stackFrames"]
        self.assertEqual(frames[0]["line"], 15)

    def test_a_caller_has_values_of_its_own(self):
        self.ask("launch", program=PROGRAM)
        self.ask("setBreakpoints", source={"path": PROGRAM},
                 breakpoints=[{"line": 7, "condition": "%b == 2 * 70"}])
        self.ask("configurationDone")
        frames = self.ask("stackTrace", threadId=self.event("stopped")["threadId"])["stackFrames"]
        inner, outer = (frame["id"] for frame in frames)
        self.assertEqual(self.ask("evaluate", expression="%i", frameId=outer)["result"], "70")
        typed = self.ask("evaluate", expression="p %i", frameId=outer, context="repl")
        self.assertEqual(typed["result"], "%i = 70")
        self.expect_error(self.send("setExpression", expression="%i", value="1", frameId=outer),
                          "can only be read")
        self.assertEqual(self.ask("evaluate", expression="%b", frameId=inner)["result"], "140")

    def test_a_stripped_binary_has_frames_without_source(self):
        subprocess.run(["simt", "as", PROGRAM, "--strip", "-o", "stripped"], check=True)
        self.launch("stripped", stopOnEntry=True)
        top, = self.ask("stackTrace", threadId=self.event("stopped")["threadId"])["stackFrames"]
        self.assertEqual((top["name"], top["line"], "source" in top), ("halves", 0, False))

    def test_a_finding_is_an_exception_that_can_be_passed(self):
        Path("race.s").write_text(".global i32 x\n.kernel k\nstore [x], warpIdx\n"
                                  ".launch k<<<1, 64>>>()\n")
        self.launch("race.s", args=["--check"])
        stop = self.event("stopped")
        self.assertEqual(stop["reason"], "exception")
        info = self.ask("exceptionInfo", threadId=stop["threadId"])
        self.assertEqual(info["exceptionId"], "finding")
        self.assertIn("race", info["description"])
        self.ask("continue", threadId=1)
        self.assertEqual(self.event("exited"), {"exitCode": 5})

    def test_no_debug_passes_breakpoints_and_ends_at_a_fault(self):
        self.ask("launch", program=str(INPUTS / "compiled.s"), noDebug=True, stopOnEntry=True)
        self.ask("setFunctionBreakpoints", breakpoints=[{"name": "k"}])
        self.ask("configurationDone")
        self.assertEqual(self.event("exited"), {"exitCode": 3})
        self.assertNotIn("stopped", [event["event"] for event in self.events])

    def test_an_editor_that_goes_away_ends_an_endless_run(self):
        self.launch(str(INPUTS / "spin.s"), args=["--max-instructions", "1e15"])


unittest.main()
