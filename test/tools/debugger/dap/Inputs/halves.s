; Each warp splits at the branch: lanes 0 to 7 double their number, and the rest add 100.
.global i32 y[128]
.shared i32 tile[2][4]

.func twice(i32 %a) -> i32
    add      %b, %a, %a                 ; twice
    ret      %b

.kernel halves(i32 bonus)
    mad      %i, blockIdx.x, blockDim.x, threadIdx.x    ; first
    set.ge   %high, laneIdx, 8          ; second
    @%high branch other                 ; split
    call     %v, twice(%i)              ; call
    branch   done                       ; after
other:
    add      %v, %i, bonus              ; other
done:
    store    [tile + 20], 9             ; rejoin
    store    [y + %i*4], %v             ; store

.launch halves<<<2, 64>>>(100)
.print y[6:10]
