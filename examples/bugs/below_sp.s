; A caller spills a value without lowering sp. This function happens not to use the stack.
;
;     simt run examples/bugs/below_sp.s --check

.global i32 y

    store    [sp - 4], 100
    mov      r0, 3
    call     square
    load     r1, [sp - 4]
    add      r0, r0, r1
    store    [y], r0

.func square(i32) -> i32
    mul      r0, r0, r0
    ret

.print y
