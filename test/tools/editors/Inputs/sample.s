.global f32 add[8] at 0x100 = iota ; load r1
.KERNEL k(i32 n)
top: @!%p set.u32.lt %q, threadIdx.x, 1.5e-3 // note
    LOAD.v2.f32 r4, [add + r254*4] # add
    print "a;b\"%d", 'c', r255 /* mov
    mul */
    @r1 branch top
    addition r1, sp
    set r1, -inf
exit:
