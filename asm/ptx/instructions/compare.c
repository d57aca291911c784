// Comparisons: setp, set and slct.
#include "asm/ptx/instructions/instructions.h"

// With a NaN, the machine's `ne` holds and its others do not. PTX has both kinds of each.
static const struct {
    const char *name, *on_integers, *on_floats;
} comparisons[] = {
    {"eq", "eq(a, b)", "eq(a, b)"},
    {"ne", "ne(a, b)", "either(lt(a, b), gt(a, b))"},
    {"lt", "lt(a, b)", "lt(a, b)"},
    {"le", "le(a, b)", "le(a, b)"},
    {"gt", "gt(a, b)", "gt(a, b)"},
    {"ge", "ge(a, b)", "ge(a, b)"},
    {"lo", "lt.U(a, b)", NULL},
    {"ls", "le.U(a, b)", NULL},
    {"hi", "gt.U(a, b)", NULL},
    {"hs", "ge.U(a, b)", NULL},
    {"equ", NULL, "no(either(lt(a, b), gt(a, b)))"},
    {"neu", NULL, "ne(a, b)"},
    {"ltu", NULL, "no(ge(a, b))"},
    {"leu", NULL, "no(gt(a, b))"},
    {"gtu", NULL, "no(le(a, b))"},
    {"geu", NULL, "no(lt(a, b))"},
    {"num", NULL, "both(eq(a, a), eq(b, b))"},
    {"nan", NULL, "either(nan(a), nan(b))"},
};

static const char *take_comparison(Lowering *lowering, const PtxType *type) {
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (take_modifier(lowering, comparisons[i].name))
            return type->family & PTX_INTEGER ? comparisons[i].on_integers
                                              : comparisons[i].on_floats;
    return NULL;
}

static Operand comparable(Lowering *lowering, const PtxType *type, const Term *term,
                          unsigned half) {
    Operand value = read_term(lowering, term, type->count == 2 ? TYPE_U32 : type->element);
    if (type->count == 2)
        value = element_of(lowering, &value, half, 16);
    if (type->family == PTX_HALF)
        return FORMULA(lowering, type->element, "cvt.f32.T(ftz(a))", value);
    return extend_narrow(lowering, type->element, value);
}

// The outcome and its opposite, or for a pair the outcome of each half. A fourth operand is then
// combined with both. False if the instruction has been reported.
static bool compare(Lowering *lowering, unsigned type_count, Operand outcomes[2]) {
    static const char *const combinations[] = {"and(a, b)", "or(a, b)", "xor(a, b)"};
    int combination = take_choice(lowering, "and or xor");
    if (!expect_shape(lowering, type_count, combination < 0 ? 3 : 4))
        return false;
    const PtxType *type = lowering->types[type_count - 1];
    const char *formula = take_comparison(lowering, type);
    if (!formula || type->family == PTX_TINY) {
        lower_refuse(lowering, NULL);
        return false;
    }
    for (unsigned half = 0; half < type->count; half++) {
        Operand a = comparable(lowering, type, term_at(lowering, 1), half);
        Operand b = comparable(lowering, type, term_at(lowering, 2), half);
        outcomes[half] = FORMULA(lowering, working_type(type->element), formula, a, b);
    }
    bool wants_second = type->count == 2 || term_at(lowering, 0)->kind == TERM_PAIR;
    if (wants_second && type->count == 1)
        outcomes[1] = FORMULA(lowering, TYPE_I32, "no(a)", outcomes[0]);
    for (unsigned i = 0; combination >= 0 && i <= wants_second; i++)
        outcomes[i] = FORMULA(lowering, TYPE_I32, combinations[combination], outcomes[i],
                              read_predicate(lowering, term_at(lowering, 3)));
    return true;
}

void lower_setp(Lowering *lowering) {
    Operand outcomes[2] = {0};
    if (compare(lowering, 1, outcomes))
        write_pair(lowering, term_at(lowering, 0), TYPE_U32, outcomes[0], outcomes[1]);
}

// True is 1.0 in a float, and all ones in an integer.
void lower_set(Lowering *lowering) {
    Operand outcomes[2] = {0};
    if (!compare(lowering, 2, outcomes))
        return;
    const PtxType *to = lowering->types[0];
    unsigned count = lowering->types[1]->count;
    if (to->bits > 32 || to->family & (PTX_TINY | PTX_PREDICATE) || to->count > count) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand truth = to->family & PTX_INTEGER ? number(UINT32_MAX)
                                             : FORMULA(lowering, to->element, "1", NO_OPERAND);
    for (unsigned i = 0; i < count; i++)
        outcomes[i] = FORMULA(lowering, TYPE_U32, "select(a, b, 0)", outcomes[i], truth);
    Operand word;
    join_elements(lowering, outcomes, count, 16, &word);
    write_term(lowering, term_at(lowering, 0), to->element, word);
}

void lower_slct(Lowering *lowering) {
    if (!expect_shape(lowering, 2, 4))
        return;
    Type type = lowering->types[0]->element, tested = lowering->types[1]->element;
    if (tested != TYPE_I32 && tested != TYPE_F32) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand a = read_term(lowering, term_at(lowering, 1), type);
    Operand b = read_term(lowering, term_at(lowering, 2), type);
    Operand chooses_a =
        FORMULA(lowering, tested, "ge(a, 0)", read_term(lowering, term_at(lowering, 3), tested));
    write_term(lowering, term_at(lowering, 0), type,
               FORMULA(lowering, working_type(type), "select(c, a, b)", a, b, chooses_a));
}
