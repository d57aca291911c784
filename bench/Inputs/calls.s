; Code as a simple compiler makes it: more live values than registers, and a call for each step.
; The benchmark declares x and y.

.equ ROUNDS, 4

.func mix(u32 %a, u32 %b) -> u32
    shr.u32  %high, %a, 7
    xor      %a, %a, %high
    mad      %a, %a, 31, %b
    ret      %a

.macro start k
    add      %value\k, %seed, \k
.endm

.macro advance k
    call     %value\k, mix(%value\k, %last)
    mov      %last, %value\k
.endm

.macro each action
    \action 0
    \action 1
    \action 2
    \action 3
    \action 4
    \action 5
    \action 6
    \action 7
    \action 8
    \action 9
    \action 10
    \action 11
    \action 12
    \action 13
    \action 14
    \action 15
    \action 16
    \action 17
    \action 18
    \action 19
.endm

.kernel calls
    .registers 24
    mad      %i, blockIdx.x, blockDim.x, threadIdx.x
    load     %seed, [x + %i*4]
    each     start
    mov      %last, %i
    mov      %rounds, ROUNDS
again:
    each     advance
    sub      %rounds, %rounds, 1
    @%rounds branch again
    store    [y + %i*4], %last
