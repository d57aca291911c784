#include "vm/timing/costs.h"

#include "support/arith.h"

static Unit unit_on(const Machine *machine, const Instruction *instruction) {
    Unit unit = instruction_unit(instruction);
    bool multiplies = unit == UNIT_INT && instruction_has(instruction, FLAG_MULTIPLIES);
    return multiplies && machine->sm.multiply_on_f32 ? UNIT_F32 : unit;
}

static uint64_t busy_cycles(const Machine *machine, const Instruction *instruction, Unit unit) {
    if (unit == UNIT_TENSOR) {
        uint64_t rate = machine_tensor_rate(machine, instruction->type);
        uint64_t multiply_adds = instruction_flops(instruction) * WARP_LANES / 2;
        return rate ? divide_up(multiply_adds * machine->sm.schedulers, rate) : 1;
    }
    uint64_t cycles = divide_up(WARP_LANES * machine->sm.schedulers, machine->units[unit].lanes);
    bool in_two_halves = instruction_unit(instruction) == UNIT_INT &&
                         instruction_is_wide(instruction) && !instruction->a64.is_on;
    return in_two_halves ? 2 * cycles : cycles;
}

static void assign(Op *op, const Machine *machine) {
    if (machine->serial.enabled) {
        // The memory unit is the one that the whole SM shares. These cycles are for each lane.
        op->unit = UNIT_MEMORY;
        op->timed_as = TIMED_SERIAL;
        op->busy = op->latency =
            machine->serial.fetch +
            (op->kind == KIND_LOAD ? machine->serial.load : machine->serial.other);
        return;
    }
    op->unit = unit_on(machine, op->instruction);
    if (op->unit == UNIT_MEMORY) {
        op->timed_as = op_touches_memory(op) ? TIMED_ACCESS : TIMED_SHUFFLE;
        op->busy = 1;
        op->latency = machine->shared.latency;
    } else {
        op->timed_as = op->unit == UNIT_BRANCH ? TIMED_CONTROL : TIMED_ARITHMETIC;
        op->busy = busy_cycles(machine, op->instruction, op->unit);
        op->latency = machine->units[op->unit].latency;
    }
}

void costs_assign(Code *code, const Machine *machine) {
    for (size_t i = 0; i < code_op_count(code); i++) {
        assign(&code->ops[i], machine);
        if (code->ops[i].kind != KIND_KERNEL_END)
            code->units |= 1U << code->ops[i].unit;
    }
}
