// cp.async, from global to shared memory. The machine copies at once, and the instructions that
// commit and wait are there so that the checker can tell whether a GPU would have finished.
#include "asm/ptx/instructions/access.h"

static void copy_whole(Lowering *lowering, Operand to, Operand from, unsigned bytes,
                       bool skips_l1) {
    MemoryAccess access = {PTX_GLOBAL,           TYPE_U32,        bytes / 4, bytes,
                           .skips_l1 = skips_l1, .is_async = true};
    Operand words[MAX_ACCESS_WORDS] = {number(0), number(0), number(0), number(0)};
    if (from.kind != OPERAND_NONE)
        load_words(lowering, &access, from, words);
    access.space = PTX_SHARED;
    store_words(lowering, &access, to, words);
}

// Copies `given` bytes and zeroes the rest. What lies past them may not exist, so it is not read.
static void copy_part(Lowering *lowering, Operand to, Operand from, Operand given, unsigned bytes) {
    Routine *routine = lowering->routine;
    Operand again = routine_new_label(routine), done = routine_new_label(routine);
    Operand left = routine_new_name(routine, 1);
    copy_whole(lowering, to, NO_OPERAND, bytes, false);
    add_copy(lowering, left, given);
    add_label(lowering, again);
    add_branch(lowering, left, true, done);
    add_copy(lowering, left, FORMULA(lowering, TYPE_I32, "sub(a, 1)", left));
    Operand byte = add_load(lowering, PTX_GLOBAL, TYPE_U8, move_address(lowering, from, left));
    store_words(lowering, &(MemoryAccess){PTX_SHARED, TYPE_U8, 1, 1, .is_async = true},
                move_address(lowering, to, left), &byte);
    add_branch(lowering, NO_OPERAND, false, again);
    add_label(lowering, done);
}

// The fourth operand of cp.async is a number of bytes, or a predicate that says to take none.
static Operand bytes_given(Lowering *lowering, const Term *term, Operand bytes) {
    const PtxDeclaration *declared = term->name ? find_declaration(lowering, term) : NULL;
    Operand given = read_term(lowering, term, TYPE_U32);
    if (declared && declared->type && declared->type->family == PTX_PREDICATE)
        return FORMULA(lowering, TYPE_U32, "select(a, 0, b)", given, bytes);
    return given;
}

// False if the instruction is none of commit_group, wait_group and wait_all, which does both.
static bool lower_group(Lowering *lowering) {
    enum { COMMIT, WAIT, BOTH };
    int action = take_choice(lowering, "commit_group wait_group wait_all");
    if (action < 0 || !expect_shape(lowering, 0, action == WAIT))
        return action >= 0;
    Operand left = action == WAIT ? read_term(lowering, term_at(lowering, 0), TYPE_U32) : number(0);
    if (action != WAIT)
        add_op(lowering, (Op){.opcode = OP_ASYNC_COMMIT});
    if (action != COMMIT)
        add_op(lowering, (Op){OP_ASYNC_WAIT, .a = left});
    return true;
}

void lower_cp(Lowering *lowering) {
    bool is_async = take_modifier(lowering, "async");
    if (is_async && lower_group(lowering))
        return;
    if (is_async && take_modifier(lowering, "mbarrier")) {
        lower_copies_arrive(lowering);
        return;
    }
    int cache = take_choice(lowering, "ca cg");
    if (!is_async || cache < 0 || take_space(lowering) != PTX_SHARED) {
        lower_refuse(lowering, NULL);
        return;
    }
    take_modifier(lowering, "global");
    size_t least = 3 + take_cache_hints(lowering);
    bool has_size = lowering->statement->operands.count > least;
    if (!expect_shape(lowering, 0, least + has_size))
        return;
    Operand to = read_address(lowering, term_at(lowering, 0));
    Operand from = read_address_in(lowering, PTX_GLOBAL, term_at(lowering, 1));
    Operand bytes = read_term(lowering, term_at(lowering, 2), TYPE_U32);
    if (!equals_number(bytes, 4) && !equals_number(bytes, 8) && !equals_number(bytes, 16)) {
        lower_error(lowering, term_at(lowering, 2)->span, "cp.async copies 4, 8 or 16 bytes");
        return;
    }
    Operand given = has_size ? bytes_given(lowering, term_at(lowering, 3), bytes) : bytes;
    Operand partly = routine_new_label(lowering->routine),
            end = routine_new_label(lowering->routine);
    add_branch(lowering, FORMULA(lowering, TYPE_U32, "lt(a, b)", given, bytes), false, partly);
    copy_whole(lowering, to, from, bytes.bits, cache == 1);
    add_branch(lowering, NO_OPERAND, false, end);
    add_label(lowering, partly);
    copy_part(lowering, to, from, given, bytes.bits);
    add_label(lowering, end);
}
