; next_array.s, mended. The last thread wraps round to the first element.
;
;     simt run examples/bugs/next_array_mended.s --check

.global i32 y[32]
.shared i32 values[32]
.shared i32 weights[32]

.kernel neighbours
    store    [values + threadIdx.x*4], threadIdx.x
    store    [weights + threadIdx.x*4], 2
    barrier
    add      %right, threadIdx.x, 1
    and      %right, %right, 31
    load     %value, [values + %right*4]
    load     %weight, [weights + threadIdx.x*4]
    mul      %value, %value, %weight
    store    [y + threadIdx.x*4], %value

.launch neighbours<<<1, 32>>>()
.print y[30:32]
