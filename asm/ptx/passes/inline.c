// With -G, each of CUDA's intrinsics is a call of a small function in one of its headers. This puts
// those functions in place of their calls, so that faults, the debugger and the profile stay on the
// user's lines, and the other passes see the atomics of a lock.
#include "asm/ptx/passes/passes.h"

enum {
    MOST_TO_INLINE = 250, // Ops in the function.
    MOST_AFTER = 100000,  // Ops in its caller.
    ROUNDS = 8,           // Each can take one more level of wrappers.
};

typedef struct {
    Routine *caller;
    const Op *call;
    uint32_t first_name, first_label, first_local;
} Site;

static bool calls_function(const Op *op) {
    return op->opcode == OP_CALL && op->a.kind != OPERAND_NONE;
}

static bool is_small_leaf(const Routine *routine) {
    if (!routine->is_in_library || routine->function->is_kernel || routine->unsupported.count > 0 ||
        routine->code.count > MOST_TO_INLINE)
        return false;
    VEC_FOR_EACH (op, &routine->code)
        if (calls_function(op))
            return false;
    return true;
}

// A call through a pointer whose value is known has not been checked against the callee.
static bool arguments_fit(const Op *call, const Routine *callee) {
    size_t count = 0;
    VEC_FOR_EACH (op, &callee->code)
        if (op->opcode == OP_PARAMETER &&
            (count == call->list_count || call->list[count++].words != op->dest.words))
            return false;
    return count == call->list_count && call->dest.words == callee->result_words;
}

static Site make_room(Routine *caller, const Op *call, const Routine *callee) {
    Site site = {caller, call, caller->names.count, caller->labels.count, caller->locals.count};
    VEC_FOR_EACH (name, &callee->names) {
        VEC_PUSH(caller->pool, &caller->names, *name);
        VEC_LAST(&caller->names)->text = NULL;
    }
    for (size_t i = 0; i < callee->labels.count; i++)
        routine_new_label(caller);
    VEC_FOR_EACH (local, &callee->locals)
        VEC_PUSH(caller->pool, &caller->locals, *local);
    return site;
}

static void renumber(const Site *site, Operand *operand) {
    if (is_name(*operand))
        operand->index += site->first_name;
    else if (operand->kind == OPERAND_LABEL)
        operand->index += site->first_label;
    else if (operand->kind == OPERAND_LOCAL)
        operand->index += site->first_local;
}

static void add(const Site *site, Op op) {
    op.position = site->call->position;
    op.serial = site->call->serial;
    VEC_PUSH(site->caller->pool, &site->caller->code, op);
}

static void expand(Routine *caller, const Op *call, const Routine *callee) {
    Site site = make_room(caller, call, callee);
    Operand end = routine_new_label(caller);
    const Operand *argument = call->list;
    VEC_FOR_EACH (original, &callee->code) {
        Op op = *original;
        if (op.list_count > 0)
            op.list = pool_copy(caller->pool, op.list, op.list_count * sizeof *op.list);
        renumber(&site, &op.dest);
        FOR_EACH_SOURCE (source, &op)
            renumber(&site, source);
        if (op.opcode == OP_PARAMETER)
            op_become_copy(&op, *argument++);
        if (op.opcode == OP_RET && is_name(call->dest)) {
            op.dest = call->dest;
            Op copy = op;
            op_become_copy(&copy, op.a);
            add(&site, copy);
        }
        if (op.opcode == OP_RET)
            op = (Op){OP_BRANCH, .guard_negated = op.guard_negated, .guard = op.guard, .a = end};
        add(&site, op);
    }
    add(&site, (Op){OP_LABEL, .a = end});
}

static bool inline_into(Routine *caller, const Routine *routines, const bool *is_small) {
    OpList old = caller->code;
    bool changed = false;
    caller->code = (OpList){0};
    VEC_FOR_EACH (op, &old) {
        if (op->opcode == OP_CALL && op->a.kind == OPERAND_FUNCTION && op->a.bits == 0 &&
            op->guard.kind == OPERAND_NONE && is_small[op->a.index] &&
            caller->code.count < MOST_AFTER && arguments_fit(op, &routines[op->a.index])) {
            expand(caller, op, &routines[op->a.index]);
            changed = true;
        } else {
            VEC_PUSH(caller->pool, &caller->code, *op);
        }
    }
    pool_free(old.items);
    return changed;
}

void inline_library_calls(Pool *scratch, Translation *translation) {
    Routine *routines = translation->routines.items;
    bool *is_small = NEW_ARRAY(scratch, bool, translation->routines.count), changed = true;
    for (unsigned round = 0; round < ROUNDS && changed; round++) {
        changed = false;
        for (size_t i = 0; i < translation->routines.count; i++)
            is_small[i] = is_small_leaf(&routines[i]);
        VEC_FOR_EACH (routine, &translation->routines)
            changed |= inline_into(routine, routines, is_small);
    }
}
