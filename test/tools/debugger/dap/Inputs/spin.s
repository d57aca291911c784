.global i32 stop
.kernel spin
again:
    load     r1, [stop]
    @!r1 branch again
    print    "left\n"
