// The tokens of the debugger's expressions.
#include "analysis/debugger/expression/grammar.tab.h"
#include "isa/floats.h"
#include "support/numeral.h"

#include <string.h>

static const char *token_text(const ExpressionParser *parser, size_t before, size_t after) {
    return pool_copy(parser->builder.pool, parser->token + before,
                     (size_t)(parser->cursor - parser->token) - before - after);
}

static const Expression *read_number(ExpressionParser *parser, bool is_float) {
    const char *text = token_text(parser, 0, 0);
    Numeral numeral = numeral_read(text, strlen(text));
    if (is_float) {
        Expression *node = build_constant(&parser->builder, TYPE_F64,
                                          float_encode(TYPE_F64, numeral.real, ROUND_NEAREST));
        node->is_untyped = true;
        return node;
    }
    if (numeral.kind == NUMERAL_HUGE)
        return build_error(&parser->builder, "'%s' does not fit in 64 bits", text);
    bool is_decimal = !strpbrk(text, "xXbB");
    Type type = numeral.magnitude <= INT32_MAX                   ? TYPE_I32
                : numeral.magnitude <= UINT32_MAX && !is_decimal ? TYPE_U32
                : numeral.magnitude <= INT64_MAX                 ? TYPE_I64
                                                                 : TYPE_U64;
    return build_constant(&parser->builder, type, numeral.magnitude);
}

// The token is a word and some stars in parentheses. False unless the word names a type.
static bool read_cast(const ExpressionParser *parser, SourceType *type) {
    const Structures *structures = &parser->builder.scope->program->structures;
    const char *word = parser->token + 1 + strspn(parser->token + 1, " \t");
    size_t length = strcspn(word, " \t*)");
    *type = SCALAR(type_named(word, length));
    for (const char *at = word; at < parser->cursor; at++)
        type->pointers += *at == '*' && type->pointers < MAX_POINTER_LEVELS;
    for (uint32_t i = 0; type->scalar == TYPE_COUNT && type->pointers && i < structures->count; i++)
        if (strncmp(structures->items[i].name, word, length) == 0 &&
            !structures->items[i].name[length])
            *type = (SourceType){.structure = i + 1, .pointers = type->pointers};
    return type->scalar != TYPE_COUNT;
}

// After a value, % is the remainder and a dot begins a member; before one, they begin names.
static int scan(EXPRESSION_YYSTYPE *value, ExpressionParser *parser) {
    Builder *builder = &parser->builder;
    const unsigned char **cursor = (const unsigned char **)&parser->cursor, *marker;
    parser->token = parser->cursor += strspn(parser->cursor, " \t\r\n\v\f");
    /*!re2c
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = "(*cursor)";
    re2c:define:YYMARKER = marker;
    re2c:yyfill:enable = 0;

    digit = [0-9];
    hex = [0-9A-Fa-f];
    part = [A-Za-z0-9_.$];
    word = [A-Za-z_.$] (part | "::")*;
    exponent = [Ee] [+-]? digit+;
    blank = [ \t]*;
    */
    if (parser->follows_value) {
        /*!re2c
        "\x00"  { return TOKEN_END; }
        ("." | "->") blank [A-Za-z_$] part* {
            const char *text = token_text(parser, 0, 0);
            value->TOKEN_MEMBER = text + strspn(text, ".-> \t");
            return TOKEN_MEMBER;
        }
        "<<"    { return TOKEN_SHIFT_LEFT; }
        ">>"    { return TOKEN_SHIFT_RIGHT; }
        "<="    { return TOKEN_LESS_EQUAL; }
        ">="    { return TOKEN_GREATER_EQUAL; }
        "=="    { return TOKEN_EQUAL; }
        "!="    { return TOKEN_NOT_EQUAL; }
        "&&"    { return TOKEN_AND_THEN; }
        "||"    { return TOKEN_OR_ELSE; }
        *       { return (unsigned char)*parser->token; }
        */
    }
    /*!re2c
    "\x00" { return TOKEN_END; }
    digit+ | '0x' hex+ | '0b' [01]+ {
        value->TOKEN_VALUE = read_number(parser, false);
        return TOKEN_VALUE;
    }
    digit+ "." digit* exponent? | digit* "."? digit+ exponent | "." digit+ | 'inf' | 'nan'
        | '0x' (hex+ "."? hex* | "." hex+) [Pp] [+-]? digit+ {
        value->TOKEN_VALUE = read_number(parser, true);
        return TOKEN_VALUE;
    }
    "."? digit part* {
        value->TOKEN_VALUE = build_error(builder, "'%s' is not a number", token_text(parser, 0, 0));
        return TOKEN_VALUE;
    }
    word | "%" part+ {
        value->TOKEN_WORD = token_text(parser, 0, 0);
        return TOKEN_WORD;
    }
    ['] [^'\x00] ['] {
        value->TOKEN_VALUE = build_constant(builder, TYPE_I32, (unsigned char)parser->token[1]);
        return TOKEN_VALUE;
    }
    ['] [^'\x00]* ['] | ["] [^"\x00]* ["] {
        value->TOKEN_QUOTED = token_text(parser, 1, 1);
        return TOKEN_QUOTED;
    }
    ['"] {
        value->TOKEN_VALUE = build_error(builder, "a quotation mark is not closed");
        return TOKEN_VALUE;
    }
    "(" blank word blank ("*" blank)* ")" {
        if (read_cast(parser, &value->TOKEN_CAST))
            return TOKEN_CAST;
        parser->cursor = parser->token + 1;
        return '(';
    }
    * { return (unsigned char)*parser->token; }
    */
}

int expression_yylex(EXPRESSION_YYSTYPE *value, ExpressionParser *parser) {
    int kind = scan(value, parser);
    parser->follows_value = kind == TOKEN_VALUE || kind == TOKEN_WORD || kind == TOKEN_QUOTED ||
                            kind == TOKEN_MEMBER || kind == ')' || kind == ']';
    return kind;
}
