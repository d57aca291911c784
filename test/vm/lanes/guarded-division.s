; A zero divisor matters only in a lane that acts. Lane 0 has one, as do the 28 lanes that are absent.
; RUN: simt run %s | FileCheck %s --match-full-lines
; RUN: env SIMT_CPU=generic simt run --fast %s | FileCheck %s --match-full-lines

.kernel divide()
    mov     r2, laneIdx
    @r2 div     r4, 12, r2
    @r2 rem.u32 r5, 7, r2
    @r2 div.i64 r6, -12000000000, r2
    @r2 rem.u64 r8, 7, r2
    print   "%d %d %ld %ld\n", r4, r5, r6, r8

.launch divide<<<1, 4>>>()
; CHECK:      0 0 0 0
; CHECK-NEXT: 12 0 -12000000000 0
; CHECK-NEXT: 6 1 -6000000000 1
; CHECK-NEXT: 4 1 -4000000000 1
