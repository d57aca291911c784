# RUN: %python %s 18 28
"""Steps through random programs with named registers, beside an evaluator that runs one thread at
a time and has no registers. Whatever the debugger shows for a name must be that name's value."""
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

THREADS = 3
OPERATIONS = {"add": lambda a, b: a + b, "xor": lambda a, b: a ^ b, "sub": lambda a, b: a - b,
              "and": lambda a, b: a & b}


class Generator:
    """A statement is (guard, operation, destination, sources). No name is read before it is set."""

    def __init__(self, rng, names, callee):
        self.rng, self.callee, self.code = rng, callee, []
        self.serial = 100 * callee
        self.names = [f"%v{i}" for i in range(names)]

    def fresh(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def emit(self, operation, dest=None, *sources, guard=None):
        self.code.append((guard, operation, dest, sources))

    def compute(self, dest, known, guard=None):
        pick = self.rng.choice
        if self.rng.random() < 0.3:
            self.emit("mov", dest, pick(known), guard=guard)
        else:
            other = pick([pick(known), self.rng.randrange(1000, 9000)])
            self.emit(pick(["add", "xor", "sub"]), dest, pick(known), other, guard=guard)

    def condition(self, known):
        name = self.fresh("%c")
        self.emit("and", name, self.rng.choice(known), self.rng.choice([1, 2, 3]))
        return name

    def block(self, known, depth, length):
        known = list(known)
        for _ in range(length):
            dest, kind = self.rng.choice(self.names), self.rng.randrange(12 if depth else 9)
            if kind < 4:
                self.compute(dest, known)
            elif kind == 4:
                self.emit("store", None, self.rng.choice(known))
                continue
            elif kind == 5:
                guard = self.condition(known)
                self.compute(dest, known, guard)
                self.emit("store", None, dest, guard=guard)
                continue
            elif kind == 6:
                guard = self.condition(known)
                self.compute(dest, known, guard)
                self.compute(dest, known, "!" + guard)
            elif kind < 9 and self.callee:
                self.emit("call", dest, self.rng.choice(known), self.rng.choice(known))
            elif kind < 9:
                self.emit("ret", None, self.rng.choice(known), guard=self.condition(known))
                continue
            elif kind == 9:
                counter, top = self.fresh("%n"), self.fresh("top")
                self.emit("and", counter, self.rng.choice(known), 1)
                self.emit("add", counter, counter, 1)
                self.emit("label", None, top)
                known = self.block(known, depth - 1, 4)
                self.emit("sub", counter, counter, 1)
                self.emit("branch", None, top, guard=counter)
                continue
            else:
                other, join = self.fresh("else"), self.fresh("join")
                self.emit("branch", None, other, guard=self.condition(known))
                one = self.block(known, depth - 1, 3)
                self.emit("branch", None, join)
                self.emit("label", None, other)
                known = [name for name in self.block(known, depth - 1, 3) if name in one]
                self.emit("label", None, join)
                continue
            known += [dest] * (dest not in known)
        return known


def generate(seed):
    """Gives the lines, in which a statement stands for its text. Some seeds spill."""
    rng = random.Random(seed)
    is_crowded = seed % 3 == 0
    function, kernel = Generator(rng, 5, False), Generator(rng, 24 if is_crowded else 6, True)
    function.emit("ret", None, rng.choice(function.block(["%a", "%b"], 1, 4)))
    kernel.emit("add", "%t", "threadIdx.x", 100)
    known = ["%t"]
    for name in kernel.names if is_crowded else []:
        kernel.compute(name, known)
        known.append(name)
    known = kernel.block(known, 2, 10)
    for name in known if is_crowded else known[:2]:
        kernel.emit("store", None, name)
    kernel.emit("nop")
    return ([".global i32 out", ".func f(i32 %a, i32 %b) -> i32"] + function.code
            + [".kernel k", ".registers 16"] + kernel.code + [f".launch k<<<1, {THREADS}>>>"])


def spell(line):
    if isinstance(line, str):
        return line
    guard, operation, dest, sources = line
    operands = ", ".join(map(str, sources))
    text = {"label": f"{operands}:", "call": f"call {dest}, f({operands})",
            "store": f"store [out], {operands}"}.get(
                operation, f"{operation} {dest + ', ' if dest else ''}{operands}")
    return f"@{guard} {text}" if guard else text


def evaluate(lines, thread):
    """For each moment, the line and the names of each call, innermost first. A name has its value,
    and the lines that computed or copied that."""
    labels = {line[3][0]: at for at, line in enumerate(lines) if line[1] == "label"}
    trace = []

    def run(at, names, callers):
        def value(source):
            return (names[source] if source in names else
                    (thread if source == "threadIdx.x" else source, frozenset()))
        while not isinstance(lines[at], str):
            guard, operation, dest, sources = lines[at]
            at += 1
            trace.append([(at, dict(names))] + callers)
            if guard and bool(names[guard.lstrip("!")][0]) == guard.startswith("!"):
                continue
            number, route = value(sources[0]) if sources else (0, None)
            if operation == "branch":
                at = labels[sources[0]]
            elif operation == "ret":
                return number, route | {at}
            elif operation == "mov":
                names[dest] = number, route | {at}
            elif operation == "call":
                passed = {name: (value(source)[0], value(source)[1] | {at, 2, 3})
                          for name, source in zip(["%a", "%b"], sources)}
                number, route = run(2, passed, [(at, dict(names))] + callers)
                trace.append([(at, dict(names))] + callers)
                names[dest] = number, route | {at}
            elif operation in OPERATIONS:
                number = OPERATIONS[operation](number, value(sources[1])[0])
                names[dest] = (number + 2**31) % 2**32 - 2**31, frozenset({at})

    run(lines.index(".kernel k") + 2, {}, [])
    return trace


def debug(path, commands):
    """The answer to each command."""
    script = "".join(f"echo @@\\n\n{command}\n" for command in commands)
    done = subprocess.run(["simt", "debug", "-q", "--fast", path], input=script, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True)
    return done.stdout.split("@@\n")[1:]


def values_in(answer):
    return {name: int(value) for name, value in re.findall(r"^(\S+) = (-?\d+)$", answer, re.M)}


def expect_values(answer, names, where):
    for name, value in values_in(answer).items():
        assert name in names and names[name][0] == value, f"{where}: {name} = {value}"


def count_instructions(path):
    return int(re.search(r"(\d+) warp instr", debug(path, ["run", "info cycle"])[1])[1])


def check_steps(path, lines, traces):
    looks = ["bt", "info locals", "up", "info locals"]
    each_stop = [command for lane in range(THREADS) for command in [f"focus lane {lane}"] + looks]
    answers = iter(debug(path, (each_stop + ["stepi"]) * count_instructions(path)))
    moments = [-1] * THREADS
    for _ in range(count_instructions(path)):
        for lane, trace in enumerate(traces):
            _, calls, inner, _, outer = (next(answers) for _ in range(1 + len(looks)))
            line = int(re.search(r":(\d+)", calls)[1])
            is_new = moments[lane] < 0 or trace[moments[lane]][0][0] != line
            while trace[max(moments[lane], 0)][0][0] != line or moments[lane] < 0:
                moments[lane] += 1
            frames, where = trace[moments[lane]], f"lane {lane} at line {line}"
            expect_values(inner, frames[0][1], where)
            expect_values(outer, frames[-1][1], where + ", in the kernel's frame")
            # It would be easy never to be wrong, so what is about to be read must be shown.
            guard, operation, _, sources = lines[line - 1]
            if is_new and not guard and line > 3 and operation not in ("call", "ret"):
                wanted = {source for source in sources if str(source).startswith("%")}
                assert wanted <= set(values_in(inner)), f"{where}: not all of {wanted} are shown"
        next(answers)


def check_watch(path, lines, trace, name):
    taken = [frames[-1][1][name][0] for frames in trace if name in frames[-1][1]]
    report = "".join(debug(path, ["focus lane 1", f"watch {name}"] + ["continue"] * 40))
    for value in re.findall(r"^(?:Old|New) value = (-?\d+)", report, re.M):
        taken = taken[taken.index(int(value)):]  # It fails unless they come in order.
    read = {names[name][0] for (line, names), *callers in trace
            if not callers and not lines[line - 1][0] and lines[line - 1][1] == "store"
            and name in lines[line - 1][3]}
    assert read <= {int(value) for value in re.findall(r"New value = (-?\d+)", report)}, name


def check_origins(path, trace):
    line, names = trace[-1][0]
    commands = [command for name in names for command in ["run", "focus lane 1", f"origin {name}"]]
    for name, answer in zip(names, debug(path, [f"break {line}"] + commands)[3::3]):
        # A value that was only ever copied may have had no instruction of its own.
        found = re.search(r" at \S+:(\d+)", answer)
        routes = [frames[-1][1][name][1] for frames in trace if name in frames[-1][1]]
        assert not found or any(int(found[1]) in route for route in routes), (name, answer)


def check_disassembly(folder, lines, steps):
    """With a variable in each name, a disassembly shows the same values from numbered registers."""
    names = sorted({line[2] for line in lines[lines.index(".kernel k"):]
                    if not isinstance(line, str) and line[2]})
    variables = "".join(f"\n.var i32 {name[1:]}, {name}" for name in names)
    source, binary, again = (folder / name for name in ["variables.s", "variables.simt", "again.s"])
    source.write_text("\n".join(map(spell, lines)).replace(".kernel k", ".kernel k" + variables))
    subprocess.run(["simt", "as", source, "-o", binary], check=True)
    again.write_bytes(subprocess.check_output(["simt", "dis", binary]))
    commands = ["info locals", "stepi"] * steps
    shown = 0
    for named, numbered in zip(debug(binary, commands)[::2], debug(again, commands)[::2]):
        numbered = values_in(numbered)
        assert numbered.items() <= values_in(named).items(), (named, numbered)
        shown += len(numbered)
    assert shown > 0


def main():
    first, end = map(int, sys.argv[1:3])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "random.s"
        for seed in range(first, end):
            lines = generate(seed)
            path.write_text("\n".join(map(spell, lines)) + "\n")
            traces = [evaluate(lines, thread) for thread in range(THREADS)]
            try:
                check_steps(path, lines, traces)
                for name in sorted(traces[1][-1][0][1])[-3:]:
                    check_watch(path, lines, traces[1], name)
                check_origins(path, traces[1])
                check_disassembly(Path(folder), lines, count_instructions(path) - 1)
            except Exception:
                for number, line in enumerate(lines, 1):
                    print(number, spell(line))
                print("seed", seed)
                raise


main()
