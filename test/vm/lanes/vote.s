; Votes cover the lanes that take part: here a whole warp, then one of 4 lanes.
; RUN: simt run %s | FileCheck %s --match-full-lines
; RUN: env SIMT_CPU=generic simt run --fast %s | FileCheck %s --match-full-lines

.kernel votes()
    and     r1, laneIdx, 2          ; Lanes 2, 3, 6, 7, ...
    set.eq  r2, laneIdx, 31
    set.eq  r9, laneIdx, 3

    vote.ballot r3, r1
    vote.any    r4, r2
    vote.all    r5, r1
    vote.all    r6, 1
    @r9 print   "everyone: %x %d %d %d\n", r3, r4, r5, r6

    @r1 vote.ballot.u32 r3, 1
    @r1 vote.all.u32    r4, r1
    set.eq  r5, r1, 0
    @r1 vote.any.u32    r5, r5
    @r9 print   "guarded: %x %d %d\n", r3, r4, r5

    @!r1 exit
    vote.ballot r3, laneIdx
    @r9 print   "after exits: %x\n", r3

.launch votes<<<1, 36>>>()
; CHECK:      everyone: cccccccc 1 0 1
; CHECK-NEXT: guarded: cccccccc 1 0
; CHECK-NEXT: after exits: cccccccc
; CHECK-NEXT: everyone: c 0 0 1
; CHECK-NEXT: guarded: c 1 0
; CHECK-NEXT: after exits: c
