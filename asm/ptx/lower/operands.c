// Reads and writes an instruction's operands: registers, literals and symbols.
#include "asm/ptx/lower/lower.h"

#include <string.h>

const PtxDeclaration *find_declaration(Lowering *lowering, const Term *term) {
    uint64_t number;
    if (term->kind != TERM_NAME) {
        lower_error(lowering, term->span, "expected a name");
        return NULL;
    }
    const PtxDeclaration *found =
        ptx_look_up(lowering->file, lowering->statement->scope, term, &number);
    if (!found)
        lower_error(lowering, term->span, "'%s' is not declared", term->name);
    return found;
}

PtxRegister *find_register(Lowering *lowering, const PtxScope *scope, const Term *term) {
    uint64_t key[2];
    const PtxDeclaration *declared =
        term->kind == TERM_NAME ? ptx_look_up(lowering->file, scope, term, &key[1]) : NULL;
    if (!declared || declared->space != PTX_REGISTER || !declared->type || declared->vector > 1)
        return NULL;
    key[0] = declared->index;
    const uint64_t *index = map_find(&lowering->register_indexes, key, sizeof key);
    if (index)
        return &lowering->registers.items[*index];
    Operand name = routine_new_name(lowering->routine, declared->type->bits == 64 ? 2 : 1);
    VEC_LAST(&lowering->routine->names)->text = term->name;
    map_put(&lowering->register_indexes, key, sizeof key, lowering->registers.count);
    VEC_PUSH(lowering->pool, &lowering->registers,
             (PtxRegister){name, .bits = declared->type->bits});
    return VEC_LAST(&lowering->registers);
}

static Operand read_symbol(Lowering *lowering, const Term *term, const PtxDeclaration *declared) {
    const Binding *binding = &lowering->bindings[declared->index];
    if (is_symbol(binding->symbol) || is_name(binding->symbol))
        return binding->symbol;
    if (declared->kind == DECLARED_LABEL || declared->kind == DECLARED_TARGETS)
        lower_error(lowering, term->span, "'%s' is a label, not a value", term->name);
    lower_refuse(lowering, pool_printf(lowering->pool, "'%s', as %s", term->name,
                                       binding->missing ? binding->missing
                                                        : "its declaration has no translation"));
    return number(0);
}

static Operand widened(Lowering *lowering, Operand value, Type type) {
    if (value.words >= type_words(type))
        return operand_part(value, 0, type_words(type));
    return FORMULA(lowering, TYPE_U64, "cvt.u64.u32(a)", value);
}

static Operand read_name(Lowering *lowering, const Term *term, Type type) {
    const PtxScope *scope = lowering->statement->scope;
    const PtxRegister *source = find_register(lowering, scope, term);
    uint64_t offset = term->bits, unused;
    Operand value;
    if (source) {
        if (term->component || term->indexed)
            lower_refuse(lowering,
                         pool_printf(lowering->pool, "a part of the register %s", term->name));
        if (source->bits < type_table[type].bits)
            lower_error(lowering, term->span, "'%s' has %u bits, and this operand takes %u",
                        term->name, source->bits, type_table[type].bits);
        value = source->known.kind != OPERAND_NONE ? source->known : source->name;
    } else {
        const PtxDeclaration *declared = ptx_look_up(lowering->file, scope, term, &unused);
        value = declared ? read_symbol(lowering, term, declared) : read_special(lowering, term);
        if (declared && declared->type && term->indexed)
            offset *= declared->type->bits / 8;
    }
    value = widened(lowering, value, type);
    if (offset != 0)
        value = FORMULA(lowering, value.words == 2 ? TYPE_I64 : TYPE_I32, "add(a, b)", value,
                        number_of(value.words, offset));
    return term->negated && value.words == 1 ? FORMULA(lowering, TYPE_I32, "no(a)", value) : value;
}

Operand read_term(Lowering *lowering, const Term *term, Type type) {
    while (term->kind == TERM_LIST && term->items.count == 1)
        term = &term->items.items[0];
    if (term->kind == TERM_NAME)
        return read_name(lowering, term, type);
    if (term->kind == TERM_INTEGER || term->kind == TERM_F32 || term->kind == TERM_F64)
        return number_of(type_words(type), literal_bits(term, type));
    lower_error(lowering, term->span, "expected a register or a number");
    return number_of(type_words(type), 0);
}

Operand read_extended(Lowering *lowering, const Term *term, Type type) {
    return extend_narrow(lowering, type, read_term(lowering, term, type));
}

// Zero stands in for an undefined part, or the checker would find the whole to be uninitialised.
Operand read_part(Lowering *lowering, const Term *term, Type type) {
    const PtxRegister *source = find_register(lowering, lowering->statement->scope, term);
    bool is_undefined = source && source->writes == 0;
    Operand value = read_term(lowering, term, type);
    return is_undefined ? number_of(value.words, 0) : value;
}

Operand read_predicate(Lowering *lowering, const Term *term) {
    Operand value = read_term(lowering, term, TYPE_U32);
    return is_number(value) ? number(value.bits != 0) : value;
}

Operand read_address(Lowering *lowering, const Term *term) {
    if (term->kind == TERM_ADDRESS && term->items.count == 1)
        return read_term(lowering, &term->items.items[0], TYPE_U32);
    if (!term->indexed)
        lower_error(lowering, term->span, "expected an address, such as [%%rd1 + 4]");
    return read_term(lowering, term, TYPE_U32);
}

Operand read_address_in(Lowering *lowering, PtxSpace space, const Term *term) {
    const Term *inner =
        term->kind == TERM_ADDRESS && term->items.count == 1 ? &term->items.items[0] : term;
    const PtxRegister *source = find_register(lowering, lowering->statement->scope, inner);
    if (space == PTX_SHARED || space == PTX_LOCAL || space == PTX_PARAMETER ||
        (inner == term && !term->indexed) || (source && source->bits < 64))
        return read_address(lowering, term);
    Operand address = read_term(lowering, inner, TYPE_U64);
    // An access has no room for a 64-bit number.
    return is_number(address) ? in_register(lowering, address) : address;
}

const Term *vector_terms(Lowering *lowering, const Term *term, size_t count) {
    if (term->kind == TERM_VECTOR && term->items.count == count)
        return term->items.items;
    if (count == 1)
        return term;
    if (term->kind == TERM_NAME && !find_register(lowering, lowering->statement->scope, term))
        read_term(lowering, term, TYPE_U32); // This says what is wrong with the name.
    lower_error(lowering, term->span, "expected %zu operands in braces", count);
    return NULL;
}

// The op that has just made a temporary can as well write the register itself.
static bool redirect_last_op(Lowering *lowering, Operand temporary, Operand dest) {
    Routine *routine = lowering->routine;
    if (!is_name(temporary) || temporary.index < lowering->first_new_name ||
        routine->names.items[temporary.index].text || routine->code.count == 0)
        return false;
    Op *last = VEC_LAST(&routine->code);
    if (!same_operand(last->dest, temporary) || last->opcode == OP_MOV)
        return false;
    last->dest = dest;
    return true;
}

void write_term(Lowering *lowering, const Term *term, Type type, Operand value) {
    if (term->kind == TERM_NAME && strcmp(term->name, "_") == 0)
        return;
    PtxRegister *dest = find_register(lowering, lowering->statement->scope, term);
    if (dest && term->component)
        read_name(lowering, term, type); // Which refuses it.
    if (!dest || term->negated || term->bits != 0) {
        const PtxDeclaration *declared = term->name ? find_declaration(lowering, term) : NULL;
        if (declared && !dest && declared->space == PTX_REGISTER)
            read_symbol(lowering, term, declared);
        lower_error(lowering, term->span, "expected a register to write");
        return;
    }
    if (dest->bits < type_table[type].bits) {
        lower_error(lowering, term->span, "'%s' has %u bits, and this result takes %u", term->name,
                    dest->bits, type_table[type].bits);
        return;
    }
    if (dest->name.words > value.words)
        value = FORMULA(lowering, type_table[type].is_signed ? TYPE_I32 : TYPE_U32, "cvt.W.T(a)",
                        value);
    value = name_depot_part(lowering, value);
    if (dest->writes == 1 && (is_number(value) || is_symbol(value)))
        dest->known = value;
    if (redirect_last_op(lowering, value, dest->name))
        return;
    add_copy(lowering, dest->name, value);
    if (type_bytes(type) == 4 * value.words && !is_symbol(value))
        VEC_LAST(&lowering->routine->code)->type = type; // So that a float literal shows as one.
}

void write_terms(Lowering *lowering, const Term *terms, size_t count, Type type,
                 const Operand *values) {
    for (size_t i = 0; terms && i < count; i++)
        write_term(lowering, &terms[i], type, values[i]);
}

void write_pair(Lowering *lowering, const Term *term, Type type, Operand value, Operand predicate) {
    if (term->kind == TERM_PAIR) {
        // The copy comes first in case the predicate is the value, or the register being written.
        Operand saved = FORMULA(lowering, TYPE_U32, "mov(a)", predicate);
        write_term(lowering, &term->items.items[0], type, value);
        write_term(lowering, &term->items.items[1], TYPE_U32, saved);
    } else {
        write_term(lowering, term, type, value);
    }
}
