; A condition on a label that two kernels have need only make sense in one of them.
; RUN: simt debug %s --quiet --batch -ex 'break loop if %%z == 1' -ex 'break loop if %%k == 2' \
; RUN:   -ex run -ex 'print %%k' -ex 'origin y' -ex continue -ex 'origin y' 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not='Breakpoint 1.'
; CHECK: error: there is no '%z'
; CHECK: warning: the condition means nothing at 1 of the 2 places
; CHECK: Breakpoint 1.
; CHECK: %k = 2
; CHECK: error: no instruction has written y
; CHECK-NEXT: hint: 'origin' looks back from here
; CHECK: The run has finished.
; CHECK: the last to write y
.global i32 y
.kernel first
    mov %k, 0
loop:
    add %k, %k, 1
    set.lt %more, %k, 5
    @%more branch loop
.kernel second
    mov %i, 2
loop:
    store [y], %i
.launch first<<<1, 1>>>()
.launch second<<<1, 1>>>()
