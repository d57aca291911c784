"""Writes the programs of spills.test, which have too many names to write out, into a folder."""
import os
import sys


def each(number, *lines):
    return [line.replace("#", str(i)) for i in range(number) for line in lines]


TOTAL = ["store [total], %sum", ".global i32 total", ".print total"]
PROGRAMS = {
    "loop": [".kernel crowded", ".registers 16", *each(20, "mov %idle#, #"),
             *each(10, "mov %hot#, #"), "mov %sum, 0", "mov %left, 5",
             "again:", *each(10, "add %sum, %sum, %hot#"), "sub %left, %left, 1",
             "@%left branch again", *each(20, "add %sum, %sum, %idle#"), *TOTAL],
    "mma": [".global f32 sums[20]", ".global f16 ones[8] = 1", ".kernel tiles", "mov %on, 1",
            *each(5, "load.v4 %a#, [ones]", "load.v2 %b#, [ones]",
                  *(f"mov.f32 %c#[{word}], #" for word in range(4))),
            *each(5, "@%on mma.f16 %d#, %a#, %b#, %c#"),
            *each(5, "@%on store.v4.f32 [sums + 16 * #], %d#"),
            ".launch tiles<<<1, 32>>>()", ".print sums"],
    "print": ["mov %later, 99", *each(17, "mov %v#, #"),
              f'print "{"%d " * 18}", {", ".join(each(17, "%v#"))}, %v0',
              'print "and %d\\n", %later'],
    "lanes": [".kernel lanes", ".local i32 buffer[1]", *each(20, "mad %v#, laneIdx, 100, #"),
              *each(9, "mul.wide %w#, %v#, 1 << 30"), "set.eq %second, laneIdx, 1",
              f'@!%second print "<{"%d " * 20}%%>\\n", {", ".join(each(20, "%v#"))}',
              "@!laneIdx branch done", "mov %address, buffer",
              f'@%second print "{"%lx " * 9}%x %x\\n", {", ".join(each(9, "%w#"))}, '
              "buffer, %address",
              "done:", ".launch lanes<<<1, 3>>>()"],
    "crowd": [*each(1000, "mov %v#, #"), "mov %sum, 0",
              *each(1000, "@laneIdx branch skip#", "add %sum, %sum, %v#", "skip#:"), *TOTAL],
    "huge": [".kernel huge", ".local i32 a[10000000]", ".local i32 b[10000000]",
             "load %x, [a]", "store [b], %x"],
}

os.makedirs(sys.argv[1])
for name, lines in PROGRAMS.items():
    with open(os.path.join(sys.argv[1], name + ".s"), "w") as file:
        file.write("\n".join(lines) + "\n")
