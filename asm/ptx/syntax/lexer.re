// PTX's words, numbers and punctuation.
#include "asm/ptx/syntax/grammar.tab.h"
#include "isa/floats.h"
#include "support/numeral.h"

#include <string.h>

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:yyfill:enable = 0;

    follow = [a-zA-Z0-9_$];
    hex = [0-9a-fA-F];
    digits = [0-9]+;
    exponent = [eE] [+-]? digits;
    line_rest = [^\n\x00]*;
    // Old compilers wrote debug data on lines that start with @@DWARF.
    blank = [ \t\n\v\f] | "\xc2\xa0" | ("//" | "@@DWARF") line_rest
        | "/*" ([^*\x00] | "*"+ [^*/\x00])* "*"+ "/";
*/

bool ptx_has_header(const Source *source) {
    const char *YYCURSOR = source->text, *YYMARKER = NULL;
    for (;;) {
        /*!re2c
            blank { continue; }
            (".version" | ".target" | ".address_size") [ \t]+ [0-9a-z] { return true; }
            * { return false; }
        */
    }
}

static int complain(PtxParser *parser, Span span, const char *message) {
    diag_error(parser->diagnostics, span, "%s", message);
    return PTX_TOKEN_PTX_YYerror;
}

static int integer(PtxParser *parser, Span span, uint64_t *value, size_t prefix, unsigned base) {
    Numeral numeral =
        numeral_read_digits(span.source->text + span.offset + prefix, span.length - prefix, base);
    *value = numeral.magnitude;
    if (numeral.kind == NUMERAL_HUGE)
        return complain(parser, span, "this number does not fit in 64 bits");
    return PTX_TOKEN_INTEGER;
}

// Strings are paths, in which compilers escape backslashes, quotes and bytes past ASCII.
static const char *unescaped(Pool *pool, const char *next, const char *end) {
    Text text = {.pool = pool};
    while (next < end) {
        char character = *next++;
        if (character == '\\' && strspn(next, "01234567") >= 3) {
            character = (char)((next[0] - '0') * 64 + (next[1] - '0') * 8 + (next[2] - '0'));
            next += 3;
        } else if (character == '\\' && (*next == '\\' || *next == '"')) {
            character = *next++;
        }
        text_add_char(&text, character);
    }
    return text_string(&text);
}

#define HERE                                                                                       \
    (parser->cursor = YYCURSOR,                                                                    \
     *span = (Span){source, (uint32_t)(start - source->text), (uint32_t)(YYCURSOR - start)})
#define TOKEN(kind) (HERE, PTX_TOKEN_##kind)

int ptx_yylex(PTX_YYSTYPE *value, Span *span, PtxParser *parser) {
    const Source *source = parser->file->source;
    const char *YYCURSOR = parser->cursor, *YYMARKER = NULL;
    for (;;) {
        const char *start = YYCURSOR;
        /*!re2c
            blank { continue; }
            // Sections are read later, by ../dwarf, so that a fault in one stops no kernel.
            ".section" [ \t] [^{}\x00]* "{" [^}\x00]* "}" {
                VEC_PUSH(parser->pool, &parser->file->sections, HERE);
                continue;
            }
            "/*" { return complain(parser, HERE, "this comment never ends"); }

            ".version" { return TOKEN(VERSION); }
            ".target" { return TOKEN(TARGET); }
            ".address_size" { return TOKEN(ADDRESS_SIZE); }
            ".file" { return TOKEN(FILE); }
            ".loc" { return TOKEN(LOC); }
            ".entry" { return TOKEN(ENTRY); }
            ".func" { return TOKEN(FUNC); }
            ".pragma" { return TOKEN(PRAGMA); }
            ".align" { return TOKEN(ALIGN); }
            ".attribute" { return TOKEN(ATTRIBUTE); }
            ".callprototype" { return TOKEN(PROTOTYPE); }
            ".branchtargets" { return TOKEN(BRANCH_TARGETS); }
            ".calltargets" { return TOKEN(CALL_TARGETS); }
            "." follow+ ("::" follow+)* {
                size_t length = YYCURSOR - start - 1;
                value->PTX_TOKEN_DOT_WORD = pool_copy(parser->pool, start + 1, length);
                return TOKEN(DOT_WORD);
            }
            ([a-zA-Z_$] | "%" follow) follow* {
                value->PTX_TOKEN_NAME = pool_copy(parser->pool, start, YYCURSOR - start);
                return TOKEN(NAME);
            }
            ["] ([^"\\\n\x00] | "\\" [^\n\x00])* ["] {
                value->PTX_TOKEN_STRING = unescaped(parser->pool, start + 1, YYCURSOR - 1);
                return TOKEN(STRING);
            }

            '0f' hex{8} {
                value->PTX_TOKEN_F32 = numeral_read_digits(start + 2, 8, 16).magnitude;
                return TOKEN(F32);
            }
            '0d' hex{16} {
                value->PTX_TOKEN_F64 = numeral_read_digits(start + 2, 16, 16).magnitude;
                return TOKEN(F64);
            }
            digits ("." [0-9]* exponent? | exponent) {
                double real = numeral_read(start, YYCURSOR - start).real;
                value->PTX_TOKEN_F64 = float_encode(TYPE_F64, real, ROUND_NEAREST);
                return TOKEN(F64);
            }
            '0x' hex+ "U"? { return integer(parser, HERE, &value->PTX_TOKEN_INTEGER, 2, 16); }
            '0b' [01]+ "U"? { return integer(parser, HERE, &value->PTX_TOKEN_INTEGER, 2, 2); }
            "0" [0-7]* "U"? { return integer(parser, HERE, &value->PTX_TOKEN_INTEGER, 0, 8); }
            [1-9] [0-9]* "U"? { return integer(parser, HERE, &value->PTX_TOKEN_INTEGER, 0, 10); }
            [0-9] follow+ { return complain(parser, HERE, "this is not a number"); }

            "<<" { return TOKEN(SHIFT_LEFT); }
            ">>" { return TOKEN(SHIFT_RIGHT); }
            [-+*/&|^~!@,;:=<>(){}[\]] { return HERE, *start; }
            [\x00] {
                if (start < source->text + source->length)
                    return complain(parser, HERE, "PTX cannot hold a zero byte");
                YYCURSOR = start;
                return TOKEN(END);
            }
            * { return complain(parser, HERE, "this character has no meaning in PTX"); }
        */
    }
}
