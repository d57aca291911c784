"""random_kelp.py KELPC FIRST_SEED COUNT: compiles random programs in every mode, and checks their
results against the interpreter."""
import random
import subprocess
import sys
import tempfile

import arrays
import expected

MODES = ["", "-O", "--registers 16", "--registers 16 -O", "--registers 20 -O"]
GLOBALS = ["i32 a[256] = random(1, -9, 9)", "i32 b[256] = random(2)", "i32 out[32]"]
LAUNCH = "k<<<1, 32>>>(7, a, b, out)"
OPERATORS = "+ + + - - * * & | ^ << >> < <= > >= == != && ||".split()
CONSTANTS = "0 0 1 1 2 3 5 -1 -4 31 32 2147483647 0x80000000".split()


class Writer:
    """Each thread keeps to its own eight elements of the arrays p and q, so there are no races."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions, self.serial = [], 0

    def new_name(self, prefix):
        self.serial += 1
        return f"{prefix}{self.serial}"

    def element(self, names):
        pick = self.random.choice
        return f"{pick('pq')}[threadIdx.x * 8 + {pick([*'0127', f'({pick(names)} & 3) + 2'])}]"

    def expression(self, names, depth=2):
        pick, roll = self.random.choice, self.random.random()
        if depth == 0 or roll < 0.2:
            return pick([pick(names), pick(names), pick(CONSTANTS), self.element(names)])
        a, b = self.expression(names, depth - 1), self.expression(names, depth - 1)
        if roll < 0.28 and self.functions:
            name, count = pick(self.functions)
            rest = [pick([a, b, *names]) for _ in range(count)]
            return f"{name}({pick('pq')}, {pick('pq')}, {', '.join(rest)})"
        if roll < 0.45:
            divisor = pick(names)
            return pick([f"({pick(names)} ? {a} : {b})", f"{pick('-~!')}({a})", f"abs({a})",
                         f"{pick(['min', 'max'])}({a}, {b})", f"({a} {pick('/%')} -3)",
                         f"({divisor} ? {a} {pick('/%')} {divisor} : 0)"])
        return f"({a} {pick(OPERATORS)} {b})"

    def loop(self, names, depth, leave):
        pick, counter = self.random.choice, self.new_name("i")
        bound = pick(["0", "1", "3", "6", "threadIdx.x % 11", "blockDim.x / 4"])
        body = self.block(names + [counter], depth - 1, leave + ["break;", "continue;"])
        return (f"for (int {counter} = {pick(['0', '-2', 'threadIdx.x & 3'])}; "
                f"{counter} {pick(['<', '<='])} {bound}; {counter} += {pick('112')}) {body}")

    def statement(self, names, depth, leave):
        pick, roll = self.random.choice, self.random.random()
        value = self.expression(names, pick([1, 1, 2]))
        if depth > 0 and roll < 0.2:
            return self.loop(names, depth, leave)
        if depth > 0 and roll < 0.4:
            arms = [self.block(names, depth - 1, leave) for _ in range(pick([1, 2]))]
            return f"if ({value}) " + " else ".join(arms)
        if roll < 0.04 or 0.4 < roll < 0.43:
            return f"if ({value} == 1) {pick(leave)}"
        if roll > 0.8:
            names.append(self.new_name("v"))
            return f"int {names[-1]} = {value};"
        target = pick([name for name in names if name[0] == "v"])
        return f"{pick([target, target, self.element(names)])} {pick(['=', '+=', '-='])} {value};"

    def block(self, names, depth, leave):
        names = list(names)
        count = self.random.choice([1, 1, 2, 3])
        return "{\n" + "\n".join(self.statement(names, depth, leave) for _ in range(count)) + "\n}"

    def body(self, names, count, depth, leave):
        """Gives statements, and an expression that depends on every variable."""
        text = "\n".join(self.statement(names, depth, [leave]) for _ in range(count))
        return text, " + ".join(f"{name} * {2 * i + 1}" for i, name in enumerate(names))

    def function(self):
        name = self.new_name("f")
        names = [self.new_name("v") for _ in range(self.random.choice([1, 2, 10]))]
        heading = f"int {name}(int p[], int q[], int {', int '.join(names)})"
        count = len(names)
        text, result = self.body(names, 3, 1, f"return {names[0]};")
        self.functions.append((name, count))
        return f"{heading} {{\n{text}\nreturn {result};\n}}\n"

    def program(self):
        functions = "".join(self.function() for _ in range(self.random.randrange(3)))
        names, start = ["v"], ""
        for _ in range(self.random.choice([2, 5, 18])):
            value = self.expression(names + ["threadIdx.x"], 1)
            names.append(self.new_name("v"))
            start += f"int {names[-1]} = {value};\n"
        text, result = self.body(names, 8, 2, "return;")
        return (f"{functions}kernel k(int v, int p[], int q[], int out[]) {{\n{start}{text}\n"
                f"out[threadIdx.x] = {result};\n}}\n")


def check_seed(kelpc, seed):
    source = Writer(seed).program()
    wanted = expected.interpret(source, GLOBALS, LAUNCH)
    with tempfile.NamedTemporaryFile("w", suffix=".k") as file:
        print(source, file=file, flush=True)
        for mode in MODES:
            try:
                assembly = subprocess.check_output([kelpc, *mode.split(), file.name], text=True)
                for name, got in zip(wanted, expected.simulate(assembly, GLOBALS, LAUNCH, wanted)):
                    arrays.expect_equal(name, got, wanted[name])
            except (AssertionError, subprocess.CalledProcessError) as error:
                sys.exit(f"{source}\nseed {seed}, options '{mode}': {error}")


def main():
    first, count = int(sys.argv[2]), int(sys.argv[3])
    for seed in range(first, first + count):
        check_seed(sys.argv[1], seed)
    print(f"{count} programs agree in {len(MODES)} modes")


main()
