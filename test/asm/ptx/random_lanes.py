# RUN: %python %s %t 1 6 clang -O2
# RUN: %python %s %t 7 3 clang -O0 -g
"""Random CUDA kernels whose lanes shuffle, vote and spin while they are apart, against an evaluator
that runs one thread at a time by the rules of the PTX manual.

usage: random_lanes.py FOLDER FIRST_SEED COUNT (clang | nvcc) [OPTION...]

A kernel starts as a list of events that some lanes take part in. The list is then spread over the
arms of branches, over loops and over functions, so each lane still has its events in the same
order, and the result does not depend on how the threads are scheduled.
"""
import os
import random
import subprocess
import sys

from arrays import expect_equal, run_and_save

WARPS, ALL, SLOTS, TRIPS = 2, 0xffffffff, 256, 3
PRELUDE = r"""
typedef unsigned u32;
#ifdef __NVCC__
#define TID threadIdx.x
#define shfl_bfly __shfl_xor_sync
#define shfl_idx __shfl_sync
#define shfl_up __shfl_up_sync
#define shfl_down __shfl_down_sync
#define vote_any __any_sync
#define vote_all __all_sync
#define vote_uni __uni_sync
#define vote_ballot __ballot_sync
#define match __match_any_sync
#define redux __reduce_add_sync
#else
#define TID __nvvm_read_ptx_sreg_tid_x()
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __noinline__ __attribute__((noinline))
#define PTX(text, ...) u32 d; asm volatile(text : "=r"(d) : __VA_ARGS__ : "memory"); return d;
#define SHFL(mode, last) __device__ u32 shfl_##mode(u32 m, u32 a, u32 b, u32 width) { PTX( \
    "shfl.sync." #mode ".b32 %0, %1, %2, %3, %4;", \
    "r"(a), "r"(b), "r"((32 - width) << 8 | last), "r"(m)) }
#define VOTE(mode) __device__ u32 vote_##mode(u32 m, u32 a) { PTX("{ .reg .pred p; " \
    "setp.ne.u32 p, %1, 0; vote.sync." #mode ".pred p, p, %2; selp.u32 %0, 1, 0, p; }", \
    "r"(a), "r"(m)) }
SHFL(bfly, 31) SHFL(idx, 31) SHFL(up, 0) SHFL(down, 31) VOTE(any) VOTE(all) VOTE(uni)
__device__ u32 vote_ballot(u32 m, u32 a) { PTX(
    "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }", "r"(a), "r"(m)) }
__device__ u32 match(u32 m, u32 a) { PTX("match.any.sync.b32 %0, %1, %2;", "r"(a), "r"(m)) }
__device__ u32 redux(u32 m, u32 a) { PTX("redux.sync.add.u32 %0, %1, %2;", "r"(a), "r"(m)) }
__device__ u32 atomicCAS(u32 *p, u32 a, u32 b) {
    PTX("atom.cas.b32 %0, [%1], %2, %3;", "l"(p), "r"(a), "r"(b)) }
__device__ u32 atomicExch(u32 *p, u32 a) { PTX("atom.exch.b32 %0, [%1], %2;", "l"(p), "r"(a)) }
__device__ u32 atomicAdd(u32 *p, u32 a) { PTX("atom.add.u32 %0, [%1], %2;", "l"(p), "r"(a)) }
__device__ void __syncwarp(u32 m) { asm volatile("bar.warp.sync %0;" :: "r"(m) : "memory"); }
__device__ void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
__device__ void __nanosleep(u32 n) { asm volatile("nanosleep.u32 %0;" :: "r"(n)); }
#endif
#define LANE (TID % 32)
#define IN(lanes) ((lanes) >> LANE & 1)
#define SLOT(n) (memory + 8 + 2 * (TID / 32 * SLOTS + (n) + i))
__device__ __noinline__ bool try_lock(u32 *l) { return atomicExch(l, 1) == 0; }
__device__ __noinline__ void lock0(u32 *l) { while (atomicCAS(l, 0, 1) != 0) {} }
__device__ void lock1(u32 *l) { while (!try_lock(l)) __nanosleep(8); }
__device__ void lock2(u32 *l) { do { while (atomicAdd(l, 0)) {} } while (atomicCAS(l, 0, 1)); }
__device__ __noinline__ void unlock(u32 *l) { __threadfence(); atomicExch(l, 0); }
__device__ void await0(u32 *p, u32 n) { while (*(volatile u32 *)p != n) {} }
__device__ __noinline__ void await1(u32 *p, u32 n) { while (atomicAdd(p, 0) != n) __nanosleep(4); }
__device__ void await2(u32 *p, u32 n) { for (;;) { if (atomicCAS(p, n, n) == n) return; } }
""".replace("SLOTS", str(SLOTS))


def lanes_of(mask):
    return [lane for lane in range(32) if mask >> lane & 1]


class Thread:
    def __init__(self, number, memory):
        self.lane, self.warp, self.memory = number % 32, number // 32, memory
        self.v, self.i = number * 2654435761 & ALL, 0

    def mix(self, value):
        self.v = (self.v * 31 + value) & ALL


class Code:
    """Some CUDA, and what it means: `run` gives a generator of what a thread waits for."""

    def __init__(self, text, run):
        self.text, self.run = text, run


def sequence(parts):
    def run(thread):
        for part in parts:
            yield from part.run(thread)
    return Code("\n".join(part.text for part in parts), run)


def branch(lanes, first, second):
    return Code(f"if (IN({lanes}u)) {{\n{first.text}\n}} else {{\n{second.text}\n}}",
                lambda thread: (first if lanes >> thread.lane & 1 else second).run(thread))


def result_of(kind, lane, offers):
    """`offers` has the (a, b, width) of each lane that has met."""
    a, b, width = offers[lane]
    values, base = {other: offer[0] for other, offer in offers.items()}, lane & -width
    if kind.startswith("shfl"):
        source = {"shfl_bfly": lane ^ b, "shfl_idx": base + b % width, "shfl_up": lane - b,
                  "shfl_down": lane + b}[kind]
        is_in_range = source < base + width and (source >= base or kind == "shfl_bfly")
        return values[source] if is_in_range else a
    ballot = sum(1 << other for other in values if values[other])
    return {"vote_any": ballot != 0, "vote_all": all(values.values()), "vote_ballot": ballot,
            "vote_uni": ballot == 0 or all(values.values()), "redux": sum(values.values()),
            "match": sum(1 << other for other in values if values[other] == a),
            "__syncwarp": 0}[kind]


class Kernel:
    def __init__(self, seed):
        self.rng, self.name = random.Random(seed), f"k{seed}"
        self.functions, self.slots = [], 0

    def subset(self, lanes):
        return lanes & self.rng.choice([self.rng.getrandbits(32), 0xffff, 0x55555555, 1 << 31, 1,
                                        0xff00ff00, 0x0fffffff])

    # An event is a function that makes a new site for it each time that it is called.

    def meeting(self, members):
        """Among the members, or within each tile of them. Other lanes have exited or are away."""
        rng = self.rng
        kind = rng.choice(["shfl_bfly", "shfl_idx", "shfl_up", "shfl_down"] * 2 + [
            "vote_any", "vote_all", "vote_uni", "vote_ballot", "match", "redux", "__syncwarp"])
        tile = rng.choice([32, 32, 16, 4])
        if kind.startswith("shfl") and members != ALL:
            kind, tile = "shfl_idx", 32
        named = members | self.exited
        mask = f"{named}u" + (f" & {(1 << tile) - 1}u << (LANE & -{tile})" if tile < 32 else "")

        def site():
            salt, width = rng.randrange(1000), rng.choice([w for w in (32, 16, 4, 2) if w <= tile])
            b = rng.randrange(tile)
            if members != ALL:
                b, width = rng.choice(lanes_of(members)), 32
            modulus = 3 if kind == "match" else rng.choice([2, 40]) if "vote" in kind else ALL
            arguments = f", (v + {salt}) % {modulus}u" + f", {b}, {width}" * ("shfl" in kind)

            def run(thread):
                own = named & ((1 << tile) - 1) << (thread.lane & -tile)
                got = yield kind, own, ((thread.v + salt & ALL) % modulus, b, width)
                thread.mix(got + salt)
            call = f"({kind}({mask}), 0)" if kind == "__syncwarp" else f"{kind}({mask}{arguments})"
            return Code(f"v = v * 31 + {call} + {salt};", run)
        return site

    def independent(self, members):
        """Three shuffles, of which each site leaves a different one free to be moved."""
        lane = self.rng.choice(lanes_of(members))

        def site():
            waits = self.rng.randrange(2)

            def run(thread):
                a = yield "shfl_idx", members, (thread.v, lane, 32)
                b = yield "shfl_idx", members, ([thread.v ^ 1, a ^ 2][waits], lane, 32)
                c = yield "shfl_idx", members, ([b ^ 3, thread.v ^ 4][waits], lane, 32)
                thread.mix(a + 3 * b + 5 * c)
            a, b, c = (f"shfl_idx({members}u, {value}, {lane}, 32)"
                       for value in ["v", ["v ^ 1", "a ^ 2"][waits], ["b ^ 3", "v ^ 4"][waits]])
            return Code(f"{{ u32 a = {a}, b = {b}, c = {c}; "
                        "v = v * 31 + a + 3 * b + 5 * c; }", run)
        return site

    def chain(self, members):
        """Each lane waits for its turn, and adds to what the lanes before it have made."""
        order = lanes_of(members)[::self.rng.choice([1, -1])]
        if self.rng.random() < 0.3:
            self.rng.shuffle(order)
        ranks = "".join(f"\\{order.index(lane) if lane in order else 0:o}" for lane in range(32))
        slot, self.slots = self.slots, self.slots + TRIPS

        def run(thread):
            at = 8 + 2 * (thread.warp * SLOTS + slot + thread.i)
            while thread.memory[at] != order.index(thread.lane):
                yield None
            thread.v = thread.memory[at + 1] = (thread.memory[at + 1] * 3 + thread.v) & ALL
            thread.memory[at] += 1
        return lambda: Code(
            f'{{ u32 *p = SLOT({slot}); await{self.rng.randrange(3)}(p, "{ranks}"[LANE]); '
            "__threadfence(); volatile u32 *x = p + 1; *x = v = *x * 3 + v; __threadfence(); "
            "atomicAdd(p, 1); }", run)

    def locked(self, members):
        """All warps add to a sum under a lock. One lane may hold it while its members meet."""
        rng, leader = self.rng, self.rng.choice(lanes_of(members))
        has_leader, by_ticket = rng.random() < 0.5, rng.random() < 0.3

        def site():
            at = 4 if by_ticket else 0
            take = (f"await{rng.randrange(3)}(memory + 4, atomicAdd(memory + 6, 1));" if by_ticket
                    else f"lock{rng.randrange(3)}(memory);") + " __threadfence();"
            give = f"*(volatile u32 *)(memory + {at + 1}) += v; " + (
                "__threadfence(); atomicAdd(memory + 4, 1);" if by_ticket else "unlock(memory);")

            def run(thread):
                if has_leader:
                    yield "__syncwarp", members, (0, 0, 32)
                    thread.mix((yield "redux", members, (thread.v, 0, 32)))
                if not has_leader or thread.lane == leader:
                    thread.memory[at + 1] = (thread.memory[at + 1] + thread.v) & ALL
            if has_leader:  # It must not take the lock while its members may still want it.
                return Code(f"__syncwarp({members}u); if (LANE == {leader}) {{ {take} }} "
                            f"v = v * 31 + redux({members}u, v); "
                            f"if (LANE == {leader}) {{ {give} }}", run)
            return Code(f"{take} {give}", run)
        return site

    def among_some(self, members):
        some = self.subset(members) or members
        events = self.events(some, self.rng.randint(1, 2))
        return lambda: branch(some, sequence([event() for event in events]), self.work())

    def events(self, members, count):
        kinds = [self.meeting] * 6 + [self.independent] * 2
        kinds += [self.chain, self.locked, self.among_some]
        return [self.rng.choice(kinds)(members) for _ in range(count)]

    def work(self):
        def run(thread):
            for n in range(thread.v % 4):
                thread.mix(n)
            yield None
        return Code("for (u32 n = 0, end = v % 4; n < end; n++) v = v * 31 + n;", run)

    def spread(self, events, depth):
        rng, choice = self.rng, self.rng.random()
        if depth == 0 or not events:
            return sequence([event() for event in events])
        cut, lanes, nothing = rng.randint(0, len(events)), self.subset(ALL), sequence([])

        def part(some=events):
            return self.spread(some, depth - 1)
        if choice < 0.35:
            return branch(lanes, part(), part())
        if choice < 0.45:  # Some lanes must go past a reconvergence point.
            return sequence([branch(lanes, part(), nothing), self.work(),
                             branch(lanes, nothing, part())])
        if choice < 0.7:
            body = part()
            name = f"{self.name}_{len(self.functions)}"
            self.functions.append(f"__device__ __noinline__ u32 {name}(u32 v, u32 i, u32 *memory) "
                                  f"{{\n{body.text}\nreturn v; }}")
            call = Code(f"v = {name}(v, i, memory);", body.run)
            return branch(lanes, call, sequence([self.work(), call])) if choice < 0.55 else call
        return sequence([part(events[:cut]), self.work(), part(events[cut:])])

    def loop(self, body):
        def run(thread):
            for thread.i in range(TRIPS):
                yield from body.run(thread)
            thread.i = 0
        return Code(f"_Pragma(\"unroll 1\") for (u32 i = 0; i < {TRIPS}; i++) {{\n{body.text}\n}}",
                    run)

    def make(self):
        def leave(thread):
            yield "exit"
        self.exited, parts = 0, []
        for _ in range(3):
            part = self.spread(self.events(ALL & ~self.exited, self.rng.randint(1, 3)),
                               self.rng.choice([0, 1, 3, 3]))
            parts.append(self.loop(part) if self.rng.random() < 0.3 else part)
            leaving = self.subset(ALL) if self.rng.random() < 0.2 else 0
            if leaving and self.exited | leaving != ALL:
                self.exited |= leaving
                parts.append(branch(leaving, Code("out[TID] = v; return;", leave), sequence([])))
        self.body = sequence(parts)
        return "\n".join(self.functions) + f"""
extern "C" __global__ void {self.name}(u32 *out, u32 *memory) {{
u32 v = TID * 2654435761u, i = 0;
{self.body.text}
out[TID] = v; }}
"""


def evaluate(body):
    """Gives each thread's result, and the sums that the two locks guard."""
    memory = [0] * (8 + 2 * SLOTS * WARPS)
    threads = [Thread(number, memory) for number in range(32 * WARPS)]
    for first in range(0, len(threads), 32):
        running = {thread.lane: body.run(thread) for thread in threads[first:first + 32]}
        waiting, results = {}, {}
        while running:
            assert len(waiting) < len(running), "the kernel deadlocks"
            for lane in [lane for lane in running if lane not in waiting]:
                try:
                    wait = running[lane].send(results.pop(lane, None))
                except StopIteration:
                    wait = "exit"
                if wait == "exit":
                    del running[lane]
                elif wait:
                    waiting[lane] = wait
            for kind, mask in {wait[:2] for wait in waiting.values()}:
                offers = {lane: wait[2] for lane, wait in waiting.items()
                          if wait[:2] == (kind, mask)}
                if all(lane in offers for lane in lanes_of(mask) if lane in running):
                    for lane in offers:
                        results[lane] = result_of(kind, lane, offers)
                        del waiting[lane]
    return [thread.v for thread in threads], [memory[1], memory[5]]


def main(folder, first, count, compiler, *options):
    kernels = [Kernel(seed) for seed in range(int(first), int(first) + int(count))]
    source, ptx = os.path.join(folder, "lanes.cu"), os.path.join(folder, "lanes.ptx")
    os.makedirs(folder, exist_ok=True)
    with open(source, "w") as file:
        file.write(PRELUDE + "".join(kernel.make() for kernel in kernels))
    command = {"nvcc": ["nvcc", "-ptx", "-arch=sm_80"],
               "clang": ["clang", "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_80",
                         "-nocudainc", "-nocudalib", "-S"]}[compiler]
    subprocess.check_call(command + ["-w", source, "-o", ptx, *options])
    arguments, names = [ptx, "--max-instructions", "10M"], []
    for name in (kernel.name for kernel in kernels):
        arguments += ["--global", f"u32 {name}_out[{32 * WARPS}]",
                      "--global", f"u32 {name}_memory[{8 + 2 * SLOTS * WARPS}]",
                      "--launch", f"{name}<<<1, {32 * WARPS}>>>({name}_out, {name}_memory)"]
        names += [f"{name}_out", f"{name}_memory"]
    wanted = [evaluate(kernel.body) for kernel in kernels]
    for mode in [["--fast", "--check"], []]:
        got = run_and_save(arguments + mode, names)
        for kernel, (values, sums), out, memory in zip(kernels, wanted, got[::2], got[1::2]):
            expect_equal(f"{kernel.name}: out", out, values)
            expect_equal(f"{kernel.name}: sums", [memory[1], memory[5]], sums)
    print(f"{len(kernels)} kernels match")


if __name__ == "__main__":
    main(*sys.argv[1:])
