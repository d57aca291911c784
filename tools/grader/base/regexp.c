#include "tools/grader/base/regexp.h"

#include "tools/common/strings.h"

#include <regex.h>

// Most people know Perl's escapes, and POSIX would silently take \d for the letter d.
static const char *posix_class(char letter) {
    switch (tolower((unsigned char)letter)) {
    case 'd': return "0-9";
    case 's': return "[:space:]";
    case 'w': return "[:alnum:]_";
    default: return letter == 't' ? "\t" : letter == 'n' ? "\n" : NULL;
    }
}

static const char *as_posix(Pool *pool, const char *pattern) {
    Text text = {.pool = pool};
    unsigned depth = 0; // Of brackets: it is 2 inside [[:alpha:]].
    for (const char *at = pattern; *at; at++) {
        bool is_escape = *at == '\\' && (depth == 0 || islower((unsigned char)at[1]));
        const char *class = is_escape ? posix_class(at[1]) : NULL;
        if (class) {
            bool is_negated = isupper((unsigned char)*++at);
            text_printf(&text, depth > 0 ? "%s%s" : "[%s%s]", is_negated ? "^" : "", class);
        } else if (is_escape && at[1]) {
            text_append(&text, at++, 2);
        } else {
            depth += *at == '[' && (depth == 0 || at[1] == ':');
            depth -= *at == ']' && depth > 0;
            text_add_char(&text, *at);
        }
    }
    return text_string(&text);
}

static int compile(Pool *pool, const char *pattern, regex_t *compiled) {
    bool ignores_case = starts_with(pattern, "(?i)");
    return regcomp(compiled, as_posix(pool, pattern + (ignores_case ? strlen("(?i)") : 0)),
                   REG_EXTENDED | REG_NOSUB | REG_NEWLINE | (ignores_case ? REG_ICASE : 0));
}

const char *regexp_problem(Pool *pool, const char *pattern) {
    regex_t compiled;
    int error = compile(pool, pattern, &compiled);
    if (!error) {
        regfree(&compiled);
        return NULL;
    }
    char reason[100];
    regerror(error, &compiled, reason, sizeof reason);
    return pool_string(pool, reason);
}

bool regexp_finds(Pool *pool, const char *pattern, const char *text) {
    regex_t compiled;
    if (compile(pool, pattern, &compiled) != 0)
        return false;
    bool is_found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_found;
}
