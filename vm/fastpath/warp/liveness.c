#include "vm/fastpath/warp/liveness.h"

enum { MOST_INSTRUCTIONS = 1024, MOST_LABELS = 64 };

typedef struct {
    const Code *code;
    RowSet live;
    unsigned instructions, label_count;
    struct {
        const Op *op;
        RowSet followed; // The rows that have been followed from there.
    } labels[MOST_LABELS];
} Search;

static void add_rows(RowSet *set, const RowSet *more) {
    for (size_t i = 0; i < COUNT_OF(set->bits); i++)
        set->bits[i] |= more->bits[i];
}

// False if none is left.
static bool remove_rows(RowSet *set, const RowSet *others) {
    uint64_t left = 0;
    for (size_t i = 0; i < COUNT_OF(set->bits); i++)
        left |= set->bits[i] &= ~others->bits[i];
    return left != 0;
}

static void follow(Search *search, const Op *op, RowSet open);

static void follow_label(Search *search, const Op *op, RowSet open) {
    unsigned i = 0;
    while (i < search->label_count && search->labels[i].op != op)
        i++;
    if (i == MOST_LABELS) {
        add_rows(&search->live, &open);
        return;
    }
    if (i == search->label_count) {
        search->labels[search->label_count++].op = op;
        search->labels[i].followed = (RowSet){0};
    }
    remove_rows(&open, &search->labels[i].followed);
    add_rows(&search->labels[i].followed, &open);
    follow(search, op, open);
}

// `open` has the rows that this path has yet to read or write.
static void follow(Search *search, const Op *op, RowSet open) {
    for (; op->kind != KIND_KERNEL_END && remove_rows(&open, &search->live); op++) {
        const Instruction *instruction = op->instruction;
        const Opcode opcode = instruction->opcode;
        if (++search->instructions > MOST_INSTRUCTIONS || op_is_end(op) || opcode == OP_CALL ||
            opcode == OP_RET || opcode == OP_SWITCH) {
            add_rows(&search->live, &open);
            return;
        }
        RowSet written = {0};
        for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
            const Operand *operand = instruction_operand(instruction, i);
            for (unsigned word = 0; operand->kind == OPERAND_REGISTER && word < operand->words;
                 word++) {
                size_t row =
                    code_register_row(search->code, operand->index + word).offset / sizeof(Row);
                if (row_set_has(&open, row))
                    row_set_add(i == SLOT_DEST ? &written : &search->live, row);
            }
        }
        if (!instruction_is_guarded(instruction))
            remove_rows(&open, &written);
        if (op->target)
            follow_label(search, op->target, open);
        if (!instruction_falls_through(instruction))
            return;
    }
}

RowSet live_rows(const Code *code, const Op *op, RowSet rows) {
    Search search = {.code = code};
    follow(&search, op, rows);
    return search.live;
}
