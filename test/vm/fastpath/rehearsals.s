; Ordinary kernels are rehearsed, and one with a race has only that kind of memory left on time.
; RUN: env SIMT_CPU=host rehearse < %s | FileCheck %s --match-full-lines --implicit-check-not=stop

.global u32 x[1024]
.global u32 y[1024]
.shared u32 tile[64]

; CHECK: in_place: none; ahead, then exact
.kernel in_place
    mad r0, blockIdx.x, blockDim.x, threadIdx.x
    load r1, [x + r0*4]
    load r2, [y + r0*4]
    add r1, r1, r2
    store [y + r0*4], r1

; CHECK: with_barrier: none; ahead, then exact
.kernel with_barrier
    store [tile + threadIdx.x*4], blockIdx.x
    barrier
    xor r0, threadIdx.x, 32
    load r1, [tile + r0*4]

; CHECK: without_barrier: shared; {{.*}}, then exact
.kernel without_barrier
    store [tile + threadIdx.x*4], blockIdx.x
    load r1, [tile + 0]

; CHECK: neighbouring_words: none; ahead, then exact
.kernel neighbouring_words
    mad r0, blockIdx.x, 2, warpIdx
    store [y + r0*4], r0

; CHECK: one_word: globals; ahead, then exact
.kernel one_word
    mov r0, 1
    add r0, r0, 1
    store [y], r0

; CHECK: ticket: none; ahead, then exact
.kernel ticket
    mad r0, blockIdx.x, blockDim.x, threadIdx.x
    add r0, r0, 0
    atom.add r1, [x], 1
    store [y + r0*4], r1

; CHECK: late_store: claim-reads; ahead, then exact
.kernel late_store
    mad r0, blockIdx.x, blockDim.x, threadIdx.x
    mov r2, 300
again:
    load r1, [y + r0*4]
    sub r2, r2, 1
    @r2 branch again
    store [y + r0*4], r1

; CHECK: printing_early: never; exact, then exact
.kernel printing_early
    mov r0, 1
    print "%d", r0

; CHECK: printing_late: none; ahead, then exact
.kernel printing_late
    mov r0, 20000
again:
    sub r0, r0, 1
    @r0 branch again
    print "%d", r0

; CHECK: long_loop: none; ahead, then exact
.kernel long_loop
    mov r0, 150000
again:
    sub r0, r0, 1
    @r0 branch again
