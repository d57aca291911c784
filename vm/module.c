// Loads a program into a device: finds addresses for its globals, and decodes its instructions.
#include "support/arith.h"
#include "vm/state.h"
#include "vm/timing/costs.h"
#include "vm/timing/waits.h"

static bool takes_memory(const Variable *variable) {
    return variable->space == SPACE_GLOBAL && variable->bytes > 0;
}

static bool may_move(const Variable *variable) {
    return variable->space == SPACE_GLOBAL && !variable->placed;
}

// What a program's globals need.
typedef struct {
    uint64_t bytes, dram_bytes;
    uint64_t start, end;     // Of those that may move.
    uint32_t alignment;      // The greatest of theirs.
    bool must_move;          // One of those is too near something that the device has.
    const Variable *blocked; // A placed one whose addresses are taken, or NULL.
} Footprint;

static Footprint footprint_of(const Program *program, const GlobalMemory *memory) {
    Footprint footprint = {.start = UINT32_MAX, .alignment = GLOBAL_ALIGNMENT};
    VEC_FOR_EACH (global, &program->variables) {
        if (may_move(global)) {
            footprint.start = min_u64(footprint.start, global->address);
            footprint.end = max_u64(footprint.end, (uint64_t)global->address + global->bytes);
            footprint.alignment = max_u64(footprint.alignment, global->alignment);
            footprint.must_move |=
                (global->address >= ADDRESS_FIRST_GLOBAL &&
                 global->address < memory->first_address) ||
                !global_is_vacant(memory, global->address, global->bytes, GLOBAL_GAP);
        } else if (takes_memory(global) &&
                   !global_is_vacant(memory, global->address, global->bytes, 0)) {
            footprint.blocked = global;
        }
        footprint.bytes += takes_memory(global) ? global->bytes : 0;
        footprint.dram_bytes +=
            takes_memory(global) && global->home == HOME_DRAM ? global->bytes : 0;
    }
    return footprint;
}

// The lowest address at which so many bytes are clear of the program's placed globals too; or 0.
static uint32_t find_room(const GlobalMemory *memory, const Program *program, uint64_t bytes) {
    for (uint64_t from = memory->first_address;;) {
        uint64_t address = from = global_find_room(memory, from, bytes);
        VEC_FOR_EACH (global, &program->variables)
            if (takes_memory(global) && global->placed &&
                global->address < address + bytes + GLOBAL_GAP)
                from = max_u64(from, (uint64_t)global->address + global->bytes + GLOBAL_GAP);
        if (address == 0 || from == address)
            return (uint32_t)address;
    }
}

// Code and initial values name a global by its index, so only the list of variables has to change.
static const Program *relocate(Pool *pool, const Program *program, uint32_t distance) {
    Program *moved = pool_copy(pool, program, sizeof *program);
    moved->variables.items =
        pool_copy(pool, program->variables.items, program->variables.count * sizeof(Variable));
    VEC_FOR_EACH (variable, &moved->variables)
        variable->address += may_move(variable) ? distance : 0;
    return moved;
}

void device_map(Device *device, const Module *module) {
    State *state = device->state;
    uint64_t bytes = footprint_of(module->program, state->memory).bytes;
    if (device->options.max_memory && state->memory->bytes + bytes > device->options.max_memory) {
        state->refused_bytes = bytes;
        device_end_early(device, (Fault){.kind = LIMIT_MEMORY});
    } else {
        global_map(state->memory, module->program);
    }
}

Module *device_load(Device *device, const Program *program, Shortage *shortage) {
    const GlobalMemory *memory = device->state->memory;
    Footprint footprint = footprint_of(program, memory);
    // They move together, by a multiple of their alignment, so there must be room to spare for
    // that.
    uint64_t span = footprint.end - footprint.start + (footprint.alignment - GLOBAL_ALIGNMENT);
    uint32_t start = footprint.must_move ? find_room(memory, program, span) : 0;
    *shortage = (Shortage){SHORT_OF_NOTHING, 0, NULL};
    if (memory->dram_bytes + footprint.dram_bytes > device->machine.dram.bytes)
        *shortage = (Shortage){SHORT_OF_DRAM, .bytes = memory->dram_bytes + footprint.dram_bytes};
    else if (footprint.blocked)
        *shortage = (Shortage){SHORT_OF_PLACE, .variable = footprint.blocked};
    else if (footprint.must_move && start == 0)
        *shortage = (Shortage){SHORT_OF_ADDRESSES, .bytes = span};
    if (shortage->kind != SHORT_OF_NOTHING)
        return NULL;

    Pool *pool = pool_new(device->pool);
    if (footprint.must_move)
        program =
            relocate(pool, program,
                     (uint32_t)round_up((uint32_t)(start - footprint.start), footprint.alignment));
    Module *module = NEW(pool, Module);
    *module = (Module){pool,
                       program,
                       code_decode(pool, program, device->level),
                       needs_finder_new(pool, program),
                       needs_finder_new(pool, program),
                       NEW_ARRAY(pool, Cautions, program->functions.count)};
    for (size_t i = 0; i < code_op_count(module->code); i++)
        module->code->ops[i].execute = executor_of(&module->code->ops[i]);
    costs_assign(module->code, &device->machine);
    waits_assign(pool, module->code);
    if (device->fastpath) {
        BUILD_OF(fastpath_bind, device->level)(module->code);
        rehearsal_bind(module->code);
    }
    VEC_PUSH(device->pool, &device->modules, module);
    device_map(device, module);
    return module;
}

void device_unload(Device *device, Module *module) {
    size_t index = 0;
    while (device->modules.items[index] != module)
        index++;
    VEC_REMOVE(&device->modules, index);
    global_unmap(device->state->memory, module->program);
    pool_destroy(module->pool);
}

const Program *module_program(const Module *module) {
    return module->program;
}
