# Stage 2 of the Kelp course: functions and register allocation. README.md is its handout.
name: kelp-stage2
machine: toy
setup: apt-get install -y gcc make re2c bison python3
build: make
compile: ./kelpc --registers 24 {source} > {output}
rules: {max_registers: 24, named_registers: false, check: true}
limits: {cycles: 2000000, seconds: 60}
tests:
  - name: reuse
    group: registers
    source: programs/reuse.k
    reference: reference/reuse.s
    globals: ["i32 a[32] = random(20, 0, 1000)", "i32 out[32]"]
    launch: ["reuse<<<1, 32>>>(a, out)"]
    compare: [out]
    points: 4

  - name: digits
    group: registers
    source: programs/digits.k
    reference: reference/digits.s
    globals: ["i32 a[64] = random(21, 0, 1000000)", "i32 out[64]"]
    launch: ["digits<<<1, 64>>>(a, out)"]
    compare: [out]
    points: 4
    hint: A value is live all the way round a loop.

  - name: square
    group: calls
    source: programs/square.k
    reference: reference/square.s
    globals: ["i32 out[32]"]
    launch: ["squares<<<1, 32>>>(out)"]
    compare: [out]
    points: 4

  - name: nested
    group: calls
    source: programs/nested.k
    reference: reference/nested.s
    globals: ["f32 x[32] = random(22)", "f32 y[32] = random(23)", "f32 out[32]"]
    launch: ["nested<<<1, 32>>>(x, y, out)"]
    compare: [out]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 4

  - name: rotate
    group: calls
    source: programs/rotate.k
    reference: reference/rotate.s
    globals: ["i32 out[32]"]
    launch: ["rotate<<<1, 32>>>(out)"]
    compare: [out]
    points: 4
    hint: Moving one argument into place can overwrite another.

  - name: factorial
    group: calls
    source: programs/factorial.k
    reference: reference/factorial.s
    globals: ["i32 out[32]"]
    launch: ["factorials<<<1, 32>>>(out)"]
    compare: [out]
    points: 4

  - name: fibonacci
    group: calls
    source: programs/fibonacci.k
    reference: reference/fibonacci.s
    globals: ["i32 out[32]"]
    launch: ["table<<<1, 32>>>(out)"]
    compare: [out]
    points: 4

  - name: arrays
    group: calls
    source: programs/arrays.k
    reference: reference/arrays.s
    globals: ["i32 a[128] = random(24, -100, 100)", "i32 out[32]"]
    launch: ["arrays<<<1, 32>>>(a, out)"]
    compare: [out]
    points: 4

  - name: ten_arguments
    group: calls
    source: programs/ten_arguments.k
    reference: reference/ten_arguments.s
    globals: ["i32 out[32]"]
    launch: ["ten_arguments<<<1, 32>>>(out)"]
    compare: [out]
    points: 4
    hint: Once sp has moved, your own stack arguments are further from it.

  - name: pressure
    group: spills
    source: programs/pressure.k
    reference: reference/pressure.s
    globals: ["i32 a[64] = random(25, -1000, 1000)", "i32 out[32]"]
    launch: ["pressure<<<1, 32>>>(a, out)"]
    compare: [out]
    points: 4

  - name: keep
    group: spills
    source: programs/keep.k
    reference: reference/keep.s
    globals: ["i32 out[32]"]
    launch: ["keep<<<1, 32>>>(out)"]
    compare: [out]
    points: 4
    hint: What outlives a call must be in r16 or above, or on the stack.

  - name: hofstadter
    group: hidden
    source: programs/hofstadter.k
    reference: reference/hofstadter.s
    globals: ["i32 out[64]"]
    launch: ["hofstadter<<<1, 32>>>(out)"]
    compare: [out]
    points: 4
    hidden: true

  - name: quicksort
    group: hidden
    source: programs/quicksort.k
    reference: reference/quicksort.s
    globals: ["i32 a[512] = random(26, 0, 1000)"]
    launch: ["sort_rows<<<1, 32>>>(16, a)"]
    compare: [a]
    points: 4
    hidden: true

  - name: twelve_arguments
    group: hidden
    source: programs/twelve_arguments.k
    reference: reference/twelve_arguments.s
    globals: ["f32 out[32]"]
    launch: ["twelve_arguments<<<1, 32>>>(out)"]
    compare: [out]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 4
    hidden: true

  - name: order
    group: hidden
    source: programs/order.k
    reference: reference/order.s
    globals: ["i32 calls[32]", "i32 out[96]"]
    launch: ["order<<<1, 32>>>(calls, out)"]
    compare: [calls, out]
    points: 4
    hidden: true
