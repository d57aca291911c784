; Which names are live under guards, as the number of registers shows.
; RUN: simt as %s --listing | FileCheck %s
; RUN: simt run %s | FileCheck %s --check-prefix=OUT

.global i32 kept[2]
.global i32 swapped[4]

; %x has no read between its two writes, but lane 0 still needs the first, so %t may not go over it.
.kernel old_value
    mov %x, 5
    add %t, threadIdx.x, 100
    @threadIdx.x add %x, %t, 1
    store [kept + threadIdx.x*4], %x
; OUT: kept = [5, 102]

; Lanes 0 and 1 trade %mine while lanes 2 and 3, on the other path, have no more use for it.
.kernel other_lanes
    mul %mine, laneIdx, 10
    set.lt %low, laneIdx, 2
    @%low branch trade
    mov %theirs, -1
    branch done
trade:
    shuffle.xor %theirs, %mine, 1
done:
    store [swapped + laneIdx*4], %theirs
; OUT: swapped = [10, 0, -1, -1]

.macro same_guard
    @%on load %t\@, [kept]
    @%on add %sum, %sum, %t\@
.endm
.macro both_guards
    @%on mov %t\@, 1
    @!%on mov %t\@, 2
    add %sum, %sum, %t\@
.endm
.macro across_blocks
    @!%on branch skip\@
    load %t\@, [kept]
skip\@:
    @%on add %sum, %sum, %t\@
.endm

; Only %on, %sum and one of the 200 temporaries are live at once, even round a loop.
; CHECK: .kernel in_a_loop {{.*}}, 3 registers{{$}}
.kernel in_a_loop
    mov %on, threadIdx.x
    mov %sum, 0
again:
    .rept 100
    same_guard
    both_guards
    .endr
    @%sum branch again

; No write reaches a temporary from the top, so it is not live there. The allocator spends its two
; spare registers on the first ones, where the checker can see that they were never written.
; CHECK: .kernel never_before {{.*}}, {{[345]}} registers{{$}}
.kernel never_before
    mov %on, threadIdx.x
    mov %sum, 0
    .rept 100
    across_blocks
    .endr

; The guard changes between the write and the read, so the read may need the value from before.
.global i32 changed[2]
.kernel new_guard
    mov %x, 5
    mov %on, threadIdx.x
    add %t, %on, 100
    @%on add %x, %t, 1
    mov %on, 1
    @%on store [changed + threadIdx.x*4], %x
; OUT: changed = [5, 102]

.launch old_value<<<1, 2>>>()
.launch other_lanes<<<1, 4>>>()
.launch new_guard<<<1, 2>>>()
.print kept
.print swapped
.print changed
