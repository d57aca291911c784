; Stepping and time on toy, where a result is ready 4 cycles after its instruction issues.
; RUN: debug-script %s %s | FileCheck %s --implicit-check-not=error:

.global i32 y
    mov r1, 5           ; cycle 0
    add r2, r1, 1       ; cycle 4
    add r3, r2, r2      ; cycle 8
    store [y], r3       ; cycle 12
.print y

; DO: stepi
; CHECK: [cycle 4, block 0, warp 0, lane 0; active lanes 0]
; CHECK-NEXT: main at {{.*}}stepping.s:6
; CHECK-NEXT: 6 add r2, r1, 1
; DO: p r1
; CHECK: r1 = 5
; DO: p r2
; CHECK: r2 = 0

; An empty line repeats a step.
; DO: si
; DO:
; CHECK: [cycle 8,
; CHECK: [cycle 12,
; DO: info cycle
; CHECK: cycle 12, 3 warp instructions issued, in main<<<1, 1>>>

; The last instruction leaves the warp there to be read.
; DO: stepi
; CHECK: [cycle 12, block 0, warp 0, lane 0; the warp has exited]
; DO: print r3 + y
; CHECK: r3 + y = 24

; DO: reverse-stepi 3
; CHECK: [cycle 4,
; DO: print y
; CHECK: y = 0
; DO: rsi 100
; CHECK: This warp has no earlier instruction.
; CHECK-NEXT: [cycle 0,

; DO: tick 6
; DO: info warps
; CHECK: [cycle 6,
; CHECK: * 0 0 0 00000001 {{.*}}stepping.s:7 waits for r2 until cycle 8
; DO: goto 2
; DO: p r2
; DO: p $cycle
; CHECK: [cycle 2,
; CHECK: r2 = 0
; CHECK: $cycle = 2

; A finished run can be read and rewound, and does not print twice.
; DO: continue
; CHECK: y = 12
; CHECK-NEXT: The run has finished.
; DO: print y * 2
; CHECK: y * 2 = 24
; DO: rsi
; CHECK: [cycle 12,
; CHECK: store [y], r3
; DO: c
; CHECK-NEXT: (simt) c
; CHECK-NEXT: The run has finished.

; A change starts a new future. Going back undoes it, and going on makes it again.
; DO: goto 3
; DO: set var r1 = 20
; DO: c
; CHECK: y = 42
; DO: goto 2
; DO: p r1
; CHECK: r1 = 5
; DO: si 3
; DO: p r3
; CHECK: r3 = 42

; An earlier change drops a later one, and so does starting again.
; DO: goto 1
; DO: set var r1 = r1 + 1
; DO: c
; CHECK: y = 14
; DO: run
; CHECK: y = 12
