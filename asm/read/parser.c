#include "asm/read/parser.h"

#include "asm/read/grammar.tab.h"
#include "asm/read/literals.h"
#include "support/arith.h"

const Counter *counter_named(const Counter *counters, const Token *token) {
    while (counters && (strlen(counters->name) != token->length ||
                        memcmp(counters->name, token->text, token->length) != 0))
        counters = counters->outer;
    return counters;
}

// Makes one word of the tokens from the present one to `last`.
static void join_tokens(Parser *parser, const Token *last, const Token **token, Location *at) {
    const Token *first = *token;
    Token word = {TOKEN_WORD, (uint32_t)(last->text + last->length - first->text), first->text};
    parser->next += (size_t)(last - first);
    *token = pool_copy(parser->as->pool, &word, sizeof word);
    *at = token_location(parser->line, *token);
}

// A launch may name its kernel as C++ would: ops::scale<float><<<1, 32>>>.
static void join_cpp_name(Parser *parser, const Token **token, Location *at) {
    const Token *first = *token, *last = first + 1;
    size_t position = parser->line->head + !parser->line->reading->file->is_option;
    if (first != &parser->line->tokens.items[position] || (last->kind != '<' && last->kind != ':'))
        return;
    while (last->kind != TOKEN_END && last[1].kind != TOKEN_OPEN_LAUNCH)
        last++;
    if (last->kind != TOKEN_END)
        join_tokens(parser, last, token, at);
}

// Elsewhere a variable may be named with its namespace or its function: image::width.
static void join_scoped_name(Parser *parser, const Token **token, Location *at) {
    const Token *first = *token, *last = first;
    while (last[1].kind == ':' && last[2].kind == ':' && last[3].kind == TOKEN_WORD)
        last += 3;
    if (last != first)
        join_tokens(parser, last, token, at);
}

int parser_next_token(Parser *parser, const Token **token, Location *at) {
    const TokenLine *line = parser->line;
    *token = &line->tokens.items[min_u64(parser->next, line->tokens.count - 1)];
    *at = token_location(line, *token);
    if (parser->directive && !parser->started) {
        parser->started = true;
        // An option's text has no directive of its own to move past.
        parser->next += !line->reading->file->is_option;
        return parser->directive->token;
    }
    parser->next++;
    int kind = (*token)->kind;
    if (kind < 0) {
        report_bad_token(parser->as, line, *token);
        return TOKEN_ASM_error;
    }
    const Token *word = *token;
    if (kind == TOKEN_WORD && parser->directive && parser->directive->token == TOKEN_LAUNCH)
        join_cpp_name(parser, token, at);
    if (kind == TOKEN_WORD && parser->directive && *token == word)
        join_scoped_name(parser, token, at);
    if (kind == TOKEN_WORD && token_is(*token, "at"))
        return TOKEN_AT;
    if (kind == TOKEN_WORD && token_is(*token, "align"))
        return TOKEN_ALIGN;
    return kind == TOKEN_WORD && token_is(*token, "in") ? TOKEN_IN : kind;
}

Location location_join(Location first, Location last) {
    if (!first.line)
        return last;
    first.length = (uint32_t)max_u64(last.offset + last.length, first.offset + 1) - first.offset;
    return first;
}

static uint16_t deepest(const Expr *list) {
    uint16_t depth = 0;
    for (; list; list = list->next)
        depth = (uint16_t)max_u64(depth, list->depth);
    return depth;
}

Expr *parser_node(Parser *parser, ExprKind kind, int operation, Expr *left, Expr *right,
                  Location at) {
    uint16_t depth = (uint16_t)(max_u64(deepest(left), deepest(right)) + 1);
    Expr *expr = operation == '(' ? left : MAKE(parser->as, Expr);
    if (depth > MAX_EXPRESSION_DEPTH) {
        parser_report_depth(parser, at);
        *expr = (Expr){.kind = EXPR_ERROR, .at = at};
        return expr;
    }
    if (operation != '(')
        *expr = (Expr){.kind = kind, .operation = operation, .left = left, .right = right};
    else if (expr->kind == EXPR_QUOTED) // In parentheses it is never text.
        expr->kind = EXPR_SYMBOL;
    expr->depth = depth;
    expr->at = at;
    return expr;
}

static Expr *integer_expr(Parser *parser, uint64_t integer, Location at) {
    Expr *expr = MAKE(parser->as, Expr);
    *expr = (Expr){.kind = EXPR_INTEGER, .at = at, .integer = integer};
    return expr;
}

Expr *parser_word(Parser *parser, const Token *token, Location at) {
    const Counter *counter = counter_named(parser->counters, token);
    return counter ? integer_expr(parser, counter->value, at) : literal_expr(parser->as, token, at);
}

Expr *parser_one(Parser *parser, Location at) {
    return integer_expr(parser, 1, at);
}
