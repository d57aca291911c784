// What gcc and clang offer beyond standard C.
#ifndef SUPPORT_COMPILER_H
#define SUPPORT_COMPILER_H

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))

// A `for` with a small, fixed count, which is to be compiled without the loop.
#define UNROLLED_FOR _Pragma("GCC unroll 32") for

#endif
