.func forgets
    add r0, r0, 1
.kernel k
    call forgets
.launch k<<<1, 5>>>()
