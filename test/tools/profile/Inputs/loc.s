.global i32 x[64] = iota
.file 1 "loc.cu"
.kernel twice
    mov r0, threadIdx.x
    .loc 1 3
    load r1, [x + r0*4]
    .loc 1 4
    add r1, r1, r1
    .loc 1 3
    store [x + r0*4], r1
.launch twice<<<1, 64>>>()
