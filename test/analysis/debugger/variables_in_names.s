; Variables in %names, .locals and arguments. A .var keeps no name alive, and takes no register.
; RUN: debug-script %s %s | FileCheck %s
; RUN: simt as %s -o %t.simt && simt dis %t.simt > %t.s && debug-script %s %t.s | FileCheck %s
; RUN: grep -v '^ *\.var' %s > %t.bare.s
; RUN: simt as --strip %t.bare.s -o %t.bare && simt as --strip %s -o %t.full && cmp %t.bare %t.full
.global i32 words[4] = {1, 2, 3, 4}
.struct pair, 8
    .member i32 low, 0
    .member i32 high, 4
.kernel k(u64 packed)
    .local i32 room[4]
    .var pair passed, packed
    .var i32 tail[2], [room + 8]
    .var i32 *start, words + 4
    load.v4 %v, [words]
    .var pair upper, %v[2]
    .var i8 bytes[4], %v[1]
    store.v4 [room], %v
whole:
    load.v4 %w, [room]
    store.v4 [words], %w
reused:
    nop
.launch k<<<1, 1>>>(0x900000007)

; DO: advance whole
; DO: info locals
; CHECK:      passed = {low = 7, high = 9}
; CHECK-NEXT: tail = [3, 4]
; CHECK-NEXT: start = 0x00100004
; CHECK-NEXT: upper = {low = 3, high = 4}
; CHECK-NEXT: bytes = [2, 0, 0, 0]
; CHECK-NEXT: (simt)
; DO: set var bytes[1] = 1
; DO: print bytes[*start - 1] + bytes[0]
; CHECK: = 3
; DO: advance reused
; DO: info locals
; CHECK:      upper = <no value>
; CHECK-NEXT: bytes = <no value>
