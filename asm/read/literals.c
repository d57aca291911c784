#include "asm/read/literals.h"

#include "asm/core/report.h"
#include "asm/read/grammar.tab.h"
#include "support/numeral.h"
#include "support/unicode.h"

#include <math.h>

static bool read_integer(Assembler *as, const Token *token, Expr *expr) {
    Numeral numeral = token->kind == TOKEN_BITS
                          ? numeral_read_digits(token->text + 2, token->length - 2, 16)
                          : numeral_read(token->text, token->length);
    expr->integer = numeral.magnitude;
    if (numeral.kind == NUMERAL_HUGE)
        report_error(as, expr->at, "this number does not fit in 64 bits");
    return numeral.kind != NUMERAL_HUGE;
}

static bool read_float(Assembler *as, const Token *token, Expr *expr) {
    expr->real = numeral_read(token->text, token->length).real;
    if (isinf(expr->real) && !token_is(token, "inf")) {
        report_error(as, expr->at, "this number is too large for a double");
        report_hint(as, "infinity is written 'inf'");
        return false;
    }
    return true;
}

// Reads up to `most` digits, and gives how many there were.
static size_t read_digits(const char **cursor, unsigned base, size_t most, uint32_t *value) {
    Numeral numeral = numeral_read_digits(*cursor, most, base);
    *value = (uint32_t)fmin(numeral.real, UINT32_MAX);
    *cursor += numeral.length;
    return numeral.length;
}

// Decodes the escape after a backslash. Gives NULL, or else what is wrong with it.
static const char *read_escape(const char **cursor, Text *out) {
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    char letter = *(*cursor)++;
    const char *simple = letter ? strchr(letters, letter) : NULL;
    uint32_t value;
    if (simple) {
        value = (uint8_t)meanings[simple - letters];
    } else if (letter == 'u' || letter == 'U') {
        size_t digits = letter == 'u' ? 4 : 8;
        if (read_digits(cursor, 16, digits, &value) != digits || !unicode_is_character(value))
            return "this is not the number of a Unicode character";
        utf8_add(out, value);
        return NULL;
    } else if (letter == 'x') {
        if (!read_digits(cursor, 16, SIZE_MAX, &value))
            return "\\x needs hexadecimal digits";
    } else if (letter >= '0' && letter <= '7') {
        --*cursor;
        read_digits(cursor, 8, 3, &value);
    } else {
        return "unknown escape; a backslash itself is written \\\\";
    }
    text_add_char(out, (char)value);
    return value > UINT8_MAX ? "this escape does not fit in a byte" : NULL;
}

static bool read_quoted(Assembler *as, const Token *token, Expr *expr) {
    Text *out = assembler_scratch(as);
    const char *cursor = token->text + 1, *end = token->text + token->length - 1;
    while (cursor < end) {
        const char *start = cursor++;
        if (*start != '\\') {
            text_add_char(out, *start);
            continue;
        }
        const char *error = read_escape(&cursor, out);
        if (error) {
            Location at = expr->at;
            if (at.length == token->length) { // No macro has changed it.
                at.offset += (uint32_t)(start - token->text);
                at.length = (uint32_t)(cursor - start);
            }
            report_error(as, at, "%s", error);
            return false;
        }
    }
    expr->text = assembler_string(as, text_string(out), out->length);
    expr->length = out->length;
    return true;
}

static bool read_character(Assembler *as, const Token *token, Expr *expr) {
    if (!read_quoted(as, token, expr))
        return false;
    if (expr->length != 1) {
        report_error(as, expr->at, "a character must be one byte, and this is %zu", expr->length);
        report_hint(as, "text goes in double quotes");
        return false;
    }
    expr->integer = (uint8_t)expr->text[0];
    return true;
}

static uint64_t register_number(const Token *token) {
    if (token->text[0] == 's')
        return REGISTER_SP;
    return numeral_read_digits(token->text + 1, token->length - 1, 10).magnitude;
}

static ExprKind read_token(Assembler *as, const Token *token, Expr *expr) {
    switch (token->kind) {
    case TOKEN_INTEGER: return read_integer(as, token, expr) ? EXPR_INTEGER : EXPR_ERROR;
    case TOKEN_BITS: return read_integer(as, token, expr) ? EXPR_BITS : EXPR_ERROR;
    case TOKEN_FLOAT: return read_float(as, token, expr) ? EXPR_FLOAT : EXPR_ERROR;
    case TOKEN_CHARACTER: return read_character(as, token, expr) ? EXPR_INTEGER : EXPR_ERROR;
    case TOKEN_QUOTED: return read_quoted(as, token, expr) ? EXPR_QUOTED : EXPR_ERROR;
    case TOKEN_IOTA: return EXPR_IOTA;
    case TOKEN_REGISTER: expr->integer = register_number(token); return EXPR_REGISTER;
    case TOKEN_SPECIAL:
        while (!token_is(token, special_names[expr->integer]))
            expr->integer++;
        return EXPR_SPECIAL;
    default:
        expr->text = assembler_string(as, token->text, token->length);
        expr->length = token->length;
        return token->kind == TOKEN_NAME ? EXPR_NAME : EXPR_SYMBOL;
    }
}

Expr *literal_expr(Assembler *as, const Token *token, Location at) {
    Expr *expr = MAKE(as, Expr);
    expr->at = at;
    expr->kind = read_token(as, token, expr);
    return expr;
}

const char *literal_symbol(Assembler *as, const Expr *expr) {
    if (expr->kind == EXPR_ERROR)
        return NULL;
    if (expr->length == 0 || strlen(expr->text) != expr->length) {
        report_error(as, expr->at, "a symbol cannot be empty or hold a zero byte");
        return NULL;
    }
    return expr->text;
}
