; Each wrong use of a macro is a finding of its own, and the rounds of a repeat are one.
; RUN: exits 5 simt run -q --check %s 2>&1 | FileCheck %s --implicit-check-not=error:
.global i32 g
.macro put value
    store [g], \value
.endm
; CHECK: error: uninitialized
; CHECK: :[[@LINE+1]]:1: note: in the macro 'put', used here
put r1
.rept 3
; CHECK: error: uninitialized
; CHECK: :[[@LINE+1]]:1: note: in the macro 'put', used here
put r2
.endr
