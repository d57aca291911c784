// Lanes that jump straight to a ret do not keep the others apart. That would stop being so if they
// landed on an epilogue that other paths run too, so each such jump gets an epilogue of its own:
//
//     branch done     ->    epilogue, and then a branch to the ret itself
//     @%c branch done ->    a branch to a copy of the epilogue and the ret, just below the ret
#include "asm/regalloc/emit.h"

static const Instruction *instruction_of(const Allocator *allocator, uint32_t statement) {
    return &allocator->statements.items[statement].instruction;
}

static bool is_plain(const Allocator *allocator, uint32_t statement, Opcode opcode) {
    return statement < allocator->statements.count &&
           instruction_of(allocator, statement)->opcode == opcode &&
           !instruction_is_guarded(instruction_of(allocator, statement));
}

static bool is_fallen_into(const Allocator *allocator, uint32_t statement) {
    return statement == 0 || instruction_falls_through(instruction_of(allocator, statement - 1));
}

static void emit_ret_alone(Emitter *emitter) {
    emit(emitter, (Instruction){.opcode = OP_RET});
}

uint32_t ret_branched_to(const Allocator *allocator, uint32_t statement) {
    if (!is_plain(allocator, statement, OP_BRANCH))
        return NO_INDEX;
    uint32_t target = instruction_of(allocator, statement)->operands[SLOT_A].index;
    return is_plain(allocator, target, OP_RET) ? target : NO_INDEX;
}

void emit_epilogue_before_branch(Emitter *emitter, uint32_t statement) {
    uint32_t ret = ret_branched_to(emitter->allocator, statement);
    if (ret != NO_INDEX)
        emit_epilogue(emitter, instruction_of(emitter->allocator, ret));
}

static uint64_t landing_key(uint32_t jump, uint32_t target) {
    return (uint64_t)jump << 32 | target;
}

static void set_landing(Allocator *allocator, uint32_t jump, uint32_t ret, size_t instruction) {
    uint64_t key = landing_key(jump, ret);
    map_put(&allocator->landings, &key, sizeof key, instruction);
}

uint32_t landing_of(const Allocator *allocator, uint32_t jump, uint32_t target,
                    const uint32_t *code_starts) {
    uint64_t key = landing_key(jump, target);
    const uint64_t *landing = map_find(&allocator->landings, &key, sizeof key);
    return landing ? (uint32_t)*landing : code_starts[target];
}

// The statements that jump to a ret, each once. One that also falls into it has no other way to go.
static IndexList jumps_to(Allocator *allocator, uint32_t ret) {
    const BasicBlock *blocks = allocator->blocks.items;
    uint32_t block = allocator->statements.items[ret].block;
    IndexList jumps = {0};
    if (blocks[block].first != ret)
        return jumps;
    FOR_EACH_PREDECESSOR (before, &allocator->flow, block) {
        uint32_t jump = blocks[*before].end - 1;
        bool falls = jump + 1 == ret && is_fallen_into(allocator, ret);
        if (!falls && (jumps.count == 0 || *VEC_LAST(&jumps) != jump))
            VEC_PUSH(allocator->pool, &jumps, jump);
    }
    return jumps;
}

// Gives each jump its place to land. `written` is the epilogue where the ret was written.
static void land_jumps(Emitter *emitter, uint32_t statement, const IndexList *jumps,
                       size_t written) {
    Allocator *allocator = emitter->allocator;
    Allocation *result = &allocator->result;
    bool is_shared = false;
    VEC_FOR_EACH (jump, jumps)
        is_shared |= is_plain(allocator, *jump, OP_BRANCH);
    // If no lanes fall into that epilogue, one jump may have it, unless it leads to a shared ret.
    bool is_spare = !is_fallen_into(allocator, statement);
    if (is_spare && is_shared) {
        result->code.count = result->written_as.count = written;
        is_spare = false;
    }
    size_t ret_itself = result->code.count;
    emit_ret_alone(emitter);
    VEC_FOR_EACH (jump, jumps) {
        if (is_plain(allocator, *jump, OP_BRANCH)) {
            set_landing(allocator, *jump, statement, ret_itself);
        } else if (is_spare) {
            is_spare = false;
        } else {
            set_landing(allocator, *jump, statement, result->code.count);
            emit_epilogue(emitter, instruction_of(allocator, statement));
            emit_ret_alone(emitter);
        }
    }
}

void emit_ret(Emitter *emitter, uint32_t statement) {
    Allocator *allocator = emitter->allocator;
    const Instruction *ret = instruction_of(allocator, statement);
    size_t written = allocator->result.code.count;
    emit_epilogue(emitter, ret);
    if (instruction_is_guarded(ret) || allocator->result.code.count == written) {
        emit_ret_alone(emitter);
        return;
    }
    IndexList jumps = jumps_to(allocator, statement);
    land_jumps(emitter, statement, &jumps, written);
}
