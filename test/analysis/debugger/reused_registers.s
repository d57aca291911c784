; Names share registers, and the debugger must not show one name's value as another's.
; RUN: debug-script %s %s | FileCheck %s
.global i32 out
.global i32 tickets = 50
.kernel k
    add   %j, threadIdx.x, 5
    nop
    add   %t, %j, 100
    store [out], %t
    mov   %i, 0
top:
    set.lt %more, %i, 3
    @!%more branch done
    add   %p, %i, 100
    store [out], %p
    add   %i, %i, 1
    branch top
done:
    @threadIdx.x add %some, %i, 70
guarded:
    @threadIdx.x store [out], %some
    atom.add %ticket, [tickets], 1
pending:
    nop
    store [out], %ticket
    @threadIdx.x exit
    mov %last, 8
    store [out], %last

.launch k<<<1, 2>>>

; DO: print %j
; CHECK: error: %j has not been set yet
; DO: stepi
; DO: watch %j
; DO: watch %p
; DO: continue
; CHECK:      Watchpoint 2: %p, written at {{.*}}:14
; CHECK-NEXT: Old value = <no value>
; CHECK-NEXT: New value = 100
; DO: delete
; `until` does not follow the branch back.
; DO: until 17
; DO: until
; CHECK: :19
; DO: print %p
; CHECK: error: %p is not in use here, and its place may have been reused
; DO: break done if %p == 0
; CHECK: error: %p is not in use here
; DO: origin %p
; CHECK: 14 add %p, %i, 100
; DO: print %i
; CHECK: %i = 2

; Only lane 1 sets %some, so only it can meet the condition.
; DO: break guarded if %some < 1000
; DO: continue
; CHECK: lane 1;
; DO: lanes %some
; CHECK: lane 0: - *73

; DO: advance pending
; DO: print %ticket
; CHECK: error: that value has yet to come from L2
; DO: stepi
; DO: print %ticket
; CHECK: %ticket = 51

; The registers of a lane that has exited hold what it had then.
; DO: stepi 3
; DO: lanes %last
; CHECK: lane 0: 8 *[-]
; DO: stepi
; CHECK: the warp has exited
; DO: lanes %last
; CHECK: lane 0: [8] *[-]
