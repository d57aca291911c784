# The full screen, in a tmux of its own.
# RUN: rm -rf %t && mkdir %t && cd %t && cp %root/test/tools/debugger/dap/Inputs/*.[sk] .
# RUN: %python %s
#
# RUN: exits 1 simt debug --tui halves.s 2>&1 < /dev/null | FileCheck %s
# CHECK: error: --tui needs a terminal
"""Types at `simt debug --tui`, and reads what it draws."""
import re
import subprocess
import unittest
from pathlib import Path

from tmux_terminal import Terminal

COLOUR = r"\x1b\[([0-9]+;)*3[0-7][;m]"


def debug(*words, **settings):
    return Terminal(["simt", "debug", "--tui", *words], **settings)


def split_warp(**settings):
    """halves.s, with lanes 0 to 7 of the first warp about to call, and the rest waiting."""
    return debug("halves.s", "-ex", "break 13 if %i == 0", "-ex", "run", **settings)


def row(name, *values):
    return "^ " + " +".join(map(re.escape, [name, *map(str, values)])) + "( |$)"


class Screen(unittest.TestCase):
    def test_a_split_warp_at_80_by_24(self):
        with split_warp() as terminal:
            terminal.expect(r"^\*=>13 +call", r"^ \.\.16 +add .*< 8-31 wait", r">0\.0 :13",
                            r" 1\.1 :1[23]", r"mask #{8}( \.{8}){3}  0x000000ff",
                            row("lane", ">0", *range(1, 8), "(8)", "(9)"),
                            r"breakpoint  cycle \d+, block 0, warp 0, lane 0", r"\(simt\)\n\Z")
            terminal.press("F10")
            terminal.expect(r"^ =>14", r"^   18 .*< rejoin", row("%i", *range(10)),
                            row("%v", *(f"{2 * lane}*" for lane in range(8))) + r" *- ")
            terminal.enter("next")
            terminal.expect(r"^ =>16", r"^ \.\.18 .*< 0-7 wait; rejoin", r"mask \.{8}( #{8}){3}")
            terminal.press("Enter")
            terminal.expect(r"^ =>18", row("%v", *range(0, 16, 2), "108*", "109*"),
                            r"Memory .* i32 tile\[1\]\[1\]", row("tile[0][0]", 0, 0, 0, 0, 0, ">0"))
            terminal.press("F7")
            terminal.expect(r"^ =>16")

    def test_choosing_lanes_warps_and_memory(self):
        with split_warp() as terminal:
            terminal.expect(r"=>13")
            terminal.press("S-Down", "S-Left", "S-Right")
            terminal.expect(r"warp 1, lane 1 ", r">0\.1 ", row("%i", 32, 33, 34))
            terminal.enter("focus lane 31")
            terminal.expect(r" >\(31\)", r"^ %i .* 62 +63$")
            terminal.enter("registers/x")
            terminal.expect(r"^ %i .* 0x0*3f$")
            terminal.enter("memory y[77]")
            terminal.enter("delete 1")
            terminal.press("F5")
            terminal.expect("The run has finished")
            terminal.press("Escape")
            terminal.expect(r"i32 y\[77\], pinned", r" 176 >177  178", "No warp is running")
            terminal.enter("memory/q nothing")
            terminal.expect("error: '/q' is not a format", r" 176 >177  178")

    def test_editing_completion_and_mistakes(self):
        with split_warp() as terminal:
            terminal.expect(r"=>13")
            terminal.press("pri", "Tab", "bonux", "BSpace", "s + 2", "C-Left", "Left", "1", "Enter")
            terminal.expect(r"^bonus \+ 12 = 112$")
            terminal.press("junk", "C-c", "Up", "C-w", "1", "Enter")
            terminal.expect(r"^bonus \+ 1 = 101$")
            terminal.press("reverse-", "Tab")
            terminal.expect("reverse-continue  ", r"^\(simt\) reverse-\n\Z")
            terminal.press("C-u", "contniue", "Enter")
            terminal.expect("did you mean 'continue'", r"=>13")
            terminal.press("-l", "print " + "1 + " * 40 + "7777")
            terminal.expect(r"\+ 7777\n\Z")
            terminal.press("C-u", "F1")
            terminal.expect("^F5 continue", "lists the debugger's commands", without="Memory")
            terminal.press("C-o", "C-o", "C-o", "C-o", "C-o", "PPage", "PPage")
            terminal.expect(r"^    1 ; Each warp", r"\[halves\.s\]", "Memory")
            terminal.press("C-d")
            terminal.expect("^exit status 0", r"(^| )icanon", r"(^| )echo ")

    def test_resizing(self):
        with split_warp() as terminal:
            terminal.expect(r"=>13")
            terminal.resize(210, 60)
            terminal.expect(r"^ lane .*\(31\)", r"^    1 ; Each warp", "ready for the int unit")
            terminal.resize(50, 15)
            terminal.expect(r"=>13", "mask", r"\(simt\)\n\Z", without="Warps|Memory")
            terminal.resize(30, 8)
            terminal.enter("print 6 * 7")
            terminal.expect("= 42$", without="mask")
            terminal.resize(2, 1)
            terminal.press("F10")
            terminal.resize(80, 24)
            terminal.expect(r"=>14", "Warps: 4", "Memory", r"\(simt\)\n\Z")

    def test_colour_is_optional(self):
        for settings, has_colour in (({}, True), ({"NO_COLOR": "1"}, False),
                                     ({"TERM": "vt100", "LC_ALL": "C"}, False)):
            with self.subTest(settings), split_warp(**settings) as terminal:
                screen = terminal.expect("=>", "< 8-31 wait", r" 7\*", "F1 keys", styled=True)
                self.assertEqual(bool(re.search(COLOUR, screen)), has_colour)

    def test_a_terminal_that_cannot_draw(self):
        for name in ("dumb", "no-such-terminal"):
            with debug("halves.s", TERM=name) as terminal:
                terminal.expect(f"error: --tui cannot draw on a terminal of type '{name}'",
                                "^exit status 1")

    def test_a_fault_in_a_compiled_program(self):
        with debug("compiled.s", "-ex", "run") as terminal:
            terminal.expect("error: out-of-bounds store", r"^ fault  .*lane 5")
            terminal.press("Escape")
            terminal.expect(r"^ =>2 y\[i\] = square", r"^ =>8 +store",
                            row("r1", 0, "1*", "4*", "9*"), r"mask #{8}  0x000000ff")

    def test_a_stripped_binary_is_disassembled(self):
        subprocess.run(["simt", "as", "compiled.s", "--strip", "-o", "stripped"], check=True)
        Path("commands").write_text("stepi\n\n")
        with debug("stripped", "-x", "commands") as terminal:
            terminal.expect(r"^ => f0000010  mul r1, r0, r0", row("r0", 0, "1*", "2*"))

    def test_a_users_text_stays_text(self):
        Path("a%s\x1b[2J.s").write_bytes(
            "\tnop ; \x1b]0;title\x07 %n 日本語".encode() + b" \xff " + "語".encode() * 40 +
            b'\nprint "\\033[2J\\033[31mred\\r%c\\n", 0\n')
        with debug("a%s\x1b[2J.s", "-q", "-ex", "run") as terminal:
            terminal.expect(r"^\\x1b\[2J\\x1b\[31mred\\x0d\\x00$", r"\[a%s\\x1b\[2J\.s\]",
                            r"^   1 {9}nop ; \\x1b\]0;title\\x07 %n 日本語 \\xff ?│")
            self.assertNotIn("title", terminal.tmux("display-message", "-p", "#{pane_title}"))

    def test_control_c_stops_the_run_and_not_the_debugger(self):
        with debug("spin.s", "--max-instructions", "1e15", "-ex", "run") as terminal:
            terminal.expect("running  Ctrl-C stops it")
            terminal.press("C-c")
            terminal.expect("^ interrupted", "^ =>[45]")
            terminal.enter("set var stop = 1")
            terminal.enter("continue")
            terminal.expect("^left$", "^ finished")


unittest.main()
