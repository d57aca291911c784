; Square roots by Newton's method, in f64. The benchmark declares x and roots.

.equ STEPS, 16

.kernel doubles
    mad      %i, blockIdx.x, blockDim.x, threadIdx.x
    load.f64 %x, [x + %i*8]
    mov.f64  %root, 1
    mov      %steps, STEPS
again:
    div.f64  %quotient, %x, %root
    add.f64  %root, %root, %quotient
    mul.f64  %root, %root, 0.5
    sub      %steps, %steps, 1
    @%steps branch again
    store.f64 [roots + %i*8], %root
