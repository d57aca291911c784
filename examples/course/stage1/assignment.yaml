# Stage 1 of the Kelp course: expressions and control flow. README.md is its handout.
name: kelp-stage1
machine: toy
setup: apt-get install -y gcc make re2c bison python3
build: make
compile: ./kelpc {source} > {output}
rules: {check: true}
limits: {cycles: 2000000, seconds: 60}
tests:
  - name: fill
    group: expressions
    source: programs/fill.k
    reference: reference/fill.s
    globals: ["i32 out[32]"]
    launch: ["fill<<<1, 32>>>(out)"]
    compare: [out]
    points: 4

  - name: arithmetic
    group: expressions
    source: programs/arithmetic.k
    reference: reference/arithmetic.s
    globals: ["i32 a[64] = random(1, -1000, 1000)", "i32 b[64] = random(2, 1, 50)", "i32 out[384]"]
    launch: ["arithmetic<<<2, 32>>>(a, b, out)"]
    compare: [out]
    points: 4

  - name: bits
    group: expressions
    source: programs/bits.k
    reference: reference/bits.s
    globals: ["i32 a[64] = random(3)", "i32 out[256]"]
    launch: ["bits<<<1, 64>>>(a, out)"]
    compare: [out]
    points: 4

  - name: saxpy
    group: expressions
    source: programs/saxpy.k
    reference: reference/saxpy.s
    globals: ["f32 x[200] = random(4)", "f32 y[200] = random(5)"]
    launch: ["saxpy<<<4, 64>>>(200, 2.5, x, y)"]
    compare: [y]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 4
    hint: Arithmetic on floats needs .f32.

  - name: compare
    group: expressions
    source: programs/compare.k
    reference: reference/compare.s
    globals: ["i32 a[64] = random(6, -2, 3)", "f32 x[64] = random(7)", "i32 out[64]"]
    launch: ["compare<<<1, 64>>>(a, x, out)"]
    compare: [out]
    points: 4
    hint: A comparison of floats needs .f32, as in set.lt.f32.

  - name: bands
    group: control
    source: programs/bands.k
    reference: reference/bands.s
    globals: ["i32 marks[100] = random(8, -10, 101)", "i32 band[100] = -1"]
    launch: ["bands<<<2, 64>>>(100, marks, band)"]
    compare: [band]
    points: 4

  - name: short_circuit
    group: control
    source: programs/short_circuit.k
    reference: reference/short_circuit.s
    globals: ["i32 a[50] = random(9, -3, 4)", "i32 out[192]"]
    launch: ["short_circuit<<<1, 64>>>(50, a, out)"]
    compare: [out]
    points: 4
    hint: The right side of && or || must not run when the left side decides.

  - name: collatz
    group: control
    source: programs/collatz.k
    reference: reference/collatz.s
    globals: ["i32 steps[64]"]
    launch: ["collatz<<<2, 32>>>(steps)"]
    compare: [steps]
    points: 4

  - name: primes
    group: control
    source: programs/primes.k
    reference: reference/primes.s
    globals: ["i32 counts[64]"]
    launch: ["primes<<<1, 64>>>(counts)"]
    compare: [counts]
    points: 4
    hint: In a `for`, `continue` goes to the step.

  - name: reverse
    group: blocks
    source: programs/reverse.k
    reference: reference/reverse.s
    globals: ["f32 x[256] = random(10)"]
    launch: ["reverse<<<2, 128>>>(x)"]
    compare: [x]
    points: 4

  - name: histogram
    group: blocks
    source: programs/histogram.k
    reference: reference/histogram.s
    globals: ["i32 values[500] = random(11, 0, 160)", "i32 bins[16]"]
    launch: ["histogram<<<2, 64>>>(500, values, bins)"]
    compare: [bins]
    points: 4

  - name: names
    group: hidden
    source: programs/names.k
    reference: reference/names.s
    globals: ["i32 out[96]"]
    launch: ["names<<<1, 32>>>(5, 7, out)"]
    compare: [out]
    points: 4
    hidden: true

  - name: convert
    group: hidden
    source: programs/convert.k
    reference: reference/convert.s
    globals: ["f32 x[64] = random(12)", "i32 whole[64]", "f32 out[192]"]
    launch: ["convert<<<1, 64>>>(x, whole, out)"]
    compare: [whole, out]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 4
    hidden: true

  - name: scan
    group: hidden
    source: programs/scan.k
    reference: reference/scan.s
    globals: ["i32 a[128] = random(13, -50, 50)"]
    launch: ["scan<<<2, 64>>>(a)"]
    compare: [a]
    points: 4
    hidden: true

  - name: search
    group: hidden
    source: programs/search.k
    reference: reference/search.s
    globals: ["i32 keys[40] = random(14, 0, 100)", "i32 found[96]"]
    launch: ["search<<<(2, 3), (8, 2)>>>(40, keys, found)"]
    compare: [found]
    points: 4
    hidden: true
