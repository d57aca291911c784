; A caller's names and registers, in each frame of a recursion.
; RUN: debug-script %s %s | FileCheck %s --implicit-check-not=error:
; RUN: debug-script %s %s --fast --check | FileCheck %s --implicit-check-not=error:

.global i32 out[4]

; Thread t starts at n = t + 2, and each frame has tens = 10n.
.func descend(i32 %n) -> i32
    mul      %tens, %n, 10
    @!%n branch bottom
    sub      %less, %n, 1
    call     %below, descend(%less)
    add      %sum, %below, %tens
    ret      %sum
bottom:
    ret      %tens

.kernel top
    .local i32 mine[2]
    add      %start, threadIdx.x, 2
    store    [mine + 4], %start
    call     %total, descend(%start)
    store    [out + threadIdx.x*4], %total

.launch top<<<1, 4>>>()
.print out

; DO: break bottom if threadIdx.x == 1
; DO: run
; DO: p %tens
; CHECK: %tens = 0
; DO: up
; CHECK: #1 descend at {{.*}}frames.s:12
; CHECK-NEXT: 12 call %below, descend(%less)
; DO: p %tens
; CHECK: %tens = 10
; DO: up 2
; DO: p %tens
; CHECK: #3 descend
; CHECK: %tens = 30
; DO: lanes %tens
; CHECK: lane 0: (20) *30 (40) (50)
; DO: down
; DO: info locals
; CHECK: #2 descend
; CHECK: %tens = 20

; The stack is as it is now, and can be changed. A register is only a copy.
; DO: frame 4
; DO: set var mine[0] = 7
; DO: p mine
; CHECK: #4 top at {{.*}}frames.s:22
; CHECK: mine = [7, 3]
; DO: set var r0 = 1
; CHECK: error: a caller's register can only be read
; DO: up
; CHECK: error: there is no frame 5: the outermost is 4
; DO: down 5
; CHECK: error: the innermost frame is 0, and this is 4
; DO: finish
; CHECK: error: this frame has no caller

; None of that moved the run, and `finish` leaves the frame that is chosen: 0 + 10 + 20.
; DO: frame 0
; CHECK: descend at {{.*}}frames.s:16
; DO: delete
; DO: frame 2
; DO: finish
; CHECK: Value returned is 30.
; DO: p %tens
; CHECK: %tens = 30
; DO: continue
; CHECK: out = [30, 60, 100, 150]
