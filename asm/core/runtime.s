; simt/runtime.s: input, an exit code, a heap, and bytes and strings. docs/compilers.md describes them.
;
; The assembler keeps only what a program uses, and a program's own symbol of the same name wins.
; All of it is ordinary assembly. The host fills simt.input before a run, and reads simt.exit_code.

; Input

.global u32 simt.input[1]               ; The number of bytes, and then the bytes.
.global u32 simt.position               ; How many of them have been read.

; The byte that is so far ahead of the next one, or -1 past the end.
.func .Lpeek(u32 %ahead) -> i32
    load    %at, [simt.position]
    add     %at, %at, %ahead
    load    %length, [simt.input]
    set.ge.u32 %ended, %at, %length
    @%ended ret -1
    load.u8 %byte, [simt.input + 4 + %at]
    ret     %byte

.macro skip count
    load    %position, [simt.position]
    add     %position, %position, \count
    store   [simt.position], %position
.endm

; The next byte, from 0 to 255, or -1 at the end of the input.
.func getchar() -> i32
    call    %byte, .Lpeek(0)
    set.ne  %found, %byte, -1
    skip    %found
    ret     %byte

; Passes over white space. Gives 1 if nothing else is left, and otherwise 0.
.func end_of_input() -> i32
next:
    call    %byte, .Lpeek(0)
    set.eq  %space, %byte, ' '
    sub     %control, %byte, '\t'       ; Tab, line feed, vertical tab, form feed or return.
    set.le.u32 %control, %control, 4
    or      %space, %space, %control
    skip    %space
    @%space branch next
    set.eq  %ended, %byte, -1
    ret     %ended

; Passes over a + or a -. Gives 1 for a minus, and otherwise 0.
.func .Lread_sign() -> i32
    call    %byte, .Lpeek(0)
    set.eq  %minus, %byte, '-'
    set.eq  %plus, %byte, '+'
    or      %signed, %minus, %plus
    skip    %signed
    ret     %minus

; Reads a digit and gives its value, or reads nothing and gives -1.
.func .Lread_digit() -> i32
    call    %digit, .Lpeek(0)
    sub     %digit, %digit, '0'
    set.gt.u32 %other, %digit, 9
    @%other ret -1
    skip    1
    ret     %digit

; Reads white space, a sign and decimal digits. Gives 0 if there are no digits.
.func read_int() -> i32
    call    end_of_input()
    call    %minus, .Lread_sign()
    mov     %value, 0
next:
    call    %digit, .Lread_digit()
    set.ge  %found, %digit, 0
    @%found mad %value, %value, 10, %digit
    @%found branch next
    @%minus neg %value, %value
    ret     %value

; Reads white space and a number such as -12.5e3. Gives 0 if there are no digits. The number is
; built in an f64, which has digits to spare.
.func read_float() -> f32
    call    end_of_input()
    call    %minus, .Lread_sign()
    mov.f64 %value, 0.0
    mov     %exponent, 0
    mov     %in_fraction, 0
digits:
    call    %digit, .Lread_digit()
    set.lt  %other, %digit, 0
    @%other branch point
    sub     %exponent, %exponent, %in_fraction
    set.gt.f64 %full, %value, 1e30      ; A further digit only makes the number ten times larger.
    add     %exponent, %exponent, %full
    cvt.f64.i32 %addend, %digit
    @!%full mad.f64 %value, %value, 10.0, %addend
    branch  digits
point:
    call    %byte, .Lpeek(0)
    set.eq  %point, %byte, '.'
    @%in_fraction mov %point, 0
    skip    %point
    or      %in_fraction, %in_fraction, %point
    @%point branch digits

    or      %byte, %byte, 'e' - 'E'
    set.eq  %marked, %byte, 'e'
    @!%marked branch scale
    call    %byte, .Lpeek(1)            ; An e belongs to the number only if a digit follows it,
    sub     %byte, %byte, '+'           ; perhaps after a + or a -, which are two apart.
    and     %byte, %byte, ~2
    select  %ahead, %byte, 1, 2
    call    %digit, .Lpeek(%ahead)
    sub     %digit, %digit, '0'
    set.gt.u32 %other, %digit, 9
    @%other branch scale
    skip    1
    call    %written, read_int()
    add     %exponent, %exponent, %written
scale:
    abs     %left, %exponent
    min.u32 %left, %left, 100           ; That is beyond every f32.
    mov.f64 %power, 1.0
power:
    @!%left branch done
    mul.f64 %power, %power, 10.0
    sub     %left, %left, 1
    branch  power
done:
    set.lt  %small, %exponent, 0
    @%small div.f64 %value, %value, %power
    @!%small mul.f64 %value, %value, %power
    cvt.f32.f64 %result, %value
    @%minus neg.f32 %result, %result
    ret     %result

; Reads the rest of a line into a buffer of so many bytes, and ends it with a zero in place of the
; line's end. What does not fit is left to be read. Gives the length, or -1 at the end of the input.
.func read_line(u8 *%buffer, u32 %size) -> i32
    @!%size trap "read_line needs a buffer of at least one byte"
    call    %first, .Lpeek(0)
    mov     %length, 0
next:
    store.u8 [%buffer + %length], 0
    call    %byte, .Lpeek(0)
    set.eq  %ended, %byte, -1
    @%ended branch done
    set.eq  %return, %byte, '\r'
    call    %after, .Lpeek(%return)
    set.eq  %ended, %after, '\n'
    @%ended branch line_end
    add     %longer, %length, 1
    set.eq  %full, %longer, %size
    @%full  ret %length
    store.u8 [%buffer + %length], %byte
    mov     %length, %longer
    skip    1
    branch  next
line_end:
    add     %bytes, %return, 1
    skip    %bytes
done:
    set.eq  %nothing, %first, -1
    select  %length, %nothing, -1, %length
    ret     %length

; The exit code

.global u64 simt.exit_code              ; The code, under a word that is 1 once there is one.

; Ends the thread. If several threads give a code, the largest as a u32 counts, in whatever order.
.func exit(i32 %code)
    cvt.u64.u32 %word, %code
    or.u64  %word, %word, 1 << 32
    atom.max.u64 %word, [simt.exit_code], %word
    exit

; The heap
;
; It is made of cells of 16 bytes, and a bitmap says which are in use. A block is a run of cells, of
; which the first is a header. Free neighbours need no merging, since they are only clear bits.
;
; Thousands of threads may allocate at once, so there is no lock to queue for. Each takes a ticket
; for the next run of cells, going round the heap, and claims the run by setting its bits. If one was
; set already, it clears its own again and takes another ticket.

.ifndef SIMT_HEAP_BYTES
.equ SIMT_HEAP_BYTES, 8 << 20           ; CUDA's default.
.endif
.equ .LCELLS, SIMT_HEAP_BYTES / 16

.global u32 simt.heap[.LCELLS * 4]
.global u32 simt.heap_map[(.LCELLS + 31) / 32]
.global u32 simt.heap_ticket            ; Modulo .LCELLS, it is the cell to try next.
.global u64 simt.heap_used              ; Cells that are in use or being looked for.

; Sets %word and %mask to the cells from %at up to %end, as far as they are in one word of the bitmap.
.macro locate_cells
    shr.u32 %word, %at, 5
    sub     %left, %end, %at
    shl     %mask, -1, %left
    not     %mask, %mask
    and     %bit, %at, 31
    shl     %mask, %mask, %bit
.endm

.macro next_word
    mad     %at, %word, 32, 32
    set.lt.u32 %more, %at, %end
.endm

; Marks the cells from %at up to %end as free.
.func .Lrelease(u32 %at, u32 %end)
next:
    locate_cells
    not     %mask, %mask
    atom.and %seen, [simt.heap_map + %word*4], %mask
    next_word
    @%more  branch next
    ret

; Marks the cells from %first up to %end as used, and gives 0. If that cannot be done, it changes
; nothing and gives the next cell at which so many might be free.
.func .Lclaim(u32 %first, u32 %end) -> u32
    set.gt.u32 %outside, %end, .LCELLS
    @%outside ret .LCELLS
    mov     %at, %first
next:
    locate_cells
    atom.or %seen, [simt.heap_map + %word*4], %mask
    and     %taken, %seen, %mask
    @%taken branch undo
    next_word
    @%more  branch next
    ret     0
undo:
    xor     %mine, %mask, %taken
    not     %mine, %mine
    atom.and %mine, [simt.heap_map + %word*4], %mine
    set.lt.u32 %earlier, %first, %at
    @%earlier call .Lrelease(%first, %at)
    clz     %bit, %taken                ; Go past the last cell that was in the way,
    sub     %bit, 32, %bit
    shr.u32 %run, %seen, %bit           ; and past the used ones that follow it.
    not     %run, %run
    brev    %run, %run
    clz     %run, %run
    add     %bit, %bit, %run
    mad     %at, %word, 32, %bit
    ret     %at

; Gives the address of so many bytes, which is a multiple of 16, or 0 if there is no room.
.func malloc(u32 %bytes) -> u8 *
    min.u32 %bytes, %bytes, SIMT_HEAP_BYTES
    add     %cells, %bytes, 16 + 15
    shr.u32 %cells, %cells, 4
    cvt.u64.u32 %wanted, %cells
    neg.i64 %returned, %wanted
reserve:                                ; Those who cannot fit must not get in the others' way.
    atom.add.u64 %used, [simt.heap_used], %wanted
    add.u64 %used, %used, %wanted
    set.le.u64 %fits, %used, .LCELLS
    @%fits  branch search
    atom.add.u64 %used, [simt.heap_used], %returned
    atom.add.u64 %used, [simt.heap_used], 0     ; The count may have held others' failed requests.
    add.u64 %used, %used, %wanted
    set.le.u64 %fits, %used, .LCELLS
    @%fits  branch reserve
    ret     0
search:
    mov     %searched, 0
try:
    atom.add %ticket, [simt.heap_ticket], %cells
    rem.u32 %first, %ticket, .LCELLS
    add     %end, %first, %cells
    call    %next, .Lclaim(%first, %end)
    @!%next branch found
    sub     %step, %next, %first        ; The next ticket starts there, unless another has been taken.
    add     %ours, %ticket, %cells
    add     %ticket, %ticket, %step
    atom.cas %ticket, [simt.heap_ticket], %ours, %ticket
    add     %searched, %searched, %step
    set.lt.u32 %more, %searched, .LCELLS
    @%more  branch try
    atom.add.u64 %used, [simt.heap_used], %returned
    ret     0
found:                                  ; The header is atomic, since any thread may free the block.
    mad     %header, %first, 16, simt.heap
    atom.exch %ticket, [%header], %ticket
    atom.exch %cells, [%header + 4], %cells
    atom.exch %bytes, [%header + 8], %bytes     ; The checker reads the size, and knows a header
    not     %seal, %header                      ; by its last word.
    atom.exch %seal, [%header + 12], %seal
    add     %block, %header, 16
    ret     %block

; Gives a block back. An address of 0 is ignored.
.func free(u8 *%block)
    @!%block ret
    sub     %offset, %block, simt.heap + 16
    set.ge.u32 %wrong, %offset, .LCELLS * 16
    and     %odd, %offset, 15
    or      %wrong, %wrong, %odd
    @%wrong trap "free was given an address that malloc did not give"
    atom.or %ticket, [%block - 16], 0
    atom.exch %cells, [%block - 12], 0
    atom.exch %seal, [%block - 4], 0
    shr.u32 %first, %offset, 4
    rem.u32 %ticketed, %ticket, .LCELLS
    set.eq  %valid, %ticketed, %first
    select  %valid, %cells, %valid, 0
    @!%valid trap "free was given a block that is not in use, or whose header was overwritten"
    fence                               ; The next owner must not see this thread's stores arrive.
    add     %end, %first, %cells
    call    .Lrelease(%first, %end)
    add     %ours, %ticket, %cells      ; If this was the newest block, the next takes its place.
    atom.cas %ticket, [simt.heap_ticket], %ours, %ticket
    neg     %cells, %cells
    cvt.i64.i32 %returned, %cells
    atom.add.u64 %returned, [simt.heap_used], %returned
    ret

; Bytes and strings

; Copies bytes to a place that does not overlap them. Gives %to.
.func memcpy(u8 *%to, u8 *%from, u32 %count) -> u8 *
    mov     %i, 0
    @!%count ret %to
next:
    load.u8 %byte, [%from + %i]
    store.u8 [%to + %i], %byte
    add     %i, %i, 1
    set.lt.u32 %more, %i, %count
    @%more  branch next
    ret     %to

; Sets bytes to the low byte of a value. Gives %to.
.func memset(u8 *%to, i32 %value, u32 %count) -> u8 *
    @!%count ret %to
next:
    sub     %count, %count, 1
    store.u8 [%to + %count], %value
    @%count branch next
    ret     %to

; How many bytes come before the first zero.
.func strlen(u8 *%text) -> u32
    mov     %length, -1
next:
    add     %length, %length, 1
    load.u8 %byte, [%text + %length]
    @%byte  branch next
    ret     %length

; Below 0, 0 or above 0, as %a sorts before %b, with it or after it.
.func strcmp(u8 *%a, u8 *%b) -> i32
    mov     %i, 0
next:
    load.u8 %x, [%a + %i]
    load.u8 %y, [%b + %i]
    sub     %order, %x, %y
    add     %i, %i, 1
    select  %more, %order, 0, %x
    @%more  branch next
    ret     %order
