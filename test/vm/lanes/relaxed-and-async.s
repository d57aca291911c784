; These run as a plain load or store, or as nothing. Only the checker tells them apart.
; RUN: simt run %s | FileCheck %s
; RUN: simt run %s --fast | FileCheck %s
; CHECK: -2 254 7 7

.global i32 x
.shared i32 s[2]
store.relaxed.u8 [x], 254
load.relaxed.i8 r0, [x]
load.relaxed r1, [x]
store.async.v2 [s], 7
async.commit
async.tie 1
async.wait 0
async.pass 1
load.v2 r2, [s]
print "%d %d %d %d\n", r0, r1, r2, r3
