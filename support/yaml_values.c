// Takes checked values from a YAML tree.
#include "support/yaml.h"

#include "support/numeral.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

const YamlNode *yaml_find(const YamlNode *map, const char *key) {
    if (map && map->kind == YAML_MAP)
        VEC_FOR_EACH (entry, &map->entries)
            if (strcmp(entry->key->text, key) == 0)
                return entry->value;
    return NULL;
}

static const char *const kind_names[] = {
    [YAML_NOTHING] = "empty",
    [YAML_TEXT] = "text",
    [YAML_LIST] = "a list",
    [YAML_MAP] = "a map of keys and values",
};

static bool refuse(const YamlNode *node, const char *what, const char *wanted,
                   Diagnostics *diagnostics) {
    if (node->kind == YAML_TEXT)
        diag_error(diagnostics, node->span, "%s must be %s, not '%.60s'", what, wanted, node->text);
    else
        diag_error(diagnostics, node->span, "%s must be %s, but it is %s", what, wanted,
                   kind_names[node->kind]);
    return false;
}

static bool is_text(const YamlNode *node) {
    return node->kind == YAML_TEXT && strlen(node->text) == node->length;
}

bool yaml_expect(const YamlNode *node, const char *what, YamlKind kind, Diagnostics *diagnostics) {
    return node->kind == kind || refuse(node, what, kind_names[kind], diagnostics);
}

// The word's index, or else that of the NULL which ends the list.
static unsigned index_among(const char *word, const char *const *words) {
    unsigned index = 0;
    while (words[index] && strcmp(words[index], word) != 0)
        index++;
    return index;
}

static const char *listed(Pool *pool, const char *const *words) {
    size_t count = 0;
    while (words[count])
        count++;
    Text text = {.pool = pool};
    text_add_list(&text, words, count, " or ");
    return text_string(&text);
}

static void suggest_among(const char *word, const char *const *words, Diagnostics *diagnostics) {
    Suggestion near = {.word = word};
    for (; *words; words++)
        suggestion_offer(&near, *words);
    diag_suggest(diagnostics, &near);
}

bool yaml_text(const YamlNode *node, const char *what, const char **value,
               Diagnostics *diagnostics) {
    if (!yaml_expect(node, what, YAML_TEXT, diagnostics))
        return false;
    if (!is_text(node)) {
        diag_error(diagnostics, node->span, "%s must not hold a zero byte", what);
        return false;
    }
    *value = node->text;
    return true;
}

bool yaml_bool(const YamlNode *node, const char *what, bool *value, Diagnostics *diagnostics) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; is_text(node) && i < COUNT_OF(words); i++) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return refuse(node, what, "true or false", diagnostics);
}

bool yaml_choice(const YamlNode *node, const char *what, const char *const *words, unsigned *value,
                 Diagnostics *diagnostics) {
    unsigned index = index_among(node->text, words);
    if (is_text(node) && words[index]) {
        *value = index;
        return true;
    }
    refuse(node, what, listed(diagnostics->text.pool, words), diagnostics);
    suggest_among(node->text, words, diagnostics);
    return false;
}

// False unless the node is a finite number. YAML lets underscores follow its digits.
static bool read_number(Pool *pool, const YamlNode *node, Numeral *numeral) {
    Text plain = {.pool = pool};
    for (const char *at = node->text; *at; at++)
        if (*at != '_' || plain.length == 0 ||
            !isdigit((unsigned char)plain.bytes[plain.length - 1]))
            text_add_char(&plain, *at);
    *numeral = numeral_read(text_string(&plain), plain.length);
    pool_free(plain.bytes);
    return is_text(node) && plain.length > 0 && numeral->length == plain.length &&
           isfinite(numeral->real);
}

bool yaml_unsigned(const YamlNode *node, const char *what, uint64_t min, uint64_t max,
                   uint64_t *value, Diagnostics *diagnostics) {
    Numeral number;
    if (read_number(diagnostics->text.pool, node, &number) && number.kind == NUMERAL_WHOLE &&
        number.real >= 0 && number.magnitude >= min && number.magnitude <= max) {
        *value = number.magnitude;
        return true;
    }
    return refuse(node, what,
                  pool_printf(diagnostics->text.pool, "a whole number from %" PRIu64 " to %" PRIu64,
                              min, max),
                  diagnostics);
}

static bool refuse_number(const YamlNode *node, const char *what, double min, double max,
                          Diagnostics *diagnostics) {
    return refuse(node, what,
                  pool_printf(diagnostics->text.pool, "a number from %.15g to %.15g", min, max),
                  diagnostics);
}

bool yaml_thousandths(const YamlNode *node, const char *what, uint64_t min, uint64_t max,
                      uint64_t *value, Diagnostics *diagnostics) {
    Numeral number;
    bool is_number = read_number(diagnostics->text.pool, node, &number) && number.real >= 0;
    // A half rounds up. The nudge is for one such as 1.0005, whose nearest double lies below it.
    double scaled = round(number.real * 1000 * (1 + 0x1p-50));
    if (!is_number || scaled < (double)min || scaled > (double)max)
        return refuse_number(node, what, (double)min / 1000, (double)max / 1000, diagnostics);
    *value = (uint64_t)scaled;
    return true;
}

bool yaml_double(const YamlNode *node, const char *what, double min, double max, double *value,
                 Diagnostics *diagnostics) {
    Numeral number;
    if (!read_number(diagnostics->text.pool, node, &number) || number.real < min ||
        number.real > max)
        return refuse_number(node, what, min, max, diagnostics);
    *value = number.real;
    return true;
}
