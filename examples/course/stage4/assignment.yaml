# Stage 4 of the Kelp course: whole programs. README.md is its handout.
name: kelp-stage4
machine: toy
setup: apt-get install -y gcc make re2c bison python3
build: make
compile: ./kelpc {source} > {output}
whitespace: ignore
rules: {check: true}
limits: {cycles: 2000000, seconds: 60}
tests:
  - group: programs
    source: programs/*.k
    stdin: {file: "programs/{stem}.in"}
    expect: {stdout: {file: "programs/{stem}.out"}, exit: 0}
    points: 3

  - name: found
    group: programs
    source: other/find.k
    stdin: "7  3 9 7 7"
    expect: {exit: 3}
    hint: The instruction `exit` gives no code. Call simt.exit.
    points: 2

  - name: not_found
    group: programs
    source: other/find.k
    stdin: "7  3 9"
    expect: {exit: 255}
    points: 2
    hidden: true

  - name: scratch
    group: programs
    source: other/scratch.k
    machine: v100
    globals: ["i32 counts[32]"]
    launch: ["scratch<<<4, 8>>>(counts)"]
    expect:
      counts: [0, 0, 0, 1, 2, 2, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6,
               6, 6, 7, 7, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 10, 10]
    points: 3

  - name: divide
    group: faults
    source: faults/divide.k
    expect: {fault: divide, stdout: "0\n"}
    points: 2

  - name: bounds
    group: faults
    source: faults/bounds.k
    globals: ["i32 a[32]"]
    launch: ["shift<<<1, 32>>>(a)"]
    expect: {fault: bounds}
    points: 2

  - name: stack
    group: faults
    source: faults/stack.k
    limits: {cycles: 50000000}
    expect: {fault: stack}
    points: 2

  - name: free_twice
    group: faults
    source: faults/trap.k
    expect: {fault: trap, stdout: "1\n"}
    points: 2
    hidden: true

  - name: "numbered-{stem}"
    group: numbered
    source: programs/*.k
    compile: ./kelpc --registers 24 {source} > {output}
    rules: &numbered {max_registers: 24, named_registers: false}
    stdin: {file: "programs/{stem}.in"}
    expect: {stdout: {file: "programs/{stem}.out"}, exit: 0}
    hint: The runtime's functions may change r0 to r15, like any others.
    points: 1

  - name: linked
    group: numbered
    source: other/library.k
    files: [caller.s]
    compile: ./kelpc --registers 24 {source} > {output} && cat caller.s >> {output}
    rules: *numbered
    stdin: "7"
    expect: {stdout: "28\n5789\n"}
    hint: caller.s calls your function, so a convention of your own will not do.
    points: 5
