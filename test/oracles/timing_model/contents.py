"""What memory holds, and who sees a store (docs/timing.md)."""
from collections import ChainMap, defaultdict

from . import values
from .program import SHARED_BASE, TYPE_BITS


def space_of(address):
    return "global" if address < SHARED_BASE else "shared" if address < 0xf9000000 else "local"


def read(memory, address, size):
    return int.from_bytes(bytes(memory.get(address + i, 0) for i in range(size)), "little")


def write(memory, address, size, value):
    memory.update(enumerate((value % 2**(8 * size)).to_bytes(size, "little"), address))


def act(memory, warp, instruction, lane, address, sources):
    """One lane's load, store or atomic, on a dict of bytes."""
    if instruction.family == "store":
        write(memory, address, instruction.size, sources[0])
        return
    old = read(memory, address, instruction.size)
    if instruction.family == "atom":
        write(memory, address, instruction.size, values.after_atomic(instruction, old, sources))
    narrow = TYPE_BITS[instruction.type] < 32
    warp.write(instruction, lane, values.number(old, instruction.type) if narrow else old)


class Contents:
    def __init__(self, program):
        self.globals = {}
        for array in program.globals:
            for index in range(array.words):
                value = values.splitmix64(array.seed, index) >> 32
                write(self.globals, array.address + 4 * index, 4, value)
        self.turns = []
        self.own_stores = defaultdict(dict)
        self.own_atomics = defaultdict(set)

    def access(self, warp, instruction, addresses, now):
        """Takes {lane: address}, for the lanes that act."""
        first_source = {"store": 1, "load": 2, "atom": 2}[instruction.family]
        sources = warp.sources(instruction, first_source, now)
        sm = warp.block.sm
        sectors = {address // 32 for address in addresses.values() if address < SHARED_BASE}
        behind_atomic = not sectors.isdisjoint(self.own_atomics[sm])
        view = ChainMap(self.own_stores[sm], self.globals)
        for lane, address in addresses.items():
            action = (warp, instruction, lane, address, sources[lane])
            if space_of(address) == "shared":
                act(warp.block.shared, *action)
            elif space_of(address) == "local":
                act(warp.stacks[lane], *action)
            elif instruction.family == "store":
                act(view, *action)
                self.turns.append(action)
            elif instruction.family == "atom" or behind_atomic:
                self.turns.append(action)
            else:
                act(view, *action)
        if instruction.family == "atom":
            self.own_atomics[sm] |= sectors

    def synchronize(self):
        for action in self.turns:
            act(self.globals, *action)
        self.turns.clear()
        self.own_stores.clear()
        self.own_atomics.clear()

    def words(self, array):
        return [read(self.globals, array.address + 4 * index, 4) for index in range(array.words)]
