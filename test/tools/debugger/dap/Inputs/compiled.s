.file 1 "compiled.k"
.global i32 y[5]
.kernel k
.loc 1 1
    mov      r0, threadIdx.x
    mul      r1, r0, r0
.loc 1 2
    store    [y + r0*4], r1
.launch k<<<1, 8>>>()
