; Every block that starts in a cycle is there at the first stop in it, whichever SM it is on.
; RUN: simt debug %s --batch -ex 'break k' -ex run -ex 'focus block 3 warp 1 lane 5' \
; RUN:   -ex 'print blockIdx.x * 64 + threadIdx.x' -ex 'watch r1' -ex 'delete 1' -ex continue \
; RUN:   -ex 'info cycle' 2>&1 | FileCheck %s --implicit-check-not=error:
; CHECK: [cycle 0, block 0, warp 0, lane 0;
; CHECK: [cycle 0, block 3, warp 1, lane 5;
; 3 * 64 + 32 + 5:
; CHECK: threadIdx.x = 229
; CHECK: New value = 229
.kernel k
    mad r1, blockIdx.x, blockDim.x, threadIdx.x
    nop
.launch k<<<4, 64>>>()
