// The tokens of the assembly language.
#include "asm/read/lexer.h"

#include "asm/read/grammar.tab.h"

enum { SKIP = -100, NEWLINE = -101 };

// Reads one token and moves past it. Where `remainder` is set, a % is always the operator.
static int scan(const unsigned char **position, const unsigned char *limit, bool remainder) {
    const unsigned char *start = *position, *marker = start;
    if (remainder && *start == '%') {
        ++*position;
        return '%';
    }
    /*!re2c
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = "(*position)";
    re2c:define:YYMARKER = marker;
    re2c:define:YYLIMIT = limit;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;

    digit = [0-9];
    hex = [0-9A-Fa-f];
    part = [A-Za-z0-9_.$];
    exponent = [Ee] [+-]? digit+;
    escaped = "\\" [^\n];
    // No-break, thin, zero-width and ideographic spaces, and a byte order mark. The lone \xA0 is
    // the no-break space of Latin-1.
    wide_space = "\xC2"? "\xA0" | "\xE2\x80" [\x80-\x8B\xAF] | "\xE3\x80\x80" | "\xEF\xBB\xBF";

    $                                         { return TOKEN_END; }
    "\n"                                      { return NEWLINE; }
    ([ \t\v\f\r] | wide_space)+               { return SKIP; }
    (";" | "#" | "//") [^\n]*                 { return SKIP; }
    "/*" ([^*] | "*"+ [^*/])* "*"+ "/"        { return SKIP; }
    "/*"                                      { return BAD_OPEN_COMMENT; }

    [Rr] "0"* (digit{1,2} | "1" digit{2} | "2" [0-4] digit | "25" [0-4]) | "sp"
                                              { return TOKEN_REGISTER; }
    ("threadIdx" | "blockIdx" | "blockDim" | "gridDim") "." [xyz]
        | "laneIdx" | "warpIdx" | "smIdx" | "smClock" | "gridDim.sms" | "blockDim.shared"
                                              { return TOKEN_SPECIAL; }
    "%" part+                                 { return TOKEN_NAME; }
    "iota"                                    { return TOKEN_IOTA; }
    "inf" | "nan"                             { return TOKEN_FLOAT; }
    [A-Za-z_.$] part*                         { return TOKEN_WORD; }

    digit+ | '0x' hex+ | '0b' [01]+           { return TOKEN_INTEGER; }
    digit+ "." digit* exponent? | digit* "."? digit+ exponent
        | '0x' (hex+ "."? hex* | "." hex+) [Pp] [+-]? digit+
                                              { return TOKEN_FLOAT; }
    '0f' hex+                                 { return TOKEN_BITS; }
    digit part*                               { return BAD_NUMBER; }

    ["] ([^"\\\n] | escaped)* ["]             { return TOKEN_QUOTED; }
    ["] ([^"\\\n] | escaped)*                 { return BAD_OPEN_TEXT; }
    ['] ([^'\\\n] | escaped)* [']             { return TOKEN_CHARACTER; }
    [']                                       { return BAD_OPEN_CHARACTER; }
    "%"? part* ("\\" ("@" | "()")? part*)+    { return BAD_BACKSLASH; }

    "<<<"                                     { return TOKEN_OPEN_LAUNCH; }
    ">>>"                                     { return TOKEN_CLOSE_LAUNCH; }
    "<<"                                      { return TOKEN_SHIFT_LEFT; }
    ">>"                                      { return TOKEN_SHIFT_RIGHT; }
    "<="                                      { return TOKEN_LESS_EQUAL; }
    ">="                                      { return TOKEN_GREATER_EQUAL; }
    "=="                                      { return TOKEN_EQUAL; }
    "!="                                      { return TOKEN_NOT_EQUAL; }
    "&&"                                      { return TOKEN_LOGICAL_AND; }
    "||"                                      { return TOKEN_LOGICAL_OR; }
    "->"                                      { return TOKEN_ARROW; }
    [-+*/%&|^~!<>?:,=@()[\]{}]                { return *start; }

    // What word processors and PDFs put in place of quotes and minus signs.
    "\xE2\x80" [\x98-\x9F\xB2\xB3] | [\x91-\x94]       { return BAD_CURLY_QUOTE; }
    "\xE2\x80" [\x90-\x95] | "\xE2\x88\x92" | [\x96\x97] { return BAD_DASH; }
    [\x80-\xFF] [\x80-\xBF]{0,3}              { return BAD_NOT_ASCII; }
    *                                         { return BAD_CHARACTER; }
    */
}

// What the tokens so far say about the next.
typedef struct {
    size_t mnemonic; // One more than its index, or 0 before it.
    bool in_signature, is_option;
    unsigned braces;
    int brackets; // Round and square ones that are open.
} Context;

static int last_kind(const TokenLine *line) {
    return line->tokens.count ? VEC_LAST(&line->tokens)->kind : TOKEN_END;
}

// In "N %4" the % follows a value and is the remainder; in "mov %4, 1" it starts a name.
static bool follows_value(const TokenLine *line, const Context *context) {
    if (!context->mnemonic || context->mnemonic == line->tokens.count || context->in_signature)
        return false;
    int kind = last_kind(line);
    return kind == TOKEN_WORD || kind == TOKEN_QUOTED || kind == TOKEN_INTEGER ||
           kind == TOKEN_FLOAT || kind == TOKEN_CHARACTER || kind == ')';
}

static void add_token(Pool *pool, TokenLine *line, Context *context, Token token) {
    int previous = last_kind(line);
    VEC_PUSH(pool, &line->tokens, token);
    size_t count = line->tokens.count;
    context->brackets += token.kind == '(' || token.kind == '[';
    context->brackets -= token.kind == ')' || token.kind == ']';
    if (token.kind == ':' && count == line->head + 2 && !context->is_option) {
        line->head = count;
        *context = (Context){0};
    } else if (token.kind == TOKEN_WORD && !context->mnemonic && previous != '@' &&
               previous != '!' && context->brackets == 0) {
        context->mnemonic = count;
        context->in_signature = token_is(&token, ".func") || token_is(&token, ".kernel");
    } else if (token.kind == '{' && (previous == '=' || context->braces)) {
        context->braces++;
    } else if (token.kind == '}' && context->braces) {
        context->braces--;
    }
}

// An initial value's list may go on to the next line after a brace or a comma, or before a brace.
static bool list_continues(const TokenLine *line, const Context *context,
                           const unsigned char *position, const unsigned char *limit) {
    if (!context->braces)
        return false;
    if (last_kind(line) == '{' || last_kind(line) == ',')
        return true;
    int kind;
    do
        kind = scan(&position, limit, false);
    while (kind == SKIP);
    return kind == '}';
}

size_t lex_line(Pool *pool, TokenLine *line, size_t position, bool is_option) {
    const unsigned char *text = (const unsigned char *)line->stretch.text;
    const unsigned char *cursor = text + position, *limit = text + line->stretch.length;
    const unsigned char *end_of_tokens = cursor;
    Context context = {.is_option = is_option, .mnemonic = is_option ? SIZE_MAX : 0};
    line->tokens.count = line->head = 0;
    for (;;) {
        const unsigned char *start = cursor;
        int kind = scan(&cursor, limit, follows_value(line, &context));
        if (kind == TOKEN_END ||
            (kind == NEWLINE && !list_continues(line, &context, cursor, limit)))
            break;
        if (kind == SKIP || kind == NEWLINE)
            continue;
        add_token(pool, line, &context,
                  (Token){kind, (uint32_t)(cursor - start), (const char *)start});
        end_of_tokens = cursor;
        if (kind == BAD_OPEN_COMMENT)
            cursor = limit;
    }
    VEC_PUSH(pool, &line->tokens, (Token){TOKEN_END, 0, (const char *)end_of_tokens});
    return (size_t)(cursor - text);
}
