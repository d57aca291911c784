#include "tools/common/strings.h"

const char *string_replace(Pool *pool, const char *string, const char *old, const char *new) {
    Text text = {.pool = pool};
    for (const char *found; (found = strstr(string, old)); string = found + strlen(old)) {
        text_append(&text, string, (size_t)(found - string));
        text_add(&text, new);
    }
    text_add(&text, string);
    return text_string(&text);
}

const char *shell_word(Pool *pool, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (word[0] && !word[strspn(word, plain)])
        return word;
    return pool_printf(pool, "'%s'", string_replace(pool, word, "'", "'\\''"));
}
