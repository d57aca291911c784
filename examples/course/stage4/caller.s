
; Written by hand, and joined to what the compiler makes of other/library.k.
.kernel main
    mov     r16, 5000           ; The callee must keep it.
.rept 8, i
    mov     r\i, i + 1
.endr
    sub     sp, sp, 4
    store   [sp], 9
    call    digits
    add     sp, sp, 4
    add     r0, r0, r16
    print   "%d\n", r0
