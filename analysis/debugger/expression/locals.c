// Builds the nodes for a function's %names, .locals and source variables. Each can be evaluated at
// any of its instructions.
#include "analysis/debugger/expression/tree.h"

#include <string.h>

static const Function *function_of(const Builder *builder) {
    return &builder->scope->program->functions.items[builder->scope->function];
}

static Expression *build_register(Builder *builder, uint32_t number, SourceType type) {
    return build_node(builder, (Expression){NODE_REGISTER, type, .varies = true, .number = number});
}

static const Parameter *parameter_named(const Function *function, const char *name) {
    VEC_FOR_EACH (parameter, &function->parameters)
        if (parameter->name && strcmp(parameter->name, name) == 0)
            return parameter;
    return NULL;
}

// A narrow integer fills its register, and a name of several values is shown as an array.
static SourceType type_of_home(const NameHome *home, const Parameter *parameter) {
    if (parameter && parameter->is_pointer)
        return (SourceType){.scalar = parameter->type, .pointers = 1};
    bool is_name = home->name[0] == '%';
    bool is_words = is_name && type_table[home->type].bits < 32 &&
                    (!type_table[home->type].is_float || home->words > 1);
    SourceType type = SCALAR(is_words ? TYPE_I32 : home->type);
    uint32_t count =
        is_name ? home->words / type_words(type.scalar) : home->words * 4 / type_bytes(type.scalar);
    type.rank = count > 1;
    type.dimensions[0] = count;
    return type;
}

// `shown_as` is what messages call it.
static Expression *build_home_as(Builder *builder, uint32_t name, const char *shown_as) {
    const Function *function = function_of(builder);
    const NameHome *home = &function->names.items[name];
    const Parameter *parameter = function->is_kernel ? NULL : parameter_named(function, home->name);
    SourceType type = type_of_home(home, parameter);
    const Expression *place =
        home->in_frame
            ? build_memory(builder, type,
                           build_binary(builder, NODE_ADD,
                                        build_register(builder, REGISTER_SP, SCALAR(TYPE_U32)),
                                        build_constant(builder, TYPE_U32, home->location)))
            : build_register(builder, home->location, type);
    LocalInfo *local = NEW(builder->pool, LocalInfo);
    *local = (LocalInfo){shown_as, builder->scope->function, .home = home};
    bool is_name = home->name[0] == '%';
    for (unsigned word = 0; word < (is_name ? home->words : 1); word++)
        local->holdings[word] =
            holdings_find(builder->pool, builder->scope->program, function, name, word);
    return build_node(builder,
                      (Expression){NODE_NAME, type, .a = place, .local = local,
                                   .is_untyped = is_name && !parameter && home->words == 1 &&
                                                 !type_table[type.scalar].is_float});
}

Expression *build_home(Builder *builder, uint32_t name) {
    return build_home_as(builder, name, function_of(builder)->names.items[name].name);
}

// The bits of an operand of a variable's place. NULL for none.
static const Expression *build_operand(Builder *builder, const SourceVariable *variable,
                                       const Operand *operand, SourceType type) {
    const Function *function = function_of(builder);
    switch (operand->kind) {
    case OPERAND_NONE: return NULL;
    case OPERAND_REGISTER: return build_register(builder, operand->index, type);
    case OPERAND_NAME:
        return build_part(builder, type, build_home_as(builder, operand->index, variable->name),
                          4 * operand->bits);
    case OPERAND_LOCAL:
        return build_binary(
            builder, NODE_ADD, build_constant(builder, TYPE_U32, (uint32_t)operand->bits),
            build_node(builder,
                       (Expression){NODE_ADDRESS, SCALAR(TYPE_U32),
                                    .a = build_home_as(builder, operand->index, variable->name)}));
    case OPERAND_SPECIAL:
        return build_node(builder, (Expression){NODE_SPECIAL, type, .number = operand->index});
    case OPERAND_ARGUMENT: {
        uint64_t index = 0;
        while (function->parameters.items[index].word != operand->index)
            index++;
        // All its bits are wanted, since the variable may be a structure that is passed in it.
        Type whole = parameter_value_type(&function->parameters.items[index]);
        return build_node(builder,
                          (Expression){NODE_ARGUMENT,
                                       SCALAR(type_words(whole) == 2 ? TYPE_U64 : TYPE_U32),
                                       .number = index});
    }
    default:
        return build_node(builder,
                          (Expression){NODE_CONSTANT, type,
                                       .number = operand_value(builder->scope->program, operand)});
    }
}

static const Expression *build_place(Builder *builder, const SourceVariable *variable,
                                     const VariablePlace *place) {
    if (!place->is_address)
        return build_operand(builder, variable, &place->base, variable->type);
    const Operand *const parts[] = {&place->base, &place->index, &place->offset};
    const Expression *sum = build_constant(builder, TYPE_U32, 0);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const Expression *part = build_operand(builder, variable, parts[i], SCALAR(TYPE_U32));
        if (part && parts[i] == &place->index)
            part = build_binary(builder, NODE_SHIFT_LEFT, part,
                                build_constant(builder, TYPE_U32, place->scale_shift));
        sum = part ? build_binary(builder, NODE_ADD, sum, part) : sum;
    }
    return build_memory(builder, variable->type, sum);
}

Expression *build_source_variable(Builder *builder, const SourceVariable *variable) {
    LocalInfo *local = NEW(builder->pool, LocalInfo);
    *local =
        (LocalInfo){variable->name, builder->scope->function, .variable = variable,
                    .places = NEW_ARRAY(builder->pool, const Expression *, variable->places.count)};
    for (size_t i = 0; i < variable->places.count; i++)
        local->places[i] = build_place(builder, variable, &variable->places.items[i]);
    return build_node(builder,
                      (Expression){NODE_VARIABLE, variable->type, .varies = true, .local = local});
}
