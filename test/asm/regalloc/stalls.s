; A register that awaits a result nobody reads is left alone while there is another to be had.
; RUN: simt run %s --json %t.json
; RUN: FileCheck %s < %t.json

; On toy, the load issues in cycle 0 and comes from DRAM in cycle 600, which ends the launch. The
; 40 dependent instructions take 160 cycles meanwhile. In the load's register they would wait for
; it, and end in cycle 760.
; CHECK: "cycles": 600,
.global i32 x
    load %unread, [x]
    mov %sum, 0
    .rept 39
    add %sum, %sum, 1
    .endr
