// Finds where a value is kept, and refuses a local whose place holds something else just now.
#include "analysis/debugger/expression/tree.h"
#include "isa/values.h"
#include "support/arith.h"
#include "support/demangle.h"
#include "vm/simt/view.h"

#include <inttypes.h>
#include <string.h>

#define SEE_ORIGIN "; 'origin %s' goes back to where it was set"

// Where a question about a local is asked. Without a viewpoint, it is about any lane there.
typedef struct {
    uint32_t function, instruction;
    const Viewpoint *viewpoint;
    Diagnostics *diagnostics;
} Question;

bool fail_without_warp(Diagnostics *diagnostics) {
    return FAIL(diagnostics, "no warp is in focus, so there are only globals to look at");
}

static Question question_at(const Viewpoint *viewpoint, Diagnostics *diagnostics) {
    const Op *op = viewpoint->warp ? viewpoint->op : NULL;
    if (!op)
        return (Question){NO_INDEX, 0, viewpoint, diagnostics};
    const Program *program = viewpoint->warp->block->launch->code->program;
    return (Question){op->function,
                      op_is_end(op) ? program->functions.items[op->function].end : op->index,
                      viewpoint, diagnostics};
}

static bool is_in_function(const Expression *node, Question question) {
    const LocalInfo *local = node->local;
    Diagnostics *diagnostics = question.diagnostics;
    const char *function = node->program->functions.items[local->function].name;
    if (question.function == local->function)
        return true;
    const Viewpoint *viewpoint = question.viewpoint;
    if (viewpoint && viewpoint->warp && !(warp_live_lanes(viewpoint->warp) >> viewpoint->lane & 1))
        return FAIL(diagnostics, "%s is gone, since this lane has exited" SEE_ORIGIN, local->name,
                    local->name);
    return FAIL(diagnostics, "%s belongs to '%s', and this lane is not there", local->name,
                demangle(diagnostics->text.pool, function));
}

static uint32_t register_word(const Viewpoint *viewpoint, unsigned number) {
    const Row *row =
        viewpoint->saved ? &viewpoint->saved->rows[number] : warp_register(viewpoint->warp, number);
    return row ? row->lane[viewpoint->lane] : 0; // Registers start as zero.
}

static bool guard_lets_act(const Expression *node, Holding holding, const Viewpoint *viewpoint) {
    const Instruction *instruction = &node->program->code.items[holding];
    const Operand *guard = &instruction->operands[SLOT_GUARD];
    const Op *op = code_op(viewpoint->warp->block->launch->code, node->local->function, holding);
    uint32_t value = guard->kind == OPERAND_REGISTER
                         ? register_word(viewpoint, guard->index)
                         : warp_row(viewpoint->warp, op->guard)->lane[viewpoint->lane];
    return (value != 0) != instruction->guard_negated;
}

// Whether the home of a NODE_NAME holds those of its bytes.
static bool is_held(const Expression *node, uint32_t offset, uint32_t bytes, Question question) {
    const LocalInfo *local = node->local;
    if (!is_in_function(node, question))
        return false;
    uint32_t at = question.instruction - node->program->functions.items[local->function].first;
    bool is_name = node_is_percent_name(node);
    if (is_name && offset / 4 >= local->home->words)
        return FAIL(question.diagnostics, "%s has no such word", local->name);
    uint32_t end =
        is_name ? min_u64(divide_up((uint64_t)offset + bytes, 4), local->home->words) : 1;
    for (uint32_t word = is_name ? offset / 4 : 0; word < end; word++) {
        Holding holding = local->holdings[word][at];
        if (holding == HELD_BY_NONE && question.instruction < local->home->live_first)
            return FAIL(question.diagnostics, "%s has not been set yet", local->name);
        if (holding == HELD_BY_NONE)
            return FAIL(question.diagnostics,
                        "%s is not in use here, and its place may have been reused" SEE_ORIGIN,
                        local->name, local->name);
        if (holding != HELD_BY_ALL && question.viewpoint &&
            !guard_lets_act(node, holding, question.viewpoint))
            return FAIL(question.diagnostics, "a guard kept this lane from setting %s",
                        local->name);
    }
    return true;
}

// What a NODE_VARIABLE stands for there. NULL after an error.
static const Expression *find_place(const Expression *node, Question question) {
    const LocalInfo *local = node->local;
    if (!is_in_function(node, question))
        return NULL;
    const VariablePlace *place = source_variable_place(local->variable, question.instruction);
    const Expression *found = place ? local->places[place - local->variable->places.items] : NULL;
    if (!found)
        (void)FAIL(question.diagnostics, place ? "%s has no value here" : "%s is not in scope here",
                   local->name);
    return found;
}

static bool has_values(const Expression *node, Question question) {
    if (!node)
        return true;
    if (node->kind == NODE_VARIABLE) {
        const Expression *place = find_place(node, question);
        return place && has_values(place, question);
    }
    // The words of a name come and go apart.
    if (node->kind == NODE_PART && node->a->kind == NODE_NAME && node->b->kind == NODE_CONSTANT)
        return is_held(node->a, (uint32_t)node->b->number,
                       node->type.pointers ? 4 : size_of(node->program, node->type), question);
    if (node->kind == NODE_NAME)
        return is_held(node, 0, UINT32_MAX, question);
    return has_values(node->a, question) && has_values(node->b, question) &&
           has_values(node->c, question);
}

bool expression_has_values(const Expression *expression, uint32_t function, uint32_t instruction,
                           Diagnostics *diagnostics) {
    return has_values(expression, (Question){function, instruction, NULL, diagnostics});
}

bool node_is_guarded_out(const Expression *node, const Viewpoint *viewpoint) {
    Question question = question_at(viewpoint, NULL);
    return !has_values(node, question) &&
           expression_has_values(node, question.function, question.instruction, NULL);
}

uint32_t local_function(const Expression *local) {
    return local->local->function;
}

bool local_moves(const Expression *node, uint32_t from, uint32_t to) {
    if (!node)
        return false;
    if (node->kind == NODE_VARIABLE) {
        const Expression *place =
            find_place(node, (Question){node->local->function, .instruction = from});
        return place != find_place(node, (Question){node->local->function, .instruction = to}) ||
               local_moves(place, from, to);
    }
    if (node->kind != NODE_NAME)
        return local_moves(node->a, from, to) || local_moves(node->b, from, to);
    uint32_t first = node->program->functions.items[node->local->function].first;
    for (size_t word = 0; word < COUNT_OF(node->local->holdings); word++) {
        const Holding *holdings = node->local->holdings[word];
        if (holdings && holdings[from - first] != holdings[to - first])
            return true;
    }
    return false;
}

// Follows a node down to a register, an address or a local, adding up the offsets on the way.
static bool descend(const Expression *node, const Viewpoint *viewpoint, Storage *storage,
                    Diagnostics *diagnostics) {
    uint64_t bits = 4 * node->number;
    if (!node_is_stored(node))
        return FAIL(diagnostics, "that is not a register that can be written, nor is it in memory");
    if (node->kind == NODE_PART) {
        if (!node_evaluate(node->b, viewpoint, &bits, diagnostics))
            return false;
        storage->offset += (uint32_t)bits;
        return descend(node->a, viewpoint, storage, diagnostics);
    }
    if (node->kind == NODE_MEMORY && !node_evaluate(node->a, viewpoint, &bits, diagnostics))
        return false;
    storage->local = node->local ? node : NULL;
    storage->is_register = node->kind == NODE_REGISTER;
    storage->start = (uint32_t)bits + storage->offset;
    return true;
}

bool expression_storage(const Expression *expression, const Viewpoint *viewpoint, Storage *storage,
                        Diagnostics *diagnostics) {
    bool is_pointer = expression->type.pointers && !expression->type.rank;
    *storage = (Storage){.bytes = is_pointer ? 4 : size_of(expression->program, expression->type),
                         .is_wide_pointer = is_pointer && expression->type.has_wide_pointers};
    return descend(expression, viewpoint, storage, diagnostics);
}

// A variable may be a constant or a read-only register. Then `*value` is set to that instead.
static bool resolve(Storage *storage, const Viewpoint *viewpoint, const Expression **value,
                    Diagnostics *diagnostics) {
    Question question = question_at(viewpoint, diagnostics);
    Storage inner = *storage;
    while (inner.local) {
        const Expression *local = inner.local;
        const Expression *place = local->kind == NODE_VARIABLE ? find_place(local, question)
                                  : is_held(local, inner.offset, inner.bytes, question) ? local->a
                                                                                        : NULL;
        if (place && !node_is_stored(place)) {
            *value = place;
            return true;
        }
        if (!place || !descend(place, viewpoint, &inner, diagnostics))
            return false;
    }
    storage->is_register = inner.is_register;
    storage->start = inner.start;
    return true;
}

bool storage_locate(Storage *storage, const Viewpoint *viewpoint, Diagnostics *diagnostics) {
    const Expression *value = NULL;
    return resolve(storage, viewpoint, &value, diagnostics) &&
           (!value || FAIL(diagnostics, "%s is not in memory or in a register that can be written",
                           storage->local->local->name));
}

static bool read_memory(const Viewpoint *viewpoint, uint32_t address, uint32_t count,
                        uint8_t *bytes) {
    if (viewpoint->device)
        return count == 0 || device_read(viewpoint->device, viewpoint->warp, viewpoint->lane,
                                         address, count, bytes);
    for (uint32_t i = 0; i < count; i++)
        if (!viewpoint->warp ||
            !lane_peek(viewpoint->warp, viewpoint->lane, address + i, &bytes[i]))
            return false;
    return true;
}

static bool read_registers(const Viewpoint *viewpoint, uint32_t start, uint32_t count,
                           uint8_t *bytes, Diagnostics *diagnostics) {
    for (uint32_t at = start; at < start + count; at++) {
        unsigned number = at / 4;
        LaneMask awaited = viewpoint->saved ? viewpoint->saved->awaited[number]
                                            : warp_lanes_awaiting(viewpoint->warp, number);
        if (awaited >> viewpoint->lane & 1)
            return FAIL(diagnostics, "that value has yet to come from L2");
        bytes[at - start] = (uint8_t)(register_word(viewpoint, number) >> at % 4 * 8);
    }
    return true;
}

static bool read_bytes(const Storage *storage, const Viewpoint *viewpoint, uint8_t *bytes,
                       Diagnostics *diagnostics) {
    Storage here = *storage;
    const Expression *value = NULL;
    uint64_t bits = 0;
    if (!resolve(&here, viewpoint, &value, diagnostics))
        return false;
    if (value) {
        bool is_known = node_evaluate(value, viewpoint, &bits, diagnostics);
        for (uint32_t i = 0; i < here.bytes; i++)
            bytes[i] = (uint8_t)(bits >> (here.offset + i) % 8 * 8);
        return is_known;
    }
    if (!viewpoint->warp && !storage_is_global(&here))
        return fail_without_warp(diagnostics);
    if (here.is_register)
        return read_registers(viewpoint, here.start, here.bytes, bytes, diagnostics);
    return read_memory(viewpoint, here.start, here.bytes, bytes) ||
           FAIL(diagnostics, "there is no memory at 0x%08x%s", here.start,
                here.bytes > 8 ? ", or not enough" : "");
}

// Zero if its place has only the low word, as a numbered register or a 32-bit name does.
static uint32_t high_word(const Storage *pointer, const Viewpoint *viewpoint) {
    Storage high = *pointer, located = *pointer;
    high.start += 4;
    high.offset += 4;
    const Expression *local = pointer->local;
    if (local && local->program->functions.items[local->local->function].names.count == 0 &&
        storage_locate(&located, viewpoint, NULL) && located.is_register)
        return 0;
    uint8_t bytes[4];
    return read_bytes(&high, viewpoint, bytes, NULL) ? element_read(TYPE_U32, bytes, 0) : 0;
}

bool storage_read(const Storage *storage, const Viewpoint *viewpoint, uint8_t *bytes,
                  Diagnostics *diagnostics) {
    if (!read_bytes(storage, viewpoint, bytes, diagnostics))
        return false;
    uint64_t high = storage->is_wide_pointer ? high_word(storage, viewpoint) : 0;
    return high == 0 ||
           FAIL(diagnostics,
                "that pointer is 0x%" PRIx64 ", outside the 32 bits in which all memory lies",
                high << 32 | element_read(TYPE_U32, bytes, 0));
}
