; A float that is used as an integer, or an integer as a float, gets a warning. Bit tricks get none.
; RUN: simt as %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning:

.global f32 floats[4]
.global i32 integers[4]
.global u32 raw[4]

.kernel float_as_integer(f32 x, f64 wide)
; CHECK: :[[@LINE+2]]:12: warning: this holds a float, and a plain set.lt works on integers
; CHECK: hint: write set.lt.f32, or set.lt.i32 if you mean its bits
set.lt %c, x, 0
; CHECK: :[[@LINE+1]]:{{.*}} plain set.eq
set.eq %c, x, x
; CHECK: :[[@LINE+1]]:{{.*}} plain neg
neg %a, x
; CHECK: :[[@LINE+1]]:{{.*}} plain abs
abs %a, x
; CHECK: :[[@LINE+1]]:{{.*}} plain min
min %a, 0, x
; CHECK: :[[@LINE+2]]:{{.*}} plain rem
; CHECK: hint: there is no rem.f32
rem %a, x, 2
; CHECK: :[[@LINE+1]]:{{.*}} this is the address of a float, and a plain atom.add
atom.add %a, [floats], 1
; CHECK: :[[@LINE+2]]:{{.*}} this holds a float, and an address takes an integer
; CHECK: hint: convert it with cvt.i32.f32, or copy its bits with mov.i32
load %a, [integers + x*4]
; CHECK: :[[@LINE+1]]:{{.*}} this holds a float, and this operand takes an integer
shl %a, 1, x
; CHECK: :[[@LINE+2]]:{{.*}} this holds a float, and this instruction takes an integer
; CHECK: hint: cvt gives the result's type first
cvt.f32.i32 %a, x
; CHECK: :[[@LINE+1]]:{{.*}} this holds a float, and the variable takes an integer
store [integers], x
; CHECK: :[[@LINE+4]]:{{.*}} this holds a float, and %5d prints an integer
; CHECK: hint: write %g, or %x to see its bits
; CHECK: :[[@LINE+2]]:{{.*}} this holds a float, and %lu prints an integer
; CHECK: hint: write %lg
print "%g %5d %lu", x, x, wide
; CHECK: :[[@LINE+1]]:{{.*}} this holds a float, and this parameter takes an integer
call %a, half(x)
mov %sum, 0
again:
add.f32 %sum, %sum, x
@%c branch again
after:
select %chosen, %c, %sum, 0
shuffle.xor %other, %chosen, 1
; CHECK: :[[@LINE+1]]:{{.*}} plain max
max %a, %other, 0

.func half(i32 %n) -> f32
; CHECK: :[[@LINE+2]]:13: warning: this holds an integer, and this instruction takes a float
; CHECK: hint: convert it with cvt.f32.i32, or copy its bits with mov.f32
mul.f32 %a, %n, 0.5
mad %i, blockIdx.x, blockDim.x, threadIdx.x
; CHECK: :[[@LINE+1]]:{{.*}} this holds an integer
sqrt.f32 %a, %i
; CHECK: :[[@LINE+1]]:{{.*}} this holds an integer
set.gt.f32 %c, %a, laneIdx
; CHECK: :[[@LINE+1]]:{{.*}} this holds an integer
cvt.i32.f32 %j, %i
mov %two, 2
; CHECK: :[[@LINE+1]]:{{.*}} this holds an integer
atom.add.f32 %a, [floats], %two
load %k, [integers]
; CHECK: :[[@LINE+1]]:{{.*}} this holds an integer, and %f prints a float
print "%f", %k
; CHECK: :[[@LINE+1]]:{{.*}} this holds an integer, and the variable takes a float
store [floats], 1
; CHECK: :[[@LINE+1]]:{{.*}} this holds an integer, and the result takes a float
ret %i

.kernel tricks(f32 x, i32 n)
and %magnitude, x, 0x7fffffff
xor %negated, x, 0x80000000
add.f32 %a, %magnitude, %negated
shr.u32 %guess, x, 1
sub %guess, 0x5f3759df, %guess
mul.f32 %a, %guess, %guess
add %exponent, n, 127
shl %power, %exponent, 23
mul.f32 %a, %power, x
shr.u32 %fraction, n, 9
or %fraction, %fraction, 0x3f800000
sub.f32 %a, %fraction, 1.0
add.i32 %next, x, 1
mov %one, 0x3f800000
mov %zero, 0
mad.f32 %a, %next, %one, %zero
mov.i32 %bits, x
cvt.f32.i32 %logarithm, %bits
mov.f32 %same, n
load.f32 %kept, [integers]
add.f32 %a, %same, %kept
store.f32 [integers], x
store.i32 [floats], n
store [floats], 0
store [raw], x
load %back, [raw]
neg.f32 %a, %back
atom.max.i32 %a, [floats], x
atom.add %old, [floats], 0
add.f32 %new, %old, 1.0
atom.cas %found, [floats], %old, %new
set.ne %missed, %found, %old
select %a, x, 1, 2
print "%08x %d %g", x, %bits, %zero
