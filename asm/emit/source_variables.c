// Turns a function's .var and .endvar lines into variables, each with its places.
#include "asm/emit/source_variables.h"

#include "asm/core/report.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Body *body;
    Assembler *as;
    Function *function;
    const Allocation *allocation;
    size_t name_count; // Of the names that its instructions use. A .var may mention others.
    Map visible;       // From a name to 1 + the index of the variable that it means, or to 0.
    uint32_t *hidden;  // For each variable, what `visible` had for its name before it.
} Lister;

// Replaces a %name or a .local with its home. False if there is none, so the place has no value.
static bool find_home(const Lister *lister, Location at, uint64_t words, Operand *operand) {
    const Allocation *allocation = lister->allocation;
    const NamedFunction *named = &lister->body->function;
    if (operand->kind == OPERAND_REGISTER && operand->index != REGISTER_SP && allocation) {
        report_error(lister->as, at, "this function uses named registers, and not numbered ones");
    } else if (operand->kind == OPERAND_LOCAL && allocation) {
        operand->index += (uint32_t)(allocation->homes.count - named->locals.count);
        return allocation->homes.count > 0;
    } else if (operand->kind == OPERAND_NAME) {
        const Name *name = &named->names.items[operand->index];
        if (!allocation || operand->index >= lister->name_count) {
            if (!at.line->file->is_translated)
                report_warning(lister->as, at, "no instruction of this function uses %s",
                               name->name);
            return false;
        }
        if (operand->bits + words > name->words)
            report_error(lister->as, at, "this goes past the end of %s, which has %u word%s",
                         name->name, name->words, plural(name->words));
        operand->index = allocation->home_of_name[operand->index];
        return operand->index != NO_INDEX;
    }
    return true;
}

static bool read_address(const Lister *lister, const Expr *expr, VariablePlace *place) {
    Instruction access = {0};
    if (!address_operands(lister->body, expr, &access))
        return false;
    *place = (VariablePlace){0,
                             true,
                             access.operands[SLOT_BASE],
                             access.operands[SLOT_INDEX],
                             access.operands[SLOT_OFFSET],
                             access.scale_shift};
    return find_home(lister, expr->at, 1, &place->base) &&
           find_home(lister, expr->at, 1, &place->index) &&
           find_home(lister, expr->at, 1, &place->offset);
}

static bool read_value(const Lister *lister, const Expr *expr, const SourceType *type,
                       Operand *value) {
    Type scalar = type->pointers ? TYPE_U32 : type->scalar;
    uint64_t words = source_type_words(&lister->as->program->structures, type);
    bool is_aggregate = type->rank > 0 || source_type_is_structure(type);
    bool in_register = is_register(lister->body, expr);
    if (!source_operand(lister->body, expr,
                        (Wanted){scalar, in_register ? OWN_WIDTH : type_words(scalar), false},
                        value))
        return false;
    bool is_numbered = value->kind == OPERAND_REGISTER && value->index != REGISTER_SP;
    uint64_t room = is_numbered ? MAX_REGISTERS - value->index : value->words;
    if (value->kind == OPERAND_NAME || (words <= room && (in_register || !is_aggregate)))
        return find_home(lister, expr->at, words, value);
    report_error(lister->as, expr->at, "the variable does not fit in this");
    report_hint(lister->as, "if it is in memory, put its address in [ ]");
    return false;
}

static void add_place(const Lister *lister, SourceVariable *variable, const Expr *expr,
                      uint32_t first) {
    VariablePlace place = {0};
    if (expr &&
        !(expr->kind == EXPR_ADDRESS ? read_address(lister, expr, &place)
                                     : read_value(lister, expr, &variable->type, &place.base)))
        place = (VariablePlace){0};
    place.first = first;
    if (variable->places.count > 0 && VEC_LAST(&variable->places)->first == first)
        variable->places.count--;
    VEC_PUSH(lister->as->program->pool, &variable->places, place);
}

static void read_line(Lister *lister, const VarSyntax *line) {
    Function *function = lister->function;
    const Expr *name = line->name;
    uint32_t at =
        function->first +
        (lister->allocation ? lister->allocation->starts[line->statement] : line->statement);
    const uint64_t *known = map_find(&lister->visible, name->text, name->length);
    uint32_t number = known ? (uint32_t)*known : 0;
    if (line->type.base) {
        SourceVariable variable = {pool_string(lister->as->program->pool, name->text), .first = at,
                                   .end = function->end + 1};
        if (!read_source_type(lister->as, &line->type, &variable.type))
            variable.type = (SourceType){0};
        VEC_PUSH(lister->as->program->pool, &function->variables, variable);
        lister->hidden[function->variables.count - 1] = number;
        number = (uint32_t)function->variables.count;
    } else if (!number) {
        report_error(lister->as, name->at, "there is no variable '%s' here", name->text);
        report_hint(lister->as, "one begins with a .var that gives its type: .var i32 %s, r1",
                    name->text);
        return;
    }
    SourceVariable *variable = &function->variables.items[number - 1];
    if (line->is_end) {
        variable->end = at;
        number = lister->hidden[number - 1];
    } else {
        add_place(lister, variable, line->place, at);
    }
    map_put(&lister->visible, name->text, name->length, number);
}

// A compiler may give the type each time that a variable moves. One that is hidden for good by
// another of the same type is taken to be that variable, so that a watchpoint follows it.
static void join_repeats(Lister *lister) {
    Function *function = lister->function;
    uint32_t *moved_to = NEW_ARRAY(lister->visible.pool, uint32_t, function->variables.count);
    SourceVariable *variables = function->variables.items;
    size_t kept = 0;
    for (size_t i = 0; i < function->variables.count; i++) {
        uint32_t hidden = lister->hidden[i];
        SourceVariable *outer = hidden ? &variables[moved_to[hidden - 1]] : NULL;
        if (!outer || variables[i].end <= function->end ||
            !source_type_equal(&outer->type, &variables[i].type)) {
            moved_to[i] = (uint32_t)kept;
            variables[kept++] = variables[i];
            continue;
        }
        moved_to[i] = moved_to[hidden - 1];
        outer->places.count -= VEC_LAST(&outer->places)->first == variables[i].first;
        VEC_FOR_EACH (place, &variables[i].places)
            VEC_PUSH(lister->as->program->pool, &outer->places, *place);
    }
    function->variables.count = kept;
}

void emit_source_variables(Body *body, Function *function, const Allocation *allocation) {
    Lister lister = {body,
                     body->as,
                     function,
                     allocation,
                     body->function.names.count,
                     .visible.pool = body->function.pool,
                     .hidden = NEW_ARRAY(body->function.pool, uint32_t, body->syntax->vars.count)};
    body->as->function_scope = body->syntax->scope;
    VEC_FOR_EACH (line, &body->syntax->vars)
        read_line(&lister, line);
    body->as->function_scope = 0;
    join_repeats(&lister);
}
