; Each lane reads four words of an array of seven, so lane 1 runs past the end and gets a zero there.
; RUN: simt run -q %s | FileCheck %s --match-full-lines
; RUN: simt run -q --fast %s | FileCheck %s --match-full-lines
; RUN: exits 3 simt run -q -DNEEDED=13 %s 2>&1 | FileCheck %s --check-prefix=FAULT

.equ NEEDED, 12
.global i32 x[7] = {1, 2, 3, 4, 5, 6, 7}

.kernel k()
    store   [x + 24], 70
    load.partial.v4 r0, [x + laneIdx*16], NEEDED
    print   "%d %d %d %d\n", r0, r1, r2, r3

.launch k<<<1, 2>>>()
; CHECK:      1 2 3 4
; CHECK-NEXT: 5 6 70 0
; FAULT: out-of-bounds load of 16 bytes
; FAULT: lane 1
