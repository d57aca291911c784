// The debugger's expressions: C's, less assignment, with slices and an instruction's [address].

%require "3.6"
%define api.pure full
%define api.prefix {expression_yy}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define parse.lac full
%define parse.error custom
%param {ExpressionParser *parser}
%expect 0

%code requires {
#include "analysis/debugger/expression/tree.h"
}

%code provides {
int expression_yylex(EXPRESSION_YYSTYPE *value, ExpressionParser *parser);
}

%code {
#include <string.h>

// Evaluating recurses a few times for each character. The parser's stack grows by at most two
// entries for each, so it never moves to the heap.
enum { LONGEST_EXPRESSION = 1000 };
#define YYINITDEPTH 2048
#define YYMAXDEPTH YYINITDEPTH

#define BUILDER (&parser->builder)
#define BINARY(a, kind, b) build_binary(BUILDER, NODE_##kind, a, b)

static void yyerror(ExpressionParser *parser, const char *message) {
    build_error(BUILDER, "%s", message);
}
}

%token END 0
%token <const Expression *> VALUE
%token <const char *> WORD QUOTED MEMBER
%token <SourceType> CAST
%type <const Expression *> expression sum unary postfix bound
%type <char> prefix

%left OR_ELSE
%left AND_THEN
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'

%%

whole: expression { parser->result = $1; };

expression:
    sum
  | sum '?' expression ':' expression   { $$ = build_choice(BUILDER, $1, $3, $5); }
  // This is gdb's way to say "this element and those after it".
  | sum '@' sum     { $$ = build_slice(BUILDER, build_unary(BUILDER, '&', $1), NULL, $3); };

sum:
    unary
  | sum '*' sum             { $$ = BINARY($1, MULTIPLY, $3); }
  | sum '/' sum             { $$ = BINARY($1, DIVIDE, $3); }
  | sum '%' sum             { $$ = BINARY($1, REMAINDER, $3); }
  | sum '+' sum             { $$ = BINARY($1, ADD, $3); }
  | sum '-' sum             { $$ = BINARY($1, SUBTRACT, $3); }
  | sum SHIFT_LEFT sum      { $$ = BINARY($1, SHIFT_LEFT, $3); }
  | sum SHIFT_RIGHT sum     { $$ = BINARY($1, SHIFT_RIGHT, $3); }
  | sum '<' sum             { $$ = BINARY($1, LESS, $3); }
  | sum '>' sum             { $$ = BINARY($1, GREATER, $3); }
  | sum LESS_EQUAL sum      { $$ = BINARY($1, LESS_OR_EQUAL, $3); }
  | sum GREATER_EQUAL sum   { $$ = BINARY($1, GREATER_OR_EQUAL, $3); }
  | sum EQUAL sum           { $$ = BINARY($1, EQUAL, $3); }
  | sum NOT_EQUAL sum       { $$ = BINARY($1, UNEQUAL, $3); }
  | sum '&' sum             { $$ = BINARY($1, AND, $3); }
  | sum '^' sum             { $$ = BINARY($1, XOR, $3); }
  | sum '|' sum             { $$ = BINARY($1, OR, $3); }
  | sum AND_THEN sum        { $$ = BINARY($1, AND_THEN, $3); }
  | sum OR_ELSE sum         { $$ = BINARY($1, OR_ELSE, $3); };

unary:
    postfix
  | prefix unary    { $$ = build_unary(BUILDER, $1, $2); }
  | CAST unary      { $$ = build_cast(BUILDER, $2, $1); };

prefix:
    '-' { $$ = '-'; } | '+' { $$ = '+'; } | '~' { $$ = '~'; }
  | '!' { $$ = '!'; } | '*' { $$ = '*'; } | '&' { $$ = '&'; };

postfix:
    VALUE
  | WORD                            { $$ = build_name(BUILDER, $1, false); }
  | QUOTED                          { $$ = build_name(BUILDER, $1, true); }
  | '(' expression ')'              { $$ = $2; }
  | '[' { BUILDER->brackets++; } expression ']' {
        BUILDER->brackets--;
        $$ = build_unary(BUILDER, '*', $3);
    }
  | postfix MEMBER                  { $$ = build_member(BUILDER, $1, $2); }
  | postfix '[' expression ']'      { $$ = build_index(BUILDER, $1, $3); }
  | postfix '[' bound ':' bound ']' { $$ = build_slice(BUILDER, $1, $3, $5); };

bound: %empty { $$ = NULL; } | expression;

%%

static int yyreport_syntax_error(const yypcontext_t *context, ExpressionParser *parser) {
    const struct {
        yysymbol_kind_t kind;
        const char *name;
    } likeliest_first[] = {{YYSYMBOL_VALUE, "a value"},
                           {YYTRANSLATE(')'), "')'"},
                           {YYTRANSLATE(']'), "']'"},
                           {YYTRANSLATE(':'), "':'"}};
    yysymbol_kind_t kinds[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    const char *what = NULL;
    for (size_t i = 0; !what && i < COUNT_OF(likeliest_first); i++)
        for (int j = 0; j < count; j++)
            what = kinds[j] == likeliest_first[i].kind ? likeliest_first[i].name : what;
    if (!what && *parser->token == '=')
        build_error(BUILDER, "'==' compares, and 'set var' assigns; '=' does neither here");
    else if (*parser->token)
        build_error(BUILDER, "expected %s before '%s'", what ? what : "an operator", parser->token);
    else
        build_error(BUILDER, "expected %s at the end of the expression", what);
    return 0;
}

const Expression *expression_parse(Pool *pool, const Scope *scope, const char *text,
                                   Diagnostics *diagnostics) {
    ExpressionParser parser = {{pool, scope, .diagnostics = diagnostics}, .cursor = text};
    if (strlen(text) > LONGEST_EXPRESSION)
        build_error(&parser.builder, "an expression may have %d characters at most",
                    LONGEST_EXPRESSION);
    else
        yyparse(&parser);
    return parser.builder.failed ? NULL : parser.result;
}
