// Follows what registers hold, straight down the text.
#include "asm/emit/floats.h"

// A larger constant, or a longer shift, may be making the bits of a float.
enum { LARGEST_PLAIN_CONSTANT = 1 << 20, LONGEST_PLAIN_SHIFT = 15 };

typedef struct {
    Held held;
    uint32_t run;                 // The straight run of code in which it was last written.
    bool is_written, has_changed; // The second: it has been written with more than one type.
} Register;

struct Tracker {
    Body *body;
    Register *registers; // By number, or for each name.
    uint32_t run;
};

static const Held unknown = {CONTENT_BITS, TYPE_COUNT, TYPE_COUNT};

// Narrow floats are packed and unpacked with integer instructions.
Content content_of_type(Type type) {
    if (type == TYPE_F32 || type == TYPE_F64)
        return CONTENT_FLOAT;
    return type == TYPE_COUNT || type_table[type].is_float ? CONTENT_BITS : CONTENT_INTEGER;
}

Content content_in_variable(Type element) {
    return element == TYPE_U32 || element == TYPE_U64 ? CONTENT_BITS : content_of_type(element);
}

static Held value_of_type(Type type) {
    return (Held){content_of_type(type), type, TYPE_COUNT};
}

static Held held_by_parameter(const Parameter *parameter) {
    return parameter->is_pointer ? (Held){CONTENT_BITS, TYPE_COUNT, parameter->type}
                                 : value_of_type(parameter->type);
}

static bool is_whole_register(const Tracker *tracker, const Operand *operand) {
    return (operand->kind == OPERAND_REGISTER && !tracker->body->is_named) ||
           (operand->kind == OPERAND_NAME &&
            operand->words == tracker->body->function.names.items[operand->index].words);
}

Held held_by(const Tracker *tracker, const Operand *operand) {
    const Body *body = tracker->body;
    Held held = unknown;
    if (operand->kind == OPERAND_VARIABLE) {
        held.points_to = body->as->variables.items[operand->index]->type;
    } else if (operand->kind == OPERAND_LOCAL) {
        held.points_to = body->function.locals.items[operand->index].type;
    } else if (operand->kind == OPERAND_SPECIAL) {
        held.content = CONTENT_INTEGER;
    } else if (operand->kind == OPERAND_ARGUMENT) {
        VEC_FOR_EACH (each, &body->syntax->parameters)
            if (each->parameter.word == operand->index)
                held = held_by_parameter(&each->parameter);
    } else if (is_whole_register(tracker, operand)) {
        // A numbered register is reused for many values, but a %name tends to keep its type.
        const Register *known = &tracker->registers[operand->index];
        if (known->is_written &&
            (known->run == tracker->run || (body->is_named && !known->has_changed)))
            held = known->held;
    }
    if (held.type != TYPE_COUNT && type_words(held.type) != operand->words)
        held.content = CONTENT_BITS;
    return held;
}

Type type_in_memory(const Tracker *tracker, const Instruction *instruction) {
    for (Slot slot = SLOT_BASE; slot <= SLOT_OFFSET; slot++) {
        Type type = held_by(tracker, &instruction->operands[slot]).points_to;
        if (type != TYPE_COUNT)
            return type_bytes(type) == type_bytes(instruction->type) ? type : TYPE_COUNT;
    }
    return TYPE_COUNT;
}

static bool is_float_literal(const Expr *expr) {
    return expr->kind == EXPR_UNARY ? is_float_literal(expr->left) : expr->kind == EXPR_FLOAT;
}

static const Expr *expr_in_slot(const Statement *statement, Slot slot) {
    const Field *field = opcode_table[statement->mnemonic.opcode].shape->fields;
    const Expr *expr = statement->operands;
    while (field++->slot != slot)
        expr = expr->next;
    return expr;
}

static bool is_plain_constant(const Operand *operand) {
    int64_t value = operand->words == 1 ? (int32_t)operand->bits : (int64_t)operand->bits;
    return operand->kind == OPERAND_CONSTANT && value >= -LARGEST_PLAIN_CONSTANT &&
           value <= LARGEST_PLAIN_CONSTANT;
}

Held held_by_source(const Tracker *tracker, const Statement *statement,
                    const Instruction *instruction, Slot slot) {
    const Operand *source = &instruction->operands[slot];
    if (source->kind != OPERAND_CONSTANT)
        return held_by(tracker, source);
    const Expr *expr = expr_in_slot(statement, slot);
    if (type_table[instruction->type].is_float)
        return value_of_type(instruction->type);
    if (is_float_literal(expr))
        return value_of_type(TYPE_F32);
    Held held = unknown;
    if (source->bits == 0)
        held.content = CONTENT_ZERO;
    else if (is_plain_constant(source) && source->bits != UINT32_MAX && expr->kind != EXPR_BITS)
        held.content = CONTENT_INTEGER;
    return held;
}

static Held either(Held one, Held other) {
    if (one.content == CONTENT_ZERO || other.content == CONTENT_ZERO)
        return one.content == CONTENT_ZERO ? other : one;
    return (Held){one.content == other.content ? one.content : CONTENT_BITS,
                  one.type == other.type ? one.type : TYPE_COUNT,
                  one.points_to == other.points_to ? one.points_to : TYPE_COUNT};
}

// A copy with a suffix says how the bits are to be taken from now on.
static Held result_of_copy(const Tracker *tracker, const Statement *statement,
                           const Instruction *instruction) {
    Held held;
    Type element = type_in_memory(tracker, instruction);
    if (instruction_has(instruction, FLAG_READS))
        held = (Held){content_in_variable(element), element, TYPE_COUNT};
    else if (instruction->opcode == OP_SELECT)
        held = either(held_by_source(tracker, statement, instruction, SLOT_B),
                      held_by_source(tracker, statement, instruction, SLOT_C));
    else
        held = held_by_source(tracker, statement, instruction, SLOT_A);
    if (statement->mnemonic.has_type) {
        Content said = content_of_type(instruction->type);
        held.type = instruction->type;
        held.content = said == CONTENT_INTEGER && held.content == CONTENT_FLOAT ? CONTENT_BITS
                       : said == CONTENT_INTEGER                                ? held.content
                                                                                : said;
    }
    if (instruction->opcode == OP_ATOM_CAS || instruction->vector_shift > 0)
        held.content = CONTENT_BITS;
    return held;
}

// Whether integer arithmetic surely gives a number, and not the bits of a float.
static bool gives_number(const Tracker *tracker, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_CVT && type_table[instruction->from].is_float)
        return true;
    if (opcode == OP_POPC || opcode == OP_CLZ)
        return true;
    if (opcode == OP_NOT || opcode == OP_BREV || instruction_has(instruction, FLAG_CROSSES))
        return false;
    const Operand *b = &instruction->operands[SLOT_B];
    if (opcode == OP_SHL && (b->kind != OPERAND_CONSTANT || b->bits > LONGEST_PLAIN_SHIFT))
        return false;
    for (Slot slot = SLOT_A; slot <= SLOT_C; slot++) {
        const Operand *source = &instruction->operands[slot];
        Content content = held_by(tracker, source).content;
        if (source->kind != OPERAND_NONE && !is_plain_constant(source) &&
            content != CONTENT_INTEGER && content != CONTENT_ZERO)
            return opcode >= OP_SET_EQ && opcode <= OP_SET_GE;
    }
    return true;
}

static Held result_of(const Tracker *tracker, const Statement *statement,
                      const Instruction *instruction) {
    const Operand *source = &instruction->operands[SLOT_A];
    if (instruction->opcode == OP_CALL) {
        const FunctionSyntax *callee = source->kind == OPERAND_FUNCTION
                                           ? tracker->body->as->functions.items[source->index]
                                           : NULL;
        return callee && callee->has_result ? held_by_parameter(&callee->result) : unknown;
    }
    if (instruction_has(instruction, FLAG_COPIES) || instruction_has(instruction, FLAG_READS))
        return result_of_copy(tracker, statement, instruction);
    Held held =
        value_of_type(field_type(instruction, &opcode_table[instruction->opcode].shape->fields[0]));
    if (held.content == CONTENT_INTEGER && !gives_number(tracker, instruction))
        held.content = CONTENT_BITS;
    return held;
}

static void write_register(Tracker *tracker, uint32_t index, Held held, bool is_guarded) {
    Register *old = &tracker->registers[index];
    Held both = old->is_written ? either(old->held, held) : held;
    bool has_changed =
        old->has_changed || both.content != held.content || both.points_to != held.points_to ||
        (old->is_written && old->held.content != CONTENT_ZERO && old->held.content != held.content);
    bool is_stale = old->run != tracker->run && (!tracker->body->is_named || old->has_changed);
    if (is_guarded)
        held = old->is_written && is_stale ? unknown : both;
    *old = (Register){held, tracker->run, true, has_changed};
}

static void record(Tracker *tracker, const Operand *destination, Held held, bool is_guarded) {
    if (destination->kind == OPERAND_REGISTER) {
        for (unsigned i = 0; i < destination->words; i++)
            write_register(tracker, destination->index + i, held, is_guarded);
    } else if (destination->kind == OPERAND_NAME) {
        Name *name = &tracker->body->function.names.items[destination->index];
        if (held.type != TYPE_COUNT && name->type == TYPE_I32 &&
            type_words(held.type) <= name->words)
            name->type = held.type;
        write_register(tracker, destination->index,
                       is_whole_register(tracker, destination) ? held : unknown, is_guarded);
    }
}

void track_floats(Body *body) {
    const FunctionSyntax *syntax = body->syntax;
    Pool *scratch = pool_new(body->function.pool);
    size_t count = body->is_named ? body->function.names.count : REGISTER_SP + 1;
    Tracker tracker = {body, NEW_ARRAY(scratch, Register, count), 0};
    for (size_t i = 0; i < body->function.parameters.count; i++)
        record(&tracker, &body->function.parameters.items[i],
               held_by_parameter(&syntax->parameters.items[i].parameter), false);
    size_t label = 0;
    for (size_t i = 0; i < syntax->statements.count; i++) {
        const Statement *statement = &syntax->statements.items[i];
        const Instruction *instruction = &body->function.code.items[i];
        for (; label < syntax->labels.count && syntax->labels.items[label].instruction == i;
             label++)
            tracker.run++;
        if (!statement->at.line->file->is_translated)
            warn_of_wrong_types(&tracker, body, statement, instruction);
        tracker.run += instruction->opcode == OP_CALL;
        const Operand *destination = &instruction->operands[SLOT_DEST];
        if (destination->kind != OPERAND_NONE)
            record(&tracker, destination, result_of(&tracker, statement, instruction),
                   statement->guard != NULL);
    }
    pool_destroy(scratch);
}
