# Shuffles, votes, match, redux and atomics.
#
# RUN: %python %s %t
"""Atomics, and the instructions in which lanes work together, against NVIDIA's description.

usage: warps.py FOLDER

A case is some PTX, and a function that gives what each lane's %d should be. The PTX starts with a
random number in %a, one below 8 in %b, %p set if %b is odd, and the address of a word in %cell.
"""
import functools
import itertools
import operator
import os
import random
import sys

import reals
from arrays import expect_equal, run_and_save

rng = random.Random(4)
LANES = range(32)
ALL = 2 ** 32 - 1
A, B = [rng.getrandbits(32) for _ in LANES], [rng.randrange(8) for _ in LANES]
ODD = sum((b & 1) << lane for lane, b in enumerate(B))
START = 0x3c003e00  # What the word holds at first: the halves 1.5 and 1.0.


def signed(value):
    return value - (value >> 31 << 32)


def members(mask):
    return [lane for lane in LANES if mask >> lane & 1]


def shuffled(mode, lane, b, c):
    group = c >> 8 & 31
    last = lane & group | c & 31 & ~group
    source = {"up": lane - b, "down": lane + b, "bfly": lane ^ b,
              "idx": lane & group | b & ~group}[mode]
    in_range = source >= last if mode == "up" else source <= last
    return A[source if in_range else lane] + in_range


def shuffles():
    for mode, control in itertools.product(["up", "down", "bfly", "idx"],
                                           [31, 0, 0x1c1f, 0x1800, 13]):
        ending = "; selp.u32 %t, 1, 0, %q; add.u32 %d, %d, %t;"
        yield (f"shfl.sync.{mode}.b32 %d|%q, %a, 35, {control}, -1" + ending,
               lambda lane, mode=mode, control=control: shuffled(mode, lane, 3, control))
        yield (f"shfl.sync.{mode}.b32 %d|%q, %a, %b, {control}, -1" + ending,
               lambda lane, mode=mode, control=control: shuffled(mode, lane, B[lane], control))


def ballot(mask, test):
    return sum(bool(test(lane)) << lane for lane in members(mask))


def collectives():
    """Each is (PTX, function of a lane and the mask of its group)."""
    for name, test in [("any", any), ("all", all), ("uni", lambda votes: len(set(votes)) == 1)]:
        for negation in ["", "!"]:
            yield (f"vote.sync.{name}.pred %q, {negation}%p, %mask; selp.u32 %d, 1, 0, %q;",
                   lambda lane, mask, test=test, flip=len(negation): test(
                       [B[other] & 1 ^ flip for other in members(mask)]))
    yield "vote.sync.ballot.b32 %d, %p, %mask;", lambda lane, mask: mask & ODD
    yield "elect.sync %d|%q, %mask; @%q add.u32 %d, %d, 100;", lambda lane, mask: (
        members(mask)[0] + 100 * (lane == members(mask)[0]))
    yield "match.any.sync.b32 %d, %b, %mask;", lambda lane, mask: (
        ballot(mask, lambda other: B[other] == B[lane]))
    yield "mov.b64 %wide, {7, %b}; match.any.sync.b64 %d, %wide, %mask;", lambda lane, mask: (
        ballot(mask, lambda other: B[other] == B[lane]))
    yield ("and.b32 %t, %b, 1; match.all.sync.b32 %d|%q, %t, %mask; @!%q add.u32 %d, %d, 5;",
           lambda lane, mask: mask if mask & ODD in (0, mask) else 5)
    for form, join in [("add.s32", operator.add), ("min.u32", min), ("max.u32", max),
                       ("min.s32", lambda a, b: min(a, b, key=signed)),
                       ("max.s32", lambda a, b: max(a, b, key=signed)), ("and.b32", operator.and_),
                       ("or.b32", operator.or_), ("xor.b32", operator.xor)]:
        yield f"redux.sync.{form} %d, %a, %mask;", lambda lane, mask, join=join: (
            functools.reduce(join, [A[other] for other in members(mask)]))


def groups():
    """The collectives on the whole warp, and on two groups that have gaps."""
    for text, meaning in collectives():
        yield "mov.u32 %mask, -1;" + text, lambda lane, f=meaning: f(lane, ALL)
        yield (f"selp.u32 %mask, {ODD}, {ALL - ODD}, %p;" + text,
               lambda lane, f=meaning: f(lane, ODD if B[lane] & 1 else ALL - ODD))
    yield "mov.u32 %d, 0; @%p activemask.b32 %d;", lambda lane: ODD * (B[lane] & 1)
    for name, mask in [("eq", lambda bit: bit), ("lt", lambda bit: bit - 1), ("ge", operator.neg),
                       ("le", lambda bit: 2 * bit - 1), ("gt", lambda bit: -2 * bit)]:
        yield f"mov.u32 %d, %lanemask_{name};", lambda lane, mask=mask: mask(1 << lane)
    # Lanes reach the shuffle by two paths, which rejoin only after it.
    yield ("""mov.u32 %d, 0; setp.eq.u32 %q, %b, 9;
              @%p bra second; @%q bra end; bra meet;
              second: @%q bra end; add.u32 %a, %a, 1;
              meet: shfl.sync.bfly.b32 %d, %a, 1, 31, -1;
              end:""", lambda lane: A[lane ^ 1] + (B[lane ^ 1] & 1))
    halves = [[A[4 * row + i // 2] >> i % 2 * 16 & 0xffff for i in range(8)] for row in range(8)]
    yield "movmatrix.sync.aligned.m8n8.trans.b16 %d, %a;", lambda lane: (
        halves[lane % 4 * 2][lane // 4] | halves[lane % 4 * 2 + 1][lane // 4] << 16)
    yield "bar.red.popc.u32 %d, 0, !%p;", lambda lane: 32 - len(members(ODD))


def on_halves(kind, old, step):
    return sum(reals.encode(kind, reals.decode(kind, old >> shift & 0xffff) + step) << shift
               for shift in [0, 16])


def atomics():
    """Lanes take their turns in order, and each gets what the lanes before it left."""
    for text, change in [
            ("atom.global.add.u32 %d, [%cell], %a;", lambda old, lane: old + A[lane] & ALL),
            ("atom.min.s32 %d, [%cell], %a;", lambda old, lane: min(old, A[lane], key=signed)),
            ("atom.max.relaxed.gpu.u32 %d, [%cell], %a;", lambda old, lane: max(old, A[lane])),
            ("atom.and.acq_rel.cta.b32 %d, [%cell], %a;", lambda old, lane: old & A[lane]),
            ("atom.or.b32 %d, [%cell], %b;", lambda old, lane: old | B[lane]),
            ("atom.xor.b32 %d, [%cell], %a;", lambda old, lane: old ^ A[lane]),
            ("atom.exch.b32 %d, [%cell], %a;", lambda old, lane: A[lane]),
            (f"add.u32 %t, %b, {START - 3}; atom.cas.b32 %d, [%cell], %t, %a;",
             lambda old, lane: A[lane] if old == START - 3 + B[lane] else old),
            ("atom.inc.u32 %d, [%cell], 5;", lambda old, lane: 0 if old >= 5 else old + 1),
            ("atom.inc.u32 %d, [%cell], -1;", lambda old, lane: old + 1),
            ("atom.dec.u32 %d, [%cell], 5;", lambda old, lane: old - 1 if 0 < old <= 5 else 5),
            ("atom.dec.u32 %d, [%cell], -1;", lambda old, lane: old - 1),
            ("atom.add.f32 %d, [%cell], 0.1;", lambda old, lane: reals.encode(
                "f32", reals.decode("f32", old) + reals.decode("f32", 0x3dcccccd))),
            ("mov.b32 %t, 0x38003800; atom.add.noftz.f16x2 %d, [%cell], %t;",
             lambda old, lane: on_halves("f16", old, 0.5)),
            ("mov.b32 %t, 0x3f803f80; atom.add.noftz.bf16x2 %d, [%cell], %t;",
             lambda old, lane: on_halves("bf16", old, 1))]:
        seen = list(itertools.accumulate(LANES, change, initial=START))
        yield text, seen.__getitem__
    finish = " bar.sync 0; ld.relaxed.gpu.u32 %d, [%cell];"
    yield "red.release.gpu.global.add.u32 [%cell], %b; membar.gl;" + finish, lambda _: (
        START + sum(B))
    yield "mov.b16 %half, 0x3c00; red.add.noftz.f16 [%cell+2], %half;" + finish, lambda _: (
        reals.encode("f16", 33) << 16 | START & 0xffff)
    yield "atom.cas.b16 %half, [%cell+2], 0x3c00, 7; fence.sc.cta;" + finish, lambda _: 0x73e00
    yield "st.release.gpu.u32 [%cell], 12;" + finish, lambda _: 12
    yield ("mov.b64 %wide, {-1, 0}; red.add.u64 [%cell], %wide; bar.sync 0;"
           "ld.volatile.u32 %d, [%cell+4];"), lambda _: START + 32 * ALL >> 32


def main(folder):
    cases = [*shuffles(), *groups(), *atomics()]
    lines = [".version 8.0", ".target sm_90", ".address_size 64",
             """.entry all(.param .u64 a, .param .u64 b, .param .u64 cells, .param .u64 out) {
             .reg .b64 %as, %bs, %cell, %out, %wide; .reg .b32 %lane;
             ld.param.u64 %as, [a]; ld.param.u64 %bs, [b];
             ld.param.u64 %cell, [cells]; ld.param.u64 %out, [out];
             mov.u32 %lane, %laneid; mad.wide.u32 %as, %lane, 4, %as;
             mad.wide.u32 %bs, %lane, 4, %bs; mad.wide.u32 %out, %lane, 4, %out;"""]
    for i, (text, _) in enumerate(cases):
        lines.append(f"""{{ .reg .b32 %a, %b, %d, %t, %mask; .reg .b16 %half; .reg .pred %p, %q;
            ld.u32 %a, [%as]; ld.u32 %b, [%bs]; and.b32 %t, %b, 1; setp.ne.u32 %p, %t, 0;
            {text}
            st.u32 [%out + {128 * i}], %d; add.u64 %cell, %cell, 8; }}""")
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "warps.ptx"), "w") as file:
        file.write("\n".join(lines) + "}\n")
    arrays = [f"u32 {name}[] = {{{str(values)[1:-1]}}}" for name, values in [("a", A), ("b", B)]]
    arrays += [f"u64 cells[{len(cases)}] = {START}", f"u32 out[{32 * len(cases)}]"]
    out, = run_and_save([file.name, "--launch", "all<<<1, 32>>>(a, b, cells, out)"]
                        + [f"--global={array}" for array in arrays], ["out"])
    for i, (text, meaning) in enumerate(cases):
        expect_equal(text, out[32 * i:32 * i + 32], [meaning(lane) & ALL for lane in LANES])


if __name__ == "__main__":
    main(*sys.argv[1:])
