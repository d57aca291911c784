#include "lib/options.h"

#include "support/numeral.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    Pool *pool;
    const OptionGroup *groups;
    const StringList *words;
    size_t next; // The first word that has not been read.
    char *values;
    Diagnostics *diagnostics;
} Parser;

// An option as it was typed.
typedef struct {
    const Option *option;
    const char *name;  // Its name or its alias.
    const char *value; // What was joined to the name, or NULL.
    void *field;
} Match;

// The text without the commas or underscores that group its digits. "1,5" keeps its comma.
static const char *ungrouped(Pool *pool, const char *text) {
    Text plain = {.pool = pool};
    for (const char *at = text; *at; at++)
        if (at == text || !strchr("_,", *at) || strspn(at + 1, "0123456789") < 3)
            text_add_char(&plain, *at);
    return text_string(&plain);
}

// Takes 4096, 0x1000, 1e9 and 4K, and for bytes also 4KB and 4KiB. It takes no point, because
// 1.000 is a thousand to some and one to others.
static bool read_number(const char *text, OptionKind kind, uint64_t *value) {
    Numeral numeral = numeral_read(text, strlen(text));
    if (!isdigit((unsigned char)*text) || numeral.kind != NUMERAL_WHOLE || strchr(text, '.'))
        return false;
    *value = numeral.magnitude;
    static const char prefixes[] = "kmgt";
    const char *at = text + numeral.length;
    const char *prefix = *at ? strchr(prefixes, tolower((unsigned char)*at)) : NULL;
    if (prefix) {
        for (const char *each = prefixes; each <= prefix; each++)
            if (__builtin_mul_overflow(*value, kind == OPTION_BYTES ? 1024 : 1000, value))
                return false;
        at += kind == OPTION_BYTES && at[1] == 'i' ? 2 : 1;
    }
    if (kind == OPTION_BYTES && tolower((unsigned char)*at) == 'b')
        at++;
    return !*at;
}

static bool store_number(Parser *parser, const Match *match) {
    const Option *option = match->option;
    uint64_t value = 0;
    bool is_number = read_number(ungrouped(parser->pool, match->value), option->kind, &value);
    if (is_number && value >= option->least && (!option->most || value <= option->most)) {
        *(Number *)match->field = (Number){value, true};
        return true;
    }
    const char *range =
        option->most
            ? pool_printf(parser->pool, "%" PRIu64 " to %" PRIu64, option->least, option->most)
            : pool_printf(parser->pool, "%" PRIu64 " to 2^64 - 1", option->least);
    diag_error(parser->diagnostics, NO_SPAN, "%s takes a whole number from %s, not '%s'",
               match->name, range, match->value);
    return false;
}

static bool store(Parser *parser, Match *match) {
    const Option *option = match->option;
    if (option->kind == OPTION_FLAG) {
        if (match->value) {
            diag_error(parser->diagnostics, NO_SPAN, "%s takes no value", match->name);
            return false;
        }
        *(bool *)match->field = true;
        return true;
    }
    // A long option where a value should be means that the value was forgotten.
    const StringList *words = parser->words;
    if (!match->value && parser->next < words->count &&
        strncmp(words->items[parser->next], "--", 2) != 0)
        match->value = words->items[parser->next++];
    if (!match->value || !*match->value) {
        diag_error(parser->diagnostics, NO_SPAN, "%s needs a value: %s %s", match->name,
                   match->name, option->value);
        return false;
    }
    if (option->kind == OPTION_TEXT)
        *(const char **)match->field = match->value;
    else if (option->kind == OPTION_LIST)
        VEC_PUSH(parser->pool, (StringList *)match->field,
                 option->prefix ? pool_printf(parser->pool, "%s%s", option->prefix, match->value)
                                : match->value);
    else
        return store_number(parser, match);
    return true;
}

// Whether `word` is NAME or NAME=VALUE, or for a name of one letter, NAMEVALUE.
static bool spells(const char *word, const char *name, const Option *option, const char **value) {
    size_t length = name ? strlen(name) : 0;
    if (!name || strncmp(word, name, length) != 0)
        return false;
    const char *rest = word + length;
    *value = !*rest ? NULL : *rest == '=' ? rest + 1 : rest;
    return !*rest || *rest == '=' || (length == 2 && option->kind != OPTION_FLAG);
}

// The longest name wins, so that -ex is not -e with the value "x".
static Match find_option(const Parser *parser, const char *word) {
    Match best = {0};
    FOR_EACH_GROUP (group, parser->groups) {
        FOR_EACH_OPTION (option, group) {
            const char *names[] = {option->name, option->alias}, *value;
            for (size_t i = 0; i < COUNT_OF(names); i++)
                if (spells(word, names[i], option, &value) &&
                    (!best.option || strlen(names[i]) > strlen(best.name)))
                    best = (Match){option, names[i], value,
                                   parser->values + group->offset + option->offset};
        }
    }
    return best;
}

// With one dash too few, "-json" would otherwise be -j with the value "son".
static bool lacks_a_dash(const Parser *parser, const char *word) {
    return word[1] != '-' && find_option(parser, pool_printf(parser->pool, "-%s", word)).option;
}

static void report_unknown(Parser *parser, const char *word) {
    Suggestion near = {.word = pool_copy(parser->pool, word, strcspn(word, "="))};
    diag_error(parser->diagnostics, NO_SPAN, "unknown option '%s'", near.word);
    suggestion_offer(&near, "--help");
    FOR_EACH_GROUP (group, parser->groups) {
        FOR_EACH_OPTION (option, group) {
            if (strlen(option->name) > 2)
                suggestion_offer(&near, option->name);
            if (option->alias && strlen(option->alias) > 2)
                suggestion_offer(&near, option->alias);
        }
    }
    diag_suggest(parser->diagnostics, &near);
}

bool options_parse(Pool *pool, const OptionGroup *groups, const StringList *words, void *values,
                   Arguments *arguments, Diagnostics *diagnostics) {
    Parser parser = {pool, groups, words, 0, values, diagnostics};
    bool only_operands = false;
    while (parser.next < words->count) {
        const char *word = words->items[parser.next++];
        if (only_operands || word[0] != '-' || !word[1]) {
            VEC_PUSH(pool, &arguments->operands, word);
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            arguments->wants_help = true;
            return true;
        } else {
            Match match = find_option(&parser, word);
            if (!match.option || lacks_a_dash(&parser, word)) {
                report_unknown(&parser, word);
                return false;
            }
            if (!store(&parser, &match))
                return false;
        }
    }
    return true;
}

// An option by its name alone. It has no `option` after an error.
static Match find_named(Parser *parser, const char *name) {
    Match match = find_option(parser, name);
    if (match.option && !match.value)
        return match;
    report_unknown(parser, name);
    return (Match){0};
}

bool options_set(Pool *pool, const OptionGroup *groups, const char *name, const char *value,
                 void *values, Diagnostics *diagnostics) {
    Parser parser = {pool, groups, &(StringList){0}, 0, values, diagnostics};
    Match match = find_named(&parser, name);
    match.value = value;
    return match.option && store(&parser, &match);
}

bool options_unset(Pool *pool, const OptionGroup *groups, const char *name, void *values,
                   Diagnostics *diagnostics) {
    static const size_t field_bytes[] = {
        [OPTION_FLAG] = sizeof(bool),       [OPTION_TEXT] = sizeof(const char *),
        [OPTION_LIST] = sizeof(StringList), [OPTION_NUMBER] = sizeof(Number),
        [OPTION_BYTES] = sizeof(Number),
    };
    Parser parser = {pool, groups, &(StringList){0}, 0, values, diagnostics};
    Match match = find_named(&parser, name);
    if (match.option)
        memset(match.field, 0, field_bytes[match.option->kind]);
    return match.option != NULL;
}
