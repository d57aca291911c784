; Addresses and arithmetic with .a64, as source, as a binary and as its disassembly.
;
; RUN: simt run -q %s | FileCheck %s
; RUN: simt run -q --fast %s | FileCheck %s
; RUN: simt as --strip %s -o %t && simt run -q %t | FileCheck %s
; RUN: simt dis %t > %t.s && simt as --strip %t.s -o %t.again && cmp %t %t.again
; RUN: FileCheck %s --check-prefix=DIS < %t.s

.global i32 x[8] = iota

.kernel k(i32 *p, i64 far)
    .local i32 own[4]
    mov      %minus, -1
    mov      %two, 2
    ; x + 16 - 4 is x[3].
    load.a64 %a, [u32(p) + i32(%minus)*4 + 16]
    ; The index wraps before it is extended: -1*2 + 7 is 5.
    load.a64 %b, [x + u32(%minus*2 + 7)*4]
    ; Out by 2^40 and back, and then 2 elements on.
    add.a64  %q, u32(p), far
    neg.a64  %back, far
    load.a64 %c, [%q + %back + 8]
    ; Out by 2^30, and back by the offset.
    mad.a64  %r, i32(%two), 1 << 29, x + 28
    load.a64 %d, [%r - (1 << 30)]
    print    "%d %d %d %d\n", %a, %b, %c, %d
; CHECK: 3 5 2 7

    ; own - 1 + 2*4 + 5 is own[3].
    store.a64 [own + i32(%minus) + u32(%two)*4 + 5], 42
    load.a64  %e, [own + i32(%minus) + 13]
    mul.a64   %signed, i32(%minus), i32(%two)
    mul.a64   %unsigned, u32(%minus), i32(%two)
    select.a64 %picked, %two, i32(%minus), far
    shl.a64   %shifted, u32(%minus), %two
    print     "%d %ld %lx %ld %lx\n", %e, %signed, %unsigned, %picked, %shifted
; CHECK-NEXT: 42 -2 1fffffffe -1 3fffffffc

.launch k<<<1, 1>>>(x, 1 << 40)

; DIS: load.a64 r{{[0-9]+}}, [u32(p) + i32(r{{[0-9]+}})*4 + 16]
; DIS: load.a64 r{{[0-9]+}}, [x + u32(r{{[0-9]+}}*2 + 7)*4]
; DIS: load.a64 r{{[0-9]+}}, [r{{[0-9]+}} - 1073741824]
; DIS: mul.a64 r{{[0-9]+}}, u32(r{{[0-9]+}}), i32(r{{[0-9]+}})
