# Stage 3 of the Kelp course: optimisation. README.md is its handout.
# Each `zero` is a little under what the reference compiler takes with its optimiser off, or 4.
# Speed is scored on hidden twins. A test with random inputs gets one by itself; the others name one.
name: kelp-stage3
machine: toy
setup: apt-get install -y gcc make re2c bison python3
build: make
compile: ./kelpc --registers 32 -O {source} > {output}
rules: {max_registers: 32, named_registers: false, max_code: 1000, check: true}
limits: {cycles: 2000000, seconds: 60}
tests:
  - name: constants
    group: less-work
    source: programs/constants.k
    reference: reference/constants.s
    globals: ["i32 out[128]"]
    launch: ["constants<<<4, 32>>>(out)"]
    compare: [out]
    points: 2
    speed: {points: 3, full: 1.1, zero: 4}
    twin: {source: programs/constants_twin.k, reference: reference/constants_twin.s, margin: 0.1}
    hint: Fold constants, and remove dead code.

  - name: common
    group: less-work
    source: programs/common.k
    reference: reference/common.s
    globals: ["i32 a[128] = random(30, 1, 100)", "i32 out[128]"]
    launch: ["common<<<4, 32>>>(50, a, out)"]
    compare: [out]
    points: 2
    speed: {points: 3, full: 1.1, zero: 4}
    hint: Reuse what has been worked out or loaded already.

  - name: invariant
    group: less-work
    source: programs/invariant.k
    reference: reference/invariant.s
    globals: ["f32 x[128] = random(31)", "f32 out[128]"]
    launch: ["invariant<<<4, 32>>>(80, 3.0, 4.0, x, out)"]
    compare: [out]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 2
    speed: {points: 3, full: 1.1, zero: 4}
    hint: Hoist out of the loop what does not change in it.

  - name: helpers
    group: less-work
    source: programs/helpers.k
    reference: reference/helpers.s
    globals: ["i32 out[128]"]
    launch: ["helpers<<<4, 32>>>(60, out)"]
    compare: [out]
    points: 2
    speed: {points: 3, full: 1.1, zero: 3.5}
    twin: {source: programs/helpers_twin.k, reference: reference/helpers_twin.s, margin: 0.1}
    hint: Inline small functions.

  - name: zigzag
    group: less-work
    source: programs/zigzag.k
    reference: reference/zigzag.s
    globals: ["i32 out[128]"]
    launch: ["zigzag<<<4, 32>>>(80, out)"]
    compare: [out]
    points: 2
    speed: {points: 3, full: 1.1, zero: 2.5}
    twin: {source: programs/zigzag_twin.k, reference: reference/zigzag_twin.s, margin: 0.1}
    hint: Use guards in place of short branches.

  - name: columns
    group: less-waiting
    source: programs/columns.k
    reference: reference/columns.s
    globals: ["f32 a[4288] = random(32)", "f32 sums[64]"]
    launch: ["columns<<<2, 32>>>(67, 64, a, sums)"]
    compare: [sums]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 2
    speed: {points: 3, full: 1.1, zero: 3}
    hint: Unroll the loop, so that several loads are under way at once.

  - name: streams
    group: less-waiting
    source: programs/streams.k
    reference: reference/streams.s
    globals: ["f32 a[512] = random(33)", "f32 b[512] = random(34)", "f32 out[512]"]
    launch: ["streams<<<4, 32>>>(a, b, out)"]
    compare: [out]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 2
    speed: {points: 3, full: 1.1, zero: 2.5}
    hint: Start every load before you use the first.

  - name: blur
    group: less-waiting
    source: programs/blur.k
    reference: reference/blur.s
    globals: ["i32 image[340] = random(35, 0, 256)", "i32 out[256]"]
    launch: ["blur<<<8, 32>>>(image, out)"]
    compare: [out]
    points: 2
    speed: {points: 3, full: 1.1, zero: 3.5}

  - name: matmul
    group: less-waiting
    source: programs/matmul.k
    reference: reference/matmul.s
    globals: ["f32 a[320] = random(36)", "f32 b[1280] = random(37)", "f32 c[256]"]
    launch: ["matmul<<<8, 32>>>(40, a, b, c)"]
    compare: [c]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 2
    speed: {points: 3, full: 1.1, zero: 3.5}

  - name: careful
    group: less-waiting
    source: programs/careful.k
    reference: reference/careful.s
    globals: ["i32 a[64] = random(38, 0, 4)", "i32 b[64] = random(39, 0, 100)", "i32 out[64]"]
    launch: ["careful<<<2, 32>>>(a, b, out)"]
    compare: [a, out]
    points: 2
    speed: {points: 3, full: 1.1, zero: 1.5}

  - name: polynomial
    group: hidden
    source: programs/polynomial.k
    reference: reference/polynomial.s
    globals: ["f32 terms[12] = random(40)", "f32 x[512] = random(41)", "f32 y[512]"]
    launch: ["polynomial<<<4, 32>>>(512, terms, x, y)"]
    compare: [y]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 2
    speed: {points: 3, full: 1.1, zero: 2}
    hidden: true

  - name: gravity
    group: hidden
    source: programs/gravity.k
    reference: reference/gravity.s
    globals: ["f32 x[64] = random(42)", "f32 y[64] = random(43)", "f32 energy[64]"]
    launch: ["gravity<<<2, 32>>>(64, x, y, energy)"]
    compare: [energy]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 2
    speed: {points: 3, full: 1.1, zero: 3.5}
    hidden: true

  - name: tiles
    group: hidden
    source: programs/tiles.k
    reference: reference/tiles.s
    globals: ["f32 a[512] = random(44)", "f32 b[512] = random(45)", "f32 c[256]"]
    launch: ["tiles<<<(2, 2), (8, 8)>>>(32, a, b, c)"]
    compare: [c]
    tolerance: {relative: 1e-5, absolute: 1e-5}
    points: 2
    speed: {points: 3, full: 1.1, zero: 2.5}
    hidden: true

  - name: checksum
    group: hidden
    source: programs/checksum.k
    reference: reference/checksum.s
    globals: ["i32 bytes[768] = random(46, 0, 256)", "i32 sums[128]"]
    launch: ["checksum<<<4, 32>>>(6, bytes, sums)"]
    compare: [sums]
    points: 2
    speed: {points: 3, full: 1.1, zero: 2}
    hidden: true
