"""The kernels that the tests share."""
import pathlib

EXAMPLES = pathlib.Path(__file__).parents[4] / "examples"

SOURCE = """
.kernel bump(i32 n, i32 *x)
    set.ge %out, threadIdx.x, n
    @%out exit
    load   %v, [x + threadIdx.x*4]
    add    %v, %v, 1
    store  [x + threadIdx.x*4], %v
.kernel twice(i32 *from, i32 *to)
    load   %v, [from + threadIdx.x*4]
    mul    %v, %v, 2
    store  [to + threadIdx.x*4], %v
.kernel mark(i32 *a, i32 *b)
    store  [a], 7
    store  [b], 8
.kernel race(i32 *x)
    store  [x], blockIdx.x
.kernel show(i8 a, u64 b, f32 c, f64 d, f16 e)
    cvt.f32.f16 %e, e
    print "%d %llu %g %lg %g\\n", a, b, c, d, %e
.kernel forever()
    print "begun\\n"
again:
    branch again
"""
