"""A machine's keys, and how many blocks fit one of its SMs (docs/machines.md)."""
import json
from fractions import Fraction


def divide_up(a, b):
    return -(-a // b)


def round_up(a, granule):
    return divide_up(a, granule) * granule


def read_value(text):
    try:
        return json.loads(text, parse_float=Fraction)
    except ValueError:
        return text


def read_machine(text):
    """Reads what `simt machine --yaml` prints, or the like with dotted keys, into one dict."""
    machine, path = {}, []
    for line in text.splitlines():
        key, _, value = line.strip().partition(":")
        path[(len(line) - len(line.lstrip())) // 2:] = [key]
        if value:
            machine[".".join(path)] = read_value(value.strip())
    return machine


def shared_taken(machine, shared_bytes):
    return round_up(shared_bytes + machine["sm.shared_reserved"], machine["sm.shared_granule"])


def blocks_that_fit(machine, warps, registers, shared_bytes):
    limits = [machine["sm.max_blocks"], machine["sm.max_warps"] // warps]
    if registers:
        parts = machine["sm.register_parts"]
        per_warp = round_up(32 * registers, machine["sm.register_granule"])
        limits.append(machine["sm.registers"] // parts // per_warp * parts // warps)
    if shared_taken(machine, shared_bytes):
        limits.append(machine["sm.shared_bytes"] // shared_taken(machine, shared_bytes))
    return min(limits)


def l1_bytes(machine, blocks, shared_bytes):
    """What is left of L1 when shared memory has been carved out of it."""
    if not machine["l1.carveouts_kib"]:
        return machine["l1.bytes"]
    needed = blocks * shared_taken(machine, shared_bytes)
    enough = [1024 * kib for kib in machine["l1.carveouts_kib"] if 1024 * kib >= needed]
    return machine["l1.bytes"] - min(enough, default=needed)
