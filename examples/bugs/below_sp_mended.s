; below_sp.s, mended. The value is above sp, where no call may write.
;
;     simt run examples/bugs/below_sp_mended.s --check

.global i32 y

    sub      sp, sp, 4
    store    [sp], 100
    mov      r0, 3
    call     square
    load     r1, [sp]
    add      r0, r0, r1
    store    [y], r0

.func square(i32) -> i32
    mul      r0, r0, r0
    ret

.print y
