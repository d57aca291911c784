; Four lanes run each atomic on one word, in lane order. A line shows the old value that each got,
; and the word is printed last, from global memory and then from shared.
; RUN: simt run %s | FileCheck %s --match-full-lines
; RUN: env SIMT_CPU=generic simt run --fast %s | FileCheck %s --match-full-lines

.global u64 in_global
.shared u64 in_shared

.macro run_at word, type, format, mnemonic, start, operands
    store.\type [\word], \start
    load.\type r2, [\operands + laneIdx*8]
    \mnemonic r4, [\word], r2
    print   \format, r4
    load.\type r4, [\word]
    @!laneIdx print "then "
    @!laneIdx print \format, r4
.endm

.macro run type, format, mnemonic, start, operands
    run_at  in_global, \type, \format, \mnemonic, \start, \operands
    @!laneIdx print "| "
    run_at  in_shared, \type, \format, \mnemonic, \start, \operands
    @!laneIdx print "\n"
.endm

; A 32-bit atomic uses the low word of each.
.global i64 mixed[4] = {5, -3, 9, -7}
.global u64 bits[4] = {0x100000003, 0x300000006, 0x10000000e, 0x700000002}
.global f32 singles[8] = {1, 0, 1, 0, -16777216, 0, 0.5}
.global f64 doubles[4] = {0.5, 0x1p53, -0x1p53, 0.25}

.kernel atomics()
    run i32, "%d ", atom.add.i32, 2147483640, mixed
; CHECK:      [[LINE:2147483640 2147483645 2147483642 -2147483645 then 2147483644]] | [[LINE]]
    run u32, "%u ", atom.add.u32, 0, mixed
; CHECK-NEXT: 0 5 2 11 then 4 | 0 5 2 11 then 4
    run i64, "%ld ", atom.add.i64, 4294967295, mixed
; CHECK-NEXT: [[LINE:4294967295 4294967300 4294967297 4294967306 then 4294967299]] | [[LINE]]
    run u64, "%lx ", atom.add.u64, 0, bits
; CHECK-NEXT: [[LINE:0 100000003 400000009 500000017 then c00000019]] | [[LINE]]
    ; Each sum is rounded in its turn, so the first two ones and the first half are lost.
    run f32, "%.1f ", atom.add.f32, 16777216, singles
; CHECK-NEXT: [[LINE:16777216.0 16777216.0 16777216.0 0.0 then 0.5]] | [[LINE]]
    run f64, "%lg ", atom.add.f64, 0, doubles
; CHECK-NEXT: 0 0.5 9.0072e+15 0 then 0.25 | 0 0.5 9.0072e+15 0 then 0.25

    run i32, "%d ", atom.min.i32, 6, mixed
; CHECK-NEXT: 6 5 -3 -3 then -7 | 6 5 -3 -3 then -7
    run u32, "%d ", atom.min.u32, 6, mixed
; CHECK-NEXT: 6 5 5 5 then 5 | 6 5 5 5 then 5
    run i64, "%ld ", atom.min.i64, 6, mixed
; CHECK-NEXT: 6 5 -3 -3 then -7 | 6 5 -3 -3 then -7
    run u64, "%ld ", atom.min.u64, -1, mixed
; CHECK-NEXT: -1 5 5 5 then 5 | -1 5 5 5 then 5
    run i32, "%d ", atom.max.i32, -9, mixed
; CHECK-NEXT: -9 5 5 9 then 9 | -9 5 5 9 then 9
    run u32, "%d ", atom.max.u32, 0, mixed
; CHECK-NEXT: 0 5 -3 -3 then -3 | 0 5 -3 -3 then -3
    run i64, "%ld ", atom.max.i64, -9, mixed
; CHECK-NEXT: -9 5 5 9 then 9 | -9 5 5 9 then 9
    run u64, "%ld ", atom.max.u64, 0, mixed
; CHECK-NEXT: 0 5 -3 -3 then -3 | 0 5 -3 -3 then -3

    run i32, "%x ", atom.and.i32, 15, bits
; CHECK-NEXT: f 3 2 2 then 2 | f 3 2 2 then 2
    run u64, "%lx ", atom.and.u64, 0xf0000000f, bits
; CHECK-NEXT: [[LINE:f0000000f 100000003 100000002 100000002 then 100000002]] | [[LINE]]
    run u32, "%x ", atom.or.u32, 16, bits
; CHECK-NEXT: 10 13 17 1f then 1f | 10 13 17 1f then 1f
    run i64, "%lx ", atom.or.i64, 0, bits
; CHECK-NEXT: [[LINE:0 100000003 300000007 30000000f then 70000000f]] | [[LINE]]
    run i32, "%x ", atom.xor.i32, 0, bits
; CHECK-NEXT: 0 3 5 b then 9 | 0 3 5 b then 9
    run u64, "%lx ", atom.xor.u64, 0, bits
; CHECK-NEXT: [[LINE:0 100000003 200000005 30000000b then 400000009]] | [[LINE]]
    run i32, "%d ", atom.exch.i32, 1, mixed
; CHECK-NEXT: 1 5 -3 9 then -7 | 1 5 -3 9 then -7
    run i64, "%ld ", atom.exch.i64, 1, mixed
; CHECK-NEXT: 1 5 -3 9 then -7 | 1 5 -3 9 then -7

    ; Lane n swaps n for n + 2, so lanes 0 and 2 succeed.
    store.u64 [in_global], 0
    add     r2, laneIdx, 2
    atom.cas r4, [in_global], laneIdx, r2
    print   "%d ", r4
    ; The high word counts too: 2^32 + 4 is not the 4 that is there.
    atom.cas.u64 r4, [in_global], 0x100000004, 9
    atom.cas.i64 r6, [in_global], 4, -1
    print   "%ld,%ld ", r4, r6
    @!laneIdx print "\n"
; CHECK-NEXT: 0 2 2 4 4,4 4,-1 4,-1 4,-1

    ; Lanes that do not act leave both the word and their register alone.
    store   [in_shared], 0
    mov     r4, -1
    and     r1, laneIdx, 1
    @r1 atom.add r4, [in_shared], 10
    print   "%d ", r4
    ; A float sum that is not a number is the machine's one NaN.
    store.f32 [in_shared], inf
    atom.add.f32 r4, [in_shared], -inf
    print   "%x ", r4
    @!laneIdx print "\n"
; CHECK-NEXT: -1 0 -1 10 7f800000 7fffffff 7fffffff 7fffffff

.launch atomics<<<1, 4>>>()
