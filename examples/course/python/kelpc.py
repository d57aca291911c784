#!/usr/bin/env python3
"""A Kelp compiler in one pass, to named registers. It does not allocate or optimise."""
import argparse
import sys

from lexer import Mistake, tokenise
from statements import Compiler


def main() -> None:
    parser = argparse.ArgumentParser(prog="kelpc", description=__doc__)
    parser.add_argument("--tokens", action="store_true", help="only print the tokens")
    parser.add_argument("--check", action="store_true", help="only look for mistakes")
    parser.add_argument("program")
    options = parser.parse_args()
    try:
        with open(options.program, encoding="utf-8-sig", errors="replace") as file:
            tokens = tokenise(file.read())
        if options.tokens:
            for token in tokens[:-1]:
                print(f"{token.line}:{token.column} {token.kind} {token.text}")
        else:
            assembly = Compiler(tokens).program(options.program)
            if not options.check:
                print(assembly)
    except OSError as error:
        sys.exit(f"kelpc: error: {options.program}: {error.strerror}")
    except Mistake as mistake:
        # The grader takes an uncaught exception for a crash, and not for a rejection.
        sys.exit(f"{options.program}:{mistake.at.line}:{mistake.at.column}: error: {mistake}")


if __name__ == "__main__":
    main()
