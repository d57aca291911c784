; Source variables in registers, on the stack and in shared memory. All of it must hold from the
; source, from a binary, and from the disassembly of that.
; RUN: debug-script %s %s | FileCheck %s
; RUN: simt as %s -o %t.simt && debug-script %s %t.simt | FileCheck %s
; RUN: simt dis %t.simt > %t.s && debug-script %s %t.s | FileCheck %s
; They change no instruction.
; RUN: grep -v '^ *\.\(var\|endvar\|struct\|member\)' %s > %t.bare.s
; RUN: simt as --strip %t.bare.s -o %t.bare && simt as --strip %s -o %t.full && cmp %t.bare %t.full

.global f32 xs[4] = {0.5, 1.5, 2.5, 3.5}
.shared i32 cells[4]

.struct point, 8
    .member f32 x, 0
    .member i16 tags[2], 4
.struct node, 24
    .member point at, 0
    .member node *64 next, 8
    .member u8 kind, 16

.func bump
    .var i32 *where, r0
    sub sp, sp, 4
    store [sp], r16
    mov r16, 999
    store [r0], 41
    load r16, [sp]
    add sp, sp, 4
    ret

.kernel k(i32 n, f32 *data)
    .var i32 count, n
    .var i32 me, threadIdx.x
    .var f64 half, 0.5
    .var f32 *input, data
    .var i32 tile[2][2], [cells]
    sub sp, sp, 48
    .var i32 row[3], [sp + 32]
    .var node list, [sp]
    load.f32 r17, [data + threadIdx.x*4]
    .var f32 total, r17
    mov r16, 7
    .var i32 r2, r16
    store [sp], 2.5
    store [sp + 4], 0xffff0003
    store [sp + 8], sp
    store.u8 [sp + 16], 200
    store [cells + 12], 6
outer:
    mov r5, 1000
    .var i32 total, r5
inner:
    add r5, r5, 1
    .endvar total
unhidden:
    store [sp + 44], r17
    .var total, [sp + 44]
    mov r17, 0
    add r0, sp, 36
    call bump
    load.f32 r3, [sp + 44]
    add.f32 r3, r3, 1.0
    .var f32 total, r3
    nop
    .var total
    .endvar row, list, r2
last:
    nop

.launch k<<<1, 2>>>(9, xs)

; DO: print total
; CHECK: error: total is not in scope here
; DO: break outer if total > 1
; DO: run
; CHECK: lane 1;
; DO: info locals
; CHECK:      count = 9
; CHECK-NEXT: me = 1
; CHECK-NEXT: half = 0.5
; CHECK-NEXT: input = 0x00100000
; CHECK-NEXT: tile = {{\[\[}}0, 0], [0, 6]]
; CHECK-NEXT: row = [0, 0, 0]
; CHECK-NEXT: list = {at = {x = 2.5, tags = [3, -1]}, next = 0xfeffffd0, kind = 200}
; CHECK-NEXT: total = 1.5
; CHECK-NEXT: r2 = 7
; CHECK-NEXT: (simt)
; DO: print input[count - 7] + list.next->next->at.tags[me] * half + (*list.next).kind
; CHECK: kind = 202
; DO: print r2 * 10 + $r2
; CHECK: $r2 = 70
; DO: print ((point *)&list)->x
; CHECK: x = 2.5
; DO: print list.att
; CHECK: error: 'node' has no member 'att'
; CHECK-NEXT: did you mean 'at'?
; DO: print list + 1
; CHECK: error: that is a structure: choose one of its members
; DO: print &total
; CHECK: error: only what is in memory has an address
; DO: set var half = 1
; CHECK: error: half is not in memory or in a register that can be written
; DO: set var list.at.tags[0] = -5
; DO: print list.at
; CHECK: list.at = {x = 2.5, tags = [-5, -1]}
; DO: lanes total
; CHECK: lane 0: 0.5 *1.5 [-]
; DO: info registers
; CHECK: r17 0x3fc00000 {{.*}} total

; A watchpoint keeps to the outer `total`, wherever that goes, and no move counts as a change.
; DO: watch total
; DO: watch row
; DO: watch r2
; DO: display total
; CHECK: 1: total = 1.5
; DO: advance inner
; CHECK: 1: total = 1000
; DO: advance unhidden
; CHECK: 1: total = 1.5
; DO: continue
; CHECK:      Watchpoint 3: row[1], written at
; CHECK-NEXT: Old value = 0
; CHECK-NEXT: New value = 41
; CHECK-NOT:  1: total
; DO: print *where
; CHECK: *where = 41
; DO: up
; DO: print total + r2
; CHECK: total + r2 = 8.5
; DO: continue
; CHECK:      Watchpoint 2: total, written at
; CHECK-NEXT: Old value = 1.5
; CHECK-NEXT: New value = 2.5
; DO: advance last
; CHECK: 1: total = <no value>
; DO: origin total
; CHECK: add.f32 r3, r3, 1
; DO: origin r2
; CHECK: mov r16, 7
; DO: undisplay 1
; DO: delete
; DO: rwatch tile
; DO: rwatch total
; DO: continue
; CHECK:      Watchpoint 6: total, read at
; CHECK-NEXT: Value = 1.5
; CHECK-NOT:  1: total
; DO: info display
; CHECK: Nothing is displayed.
