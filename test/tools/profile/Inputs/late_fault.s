; The second launch faults while other SMs are running ahead, so the engine starts again.
.global i32 x[1024]
.kernel count
    mad   %i, blockIdx.x, blockDim.x, threadIdx.x
    load  %v, [x + %i*4]
    add   %v, %v, 1
    store [x + %i*4], %v
.launch count<<<4, 256>>>()
.launch count<<<5, 256>>>()
