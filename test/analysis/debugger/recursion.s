; A watched name or variable belongs to one call, though deeper ones use the same register.
; RUN: debug-script %s %s | FileCheck %s --implicit-check-not=error:
.global i32 out
.func sum(i32 %n) -> i32
    .var i32 n, %n
    @!%n ret 0
    sub %less, %n, 1
    call %total, sum(%less)
    .var i32 total, %total
    add %total, %total, %n
    ret %total
.kernel k
    call %r, sum(3)
    store [out], %r

; DO: tbreak 7
; DO: run
; DO: watch total
; DO: continue
; CHECK:      Old value = <no value>
; CHECK-NEXT: New value = 3
; DO: continue
; CHECK:      Old value = 3
; CHECK-NEXT: New value = 6
; DO: reverse-continue
; CHECK:      New value = 6
; DO: info locals
; CHECK:      n = 3
; CHECK-NEXT: total = 3
; The deeper calls saved and restored its register, which does not count.
; DO: origin n
; DO: backtrace
; CHECK:      (simt) backtrace
; CHECK-NEXT: #0 sum
; CHECK-NEXT: #1 k
; `until` passes the line by in deeper calls, and `advance` does not.
; DO: delete
; DO: until 10
; DO: print n
; CHECK: n = 3
; DO: start
; DO: advance 10
; DO: print n
; CHECK: n = 1
; A breakpoint on a function stops once its parameters are in place.
; DO: break sum if n == 1
; DO: run
; DO: info args
; CHECK: %n = 1
