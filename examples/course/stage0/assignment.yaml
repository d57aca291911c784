# Stage 0 of the Kelp course: the front end. README.md is its handout.
name: kelp-stage0
setup: apt-get install -y gcc make re2c bison python3
build: make
whitespace: ignore
tests:
  - name: "tokens-{stem}"
    group: tokens
    source: programs/*.k
    command: ./kelpc --tokens {source}
    expect: {stdout: {file: "programs/{stem}.tokens"}}
    hint: Take the longest token that fits. Lines and columns count from 1.
    points: 2

  # A compiler earns nothing for rejecting unless it also accepts one of these.
  - name: "accepts-{stem}"
    group: accepts
    source: programs/*.k
    command: ./kelpc --check {source}
    expect: {exit: 0, stdout: ""}
    points: 2

  - group: rejects
    source: mistakes/*.k
    command: ./kelpc --check {source}
    expect: {rejected: true, message: '{stem}\.k:[0-9]+:[0-9]+: error: '}
    hint: 'Print "FILE:LINE:COLUMN: error: ..." and exit with status 1.'

  - name: after_loop
    group: scopes
    source: scopes/after_loop.k
    command: ./kelpc --check {source}
    expect: {rejected: true, message: '\.k:4:14: error: .*step'}
    hint: What a `for` declares ends with it. Give the place of the use, and the name.
    points: 2

  - name: own_value
    group: scopes
    source: scopes/own_value.k
    command: ./kelpc --check {source}
    expect: {rejected: true, message: '\.k:2:17: error: .*total'}
    points: 2
    hidden: true
