"""Writes seeded commands, most of them wrong, and then three that must still work."""
import random
import sys

VERBS = ("p p p p p/x lanes x x/3 x/2s x/2i b watch origin focus set set list disas info si rsi "
         "s rs n rn c rc goto tick delete cond help finish bt run").split()
PIECES = ("r1 r4.f64 sp $pc % %x grid halves p n spare text here k 0 1 -1 2.5 99 4294967296 0x "
          "( ) [ ] [ ] : @ ? , * & + - / << == = && ! ~ (f32) (u8*) ' \" if var block warp lane "
          "threadIdx.x access warps registers paths \x1b \xff \0").split(" ")

rng = random.Random(7)
lines = [rng.choice(VERBS) + " "
         + rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randrange(5)))
         for _ in range(6000)]
lines += ["p " + "(" * 999, "p " + "-" * 999 + "1", "p " + "1+" * 499 + "1", "p " + "(" * 100000]
lines += ["delete", "start", "stepi", "print r1"]
sys.stdout.buffer.write("\n".join(lines).encode("latin-1"))
