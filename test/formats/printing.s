; How .print shows values.
; RUN: simt run %s | FileCheck %s --match-full-lines --strict-whitespace

.global i32 one = -10
.global i32 list[1] = 5
.global i8 bytes[3] = {-128, 127, -1}
.global u64 wide = 0xffffffffffffffff
.global f32 singles[] = {1, 0.1, 1e20, -0.0, inf, -inf, nan, 1000000, 1e15, 1e16, 0.0001, 0.00001}
.global f64 doubles[] = {0.1, 1.0 / 3, 5e-324}
.global bf16 brain[] = {0.1, 3.14159, 1e30}
.global e4m3 tiny[] = {0.1, 1.125, 448}
nop

.print one
.print list
.print bytes[1:2]
.print bytes[1]
.print bytes
.print wide
.print singles
.print doubles
.print brain
.print tiny

;      CHECK:one = -10
; CHECK-NEXT:list = [5]
; CHECK-NEXT:bytes[1:2] = [127]
; CHECK-NEXT:bytes[1] = 127
; CHECK-NEXT:bytes = [-128, 127, -1]
; CHECK-NEXT:wide = 18446744073709551615
; CHECK-NEXT:singles = [1, 0.1, 1e+20, -0, inf, -inf, nan, 1000000, 1000000000000000, 1e+16, 0.0001, 1e-05]
; CHECK-NEXT:doubles = [0.1, 0.3333333333333333, 5e-324]
; Near 3, bf16 values are 1/64 apart: 3.14 gives 3.140625, as pi does, and 3.1 does not.
; CHECK-NEXT:brain = [0.1, 3.14, 1e+30]
; CHECK-NEXT:tiny = [0.1, 1.1, 448]
