; Watchpoints and origin, on registers, stores and atomics, with and without cycles.
; RUN: debug-script %s %s | FileCheck %s --implicit-check-not=error:
; RUN: debug-script %s %s --fast | FileCheck %s --implicit-check-not=error:
; RUN: debug-script %s %s --machine scalar | FileCheck %s --implicit-check-not=error:

.global i32 total
.global i32 same = 7
.global i32 last
.global u8 bytes[64]

.kernel first
    mov r1, 3
again:
    store [same], 7
    sub r1, r1, 1
    @r1 branch again
    atom.add r2, [total], 1
    store [last], threadIdx.x
    store.u8 [bytes + threadIdx.x], threadIdx.x

.kernel second
    load r1, [total]
    add r1, r1, 1000
    store [total], r1

.launch first<<<1, 64>>>()
.launch second<<<1, 1>>>()

; A store of the value that is there already changes nothing.
; DO: watch same
; DO: watch total
; DO: run
; CHECK: Watchpoint 2: total, written at {{.*}}watch.s:17
; CHECK-NEXT: Old value = 0
; CHECK-NEXT: New value = 32
; CHECK-NEXT: block 0, warp 0, lane 31
; DO: p total
; CHECK: total = 32
; DO: c
; CHECK: Old value = 32
; CHECK-NEXT: New value = 64
; CHECK-NEXT: block 0, warp 1, lane 31

; The very last instruction of the run still has its warp.
; DO: c
; CHECK: New value = 1064
; DO: p r1
; CHECK: r1 = 1064
; DO: c
; CHECK: The run has finished.

; Backwards, it stops before the write, in an earlier launch too.
; DO: rc 2
; CHECK: Old value = 32
; CHECK: first at {{.*}}watch.s:17
; DO: p total
; CHECK: total = 32

; Lanes store in order, so the last one wins.
; DO: d
; DO: c
; DO: origin last
; CHECK: warp 1, lane 31;
; DO: c
; DO: origin bytes[37]
; CHECK: warp 1, lane 5;
; DO: origin r1
; CHECK: watch.s:15
; DO: p r1
; CHECK: r1 = 1

; A register belongs to the lane in focus.
; DO: start
; DO: focus warp 1 lane 3
; DO: watch r1 if r1 < 2
; CHECK: Watchpoint 3 on r1 of block 0, warp 1, lane 3 if r1 < 2
; DO: c
; CHECK: Old value = 2
; CHECK-NEXT: New value = 1
; CHECK-NEXT: warp 1, lane 3;

; DO: d 3
; DO: watch bytes[40:50]
; DO: c
; CHECK: Watchpoint 4: bytes[40], written at
; CHECK: New value = 40
; CHECK-NEXT: warp 1, lane 8;

; In a timed run, an atomic's result is still on its way when the warp stops.
; DO: d
; DO: start
; DO: focus lane 3
; DO: watch r2
; DO: c
; CHECK: Watchpoint 5: r2, written at {{.*}}watch.s:17
; CHECK: {{New value = 3|The new value has yet to come from L2.}}
