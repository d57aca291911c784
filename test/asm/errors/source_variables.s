; RUN: exits 1 simt as %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: exits 1 simt as %s -o %t -D TYPES 2>&1 | FileCheck %s --check-prefix=TYPES
.ifdef TYPES
.struct pair, 8
; TYPES: [[@LINE+1]]:{{.*}} error: 'wide' goes past the 8 bytes of 'pair'
    .member f64 wide, 4
; TYPES: [[@LINE+1]]:{{.*}} error: unless it is a pointer, a member can only be of an earlier structure
    .member pair inner, 0
; TYPES: [[@LINE+1]]:{{.*}} error: there are two structures named 'pair'
.struct pair, 4
.endif

.kernel numbered
; CHECK: [[@LINE+1]]:{{.*}} error: unknown type 'float'
    .var float x, r1
; CHECK: [[@LINE+1]]:{{.*}} error: there is no variable 'y' here
    .var y, r1
    .var i32 z, r1
    .endvar z
; CHECK: [[@LINE+1]]:{{.*}} error: there is no variable 'z' here
    .endvar z
; CHECK: [[@LINE+1]]:{{.*}} error: the variable does not fit in this
    .var i32 many[9], r250
; CHECK: [[@LINE+1]]:{{.*}} error: the variable does not fit in this
    .var i32 row[2], 5
; CHECK: [[@LINE+1]]:{{.*}} error: this array needs a size
    .var i32 open[], [sp]
    mov r1, 1

.kernel named
; CHECK: [[@LINE+1]]:{{.*}} error: this function uses named registers, and not numbered ones
    .var i32 a, [r1]
; CHECK: [[@LINE+1]]:{{.*}} error: this goes past the end of %one, which has 1 word
    .var f64 b, %one
; CHECK: [[@LINE+1]]:{{.*}} warning: no instruction of this function uses %won
    .var i32 c, %won
    mov %one, 1
