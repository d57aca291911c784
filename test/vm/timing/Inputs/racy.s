; Every thread loads and stores words at random, and where it goes next depends on what it saw.
.global u32 x[512] = iota
.global u32 tickets
mad r1, blockIdx.x, 977, threadIdx.x
mov r5, 12
again:
and r2, r1, 511
load r3, [x + r2*4]
mad r1, r1, 1664525, r3
shr.u32 r2, r1, 23
store [x + r2*4], r1
@!laneIdx atom.add r4, [tickets], 1
xor r1, r1, r4
sub r5, r5, 1
@r5 branch again
.launch main<<<48, 256>>>()
.print x
