; Something of every kind for an expression to read.
.global i32 grid[2][3] = {1, 2, 3, 4, 5, -6}
.global f32 halves[4] = {0.5, 1.5, 0.1, -2}
.global f64 wide = 1e100
.global i8 small[2] = {-3, 65}
.global f16 half = 0.25
.global u8 text[] = "hi\n"
.global i32 "r1" at 100 = 77
.shared i32 spare[]

.kernel k(i32 n, f32 a, f32 *p, i64 big)
    mov r1, -5
    mov r2, 2.5
    mov.f64 r4, 0.125
    store [spare + 4], 11
here:
    nop
.launch k<<<(2, 3), (4, 10), 12>>>(-9, 0.75, halves, 1 << 40)
