; The listing shows each name's home, and that nothing but a needless mov has gone.
; RUN: simt as %s --listing | FileCheck %s

.global i32 data[4]

; The parameters stay where they arrive, and the sum is made where it is returned.
.func plus(i32 %a, i32 %b) -> i32
    add %sum, %a, %b
    mov %copy, %sum
    ret %copy
; CHECK:      .func plus ; 2 instructions, 2 registers
; CHECK-DAG:  ; %a r0
; CHECK-DAG:  ; %b r1
; CHECK-DAG:  ; %sum r0
; CHECK-DAG:  ; %copy r0
; CHECK:      {{^f0000000( [0-9a-f]{8}){4} }}add r0, r0, r1 ; {{.*}}listing.s:8: add %sum, %a, %b
; CHECK-NEXT: ret

; Four words are built in place, so none of the movs is left.
.kernel pack
    add %x, laneIdx, 1
    add %y, laneIdx, 2
    mul.wide %pair, %x, %y
    mov %quad[1], %x
    mov %quad[0], %y
    mov.i64 %quad[2], %pair
    store.v4 [data], %quad
; CHECK:      .kernel pack ; 4 instructions, 4 registers
; CHECK-DAG:  ; %x r1
; CHECK-DAG:  ; %y r0
; CHECK-DAG:  ; %pair r2 to r3
; CHECK-DAG:  ; %quad r0 to r3

; A result that nobody reads is still computed, and a mov between two live names stays.
.kernel untouched
    mov %a, laneIdx
    mov %b, %a
    add %b, %b, 1
    mul %unread, %a, %b
; CHECK:      .kernel untouched ; 4 instructions

; %x outlives a call, so it takes r16, which the function saves above its array.
.func framed(i32 %x) -> i32
    .local i32 cell[1]
    store [cell], %x
    call %y, plus(%x, 1)
    add %y, %y, %x
    ret %y
; CHECK:      .func framed
; CHECK-DAG:  ; %x r16
; CHECK-DAG:  ; cell local at [sp + 0]
; CHECK:      sub sp, sp, 16
; CHECK-NEXT: store [sp + 4], r16
; CHECK-NEXT: mov r16, r0
; CHECK-NEXT: store [sp], r16
; CHECK-NEXT: mov r0, r16
; CHECK-NEXT: mov r1, 1
; CHECK-NEXT: call plus
; CHECK-NEXT: add r0, r0, r16
; CHECK-NEXT: load r16, [sp + 4]
; CHECK-NEXT: add sp, sp, 16
; CHECK-NEXT: ret

.launch pack<<<1, 1>>>()
