// The lexer: cuts the text into the parser's tokens. re2c turns this file into C.
#include "parser.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *copy_text(const unsigned char *start, const unsigned char *end) {
    return memcpy(allocate(end - start + 1, 1), start, end - start);
}

static int32_t read_integer(const char *text, int base, uint32_t largest, Location at) {
    unsigned long long value = strtoull(text, NULL, base);
    if (value > largest)
        fail_at(at, "%s is too large for an int", text);
    return (int32_t)(uint32_t)value;
}

static float read_float(const char *text, Location at) {
    float value = strtof(text, NULL);
    if (isinf(value))
        fail_at(at, "%s is too large for a float", text);
    return value;
}

// `text` has a zero byte after its end, at which the lexer stops.
Lexer start_lexer(const char *path, const char *text, size_t length) {
    const unsigned char *start = (const unsigned char *)text;
    return (Lexer){
        .path = path, .cursor = start, .end = start + length, .line_start = start, .line = 1};
}

#define TEXT copy_text(start, lexer->cursor)

int yylex(YYSTYPE *value, Location *at, Lexer *lexer) {
    for (;;) {
        const unsigned char *start = lexer->cursor, *marker;
        *at = (Location){lexer->path, lexer->line, (int)(start - lexer->line_start) + 1};
        /*!re2c
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYCURSOR = lexer->cursor;
        re2c:define:YYMARKER = marker;
        re2c:yyfill:enable = 0;

        digits = [0-9]+;
        exponent = [eE] [+-]? digits;
        line_end = "\n" | "\r" | "\r\n";
        byte_order_mark = "\xef\xbb\xbf";

        [ \t]+ | "//" [^\r\n\x00]* { continue; }
        line_end        { lexer->line++; lexer->line_start = lexer->cursor; continue; }
        byte_order_mark { lexer->line_start = lexer->cursor; continue; }

        "abs"      { value->UNARY_BUILTIN = OP_ABS; return UNARY_BUILTIN; }
        "sqrt"     { value->UNARY_BUILTIN = OP_SQRT; return UNARY_BUILTIN; }
        "min"      { value->BINARY_BUILTIN = OP_MIN; return BINARY_BUILTIN; }
        "max"      { value->BINARY_BUILTIN = OP_MAX; return BINARY_BUILTIN; }
        "atomic"   { return ATOMIC; }
        "barrier"  { return BARRIER; }
        "break"    { return BREAK; }
        "const"    { return CONST; }
        "continue" { return CONTINUE; }
        "else"     { return ELSE; }
        "float"    { return FLOAT; }
        "for"      { return FOR; }
        "if"       { return IF; }
        "int"      { return INT; }
        "kernel"   { return KERNEL; }
        "return"   { return RETURN; }
        "shared"   { return SHARED; }
        "void"     { return VOID; }
        "while"    { return WHILE; }

        ("threadIdx" | "blockIdx" | "blockDim" | "gridDim") "." [xyz] {
            value->POSITION = TEXT;
            return POSITION;
        }
        [A-Za-z_] [A-Za-z0-9_]* { value->NAME = TEXT; return NAME; }

        digits {
            value->INTEGER = read_integer(TEXT, 10, INT32_MAX, *at);
            return INTEGER;
        }
        "0x" [0-9a-fA-F]+ {
            value->INTEGER = read_integer(TEXT, 16, UINT32_MAX, *at);
            return INTEGER;
        }
        digits "." digits exponent? { value->REAL = read_float(TEXT, *at); return REAL; }

        "+=" { return ADD_ASSIGN; }
        "-=" { return SUBTRACT_ASSIGN; }
        "*=" { return MULTIPLY_ASSIGN; }
        "/=" { return DIVIDE_ASSIGN; }
        "<<" { return SHIFT_LEFT; }
        ">>" { return SHIFT_RIGHT; }
        "<=" { return LESS_EQUAL; }
        ">=" { return GREATER_EQUAL; }
        "==" { return EQUAL; }
        "!=" { return NOT_EQUAL; }
        "&&" { return AND; }
        "||" { return OR; }
        [-+*/%&|^~!<>=?:;,(){}[\]] { return *start; }

        * {
            if (start == lexer->end)
                return YYEOF;
            if (*start > ' ' && *start <= '~')
                fail_at(*at, "'%c' has no meaning in Kelp", *start);
            fail_at(*at, "the byte 0x%02x has no meaning in Kelp; save the file as UTF-8", *start);
        }
        */
    }
}

static const char *class_of(int token, const char *text) {
    switch (token) {
    case NAME: return "name";
    case POSITION: return "position";
    case INTEGER: return "integer";
    case REAL: return "float";
    default: return isalpha((unsigned char)*text) ? "keyword" : "symbol";
    }
}

void print_tokens(const char *path, const char *text, size_t length) {
    Lexer lexer = start_lexer(path, text, length);
    YYSTYPE value;
    Location at;
    for (int token; (token = yylex(&value, &at, &lexer)) != YYEOF;) {
        const char *written = copy_text(lexer.line_start + at.column - 1, lexer.cursor);
        printf("%d:%d %s %s\n", at.line, at.column, class_of(token, written), written);
    }
}
