; Written by kelpc.
.file 1 "programs/helpers_twin.k"

.kernel "helpers"(i32 "rounds", i32* "out")
.loc 1 15
    mad r0, blockIdx.x, blockDim.x, threadIdx.x
.loc 1 17
    mov r2, 0
    set.lt r3, 0, "rounds"
.loc 1 16
    mov r1, r0
.loc 1 17
    @!r3 branch .L2
    max r3, "rounds", -2147483645
    add r5, r3, -3
    set.lt r3, 0, r5
    @!r3 branch .L8
.L7:
.loc 1 3
    add r3, r2, r2
    add r4, r1, r1
.loc 1 17
    add r6, r2, 1
    add r7, r2, 2
.loc 1 18
    sub r1, r0, r3
.loc 1 17
    add r3, r2, 3
.loc 1 3
    add r6, r6, r6
    add r7, r7, r7
.loc 1 11
    add r1, r4, r1
.loc 1 3
    add r3, r3, r3
.loc 1 18
    sub r6, r0, r6
    sub r7, r0, r7
.loc 1 11
    shr r4, r1, 1
.loc 1 18
    sub r1, r0, r3
.loc 1 17
    add r2, r2, 4
.loc 1 7
    max r4, r4, -1500
.loc 1 17
    set.lt r3, r2, r5
.loc 1 7
    min r4, r4, 1300
.loc 1 3
    add r4, r4, r4
.loc 1 11
    add r4, r4, r6
    shr r4, r4, 1
.loc 1 7
    max r4, r4, -1500
    min r4, r4, 1300
.loc 1 3
    add r4, r4, r4
.loc 1 11
    add r4, r4, r7
    shr r4, r4, 1
.loc 1 7
    max r4, r4, -1500
    min r4, r4, 1300
.loc 1 3
    add r4, r4, r4
.loc 1 11
    add r1, r4, r1
    shr r1, r1, 1
.loc 1 7
    max r1, r1, -1500
    min r1, r1, 1300
.loc 1 17
    @r3 branch .L7
    set.lt r3, r2, "rounds"
    @!r3 branch .L9
.L8:
.L0:
.loc 1 3
    add r3, r2, r2
    add r4, r1, r1
.loc 1 17
    add r2, r2, 1
.loc 1 18
    sub r1, r0, r3
.loc 1 17
    set.lt r3, r2, "rounds"
.loc 1 11
    add r1, r4, r1
    shr r1, r1, 1
.loc 1 7
    max r1, r1, -1500
    min r1, r1, 1300
.loc 1 17
    @r3 branch .L0
.L9:
.L2:
.loc 1 19
    store ["out" + r0*4], r1
