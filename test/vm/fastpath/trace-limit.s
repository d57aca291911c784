; A trace that does a whole block must not overrun the limit. Each block issues 8 x 103
; instructions, so 17,296 are 20 blocks and 102 rounds of the next, which is then at its store.
; RUN: not simt run %s --fast --jobs 1 --max-instructions 17296 2>&1 | FileCheck %s
; CHECK: reached the limit of 17296 warp instructions
; CHECK-NEXT: block 20 warp 0
; CHECK-NEXT: store

.global u32 x[16384]
.kernel k
    mad r0, blockIdx.x, blockDim.x, threadIdx.x
    load r1, [x + r0*4]
.rept 100
    add r1, r1, r0
.endr
    store [x + r0*4], r1
.launch k<<<64, 256>>>()
