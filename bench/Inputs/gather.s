; Each thread follows a chain of random links, so every lane of a load is in a line of its own.
; The benchmark declares links and ends.

.equ HOPS, 8

.kernel gather
    mad      %i, blockIdx.x, blockDim.x, threadIdx.x
    mov      %at, %i
    .rept HOPS
    load     %at, [links + %at*4]
    .endr
    store    [ends + %i*4], %at
