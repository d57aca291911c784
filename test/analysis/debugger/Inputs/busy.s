; Races, atomics, barriers, calls, divergence, a stack and two launches: plenty to get wrong.
.equ ROUNDS, 6
.global u32 cells[64] = iota
.global u32 counter
.shared u32 board[96]

.kernel churn(u32 salt)
    mad r16, blockIdx.x, 96, threadIdx.x
    mov r17, ROUNDS
round:
    mad r16, r16, 1664525, salt
    shr.u32 r0, r16, 26
    load r1, [cells + r0*4]
    add r16, r16, r1
    and r2, r16, 16
    @r2 branch skip
    call mix
skip:
    store [board + threadIdx.x*4], r16
    barrier
    xor r3, threadIdx.x, 17
    load r1, [board + r3*4]
    shr.u32 r0, r1, 26
scatter:
    store [cells + r0*4], r16
    atom.add r4, [counter], 1
    add r16, r16, r4
    sub r17, r17, 1
    @r17 branch round

.func mix
    sub sp, sp, 4
    store [sp], r16
    load r5, [sp]
    xor r16, r5, smClock
    add sp, sp, 4
    ret

.launch churn<<<9, 96>>>(1)
.launch churn<<<5, 96>>>(2)
