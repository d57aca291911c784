; What the reader says of a bad binary. Each PATCH sets words of one section, by the layouts in
; docs/binary-format.md.
;
; RUN: simt as --strip %s -o %t && simt run %t
; RUN: %python %S/Inputs/refusals.py %s %t | FileCheck %s --implicit-check-not='status 0'
; RUN: head -c 100 %t > %t.short && exits 1 simt run %t.short 2>&1 | FileCheck %s --check-prefix=SHORT
; SHORT: short: error: this binary is damaged: it is cut short

.global i32 x[2] at 256
.global i32 y at 512
.kernel k(i32 n)
    mov.u64 r2, 1   ; words 0 to 3 of .text
    branch end      ; 4 to 7
    print "%d", n   ; 8 to 11
end:
.func f
    mov r0, r0      ; 16 to 19
.launch k<<<1, 32>>>(1)
.print x

; PATCH header 9=3
; CHECK: status 1: {{.*}}bad: error: this binary has format 3, which is newer than format 2
; PATCH header 4=0x3e0002
; CHECK: status 1: {{.*}} this is not a simt binary
; PATCH header 12=0xffff0009
; CHECK: status 1: {{.*}} damaged: its table of sections cannot be read

; PATCH .text 0=0x3ff
; CHECK: instruction 0 has the unknown opcode 1023; was it made by a simt with more instructions?
; PATCH .text 0=0x80000c01
; CHECK: instruction 0 cannot be decoded
; PATCH .text 0=0x1801
; CHECK: function 'k': instruction 0 (mov): it does not take that type
; PATCH .text 1=0x200103
; CHECK: a wide operand is not aligned
; PATCH .text 1=0x2001fe
; CHECK: no such register
; PATCH .text 1=0x200200
; CHECK: the destination is not a register
; PATCH .text 1=0x102
; CHECK: an operand is missing or of the wrong kind
; PATCH .text 2=0x100
; CHECK: it has an operand too many
; PATCH .text 1=0x300102 3=2
; CHECK: no such symbol
; PATCH .text 7=4
; CHECK: instruction 1 (branch): a label is outside its function
; PATCH .text 17=0x30000100
; CHECK: function 'f': instruction 0 (mov): no such argument
; PATCH .text 17=0x21200100
; CHECK: no such read-only register

; The print's entry: a count, an operand of four words, a length and the text.
; PATCH .simt.operands 2=1
; CHECK: instruction 2 (print): no such argument
; PATCH .simt.operands 6=0x6161
; CHECK: its format leaves arguments unused
; PATCH .simt.operands 5=4 6=0x64256425
; CHECK: its format asks for more arguments than it has
; PATCH .simt.operands 5=3 6=0x646c25
; CHECK: an operand has the wrong width

; PATCH .simt.settings 0=0x4000001
; CHECK: its stack is too large

; After a count, a length and a name of two words: is_kernel, first, end.
; PATCH .simt.functions 0=1000
; CHECK: section .simt.functions cannot be read
; PATCH .simt.functions 5=1
; CHECK: its functions do not lie one after another

; After the same: space, type, address, bytes.
; PATCH .simt.variables 5=99
; CHECK: variable 'x': no such type
; PATCH .simt.variables 6=508
; CHECK: its globals overlap
; PATCH .simt.variables 7=12
; CHECK: variable 'x': its size does not match its dimensions

; After a count and a length: kind, kernel, grid, block. The print's `to` is word 24.
; PATCH .simt.steps 3=1
; CHECK: step 1: no such kernel
; PATCH .simt.steps 4=0x80000000 5=0x80000000 6=4
; CHECK: step 1: its grid or its block is empty or too large
; PATCH .simt.steps 7=1025
; CHECK: step 1: its grid or its block is empty or too large
; PATCH .simt.steps 24=3
; CHECK: step 2: it prints elements that its global does not have
