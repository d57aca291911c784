; 512 warps go round a loop of 5 instructions 40,000 times: over 100 million warp instructions.
.kernel spin
    mov r0, 40000
again:
    add r1, r1, 1
    add r2, r2, 1
    add r3, r3, 1
    sub r0, r0, 1
    @r0 branch again
.launch spin<<<64, 256>>>()
