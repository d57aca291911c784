// What stands between a line of tokens and the grammar. parser.c feeds it and builds its
// expressions, and mistakes.c words its complaints.
#ifndef ASM_READ_PARSER_H
#define ASM_READ_PARSER_H

#include "asm/core/symbols.h"
#include "asm/read/directives.h"

typedef struct Declarations Declarations;

// The counter of a .rept that is under way.
typedef struct Counter {
    const char *name;
    uint64_t value;
    const struct Counter *outer;
} Counter;

// The parse of one line.
typedef struct {
    Assembler *as;
    Declarations *declarations;
    const Counter *counters;
    const TokenLine *line;
    const Directive *directive; // NULL for an instruction.
    size_t next;                // The index of the next token to hand over.
    bool started;

    // What has been read so far.
    Statement statement;
    VariableSyntax *variable;
    Expr *value;
    const Token *counter;
} Parser;

const Counter *counter_named(const Counter *counters, const Token *token);
// Reports a token whose kind is one of the lexer's mistakes.
void report_bad_token(Assembler *as, const TokenLine *line, const Token *token);

// The grammar calls the rest.
int parser_next_token(Parser *parser, const Token **token, Location *at);
void parser_report_unexpected(Parser *parser, const char *const *expected, size_t count);
void parser_report_depth(Parser *parser, Location at);

Location location_join(Location first, Location last);
// The operation '(' makes no node, but counts towards the depth.
Expr *parser_node(Parser *parser, ExprKind kind, int operation, Expr *left, Expr *right,
                  Location at);
// A symbol, or the value of a counter.
Expr *parser_word(Parser *parser, const Token *token, Location at);
Expr *parser_one(Parser *parser, Location at);

#endif
