; Functions with numbered and with named registers call each other.
; RUN: simt run %s | FileCheck %s
; RUN: simt run %s --max-registers 16 | FileCheck %s
; RUN: simt run %s --max-registers 18 --fast | FileCheck %s

; a goes in r0, b in r2, c in r4 and d in r6. r7 is too narrow for e, so that is at [sp] and g at
; [sp + 8]. With small values, the result has a decimal digit from each.
.func named_digits(i32 %a, i64 %b, i64 %c, i32 %d, i64 %e, i32 %g) -> i32
    mad %sum, %a, 10, %b[1]
    mad %sum, %sum, 10, %c[0]
    call %sum, times_ten(%sum)          ; So d, e and g have to outlive a call.
    add %sum, %sum, %d
    mad %sum, %sum, 10, %e[1]
    mad %sum, %sum, 10, %g
    ret %sum

.func numbered_digits(i32, i64, i64, i32, i64, i32) -> i32
    mad r0, r0, 10, r3
    mad r0, r0, 10, r4
    mad r0, r0, 10, r6
    load.i64 r2, [sp]
    mad r0, r0, 10, r3
    load r2, [sp + 8]
    mad r0, r0, 10, r2
    ret

; It changes every register that it may.
.func times_ten(i32) -> i32
    mul r0, r0, 10
    mov r1, -1
    mov.i64 r2, -1
    mov.i64 r4, -1
    mov.i64 r6, -1
    mov.i64 r8, -1
    mov.i64 r10, -1
    mov.i64 r12, -1
    mov.i64 r14, -1
    ret

; Its array and the argument that it passes on the stack need alignment that its caller lacks.
.func aligned(i32 %x) -> i32
    .local i32 four[4]
    store.v4 [four], 2
    load.v4 %quad, [four]
    mov.i64 %e, 5 << 32
    call %digits, numbered_digits(%x, 0, 0, %quad[3], %e, 6)
    ret %digits

.kernel numbered
    mov r16, 1600
    mov r17, 1700
    sub sp, sp, 16
    mov r0, 1
    mov.i64 r2, 2 << 32
    mov.i64 r4, 3
    mov r6, 4
    store.i64 [sp], 5 << 32
    store [sp + 8], 6
    call named_digits
    print "named callee: %d, kept %d %d\n", r0, r16, r17
; CHECK: named callee: 123456, kept 1600 1700
    sub sp, sp, 4
    mov r18, sp
    mov r0, 9
    call aligned
    sub r18, r18, sp
    print "odd sp: %d, moved by %d\n", r0, r18
; CHECK-NEXT: odd sp: 900256, moved by 0

.func digits3(i32 %a, i32 %b, i32 %c) -> i32
    mad %a, %a, 10, %b
    mad %a, %a, 10, %c
    ret %a

; Its parameters arrive in the registers that the call wants for one another.
.func rotate(i32 %a, i32 %b, i32 %c) -> i32
    call %digits, digits3(%b, %c, %a)
    ret %digits

; The target arrives in r0, where the argument has to go.
.func apply(i32 %function, i32 %x) -> i32
    call %y, %function(%x)
    ret %y

.kernel named
    mov %kept, 77
    mov.i64 %b, 2 << 32
    call %digits, numbered_digits(1, %b, 3, 4, 5 << 32, 6)
    call %ten, times_ten(%kept)
    print "numbered callee: %d %d, kept %d\n", %digits, %ten, %kept
; CHECK-NEXT: numbered callee: 123456 770, kept 77
    call %rotated, rotate(1, 2, 3)
    call %applied, apply(times_ten, 4)
    print "moves: %d %d\n", %rotated, %applied
; CHECK-NEXT: moves: 231 40

; The first guard is in the register that the result goes to, and the second in one that is restored.
.func guarded_rets(i32 %first, i32 %second) -> i32
    @!%first ret 5
    call %ten, times_ten(%first)
    @%second ret %ten
    ret 7

.global i32 results[4]
.kernel guards
    and %odd, threadIdx.x, 1
    call %result, guarded_rets(threadIdx.x, %odd)       ; 5, 10, 7, 30
    set.ge %late, threadIdx.x, 2
    @%late call %result, times_ten(%result)             ; The other lanes keep what they had.
    store [results + threadIdx.x*4], %result
; CHECK-NEXT: results = [5, 10, 70, 300]

.launch numbered<<<1, 1>>>()
.launch named<<<1, 1>>>()
.launch guards<<<1, 4>>>()
.print results
