; When one SM faults while others run ahead, the device goes back to the start of that launch and
; comes again in order. So whatever the launch had changed must be put back: memory that earlier
; launches wrote (x, bytes, count), memory that still had its initial value (fresh), and L2.
; With --trace the SMs never run ahead, so that run is the reference.

; RUN: same() { not simt run %s "$@" --json %t.a > %t.out 2>&1; \
; RUN:     not simt run %s "$@" --json %t.b --trace > /dev/null 2>&1; diff %t.a %t.b && FileCheck %s < %t.out; }
; RUN: same
; RUN: same --machine h100 --set sms=3
; RUN: same --set l2.bytes=4096
; RUN: same --check
; RUN: same --fast --jobs 2
; RUN: same -D EARLIER=0

; The profile has each launch once.
; RUN: not simt profile %s --json %t.json > /dev/null 2>&1
; RUN: python3 -c 'import json, sys; launches = json.load(open(sys.argv[1]))["launches"]; \
; RUN:     assert len(launches) == 3; assert all(each["warp_instructions"] == \
; RUN:     sum(line["warp_instructions"] for line in each["lines"]) for each in launches)' %t.json

; A thread that finds a wrong value traps with another message.
; CHECK-NOT: stale
; CHECK: trap: the end
; CHECK: block 60, warp 0, lane 0

.equ EARLIER, 2
.global u32 x[8192]
.global u8 bytes[8192]
.global u32 count[64]
.global u32 fresh[8192] = iota

.kernel step(u32 wanted, u32 is_last)
    mad      %i, blockIdx.x, blockDim.x, threadIdx.x
    load     %v, [x + %i*4]
    load.u8  %b, [bytes + %i]
    set.ne   %bad, %v, wanted
    @%bad trap "stale word"
    set.ne   %bad, %b, wanted
    @%bad trap "stale byte"
    add      %v, %v, 1
    store    [x + %i*4], %v
    store.u8 [bytes + %i], %v
    atom.add %before, [count + blockIdx.x*4], 1
    shr      %before, %before, 7
    set.ne   %bad, %before, wanted
    @%bad trap "stale count"
    mov      %last, is_last
    @!%last exit
    load     %f, [fresh + %i*4]
    set.ne   %bad, %f, %i
    @%bad trap "stale initial value"
    store    [fresh + %i*4], -1
    set.eq   %end, %i, 60 * 128
    @%end trap "the end"

.rept EARLIER, n
.launch step<<<64, 128>>>(\n, 0)
.endr
.launch step<<<64, 128>>>(EARLIER, 1)
