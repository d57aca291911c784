; Breakpoints, the focus, and what a warp looks like when its lanes part.
; RUN: debug-script %s %s | FileCheck %s --implicit-check-not=error:
; RUN: debug-script %s %s --fast | FileCheck %s --implicit-check-not=error:
; RUN: debug-script %s %s --machine v100 | FileCheck %s --implicit-check-not=error:

.global i32 out[3][40]
.shared i32 tile[64][32]

.kernel part(i32 bias, i32 *row)
    mov r0, threadIdx.x
    set.ge r1, laneIdx, 30
    @r1 exit
    and r1, r0, 4
    @r1 branch high
low:
    add r2, r0, 100
    branch join
high:
    add r2, r0, bias
join:
    shl r3, r0, 7
column:
    store [tile + r3], r2
    barrier
    mad r3, blockIdx.x, 40, r0
    store [row + r3*4], r2
.launch part<<<3, 40>>>(200, out)

; DO: break low if blockIdx.x == 1 && r0 > 8 && warpIdx == 0
; CHECK: Breakpoint 1 at {{.*}}lanes.s:16 if blockIdx.x == 1
; DO: run
; CHECK: Breakpoint 1.
; CHECK-NEXT: block 1, warp 0, lane 9; active lanes 0-3, 8-11, 16-19, 24-27]
; DO: lanes r0
; CHECK:      lane 0: 0 1 2 3 (4) (5) (6) (7)
; CHECK-NEXT: lane 8: 8 *9 10 11 (12) (13) (14) (15)
; CHECK-NEXT: lane 16: 16 17 18 19 (20) (21) (22) (23)
; CHECK-NEXT: lane 24: 24 25 26 27 (28) (29) [30] [31]
; DO: info paths
; CHECK:      running 0f0f0f0f lanes 0-3, 8-11, 16-19, 24-27 at {{.*}}:16, to rejoin at {{.*}}:21
; CHECK-NEXT: waiting 30f0f0f0 lanes 4-7, 12-15, 20-23, 28-29 at {{.*}}:19, to rejoin at {{.*}}:21
; CHECK-NEXT: rejoining 3fffffff lanes 0-29 at {{.*}}:21
; CHECK-NEXT: exited c0000000 lanes 30-31

; A step follows the warp into its other path, and the focus stays on its lane.
; DO: si 2
; CHECK: block 1, warp 0, lane 9 (inactive); active lanes 4-7, 12-15, 20-23, 28-29]
; DO: bt
; CHECK: #0 part at {{.*}}lanes.s:21
; DO: focus lane 5
; DO: si
; DO: p r2
; CHECK: r2 = 205
; DO: lanes/x r2 & 0xff
; CHECK: lane 0: 0x64 0x65 0x66 0x67
; CHECK: *0xcd

; The next access is a column of the tile: 30 lanes, all in bank 0. Looking moves nothing.
; DO: info access
; CHECK: lanes.s:23: store
; CHECK-NEXT: 30 lanes, 4 bytes each
; CHECK-NEXT: shared memory: 30 passes
; CHECK-NEXT: bank 0 lane 0: tile[0][0]
; CHECK: bank 0 lane 29: tile[29][0]
; DO: frame
; CHECK: lanes.s:21

; Block 1 starts 160 bytes into a line, so 30 words reach from its sector 1 into the next line.
; DO: si 4
; DO: info access
; CHECK: global memory: 4 sectors in 2 lines
; CHECK-NEXT: lanes 0-7: out[1][0] and on
; DO: p tile[5][0]
; CHECK: tile[5][0] = 205

; The other warp has passed the barrier too, so it has stored.
; DO: focus thread 36
; CHECK: block 1, warp 1, lane 4
; DO: p tile[threadIdx.x][0]
; CHECK: = 236
; DO: origin tile[34][0]
; CHECK: block 1, warp 1, lane 2; active lanes 0-7]
; CHECK-NEXT: lanes.s:23

; A kernel's name is a label, and stops each of the six warps, in either direction.
; DO: delete
; DO: b part
; DO: r
; DO: focus warp 1
; DO: c
; CHECK: (simt) c
; CHECK-NEXT: Breakpoint 2.
; CHECK-NOT: block 0, warp 0,
; CHECK: (simt) c 4
; DO: c 4
; DO: i b
; CHECK: Breakpoint 2 at {{.*}}lanes.s:10, hit 6 times
; DO: c
; CHECK: The run has finished.
; DO: rc 6
; CHECK: Breakpoint 2.
; CHECK-NEXT: block 0, warp 0, lane 0
; DO: rc
; CHECK: This is the start of the run.

; DO: disable 2
; DO: tbreak lanes.s:17
; DO: c
; CHECK: Breakpoint 3.
; DO: c
; CHECK: The run has finished.
; DO: origin out[2][37]
; CHECK: block 2, warp 1, lane 5;
; DO: p r2
; CHECK: r2 = 237
