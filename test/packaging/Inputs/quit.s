; Thread 40 ends its whole warp, so the 64 threads of the other two take 128 from 1000.
.global i32 total[1] = 1000
.kernel k()
    set.eq %last, threadIdx.x, 40
    @%last quit
    atom.sub %old, [total], 2
.launch k<<<1, 96>>>()
.print total
