"""The commands that run a workload on simt and on Oclgrind.

Both are timed as whole processes. Start-up is the time of the same command, with the same source
and data, on a grid of one block. A separate run, which is not timed, checks the result.
"""
import json
import re
from pathlib import Path
from typing import Sequence

from timing import Trial, output_of
from workloads import INPUTS, Workload

OPENCL_TYPES = {"u8": ("uchar", 1), "i32": ("int", 4), "f32": ("float", 4)}


def simt_command(simt: Path, work: Workload, folder: Path) -> list[str]:
    command = [str(simt), "run", str(work.source), "-D", f"N={work.size}"]
    for buffer in work.buffers:
        declaration = f"{buffer.element} {buffer.name}[{buffer.count}]"
        if buffer.values:
            path = folder / f"{buffer.name}.bin"
            path.write_bytes(buffer.pack())
            declaration += f' = file("{path}")'
        command += ["--global", declaration]
    return command


def simt_trial(simt: Path, options: Sequence[str], work: Workload, folder: Path) -> Trial:
    command = [*simt_command(simt, work, folder), *options]
    whole, start_up = (
        [*command, "--launch", f"{work.kernel}<<<{grid}, {work.block}>>>({work.arguments})"]
        for grid in (work.grid, (1, 1)))
    result, report = folder / "result.bin", folder / "report.json"

    def count_instructions(launch: Sequence[str]) -> int:
        output_of([*launch, "--json", str(report), "--save", f"{work.buffers[-1].name}={result}"])
        return int(json.loads(report.read_text())["warp_instructions"])

    instructions = -count_instructions(start_up) + count_instructions(whole)
    work.check("simt", work.buffers[-1].unpack(result.read_bytes()))
    return Trial(whole, start_up, instructions)


def write_simulation(path: Path, work: Workload, grid: tuple[int, int], dump: bool) -> str:
    """Writes the file in which oclgrind-kernel is told the kernel, its sizes and its buffers."""
    lines = [str(INPUTS / "twins.cl"), work.kernel,
             f"{grid[0] * work.block[0]} {grid[1] * work.block[1]} 1",
             f"{work.block[0]} {work.block[1]} 1"]
    for buffer in work.buffers:
        name, size = OPENCL_TYPES[buffer.element]
        words = [f"size={buffer.count * size}", name]
        words += [] if buffer.values else ["fill=0"]
        words += ["dump"] if dump and buffer is work.buffers[-1] else []
        lines += [f"<{' '.join(words)}>", " ".join(map(str, buffer.values or []))]
    path.write_text("\n".join(lines) + "\n")
    return str(path)


def oclgrind_trial(options: Sequence[str], work: Workload, folder: Path) -> Trial:
    command = ["oclgrind-kernel", "--num-threads", "1", "--build-options", f"-DN={work.size}",
               *options]
    done = output_of([*command, write_simulation(folder / "dump.sim", work, work.grid, True)])
    if done.stderr.strip():
        raise SystemExit(f"error: Oclgrind found fault with {work.kernel}:\n{done.stderr[:2000]}")
    work.check("Oclgrind", [float(value) for value in re.findall(r"\] = (\S+)", done.stdout)])
    return Trial(
        [*command, write_simulation(folder / "whole.sim", work, work.grid, False)],
        [*command, write_simulation(folder / "start_up.sim", work, (1, 1), False)])
