; A fault, a finding and a backtrace name each macro, repeat and include that led to the line.
; RUN: exits 3 simt run -q %s 2>&1 | FileCheck %s --check-prefix=FAULT
; RUN: simt as %s -o %t.simt && exits 3 simt run -q %t.simt 2>&1 | FileCheck %s --check-prefix=FAULT
; RUN: exits 3 simt run -q --check %t.simt 2>&1 | FileCheck %s --check-prefix=FINDING
; RUN: exits 3 debug-script %s %t.simt | FileCheck %s
.global i32 g[2]
.shared i32 unset
.macro fetch d, a
    load \d, [\a]
.endm
.macro fetch_all
    .rept 3, i
        fetch r2, g + 4*i
    .endr
.endm
.macro invoke f
    call \f
.endm
.func f
    fetch r1, unset
    store [g], r1
    .include "Inputs/fetches.s"
    ret
.kernel k()
    fetch r1, g
    invoke f

; FAULT: macro_uses.s:9:5: error:
; FAULT: macro_uses.s:13:9: note: in the macro 'fetch', used here
; FAULT: macro_uses.s:12:5: note: in the repeat that begins here
; FAULT: fetches.s:1:1: note: in the macro 'fetch_all', used here
; FAULT: macro_uses.s:22:14: note: in the file included here
; FAULT: called from 'k' at {{.*}}macro_uses.s:17, in the macro 'invoke', used at {{.*}}macro_uses.s:26

; FINDING: macro_uses.s:20:5: note: in the macro 'fetch', used here

; A breakpoint on the use of a macro stops at its first instruction.
; DO: break 26
; DO: run
; CHECK: k at {{.*}}:17, in the macro 'invoke', used at {{.*}}:26
; DO: continue
; DO: backtrace
; CHECK:      #0 f at {{.*}}:9, in the macro 'fetch', used at {{.*}}:13, in the repeat that begins at {{.*}}:12, in the macro 'fetch_all', used at {{.*}}fetches.s:1, in the file included at {{.*}}:22
; CHECK-NEXT: #1 k at {{.*}}:17, in the macro 'invoke', used at {{.*}}:26
