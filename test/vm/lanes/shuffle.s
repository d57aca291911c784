; Shuffles, on a warp of 8 lanes in which lane n holds 10 + n.
; RUN: simt run %s | FileCheck %s --match-full-lines
; RUN: env SIMT_CPU=generic simt run --fast %s | FileCheck %s --match-full-lines

.global i32 out[8]

; Each use is a kernel of its own, which starts r3 at -1. r2 is set in all but lanes 2 and 5.
.macro show name, guard, mnemonic, b, width
.kernel \name()
    add     r1, laneIdx, 10
    shr     r2, 0b11011011, laneIdx
    and     r2, r2, 1
    mov     r3, -1
    sub     r4, 7, laneIdx
    @\guard \mnemonic r3, r1, \b, \width
    store   [out + laneIdx*4], r3
.launch \name<<<1, 8>>>()
.print out
.endm

show broadcast, r1, shuffle.idx, 3, 32
; CHECK:      out = [13, 13, 13, 13, 13, 13, 13, 13]
show reverse, r1, shuffle.idx.u32, r4, 32
; CHECK-NEXT: out = [17, 16, 15, 14, 13, 12, 11, 10]
show modulo, r1, shuffle.idx.f32, 6, 4
; CHECK-NEXT: out = [12, 12, 12, 12, 16, 16, 16, 16]

; A lane that would read outside its group keeps its own value.
show up, r1, shuffle.up, 2, 32
; CHECK-NEXT: out = [10, 11, 10, 11, 12, 13, 14, 15]
show up_in_fours, r1, shuffle.up.u32, 1, 4
; CHECK-NEXT: out = [10, 10, 11, 12, 14, 14, 15, 16]
show down_in_fours, r1, shuffle.down.u32, 1, 4
; CHECK-NEXT: out = [11, 12, 13, 13, 15, 16, 17, 17]
show too_far, r1, shuffle.down.f32, 33, 32
; CHECK-NEXT: out = [10, 11, 12, 13, 14, 15, 16, 17]
show butterfly, r1, shuffle.xor, 3, 32
; CHECK-NEXT: out = [13, 12, 11, 10, 17, 16, 15, 14]
show across_groups, r1, shuffle.xor.u32, 4, 4
; CHECK-NEXT: out = [10, 11, 12, 13, 14, 15, 16, 17]

; So does one that would read a lane that does not exist, or that its guard left out.
show off_the_end, r1, shuffle.down, 3, 32
; CHECK-NEXT: out = [13, 14, 15, 16, 17, 15, 16, 17]
show guarded, r2, shuffle.xor.f32, 1, 32
; CHECK-NEXT: out = [11, 10, -1, 13, 14, -1, 17, 16]
show guarded_up, r2, shuffle.up.f32, 1, 32
; CHECK-NEXT: out = [10, 10, -1, 13, 13, -1, 16, 16]

; Every lane reads before any writes, and the width is 32 unless given. Lanes that branched away
; do not take part: lane 29 finds nobody in lane 30.
.global i32 rotated[32]
.kernel in_place()
    mov     r1, laneIdx
    add     r2, laneIdx, 9
    shuffle.idx r1, r1, r2
    set.eq  r3, laneIdx, 30
    @r3 branch done
    shuffle.down r1, r1, 1
done:
    store   [rotated + laneIdx*4], r1
.launch in_place<<<1, 32>>>()
.print rotated[20:32]
; CHECK-NEXT: rotated[20:32] = [30, 31, 0, 1, 2, 3, 4, 5, 6, 6, 7, 8]
