// The wording of errors in a line's tokens and in its grammar.
#include "asm/read/parser.h"

#include "asm/core/report.h"
#include "asm/read/grammar.tab.h"
#include "support/arith.h"

#include <ctype.h>

enum { LONGEST_QUOTE = 40 }; // Of a token in a message.

static const char *quote(Assembler *as, const Token *token) {
    if (token->kind == TOKEN_END)
        return "the end of the line";
    Text text = {.pool = as->pool};
    text_add_char(&text, '\'');
    text_add_printable(&text, token->text, min_u64(token->length, LONGEST_QUOTE));
    text_add(&text, token->length > LONGEST_QUOTE ? "...'" : "'");
    return text_string(&text);
}

// Outside quotes and comments, which may hold any bytes.
static bool has_zero_byte(const TokenLine *line) {
    VEC_FOR_EACH (token, &line->tokens)
        if (token->kind < 0 && token->length > 0 && token->text[0] == '\0')
            return true;
    return false;
}

void report_bad_token(Assembler *as, const TokenLine *line, const Token *token) {
    Location at = token_location(line, token);
    if (has_zero_byte(line)) {
        report_limit(as, at, "this line has a zero byte, so the file is not assembly text");
        report_hint(as, ENCODING_HINT "; a program reads data with file()");
        return;
    }
    const char *shown = quote(as, token);
    switch (token->kind) {
    case BAD_CURLY_QUOTE:
        report_error(as, at, "%s is a curly quote", shown);
        report_hint(as, "type a straight one, \" or '; documents and PDFs often change them");
        break;
    case BAD_DASH:
        report_error(as, at, "%s is a dash, not a minus sign", shown);
        report_hint(as, "type a plain '-'; documents and PDFs often change it");
        break;
    case BAD_NOT_ASCII:
        report_error(as, at, "unexpected character %s", shown);
        report_hint(as, "only comments and what is in quotes may go beyond ASCII");
        break;
    case BAD_NUMBER:
        report_error(as, at, "%s is not a number", shown);
        report_hint(as, "numbers look like 12, 0x1f, 0b101, 1.5, 1e-3 or 0x1p3, with no suffix");
        break;
    case BAD_OPEN_TEXT: report_error(as, at, "this text has no closing quote"); break;
    case BAD_OPEN_CHARACTER: report_error(as, at, "this character has no closing quote"); break;
    case BAD_OPEN_COMMENT: report_error(as, at, "this comment has no closing '*/'"); break;
    case BAD_BACKSLASH:
        report_error(as, at, "%s names no parameter of a macro or counter of a repeat", shown);
        report_hint(as, "to put letters straight after a parameter, write \\a\\()letters");
        break;
    default: report_error(as, at, "unexpected character %s", shown);
    }
}

static bool is_reserved(const Token *token) {
    return token->kind == TOKEN_REGISTER || token->kind == TOKEN_SPECIAL ||
           token->kind == TOKEN_IOTA || token_is(token, "inf") || token_is(token, "nan");
}

void parser_report_unexpected(Parser *parser, const char *const *expected, size_t count) {
    Assembler *as = parser->as;
    const TokenLine *line = parser->line;
    const Token *found = &line->tokens.items[min_u64(parser->next, line->tokens.count) - 1];
    bool is_first = found == &line->tokens.items[line->head] && !parser->directive;
    Text wanted = {.pool = as->pool};
    text_add_list(&wanted, expected, count, " or ");
    report_error(as, token_location(line, found), "expected %s, found %s",
                 is_first ? "an instruction, a directive or a label" : text_string(&wanted),
                 quote(as, found));

    const char *rest = found->text + strspn(found->text, " \t");
    if (found->kind == TOKEN_END && rest[0] == '#' && (isdigit((uint8_t)rest[1]) || rest[1] == '-'))
        report_hint(as, "'#' starts a comment; write the number alone");
    else if (parser->directive && is_reserved(found) && strstr(text_string(&wanted), "a name"))
        report_hint(as, "a symbol spelt like this is written in quotes: \"%.*s\"",
                    (int)found->length, found->text);
    else if (parser->directive)
        report_hint(as, "the form is: %s", parser->directive->usage);
    else if (is_first && (found->kind == '{' || found->kind == '}'))
        report_hint(as, "a function needs no braces; it runs to the next .kernel or .func");
}

void parser_report_depth(Parser *parser, Location at) {
    report_limit(parser->as, at, "this expression is more than %d operators and brackets deep",
                 MAX_EXPRESSION_DEPTH);
}
