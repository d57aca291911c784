// The forms are those of RFC 8089: file:///path, file://localhost/path and file:/path.
#include "tools/debugger/dap/uri.h"

#include "support/numeral.h"
#include "support/text.h"

#include <string.h>
#include <strings.h>

const char *path_from_uri(Pool *pool, const char *text) {
    if (strncasecmp(text, "file:/", 6) != 0)
        return text;
    const char *at = text + 5;
    if (at[1] == '/')
        at += strncasecmp(at + 2, "localhost/", 10) == 0 ? 11 : 2;
    if (*at != '/')
        return text;
    Text path = {.pool = pool};
    for (; *at; at++) {
        Numeral code = numeral_read_digits(at + 1, *at == '%' ? strnlen(at + 1, 2) : 0, 16);
        bool is_escape = code.length == 2 && code.magnitude != 0;
        text_add_char(&path, is_escape ? (char)code.magnitude : *at);
        at += is_escape ? 2 : 0;
    }
    return text_string(&path);
}

const char *uri_from_path(Pool *pool, const char *path) {
    if (path[0] != '/')
        return path;
    Text uri = {.pool = pool};
    text_add(&uri, "file://");
    for (; *path; path++) {
        if (strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/", *path))
            text_add_char(&uri, *path);
        else
            text_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    return text_string(&uri);
}
