#include "asm/read/mnemonic.h"

#include "asm/core/hints.h"
#include "asm/core/report.h"
#include "asm/read/declare.h"
#include "asm/read/grammar.tab.h"
#include "support/arith.h"

enum { LONGEST_MNEMONIC = 63 };

// A mnemonic taken apart. Suffixes may come in any order.
typedef struct {
    char name[LONGEST_MNEMONIC + 1]; // Its first part, and those that are none of the below.
    Mnemonic mnemonic;
    unsigned types, roundings, vectors;
    const char *apart; // "sync" or "yield", if it has one.
} Parts;

// False if the part is not a suffix, and so belongs to the name.
static bool take_suffix(Parts *parts, const Token *part) {
    Type type = type_named(part->text, part->length);
    if (type != TYPE_COUNT) {
        *(parts->types++ ? &parts->mnemonic.from : &parts->mnemonic.type) = type;
        return true;
    }
    for (Rounding rounding = 0; rounding < COUNT_OF(rounding_names); rounding++) {
        if (token_is(part, rounding_names[rounding])) {
            parts->mnemonic.rounding = rounding;
            parts->roundings++;
            return true;
        }
    }
    if (!parts->apart && (token_is(part, "sync") || token_is(part, "yield"))) {
        parts->apart = token_is(part, "sync") ? "sync" : "yield";
        return parts->mnemonic.is_apart = true;
    }
    if (token_is(part, "a64"))
        return parts->mnemonic.is_a64 = true;
    if (token_is(part, "ftz") && !parts->mnemonic.flushes) {
        parts->mnemonic.flushes = true;
        return true;
    }
    if (!token_is(part, "v2") && !token_is(part, "v4"))
        return false;
    parts->mnemonic.vector_shift = token_is(part, "v2") ? 1 : 2;
    parts->vectors++;
    return true;
}

static Parts take_apart(const Token *word) {
    Parts parts = {0};
    size_t length = 0;
    const char *end = word->text + word->length;
    for (const char *start = word->text, *stop; start < end; start = stop) {
        stop = memchr(start + 1, '.', (size_t)(end - start - 1));
        stop = stop ? stop : end;
        Token part = {.text = start + 1, .length = (uint32_t)(stop - start - 1)};
        if (start == word->text || !take_suffix(&parts, &part))
            for (; start < stop && length < LONGEST_MNEMONIC; start++)
                parts.name[length++] =
                    (char)(*start >= 'A' && *start <= 'Z' ? *start + 32 : *start);
    }
    return parts;
}

static Opcode opcode_named(const char *name) {
    Opcode opcode = 0;
    while (opcode < OP_COUNT && (opcode_table[opcode].mnemonic[0] != name[0] ||
                                 strcmp(opcode_table[opcode].mnemonic, name) != 0))
        opcode++;
    return opcode;
}

// The mnemonics that begin with `stem` and a dot, or "".
static const char *family_of(Assembler *as, const char *stem) {
    Text family = {.pool = as->pool};
    size_t length = strlen(stem);
    for (Opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        const char *mnemonic = opcode_table[opcode].mnemonic;
        if (strncmp(mnemonic, stem, length) == 0 && mnemonic[length] == '.')
            text_printf(&family, "%s%s", family.length ? ", " : "", mnemonic);
    }
    return text_string(&family);
}

static void hint_types(Assembler *as, Opcode opcode) {
    Text types = {.pool = as->pool};
    for (Type type = 0; type < TYPE_COUNT; type++)
        if (opcode_table[opcode].types >> type & 1)
            text_printf(&types, " .%s", type_table[type].name);
    if (types.length)
        report_hint(as, "%s takes%s", opcode_table[opcode].mnemonic, text_string(&types));
}

// The first part is an instruction, so the fault lies in the last suffix that was not understood.
static void report_unknown_suffix(Assembler *as, const char *name, const char *stem, Location at) {
    const char *suffix = strrchr(name, '.') + 1, *hint = hint_for_suffix(suffix);
    report_error(as, at, "%s has no suffix '.%s'", stem, suffix);
    if (hint) {
        report_hint(as, "%s", hint);
        return;
    }
    Opcode opcode = opcode_named(stem);
    if (opcode == OP_COUNT)
        report_hint(as, "write one of %s", family_of(as, stem));
    else
        hint_types(as, opcode);
    Suggestion near = {.word = pool_string(as->pool, name)};
    for (Opcode each = 0; each < OP_COUNT; each++)
        if (strchr(opcode_table[each].mnemonic, '.'))
            suggestion_offer(&near, opcode_table[each].mnemonic);
    report_suggestion(as, near);
}

static void report_unknown(Parser *parser, const Token *word, const char *name, Location at) {
    Assembler *as = parser->as;
    const char *stem = assembler_string(as, name, 1 + strcspn(name + 1, "."));
    const char *family = family_of(as, stem), *hint = hint_for_mnemonic(stem);
    if (strcmp(stem, name) != 0 && (*family || opcode_named(stem) != OP_COUNT)) {
        report_unknown_suffix(as, name, stem, at);
        return;
    }
    if (*family) {
        report_error(as, at, "%s needs a suffix that says which", stem);
        report_hint(as, "write one of %s", family);
        return;
    }
    report_error(as, at, "unknown %s '%.*s'", name[0] == '.' ? "directive" : "instruction",
                 (int)min_u64(word->length, LONGEST_MNEMONIC), word->text);
    if (hint) {
        report_hint(as, "%s", hint);
        return;
    }
    if (word[1].kind == TOKEN_END)
        report_hint(as, "a label ends with a colon, and a macro is defined above its first use");
    if (!report_was_kept(as))
        return;
    Suggestion near = {.word = pool_string(as->pool, name)};
    for (Opcode opcode = 0; opcode < OP_COUNT; opcode++)
        suggestion_offer(&near, opcode_table[opcode].mnemonic);
    directives_offer(&near);
    VEC_FOR_EACH (macro, &parser->declarations->macro_names)
        suggestion_offer(&near, *macro);
    report_suggestion(as, near);
}

static const char *suffix_error(const Parts *parts) {
    const Mnemonic *mnemonic = &parts->mnemonic;
    uint32_t types = opcode_table[mnemonic->opcode].types;
    if (parts->roundings > 1 || parts->vectors > 1)
        return "it has two suffixes of one kind";
    if (mnemonic->opcode == OP_CVT && parts->types != 2)
        return "it takes two types, as in cvt.TO.FROM";
    if (mnemonic->opcode != OP_CVT && parts->types > 1)
        return "only cvt takes two types";
    if (parts->types && mnemonic->is_a64 && opcode_computes_addresses(mnemonic->opcode))
        return "on arithmetic, .a64 takes the place of a type";
    const char *apart = opcode_apart_suffix(mnemonic->opcode);
    if (parts->apart && (!apart || strcmp(parts->apart, apart) != 0))
        return "only shuffles, votes and barriers take .sync, and only branch takes .yield";
    if (parts->types && !types)
        return "it takes no type";
    if (!parts->types && types && !(types >> TYPE_I32 & 1))
        return "it needs a type suffix";
    Instruction bare = mnemonic_instruction(mnemonic);
    return instruction_suffix_error(&bare);
}

bool mnemonic_read(Parser *parser, const Token *word, Location at) {
    Parts parts = take_apart(word);
    Opcode opcode = opcode_named(parts.name);
    if (opcode == OP_COUNT) {
        report_unknown(parser, word, parts.name, at);
        return false;
    }
    parts.mnemonic.opcode = opcode;
    parts.mnemonic.has_type = parts.types > 0;
    if (parts.mnemonic.is_a64 && opcode_computes_addresses(opcode)) {
        parts.mnemonic.type = TYPE_I64;
        parts.mnemonic.has_type = true;
    }
    const char *error = suffix_error(&parts);
    if (error) {
        report_error(parser->as, at, "'%.*s' is not an instruction: %s",
                     (int)min_u64(word->length, LONGEST_MNEMONIC), word->text, error);
        if (!(opcode_table[opcode].types >> parts.mnemonic.type & 1))
            hint_types(parser->as, opcode);
        return false;
    }
    parser->statement.mnemonic = parts.mnemonic;
    return true;
}
