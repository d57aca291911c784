# RUN: %python %s %S/Inputs/endless.s
"""Types at the prompt in a terminal: completion, history and Ctrl-C."""
import sys

from tmux_terminal import Terminal

with Terminal(["simt", "debug", sys.argv[1], "--max-instructions", "1T"], rows=60) as terminal:
    def type_at_prompt(keys, answer):
        terminal.expect(r"^\(simt\)\s*\Z")
        terminal.press("-l", keys)
        terminal.expect(answer)

    type_at_prompt("pri\tcoun\t+ 1\r", r"^counter_with_a_long_name\+ 1 = 42$")
    type_at_prompt("\x10\x08" "2\r", "= 43$")  # Ctrl-P brings the last line back.
    type_at_prompt("reverse-s\t\t", "^reverse-step  reverse-stepi$")
    terminal.press("C-u", "run", "Enter")
    terminal.expect("spinning")
    terminal.press("C-c")
    terminal.expect("Interrupted.")
    type_at_prompt("p r1 > 0\r", "r1 > 0 = 1")
    type_at_prompt("goto 9\r", r"\[cycle 9,")
    type_at_prompt("tick 2\r", r"\[cycle 11,")
    type_at_prompt("\r", r"\[cycle 13,")
    type_at_prompt("\x04", "exit status 0")
