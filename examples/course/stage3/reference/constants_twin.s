; Written by kelpc.
.file 1 "programs/constants_twin.k"

.kernel "constants"(i32* "out")
.loc 1 6
    mad r0, blockIdx.x, blockDim.x, threadIdx.x
.loc 1 8
    mov r2, 0
    rem r3, r0, 2
.loc 1 7
    add r1, r0, 11
.loc 1 8
    add r3, r3, 100
    set.lt r4, 0, r3
    @!r4 branch .L2
    max r4, r3, -2147483645
    add r4, r4, -3
    set.lt r5, 0, r4
    @!r5 branch .L7
.L6:
.loc 1 14
    add r1, r1, 7200
.loc 1 8
    add r6, r2, 1
    add r7, r2, 2
    add r8, r2, 3
.loc 1 14
    mad r1, r2, 3, r1
.loc 1 8
    add r2, r2, 4
.loc 1 14
    add r1, r1, 7200
.loc 1 8
    set.lt r5, r2, r4
.loc 1 14
    mad r1, r6, 3, r1
    add r1, r1, 7200
    mad r1, r7, 3, r1
    add r1, r1, 7200
    mad r1, r8, 3, r1
.loc 1 8
    @r5 branch .L6
    set.lt r4, r2, r3
    @!r4 branch .L8
.L7:
.L0:
.loc 1 14
    add r1, r1, 7200
    mad r1, r2, 3, r1
.loc 1 8
    add r2, r2, 1
    set.lt r4, r2, r3
    @r4 branch .L0
.L8:
.L2:
.loc 1 16
    store ["out" + r0*4], r1
