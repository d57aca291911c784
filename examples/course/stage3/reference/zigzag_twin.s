; Written by kelpc.
.file 1 "programs/zigzag_twin.k"

.kernel "zigzag"(i32 "steps", i32* "out")
.loc 1 3
    mad r0, blockIdx.x, blockDim.x, threadIdx.x
.loc 1 6
    mov r3, 0
.loc 1 7
    mov r4, 0
    set.lt r5, 0, "steps"
.loc 1 4
    mul r1, r0, 11
.loc 1 5
    rem r2, r0, 11
.loc 1 4
    rem r1, r1, 90
.loc 1 5
    add r2, r2, 2
.loc 1 7
    @!r5 branch .L2
    max r5, "steps", -2147483645
    add r9, r5, -3
    set.lt r10, 0, r9
    @!r10 branch .L10
.L9:
.loc 1 8
    add r1, r1, r2
.loc 1 10
    abs r6, r2
.loc 1 7
    add r11, r4, 1
    add r12, r4, 2
.loc 1 9
    set.gt r5, r1, 90
.loc 1 11
    set.lt r7, r1, 0
.loc 1 13
    and r8, r1, 1
.loc 1 7
    add r13, r4, 3
.loc 1 10
    @r5 neg r2, r6
.loc 1 14
    @r8 add r3, r3, r1
.loc 1 12
    @r7 abs r2, r2
.loc 1 16
    @!r8 sub r3, r3, r4
.loc 1 7
    add r4, r4, 4
.loc 1 8
    add r1, r1, r2
.loc 1 10
    abs r6, r2
.loc 1 7
    set.lt r10, r4, r9
.loc 1 9
    set.gt r5, r1, 90
.loc 1 11
    set.lt r7, r1, 0
.loc 1 13
    and r8, r1, 1
.loc 1 10
    @r5 neg r2, r6
.loc 1 14
    @r8 add r3, r3, r1
.loc 1 12
    @r7 abs r2, r2
.loc 1 16
    @!r8 sub r3, r3, r11
.loc 1 8
    add r1, r1, r2
.loc 1 10
    abs r6, r2
.loc 1 9
    set.gt r5, r1, 90
.loc 1 11
    set.lt r7, r1, 0
.loc 1 13
    and r8, r1, 1
.loc 1 10
    @r5 neg r2, r6
.loc 1 14
    @r8 add r3, r3, r1
.loc 1 12
    @r7 abs r2, r2
.loc 1 16
    @!r8 sub r3, r3, r12
.loc 1 8
    add r1, r1, r2
.loc 1 10
    abs r6, r2
.loc 1 9
    set.gt r5, r1, 90
.loc 1 13
    and r8, r1, 1
.loc 1 11
    set.lt r7, r1, 0
.loc 1 10
    @r5 neg r2, r6
.loc 1 14
    @r8 add r3, r3, r1
.loc 1 12
    @r7 abs r2, r2
.loc 1 16
    @!r8 sub r3, r3, r13
.loc 1 7
    @r10 branch .L9
    set.lt r5, r4, "steps"
    @!r5 branch .L11
.L10:
.L0:
.loc 1 8
    add r1, r1, r2
.loc 1 10
    abs r6, r2
.loc 1 13
    and r8, r1, 1
.loc 1 9
    set.gt r5, r1, 90
.loc 1 11
    set.lt r7, r1, 0
.loc 1 14
    @r8 add r3, r3, r1
.loc 1 10
    @r5 neg r2, r6
.loc 1 16
    @!r8 sub r3, r3, r4
.loc 1 7
    add r4, r4, 1
.loc 1 12
    @r7 abs r2, r2
.loc 1 7
    set.lt r5, r4, "steps"
    @r5 branch .L0
.L11:
.L2:
.loc 1 18
    store ["out" + r0*4], r3
