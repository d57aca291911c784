// Reads the modifiers of the instruction being lowered, and reports what is wrong with it.
#include "asm/ptx/lower/lower.h"

#include <string.h>

static bool take_word(Lowering *lowering, const char *word, size_t length) {
    const WordList *modifiers = &lowering->statement->modifiers;
    for (size_t i = 0; i < modifiers->count; i++) {
        const char *modifier = modifiers->items[i];
        if (!(lowering->taken >> i & 1) && strncmp(modifier, word, length) == 0 &&
            modifier[length] == 0) {
            lowering->taken |= 1U << i;
            return true;
        }
    }
    return false;
}

bool take_modifier(Lowering *lowering, const char *modifier) {
    return take_word(lowering, modifier, strlen(modifier));
}

int take_choice(Lowering *lowering, const char *choices) {
    for (int place = 0; *choices; place++) {
        size_t length = strcspn(choices, " ");
        if (take_word(lowering, choices, length))
            return place;
        choices += length + (choices[length] == ' ');
    }
    return -1;
}

bool has_modifier(const PtxStatement *statement, const char *modifier) {
    VEC_FOR_EACH (each, &statement->modifiers)
        if (strcmp(*each, modifier) == 0)
            return true;
    return false;
}

void take_all(Lowering *lowering, const char *modifiers) {
    while (take_choice(lowering, modifiers) >= 0)
        continue;
}

void take_rounding(Lowering *lowering) {
    int mode = take_choice(lowering, "rn rz rm rp");
    lowering->rounding = mode < 0 ? ROUND_NEAREST : (Rounding)mode;
}

PtxSpace take_space(Lowering *lowering) {
    VEC_FOR_EACH (modifier, &lowering->statement->modifiers)
        if (ptx_space_named(*modifier) > PTX_REGISTER && take_modifier(lowering, *modifier))
            return ptx_space_named(*modifier);
    return PTX_GENERIC;
}

static const char *whole_name(const Lowering *lowering) {
    Text name = {.pool = lowering->pool};
    text_add(&name, lowering->statement->opcode);
    VEC_FOR_EACH (modifier, &lowering->statement->modifiers)
        text_printf(&name, ".%s", *modifier);
    return text_string(&name);
}

void lower_refuse(Lowering *lowering, const char *reason) {
    if (lowering->failed)
        return;
    lowering->failed = true;
    Text message = {.pool = lowering->pool};
    text_printf(&message, "%s:%u: %s", lowering->file->source->name,
                position_in_ptx(lowering, lowering->statement->span).line,
                reason ? reason : whole_name(lowering));
    if (lowering->origin.file != 0)
        text_printf(&message, " (from %s:%u)",
                    lowering->translation->paths.items[lowering->origin.file - 1],
                    lowering->origin.line);
    VEC_PUSH(lowering->pool, &lowering->routine->unsupported,
             (Refusal){text_string(&message), lowering->position});
}

void lower_error(Lowering *lowering, Span span, const char *format, ...) {
    if (lowering->failed)
        return;
    lowering->failed = true;
    Text message = {.pool = lowering->pool};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    diag_error(lowering->diagnostics, span, "%s", text_string(&message));
}

// PTX keeps growing, so more than is expected may be a newer form. Too few operands never are.
bool expect_shape(Lowering *lowering, unsigned types, size_t operands) {
    size_t given = lowering->statement->operands.count;
    if (lowering->type_count != types)
        lower_refuse(lowering, NULL);
    else if (given > operands)
        lower_refuse(lowering, pool_printf(lowering->pool, "%s with %zu operands",
                                           whole_name(lowering), given));
    else if (given < operands)
        lower_error(lowering, lowering->statement->span, "%s takes %zu operand%s, not %zu",
                    whole_name(lowering), operands, operands == 1 ? "" : "s", given);
    return !lowering->failed;
}
