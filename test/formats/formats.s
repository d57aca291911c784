; The print instruction's formats. The script tries seeded numbers; here is what it leaves out.
; RUN: %python %S/Inputs/formats.py
; RUN: simt run %s | FileCheck %s --match-full-lines --strict-whitespace

.global u8 word[] = "hello"

print "[%s] [%7s] [%-7s] [%.2s] [%c] [%3c] [%-3c] 100%%\n", word, word, word, word, 'a', 'b', 'c'
;      CHECK:[hello] [  hello] [hello  ] [he] [a] [  b] [c  ] 100%

print "[%#x] [%#x] [%#08x] [%+u] [%.0d] [%08.3d] [%i]\n", 255, 0, 255, 1, 0, -5, -1
; CHECK-NEXT:[0xff] [0] [0x0000ff] [1] [] [    -005] [-1]

neg.f32 r1, nan
print "[%f] [%e] [%05g] [%+f] [%-6lf] [%06f]\n", nan, r1, r1, inf, -inf, -inf
; CHECK-NEXT:[nan] [nan] [  nan] [+inf] [-inf  ] [  -inf]
; C's # gives an octal number one leading zero, and capitals reach the 0x and the infinities.
print "%#o %#o %#.3o %#X %F %G\n", 8, 0, 8, 255, inf, nan
; CHECK-NEXT:010 0 010 0XFF INF NAN
